"""Sets our estimate of a claim's effect against the claim, and against its paper's figure."""

import math

import pandas as pd

from outclass.harness.experiment.claims import Assertion
from outclass.metrics.intervals import ALPHA
from outclass.reporting.estimation.pooling import Pooled
from outclass.reporting.papers import doubt_about
from outclass.reporting.text import Row


def evidence(found: Pooled, claim: Assertion) -> tuple[bool, float]:
    """Tell whether the estimate lies where the claim says, and its p against that range's edge."""
    if claim.margin_points:
        margin = claim.margin_points / 100
        return abs(found.mean) < margin, found.p_value(math.copysign(margin, found.mean))
    return (found.mean > 0) == (claim.expects == "higher"), found.p_value(0)


def verdict(as_claimed: bool, p_holm: float) -> str:
    if p_holm < ALPHA:
        return "supported" if as_claimed else "contradicted"
    return "inconclusive"


def with_effects(claims: pd.DataFrame) -> pd.DataFrame:
    """Fill in the columns `effect_size` and `published_gain` of the table `claims`."""
    columns = ["effect_size", "published_gain"]
    return claims.assign(
        **pd.DataFrame(map(_effect, claims.itertuples()), columns=columns, dtype=str)
    )


def _effect(row: Row) -> tuple[str, str]:
    if math.isnan(row.published) or math.isnan(row.ci_low) or doubt_about(row.id):
        return "", ""
    # The page prints tenths of a point, and a figure that prints as a bound cannot be outside it.
    low, published, high = (round(x, 3) for x in (row.ci_low, row.published, row.ci_high))
    if low <= published <= high:
        size = "as published"
    elif row.ours * row.published < 0:
        size = "opposite"
    else:
        size = "larger" if abs(row.ours) > abs(row.published) else "smaller"
    sign = {"higher": 1, "lower": -1, "same": 0}[row.expects]
    if sign * row.published <= 0 or row.scope == "elsewhere":
        return size, ""
    falls_short = max(sign * low, sign * high) < sign * published
    return size, "ruled out" if falls_short else "not ruled out"
