"""Which head did best, whether it can be told from the others, and whether more data would help."""

import math
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from outclass.analysis.statistics import ROUNDING
from outclass.experiment.cell import CELL, EXTERNAL, RIVALRY
from outclass.experiment.power import ALPHA
from outclass.reporting import wording
from outclass.reporting.aggregate import size_gain
from outclass.reporting.estimates import Estimate
from outclass.reporting.stored import Part, at_largest_size
from outclass.reporting.wording import Row, listed, points

MOST_SIZES = 3  # a longer curve is told by its two ends
SMALL_GAIN = 0.01
STANDS = {
    "better": "is ahead of {} by more than chance explains",
    "worse": "is behind {} in the runs that can be paired",
    "undecided": "cannot be told from {}",
    "not tested": "has too few runs for a test against {}",
    "not compared": "was not compared with {}",
}


def standings(part: Part) -> Iterator[str]:
    """The ranking at each size. Other tools have no recipe, and join the heads of every one."""
    cells, comparisons = part.headline("summary"), part.headline("comparisons")
    trained = wording.trained(cells)
    tools = cells.drop(index=trained.index)
    sizes = wording.sorted_sizes(trained["size"])
    told = sizes if len(sizes) <= MOST_SIZES else [sizes[0], sizes[-1]]
    ranked = set()
    for size in wording.sorted_sizes([*told, *tools["size"]]):
        for (share, recipe), heads in trained[trained["size"] == size].groupby(RIVALRY, sort=False):
            guests = tools[(tools["size"] == size) & (tools["entity_share"] == share)]
            contests = comparisons[
                (comparisons["size"] == size)
                & (comparisons["entity_share"] == share)
                & comparisons[["recipe", "reference_recipe"]].isin([recipe, ""]).all(axis=1)
            ]
            ranked |= set(guests.index)
            yield _standing(part, pd.concat([heads, guests]), contests)
    for tool in tools.drop(index=list(ranked)).itertuples():
        alone = _standing(part, tools.loc[[tool.Index]], comparisons[:0])
        yield f"{alone} No head was trained on that sample, so there is no paired comparison."


def _standing(part: Part, cells: pd.DataFrame, comparisons: pd.DataFrame) -> str:
    first = next(cells.itertuples())
    opening = f"With {_training_set(first)}{_conditions(part, first)},"
    ranked = list(
        cells[cells["n"] > 0].sort_values("mean", ascending=False, kind="stable").itertuples()
    )
    if not ranked:
        return f"{opening} no run finished."
    best = ranked[0]
    winner, *others = names = [part.naming.method(cell, omit=RIVALRY) for cell in ranked]
    met = _met(part, winner, comparisons)
    tied = sum(best.mean - cell.mean < ROUNDING for cell in ranked)
    score = f"{wording.metric_name(best.metric)} {points(best.mean)}"
    if tied > 1:
        standing = f"{opening} {listed(names[:tied])} tied for the highest {score}."
        return standing + _against_each(winner, names[tied:], met)
    spread = f"95% interval {wording.interval(best)}; " if wording.interval(best) else ""
    verb = "scored highest:" if others else "scored"
    standing = f"{opening} {winner} {verb} {score} ({spread}{wording.completed(best, 'run')})."
    if closest := next((name for name in others if name in met), ""):
        standing += f" {_verdict(closest, met[closest])}"
    return standing + _against_each("It", [name for name in others if name != closest], met)


def _training_set(cell: Row) -> str:
    return wording.training_sentences(_count(cell))


def _count(cell: Row) -> str:
    return (
        f"all {cell.train_sentences:,}"
        if cell.size == "all" and cell.train_sentences
        else str(cell.size)
    )


def _conditions(part: Part, cell: Row) -> str:
    share = f" at entity share {cell.entity_share}" if cell.entity_share else ""
    named = cell.recipe and "recipe" in part.naming.varying
    return share + (f" and recipe {cell.recipe}" if named else "")


def _met(part: Part, winner: str, comparisons: pd.DataFrame) -> dict[str, Row]:
    """The winner's comparisons by rival, each turned so that the winner is the candidate."""
    met = {}
    for row in comparisons.itertuples():
        candidate = part.naming.method(row, omit=RIVALRY)
        reference = part.naming.reference(row, omit=RIVALRY)
        if candidate == winner:
            met[reference] = row
        elif reference == winner:
            met[candidate] = row._replace(
                difference=-row.difference, ci_low=-row.ci_high, ci_high=-row.ci_low
            )
    return met


def _against_each(subject: str, rivals: list[str], met: dict[str, Row]) -> str:
    groups = defaultdict(list)
    for name in rivals:
        groups[outcome(met[name]) if name in met else "not compared"].append(name)
    told = [phrase.format(listed(groups[key])) for key, phrase in STANDS.items() if key in groups]
    return f" {subject} {'; it '.join(told)}." if told else ""


def _verdict(rival: str, row: Row) -> str:
    if not row.n:
        return f"None of its runs can be paired with one of {rival}."
    # Failed runs can leave the pairs pointing the other way than the means.
    gap = f"It {'leads' if row.difference >= 0 else 'trails'} {rival} by "
    gap += f"{points(abs(row.difference))} points"
    if row.n < row.planned:
        gap += f" in the {wording.completed(row, 'pair')} that finished"
    if math.isnan(row.p_holm):
        return f"{gap}, but one independent pair cannot show whether that is chance."
    p = wording.p_value(row.p_holm)
    evidence = (
        f"95% interval {wording.interval(row, signed=True)}; "
        f"corrected p {p if p.startswith('<') else f'= {p}'}"
    )
    if row.p_holm < ALPHA:
        return f"{gap}, which is more than chance explains ({evidence})."
    reason = " once the number of comparisons is allowed for" if row.p < ALPHA else ""
    return f"{gap}, which these runs cannot tell from chance{reason} ({evidence})."


def outcome(comparison: Row) -> str:
    """What a comparison shows of its candidate. A large p leaves it open; it proves no tie."""
    if math.isnan(comparison.p_holm):
        return "not tested"
    if comparison.p_holm >= ALPHA:
        return "undecided"
    return "better" if comparison.difference > 0 else "worse"


def outlooks(part: Part) -> Iterator[str]:
    """Whether the best head at the largest size was still gaining from the size before."""
    cells = part.headline("summary")
    cells = cells[(cells["n"] > 0) & (cells["baseline"] != EXTERNAL)]
    for _, rivals in cells.groupby(RIVALRY, sort=False):
        best = next(at_largest_size(rivals).nlargest(1, "mean").itertuples())
        curve = _rows_of(best, rivals, but="size")
        if not (earlier := at_largest_size(curve[curve["size"] != best.size])).empty:
            yield _outlook(part, next(earlier.itertuples()), best)


def _rows_of(cell: Row, table: pd.DataFrame, but: str = "") -> pd.DataFrame:
    axes = [axis for axis in CELL if axis != but]
    return table[(table[axes] == [getattr(cell, axis) for axis in axes]).all(axis=1)]


def _outlook(part: Part, smaller: Row, larger: Row) -> str:
    runs = part.headline("runs")
    gain = Estimate(*size_gain(_rows_of(smaller, runs), _rows_of(larger, runs)), larger.n)
    step = f"from {_count(smaller)} to {_training_set(larger)}"
    name = part.naming.method(larger)
    if math.isnan(gain.ci_low):
        return f"Too few runs of {name} pair up {step} to say whether more data would help."
    evidence = (
        f"{step}, {name} {'gained' if gain.mean >= 0 else 'lost'} {points(abs(gain.mean))} points "
        f"(95% interval {wording.interval(gain, signed=True)})"
    )
    if gain.ci_high < SMALL_GAIN:
        return f"More data of the same kind may not help much: {evidence}."
    if gain.ci_low > 0:
        return f"More data is likely to help: {evidence}. Further gains tend to be smaller."
    return f"These runs leave open whether more data would help: {evidence}."
