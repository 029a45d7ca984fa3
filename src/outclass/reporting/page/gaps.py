"""Says what is known of each large gap between a published figure and ours."""

from collections.abc import Iterator

import pandas as pd

from outclass.reporting.papers import Paper
from outclass.reporting.selection import first, split
from outclass.reporting.text import Row, joined, listed, points, training_size

_LARGE = 0.02
_FIGURE = ["dataset", "baseline", "head", "variant", "size", "test_set", "measure", "label"]


def gaps(paper: Paper, rows: pd.DataFrame) -> Iterator[str]:
    """Explain a gap only where runs under another reading of the paper have closed it.

    `rows` are those of `replication.csv` that have runs, for one of the paper's tables.
    """
    is_covered = rows["published"].between(rows["ci_low"], rows["ci_high"])
    rows = rows.assign(gap=rows["ours"] - rows["published"])
    rows = rows.assign(is_large=(rows["gap"].abs() >= _LARGE) & ~is_covered)
    unexplained, inferences = [], {}
    for readings in split(rows, _FIGURE):
        large, closed = readings[readings["is_large"]], readings[~readings["is_large"]]
        if closed.empty:
            unexplained.append(first(large))
        elif not large.empty:
            wide, narrow = first(large), first(closed)
            both = ", and ".join(
                f"{points(row.gap, signed=True)} points with {paper.readings[row.reading]}"
                for row in (wide, narrow)
            )
            yield f"Measured: for {_name(wide)}, the gap is {both}."
            inferences[narrow.reading] = paper.inferences.get(narrow.reading)
    yield from (f"Inferred: {inference}" for inference in inferences.values() if inference)
    if unexplained:
        named = [f"{points(row.gap, signed=True)} points for {_name(row)}" for row in unexplained]
        is_elsewhere = any(row.scope != "paper" for row in unexplained)
        caveat = " Runs that are not in the paper's setting may differ for that reason alone."
        yield f"We have tested no explanation of {listed(named)}.{caveat * is_elsewhere}"


def _name(row: Row) -> str:
    size = "" if row.size == "all" else f"with {training_size(row.size)}"
    details = joined(row.variant, row.label, "" if row.test_set == "test" else row.test_set)
    method = joined(row.head, details and f"({details})", by=" ")
    return joined(method, f"on {row.baseline} and {row.dataset}", size, by=" ")
