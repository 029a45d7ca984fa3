"""Our estimate of a claim's effect, set against the figure that its paper gives."""

import math
from typing import Any

import pandas as pd

from outclass.reporting.analysis.papers import doubt_about


def with_effects(claims: pd.DataFrame) -> pd.DataFrame:
    """The table `claims` with its columns `effect_size` and `published_gain`."""
    rows = list(claims.itertuples())
    columns = {"effect_size": _effect_size, "published_gain": _published_gain}
    return claims.assign(
        **{
            name: pd.Series([judge(row) if _is_comparable(row) else "" for row in rows], dtype=str)
            for name, judge in columns.items()
        }
    )


def _is_comparable(row: Any) -> bool:
    return not (math.isnan(row.published) or math.isnan(row.ci_low) or doubt_about(row.id))


def _effect_size(row: Any) -> str:
    if row.ci_low <= row.published <= row.ci_high:
        return "as published"
    if row.ours * row.published < 0:
        return "opposite"
    return "larger" if abs(row.ours) > abs(row.published) else "smaller"


def _published_gain(row: Any) -> str:
    """It is ruled out if the whole interval falls short of it."""
    sign = {"higher": 1, "lower": -1, "same": 0}[row.expects]
    if sign * row.published <= 0:
        return ""
    best = max(sign * row.ci_low, sign * row.ci_high)
    return "ruled out" if best < sign * row.published else "not ruled out"
