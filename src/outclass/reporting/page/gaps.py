"""Says what is known of each large gap between a published figure and ours."""

from collections.abc import Iterator

import pandas as pd

from outclass.reporting.papers import Paper, as_published
from outclass.reporting.report import Report
from outclass.reporting.selection import first, split
from outclass.reporting.text import (
    Row,
    counted,
    joined,
    listed,
    paired_difference,
    points,
    training_size,
)

_LARGE = 0.02
_MOST = 0.5
_FIGURE = ["dataset", "baseline", "head", "variant", "size", "test_set", "measure", "label"]
_PROBED = ["dataset", "baseline", "head", "size", "encoder", "test_set"]


def with_gaps(rows: pd.DataFrame) -> pd.DataFrame:
    """Add `gap` and `is_large` to those rows of `replication.csv` that have runs."""
    rows = rows.assign(gap=rows["ours"] - rows["published"]).query("n > 0")
    is_clear = (rows["published"] < rows["ci_low"]) | (rows["published"] > rows["ci_high"])
    return rows.assign(is_large=(rows["gap"].abs() >= _LARGE) & is_clear)


def gaps(paper: Paper, rows: pd.DataFrame, report: Report) -> Iterator[str]:
    """Explain a gap only by runs that tested the explanation. `rows` are from `with_gaps`."""
    unexplained, inferences = [], dict[str, str | None]()
    probes = _probes(paper, rows, report)
    probed = set(probes["place"])
    for readings in split(rows.assign(place=rows.index), _FIGURE):
        if not readings["is_large"].any() or probed & set(readings["place"]):
            continue
        if len(readings) == 1:
            unexplained.append(first(readings))
            continue
        both = ", and ".join(
            f"{points(row.gap, signed=True)} points with {paper.readings[row.reading]}"
            for row in readings.itertuples()
        )
        closed = readings.loc[~readings["is_large"], "reading"]
        rest = " We have tested no other explanation." * closed.empty
        yield f"Measured: for {_name(first(readings), rows)}, the gap is {both}.{rest}"
        inferences |= {reading: paper.inferences.get(reading) for reading in closed}
    yield from (f"Inferred: {inference}" for inference in inferences.values() if inference)
    yield from _probed(paper, probes, rows)
    yield from _unexplained(unexplained, rows)


def closed_gaps(paper: Paper, rows: pd.DataFrame, report: Report) -> Iterator[str]:
    """Tell only of the probes that account for a gap. `rows` are from `with_gaps`."""
    return _probed(paper, _probes(paper, rows, report).query("is_clear and closed >= @_MOST"), rows)


def _probed(paper: Paper, probes: pd.DataFrame, rows: pd.DataFrame) -> Iterator[str]:
    """Tell what each probe changed, and whether that accounts for the gap."""

    def told(row: Row) -> str:
        change = paired_difference(row.difference, row, row.n)
        return f"{paper.probes[row.probe]}, the score changes by {change}, which {_outcome(row)}."

    for tried in split(probes, ["place"]):
        row = first(tried)
        encoder = " and another encoder than the paper's" * (row.scope != "paper")
        yield (
            f"Measured: for {_name(row, rows)}{encoder}, the gap from the published figure is "
            f"{points(row.gap, signed=True)} points. {' '.join(map(told, tried.itertuples()))}"
        )


def _outcome(probe: Row) -> str:
    if 0 < probe.closed < _MOST:
        return "leaves most of the gap unexplained"
    if not probe.is_clear:
        return "may be chance"
    if probe.closed <= 0:
        return "widens the gap"
    return "more than closes the gap" if probe.closed > 1 else "closes most of the gap"


def _probes(paper: Paper, rows: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Give the comparisons of the paper's probes with our runs of figures that have a large gap."""
    found = report.official("comparisons").rename(columns={"variant": "probe"})
    found = found[found["probe"].isin(paper.probes) & (found["n"] > 0)].query(
        "reference == head and reference_variant == '' and recipe == 'published' "
        "and decoder == 'greedy' and entity_share == ''"
    )
    large = rows.assign(place=rows.index).query("is_large and measure == 'score' and variant == ''")
    large = large[[*_PROBED, "place", "gap", "scope", "variant", "label"]]
    found = large.merge(found.assign(dataset=as_published(found["dataset"])), on=_PROBED)
    is_clear = found["ci_low"] * found["ci_high"] > 0
    return found.assign(closed=-found["difference"] / found["gap"], is_clear=is_clear)


def _unexplained(gaps: list[Row], rows: pd.DataFrame) -> Iterator[str]:
    def named(row: Row) -> str:
        return f"{points(row.gap, signed=True)} points for {_name(row, rows)}"

    if own := [named(row) for row in gaps if row.scope == "paper"]:
        yield f"We have tested no explanation of {listed(own, most=len(own))}."
    if others := [row for row in gaps if row.scope != "paper"]:
        widest = named(max(others, key=lambda row: abs(row.gap)))
        yield (
            f"Outside the paper's setting, we have tested no explanation of "
            f"{counted(len(others), 'gap')}, which may come from the setting alone. "
            f"{'The widest' if len(others) > 1 else 'It'} is {widest}."
        )


def _name(row: Row, rows: pd.DataFrame) -> str:
    size = "" if row.size == "all" else f"with {training_size(row.size)}"
    details = joined(row.variant, row.label, "" if row.test_set == "test" else row.test_set)
    place = joined(row.baseline * (rows["baseline"].nunique() > 1), row.dataset, by=" and ")
    return joined(row.head, details and f"({details})", f"on {place}", size, by=" ")
