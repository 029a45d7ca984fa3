"""Makes one estimate from the paired differences of one cell or many."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import stdtrit

from outclass.metrics.intervals import ALPHA
from outclass.metrics.jackknife import PARTS
from outclass.reporting.estimation.means import Floats, unit_means

ROUNDING = 1e-12  # Scores closer than this are the same score.
_LEAST_P = 1e-15


class Term(NamedTuple):
    """A term is one cell of a contrast, with its mean difference in each unit."""

    weight: float
    corpus: str  # Cells of one corpus share their training samples; corpora are independent.
    differences: Mapping[Hashable, float]
    overlap: float = 0  # See `fold_overlap`.
    jackknife: Mapping[Hashable, Floats] | None = None  # It has a change for each part.


def by_unit(
    values: Sequence[float] | Sequence[Floats], units: Sequence[int]
) -> dict[Hashable, Any]:
    return dict(zip(sorted(set(units)), unit_means(values, units), strict=True))


class Noise(NamedTuple):
    """This is one source of error in an estimate."""

    variance: float
    freedom: float


class Pooled:
    def __init__(self, mean: float = math.nan, *noise: Noise):
        # Identical differences say nothing of their spread.
        self.mean, self.noise = mean, [source for source in noise if source.variance > ROUNDING**2]

    def half_width(self, level: float = ALPHA) -> float:
        """The interval of this half-width misses with a chance of `level`.

        Each source keeps its own t value (Banerjee's interval). Pooling their degrees of freedom
        would let three runs that happen to agree borrow the test set's, and cover too little.
        """
        squares = [stdtrit(freedom, level / 2) ** 2 * variance for variance, freedom in self.noise]
        return math.sqrt(sum(squares)) if squares else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - self.half_width(), self.mean + self.half_width()

    def p_value(self, value: float) -> float:
        """This is two-sided: it is the level at which the interval just reaches `value`."""
        from scipy.optimize import brentq  # Drawing a page does without this slow import.

        def gap(log_level: float) -> float:
            return self.half_width(math.exp(log_level)) - abs(self.mean - value)

        if not self.noise:
            return math.nan
        if gap(0) > -ROUNDING:
            return 1.0
        least = math.log(_LEAST_P)
        return _LEAST_P if gap(least) <= 0 else math.exp(brentq(gap, least, 0))


def pool(terms: Sequence[Term]) -> Pooled:
    """Give the weighted sum of the cells' means, with its noise from runs and test sentences."""
    if not terms:
        return Pooled()
    mean = sum(term.weight * float(np.mean(list(term.differences.values()))) for term in terms)
    if any(len(term.differences) < 2 for term in terms):
        return Pooled(mean)
    return Pooled(mean, _run_noise(terms), _sentence_noise([t for t in terms if t.jackknife]))


def _run_noise(terms: Sequence[Term]) -> Noise:
    """With one corpus this is the paired t-test's; several combine by Welch and Satterthwaite."""
    variances: dict[str, float] = defaultdict(float)
    for (corpus, _), deviation in _deviations(terms, "differences").items():
        variances[corpus] += float(deviation**2)
    uncertainty = sum(
        part**2 / min(len(term.differences) - 1 for term in terms if term.corpus == corpus)
        for corpus, part in variances.items()
    )
    variance = sum(variances.values())
    return Noise(variance, variance**2 / uncertainty if uncertainty else math.nan)


def _sentence_noise(terms: Sequence[Term]) -> Noise:
    """Another test set would move all runs together, so their spread hides this noise."""
    pooled = np.zeros(PARTS)
    for term in terms:
        pooled += term.weight * np.mean(list((term.jackknife or {}).values()), axis=0)
    # Luck on single sentences that differs from run to run is already in the runs' spread.
    counted_already = sum(map(np.var, _deviations(terms, "jackknife").values()))
    return Noise((PARTS - 1) * max(float(np.var(pooled) - counted_already), 0), PARTS - 1)


def _deviations(
    terms: Sequence[Term], of: Literal["differences", "jackknife"]
) -> dict[tuple[str, Hashable], Floats]:
    """For each corpus and unit, give a deviation whose square is its share of the variance.

    A unit's deviations are summed over its corpus's cells before they are squared, so more cells
    on the same samples never pass for more evidence.
    """
    deviations: dict[tuple[str, Hashable], Floats] = {}
    for term in terms:
        units = getattr(term, of)
        values, count = np.array(list(units.values())), len(units)
        scale = term.weight * math.sqrt((1 / count + term.overlap) / (count - 1))
        for unit, deviation in zip(units, scale * (values - values.mean(axis=0)), strict=True):
            deviations[term.corpus, unit] = deviations.get((term.corpus, unit), 0) + deviation
    return deviations


def coverage(has_sentence_noise: bool) -> str:
    """Name the kinds of chance that an interval allows for."""
    return "runs and test sentences" if has_sentence_noise else "runs"
