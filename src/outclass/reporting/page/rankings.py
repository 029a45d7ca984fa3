"""Which method did best, whether its lead is significant, and whether more data would help."""

import math
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.cell import AXES, EXTERNAL
from outclass.harness.experiment.power import ALPHA
from outclass.metrics.breakdown import POOR_RECALL
from outclass.reporting.analysis.phrases import listed, sorted_sizes
from outclass.reporting.page import wording
from outclass.reporting.page.facets import STRATUM, Facet, at_largest_size
from outclass.reporting.page.rows import ComparisonRow, SummaryRow
from outclass.reporting.page.wording import points
from outclass.reporting.tables import REFERENCE, SCORED

MOST_SIZES = 3  # a longer curve is told by its two ends
SMALL_GAIN = 0.01
OUTCOMES = {
    "better": "{subject} is significantly better than {others}.",
    "worse": "In the runs that can be paired, {subject} is significantly worse than {others}.",
    "not significant": "The lead of {subject} over {others} is not significant after correction.",
    "not tested": "There are too few runs to test {subject} against {others}.",
    "not compared": "The experiment did not ask for a test of {subject} against {others}.",
}


def rankings(facet: Facet) -> Iterator[str]:
    """The ranking at each size. Other tools have no recipe, and join the heads of every one."""
    cells = facet.headline("summary")
    trained = wording.trained(cells)
    tools = cells.drop(index=trained.index)
    sizes = sorted_sizes(trained["size"])
    told = sizes if len(sizes) <= MOST_SIZES else [sizes[0], sizes[-1]]
    ranked = set()
    for size in sorted_sizes([*told, *tools["size"]]):
        for (share, _), heads in trained[trained["size"] == size].groupby(STRATUM, sort=False):
            external = tools[(tools["size"] == size) & (tools["entity_share"] == share)]
            ranked |= set(external.index)
            yield _ranking(facet, pd.concat([heads, external]))
    for tool in tools.drop(index=list(ranked)).itertuples():
        alone = _ranking(facet, tools.loc[[tool.Index]])
        yield f"{alone} No other method was trained on that many, so there is nothing to compare."


def _ranking(facet: Facet, cells: pd.DataFrame) -> str:
    first = next(cells.itertuples())
    opening = f"With {training_set(first)}{_conditions(facet, first)},"
    ranked = list(
        cells[cells["n"] > 0].sort_values("mean", ascending=False, kind="stable").itertuples()
    )
    if not ranked:
        return f"{opening} no run finished."
    best = ranked[0]
    winner, *others = names = [facet.naming.method(cell, omit=STRATUM) for cell in ranked]
    full = {name: _name(facet, cell) for name, cell in zip(names, ranked, strict=True)}
    meets = meetings(facet, best)
    met = {name: meets[full[name]] for name in others if full[name] in meets}
    tied = sum(best.mean - cell.mean < wording.TIED for cell in ranked)
    score = f"{wording.metric_name(best.metric)} {points(best.mean)}"
    if tied > 1:
        sentences = [f"{opening} {listed(names[:tied])} tied for the highest score, {score}."]
        sentences += universum_recall(facet, best, subject=f"Of these, {winner}")
        return " ".join([*sentences, *_against_each(winner, names[tied:], met)])
    spread = f"95% interval {wording.interval(best)}; " if wording.interval(best) else ""
    verb = "scored highest:" if others else "scored"
    sentences = [f"{opening} {winner} {verb} {score} ({spread}{wording.completed(best, 'run')})."]
    sentences += universum_recall(facet, best)
    if closest := next(iter(met), ""):
        sentences.append(lead(closest, met[closest]))
    rest = [name for name in others if name != closest]
    return " ".join([*sentences, *_against_each(winner, rest, met)])


def universum_recall(
    facet: Facet, cell: SummaryRow, subject: str = "It", defined: bool = False
) -> Iterator[str]:
    """A high score can hide a Universum that is seldom recognised, so they are told together."""
    table = facet.clean("universum-summary").dropna(subset="recall")
    rows = table[(table[AXES] == [getattr(cell, axis) for axis in AXES]).all(axis=1)]
    if len(rows) and not facet.about.finds_spans:  # nearly every word outside entities is easy
        recall = rows["recall"].iloc[0]
        share = f"{'only ' if recall < POOR_RECALL else ''}{points(recall)}%"
        meaning = f", {wording.UNIVERSUM}" if defined else ""
        yield f"{subject} recognised {share} of the Universum (“{facet.about.universum}”){meaning}."


def training_set(cell: SummaryRow) -> str:
    return wording.training_sentences(_count(cell))


def _count(cell: SummaryRow) -> str:
    return (
        f"all {cell.train_sentences:,}"
        if cell.size == "all" and cell.train_sentences
        else str(cell.size)
    )


def _conditions(facet: Facet, cell: SummaryRow) -> str:
    text = ""
    if cell.entity_share:
        text += f" in which {100 * float(cell.entity_share):g}% of the words belong to entities"
    if cell.recipe and "recipe" in facet.naming.varying:
        text += f", under the {cell.recipe} recipe"
    return text


def _name(facet: Facet, cell: SummaryRow) -> str:
    return facet.naming.method(cell, omit=["entity_share"])


def meetings(facet: Facet, cell: SummaryRow) -> dict[str, ComparisonRow]:
    """A cell's comparisons by the other method's name, turned so that the cell is the candidate."""
    table = facet.headline("comparisons")
    table = table[(table["size"] == cell.size) & (table["entity_share"] == cell.entity_share)]
    swapped = REFERENCE | {theirs: ours for ours, theirs in REFERENCE.items()}
    turned = table.rename(columns=swapped).assign(
        difference=-table["difference"], ci_low=-table["ci_high"], ci_high=-table["ci_low"]
    )
    return {
        facet.naming.reference(row, omit=["entity_share"]): row
        for row in (*table.itertuples(), *turned.itertuples())
        if _name(facet, row) == _name(facet, cell)
    }


def _against_each(subject: str, methods: list[str], met: dict[str, ComparisonRow]) -> list[str]:
    groups = defaultdict(list)
    for name in methods:
        groups[outcome(met[name]) if name in met else "not compared"].append(name)
    return [
        sentence.format(subject=subject, others=listed(groups[key]))
        for key, sentence in OUTCOMES.items()
        if key in groups
    ]


def lead(other: str, row: ComparisonRow) -> str:
    if not row.n:
        return f"It cannot be tested against {other}, as no pair of their runs finished."
    # Failed runs can leave the pairs pointing the other way than the means.
    gap = f"It {'leads' if row.difference >= 0 else 'trails'} {other} by "
    gap += f"{points(abs(row.difference))} points"
    if row.n < row.planned:
        gap += f" in the {wording.completed(row, 'pair')} of runs that finished"
    if math.isnan(row.p_holm):
        return f"{gap}, but there are too few independent runs to test whether that is chance."
    verdict = "significant" if row.p_holm < ALPHA else "not significant"
    return (
        f"{gap}, which is {verdict} after correction for multiple comparisons "
        f"(95% interval {wording.interval(row, signed=True)}; {wording.corrected_p(row.p_holm)})."
    )


def outcome(comparison: ComparisonRow) -> str:
    """What a comparison shows of its candidate. A large p leaves it open; it proves no tie."""
    if math.isnan(comparison.p_holm):
        return "not tested"
    if comparison.p_holm >= ALPHA:
        return "not significant"
    return "better" if comparison.difference > 0 else "worse"


def size_trends(facet: Facet) -> Iterator[str]:
    """Whether the best head at the largest size was still gaining from the size before."""
    cells = facet.headline("summary")
    cells = cells[(cells["n"] > 0) & (cells["baseline"] != EXTERNAL)]
    for _, methods in cells.groupby(STRATUM, sort=False):
        yield from size_trend(
            facet, next(at_largest_size(methods).nlargest(1, "mean").itertuples())
        )


def size_trend(facet: Facet, larger: SummaryRow) -> Iterator[str]:
    """One sentence, or none if the method has no smaller size."""
    name = facet.naming.method(larger)
    for gain in _rows_of(larger, facet.headline("size-gains")).itertuples():
        (smaller,) = _rows_of(
            larger, facet.headline("summary"), size=gain.smaller_size
        ).itertuples()
        step = f"from {_count(smaller)} to {training_set(larger)}"
        evidence = (
            f"{step}, {name} {'gained' if gain.gain >= 0 else 'lost'} {points(abs(gain.gain))} "
            f"points (95% interval {wording.interval(gain, signed=True)})"
        )
        if math.isnan(gain.ci_low):
            yield f"Too few runs of {name} finished {step} to say whether more data would help."
        elif gain.ci_high < SMALL_GAIN:
            yield f"More data of the same kind may not help much: {evidence}."
        elif gain.ci_low > 0:
            yield f"More data is likely to help: {evidence}."
        else:
            yield f"These runs leave open whether more data would help: {evidence}."


def _rows_of(cell: SummaryRow, table: pd.DataFrame, **changed: str) -> pd.DataFrame:
    wanted = [changed.get(column, getattr(cell, column)) for column in SCORED]
    return table[(table[SCORED] == wanted).all(axis=1)]
