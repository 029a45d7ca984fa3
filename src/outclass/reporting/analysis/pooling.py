"""One estimate from the paired differences of many cells, and the verdict that it gives."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import stdtrit

from outclass.harness.experiment.claims import Assertion
from outclass.harness.experiment.power import ALPHA
from outclass.metrics.jackknife import PARTS
from outclass.reporting.analysis.statistics import ROUNDING, Floats

Verdict = Literal["supported", "contradicted", "inconclusive", "not run"]
_LEAST_P = 1e-15


class Term(NamedTuple):
    """One cell of a contrast."""

    weight: float
    corpus: str  # cells of one corpus share their training samples; corpora are independent
    differences: Mapping[Hashable, float]  # by unit
    overlap: float = 0  # see `power.fold_overlap`
    jackknife: Mapping[Hashable, Floats] | None = None
    """By unit, how the difference changes without each part of the test set."""


class Noise(NamedTuple):
    """One source of error in an estimate."""

    variance: float
    freedom: float


class Pooled(NamedTuple):
    mean: float = math.nan
    noise: tuple[Noise, ...] = ()

    def half_width(self, level: float) -> float:
        """Of the interval that misses with a chance of `level`.

        Each source keeps its own t value (Banerjee's interval). Pooling their degrees of freedom
        would let three runs that happen to agree borrow the test set's, and cover too little.
        """
        squares = [stdtrit(one.freedom, level / 2) ** 2 * one.variance for one in self.noise]
        return math.sqrt(sum(squares)) if squares else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - self.half_width(ALPHA), self.mean + self.half_width(ALPHA)

    def p_value(self, value: float) -> float:
        """Two-sided: the level at which the interval just reaches `value`."""

        def gap(log_level: float) -> float:
            return self.half_width(math.exp(log_level)) - abs(self.mean - value)

        if not self.noise:
            return math.nan
        if gap(0) > -ROUNDING:
            return 1.0
        least = math.log(_LEAST_P)
        return _LEAST_P if gap(least) <= 0 else math.exp(brentq(gap, least, 0))


def pool(terms: Sequence[Term]) -> Pooled:
    """The weighted sum of the cells' means, with its noise from runs and from test sentences."""
    if not terms:
        return Pooled()
    mean = sum(term.weight * float(np.mean(list(term.differences.values()))) for term in terms)
    if any(len(term.differences) < 2 for term in terms):
        return Pooled(mean)
    sources = (_run_noise(terms), _sentence_noise([term for term in terms if term.jackknife]))
    # Identical differences say nothing of their spread.
    return Pooled(mean, tuple(one for one in sources if one.variance > ROUNDING**2))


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
    """What all runs share: another test set would move them together, so their spread hides it."""

    def variance(changes: Floats) -> float:
        return (PARTS - 1) * float(np.var(changes))

    pooled = np.zeros(PARTS)
    for term in terms:
        pooled += term.weight * np.mean(list((term.jackknife or {}).values()), axis=0)
    # Luck on single sentences that differs from run to run is already in the runs' spread.
    counted_already = sum(map(variance, _deviations(terms, "jackknife").values()))
    return Noise(max(variance(pooled) - counted_already, 0), PARTS - 1)


def _deviations(
    terms: Sequence[Term], of: Literal["differences", "jackknife"]
) -> dict[tuple[str, Hashable], Floats]:
    """For each corpus and unit, a deviation whose square is its share of the variance.

    A unit's deviations are summed over its corpus's cells before they are squared, so more cells
    on the same samples never pass for more evidence.
    """
    deviations: dict[tuple[str, Hashable], Floats] = {}
    for term in terms:
        by_unit = getattr(term, of)
        values, count = np.array(list(by_unit.values())), len(by_unit)
        scale = term.weight * math.sqrt((1 / count + term.overlap) / (count - 1))
        for unit, deviation in zip(by_unit, scale * (values - values.mean(axis=0)), strict=True):
            deviations[term.corpus, unit] = deviations.get((term.corpus, unit), 0) + deviation
    return deviations


def coverage(has_sentence_noise: bool) -> str:
    """The chance that an interval allows for, as the tables name it."""
    return "runs and test sentences" if has_sentence_noise else "runs"


def evidence(found: Pooled, claim: Assertion) -> tuple[bool, float]:
    """Whether the estimate lies where the claim says, and its p against that range's near edge."""
    if claim.margin_points:
        margin = claim.margin_points / 100
        return abs(found.mean) < margin, found.p_value(math.copysign(margin, found.mean))
    return (found.mean > 0) == (claim.expects == "higher"), found.p_value(0)


def verdict(as_claimed: bool, p_holm: float) -> Verdict:
    if p_holm < ALPHA:
        return "supported" if as_claimed else "contradicted"
    return "inconclusive"
