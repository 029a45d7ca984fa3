"""One estimate from the paired differences of many cells, and the verdict that it gives."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import stdtrit

from outclass.analysis.statistics import ROUNDING
from outclass.experiment.power import ALPHA

MARGIN = 0.01  # a smaller difference counts as none
Expectation = Literal["higher", "lower", "same"]
Verdict = Literal["supported", "contradicted", "inconclusive", "not run"]


class Term(NamedTuple):
    """One cell of a contrast."""

    weight: float
    corpus: str  # cells of one corpus share their training samples; corpora are independent
    differences: Mapping[Hashable, float]  # by unit
    overlap: float = 0  # see `power.fold_overlap`


class Pooled(NamedTuple):
    mean: float = math.nan
    ci_low: float = math.nan
    ci_high: float = math.nan


def pool(terms: Sequence[Term]) -> Pooled:
    """The weighted sum of the cells' means, with a 95% interval.

    A unit's deviations are summed over its corpus's cells before they are squared, so more cells
    on the same samples never pass for more evidence. With one corpus and equal units this is the
    paired t interval; several corpora combine by Welch and Satterthwaite's rule.
    """
    if not terms:
        return Pooled()
    means = [float(np.mean(list(term.differences.values()))) for term in terms]
    mean = sum(term.weight * own for term, own in zip(terms, means, strict=True))
    if any(len(term.differences) < 2 for term in terms):
        return Pooled(mean)

    deviations: dict[str, dict[Hashable, float]] = defaultdict(lambda: defaultdict(float))
    freedom: dict[str, int] = {}
    for term, own in zip(terms, means, strict=True):
        count = len(term.differences)
        scale = term.weight * math.sqrt((1 / count + term.overlap) / (count - 1))
        for unit, difference in term.differences.items():
            deviations[term.corpus][unit] += scale * (difference - own)
        freedom[term.corpus] = min(freedom.get(term.corpus, count), count - 1)
    variances = {name: sum(d * d for d in units.values()) for name, units in deviations.items()}
    variance = sum(variances.values())
    if math.sqrt(variance) < ROUNDING:  # identical differences say nothing of their spread
        return Pooled(mean)
    degrees = variance**2 / sum(part**2 / freedom[name] for name, part in variances.items())
    margin = float(stdtrit(degrees, 1 - ALPHA / 2)) * math.sqrt(variance)
    return Pooled(mean, mean - margin, mean + margin)


def verdict(found: Pooled, expects: Expectation) -> Verdict:
    """Whether the whole interval lies where the claim says, or wholly elsewhere."""
    if math.isnan(found.mean):
        return "not run"
    least, most = {"higher": (0, math.inf), "lower": (-math.inf, 0), "same": (-MARGIN, MARGIN)}[
        expects
    ]
    if least < found.ci_low and found.ci_high < most:
        return "supported"
    if found.ci_high < least or most < found.ci_low:
        return "contradicted"
    return "inconclusive"
