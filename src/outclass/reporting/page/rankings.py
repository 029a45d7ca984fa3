"""Says which method did best, whether its lead is significant, and whether more data would help."""

import math
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.cell import AXES, EXTERNAL, axes_without
from outclass.metrics.breakdown import POOR_RECALL
from outclass.reporting import text
from outclass.reporting.analysis.comparisons import outcome, reversed_sides
from outclass.reporting.estimation.pooling import ROUNDING
from outclass.reporting.report import Section
from outclass.reporting.schemas import REFERENCE, SCORED
from outclass.reporting.selection import (
    STRATUM,
    at_largest_size,
    best_first,
    by_size,
    cell_of,
    first,
    grouped,
    matching,
    reference_of,
    sorted_sizes,
    trained,
)
from outclass.reporting.text import Row, listed, points

MOST_SIZES = 3  # A longer curve is told by its two ends.
SMALL_GAIN = 0.01
OUTCOMES = {
    "better": "{subject} is significantly better than {others}.",
    "worse": "In the runs that can be paired, {subject} is significantly worse than {others}.",
    "not significant": "The lead of {subject} over {others} is not significant after correction.",
    "not tested": "There are too few runs to test {subject} against {others}.",
    "not compared": "The experiment did not ask for a test of {subject} against {others}.",
}


def rankings(section: Section) -> Iterator[str]:
    """Tell the ranking at each size. Other tools have no recipe, and join the heads of each."""
    cells = section.headline("summary")
    ours = trained(cells)
    tools, sizes, ranked = cells.drop(index=ours.index), sorted_sizes(ours["size"]), set()
    told = sizes if len(sizes) <= MOST_SIZES else [sizes[0], sizes[-1]]
    for size in sorted_sizes([*told, *tools["size"]]):
        for _, heads in grouped(ours[ours["size"] == size], *STRATUM):
            external = matching(tools, first(heads), ["size", "entity_share"])
            ranked |= set(external.index)
            yield _ranking(section, pd.concat([heads, external]))
    for tool in tools.index.drop(list(ranked)):
        alone = _ranking(section, tools.loc[[tool]])
        yield f"{alone} No other method was trained on that many, so there is nothing to compare."


def _ranking(section: Section, cells: pd.DataFrame) -> str:
    cell = first(cells)
    opening = f"With {training_set(cell)}"
    if cell.entity_share:
        opening += f" in which {100 * float(cell.entity_share):g}% of the words belong to entities"
    if cell.recipe and "recipe" in section.naming.varying:
        opening += f", under the {section.naming.title(cell.recipe)} recipe"
    if not (ranked := list(best_first(cells[cells["n"] > 0]).itertuples())):
        return f"{opening}, no run finished."
    best = ranked[0]
    winner, *others = names = [section.naming.method(cell, omit=STRATUM) for cell in ranked]
    met = dict(zip(others, against(section, best, ranked[1:]), strict=True))
    score = f"{text.metric_name(best.metric)} {points(best.mean)}"
    if (tied := sum(best.mean - cell.mean < ROUNDING for cell in ranked)) > 1:
        sentences = [f"{opening}, {listed(names[:tied])} tied for the highest score, {score}."]
        sentences += universum_recall(section, best, subject=f"Of these, {winner}")
        others = names[tied:]
    else:
        verb = "scored highest:" if others else "scored"
        sentences = [f"{opening}, {winner} {verb} {score} ({spread(best)})."]
        sentences += universum_recall(section, best)
        if closest := next((name for name in others if met[name]), ""):
            sentences.append(lead(closest, met[closest]))
            others.remove(closest)
    groups = defaultdict(list)
    for name in others:
        groups[outcome(met[name]) if met[name] else "not compared"].append(name)
    for key in filter(groups.get, OUTCOMES):
        sentences.append(OUTCOMES[key].format(subject=winner, others=listed(groups[key])))
    return " ".join(sentences)


def spread(cell: Row) -> str:
    return text.joined(text.named_interval(cell), text.completed(cell, "run"), by="; ")


def universum_recall(
    section: Section, cell: Row, subject: str = "It", defined: bool = False
) -> Iterator[str]:
    """A high score can hide a Universum that is seldom recognised, so they are told together."""
    rows = matching(section.clean("universum-summary").dropna(subset="recall"), cell, AXES)
    if len(rows) and not section.corpus.finds_spans:  # Nearly every word outside entities is easy.
        recall, label = first(rows).recall, section.corpus.universum
        share = f"{'only ' if recall < POOR_RECALL else ''}{points(recall)}%"
        meaning = f", {text.UNIVERSUM}" if defined else ""
        yield f"{subject} recognised {share} of the Universum (“{label}”){meaning}."


def training_set(cell: Row) -> str:
    return text.training_size(_count(cell))


def _count(cell: Row) -> str:
    is_known = cell.size == "all" and cell.train_sentences
    return f"all {cell.train_sentences:,}" if is_known else str(cell.size)


def against(section: Section, cell: Row, rivals: list[Row]) -> list[Row | None]:
    """Give a cell's comparison with each rival, turned so that the cell is the candidate."""
    table = section.headline("comparisons")
    table = matching(pd.concat([table, reversed_sides(table)]), cell, AXES)
    found = {reference_of(row): row for row in table.itertuples()}
    return [found.get(cell_of(rival)) for rival in rivals]


def lead(other: str, row: Row) -> str:
    if not row.n:
        return f"It cannot be tested against {other}, as no pair of their runs finished."
    # Failed runs can leave the pairs pointing the other way than the means.
    gap = f"It {'leads' if row.difference >= 0 else 'trails'} {other} by "
    gap += f"{points(abs(row.difference))} points"
    if row.n < row.planned:
        gap += f" in the {text.completed(row, 'pair')} of runs that finished"
    if outcome(row) == "not tested":
        return f"{gap}, but there are too few independent runs to test whether that is chance."
    verdict = "not significant" if outcome(row) == "not significant" else "significant"
    return (
        f"{gap}, which is {verdict} after correction for multiple comparisons "
        f"({text.named_interval(row, signed=True)}; {text.corrected_p(row.p_holm)})."
    )


def at_other_sizes(section: Section, row: Row) -> Iterator[str]:
    """Tell where the same two methods differ significantly, if that changes `row`'s story."""
    table = section.headline("comparisons")
    alike = [*axes_without("size"), *REFERENCE.values()]
    rows = by_size(matching(pd.concat([table, reversed_sides(table)]), row, alike))
    for found in ("better", "worse"):
        sizes = [other.size for other in rows.itertuples() if outcome(other) == found]
        if sizes and found != outcome(row):
            counts = listed([*(size.removesuffix(text.SHOTS) for size in sizes[:-1]), sizes[-1]])
            yield f"With {text.training_size(counts)}, it is significantly {found}."


def size_trends(section: Section) -> Iterator[str]:
    """Tell whether the best head at the largest size was still gaining from the size before."""
    cells = section.headline("summary")
    for _, methods in grouped(cells[(cells["n"] > 0) & (cells["baseline"] != EXTERNAL)], *STRATUM):
        yield from size_trend(section, first(best_first(at_largest_size(methods))))


def size_trend(section: Section, larger: Row) -> Iterator[str]:
    """Give one sentence, or none if the method has no smaller size."""
    name, cells = section.naming.method(larger), section.tables["summary"]
    for gain in matching(section.tables["size-gains"], larger, SCORED).itertuples():
        smaller = first(matching(cells, gain._replace(size=gain.smaller_size), SCORED))
        step = f"from {_count(smaller).removesuffix(text.SHOTS)} to {training_set(larger)}"
        evidence = (
            f"{step}, {name} {'gained' if gain.gain >= 0 else 'lost'} {points(abs(gain.gain))} "
            f"points ({text.named_interval(gain, signed=True)})"
        )
        if math.isnan(gain.ci_low):
            yield f"Too few runs of {name} finished {step} to say whether more data would help."
        elif gain.ci_high < SMALL_GAIN:
            yield f"More data of the same kind may not help much: {evidence}."
        elif gain.ci_low > 0:
            yield f"More data is likely to help: {evidence}."
        else:
            yield f"These runs leave open whether more data would help: {evidence}."
