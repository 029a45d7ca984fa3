"""The plain sentences that open the page."""

import math
from collections import Counter
from collections.abc import Iterator

import pandas as pd

from outclass.evaluation.power import ALPHA
from outclass.evaluation.statistics import ROUNDING
from outclass.reporting import wording
from outclass.reporting.estimates import Estimate, rejections
from outclass.reporting.stored import Part, at_largest_size
from outclass.reporting.wording import Row, counted, points

MOST_SIZES = 3  # a longer curve is told by its two ends


def findings(part: Part) -> list[str]:
    """Who scored highest at each size, whether that stands up, and what went wrong."""
    cells, comparisons = part.headline("summary"), part.headline("comparisons")
    sizes = wording.sorted_sizes(cells["size"])
    told = sizes if len(sizes) <= MOST_SIZES else [sizes[0], sizes[-1]]
    sentences = []
    for size in told:
        at_size = cells[cells["size"] == size]
        for share, rivals in at_size.groupby("entity_share", sort=False):
            contests = comparisons[
                (comparisons["size"] == size) & (comparisons["entity_share"] == share)
            ]
            sentences.append(_standing(part, rivals, contests))
    if len(comparisons) > len(sentences):
        sentences.append(_tally(comparisons))
    return [*sentences, *_robustness(part), *_unseen(part), *_troubles(part)]


def _standing(part: Part, cells: pd.DataFrame, comparisons: pd.DataFrame) -> str:
    ranked = list(cells.sort_values("mean", ascending=False, kind="stable").itertuples())
    best = ranked[0]
    opening = f"With {_training_set(best)},"
    if not best.n:
        return f"{opening} no run finished."
    names = [_name(part, cell) for cell in ranked if cell.n]
    tied = [_name(part, cell) for cell in ranked if best.mean - cell.mean < ROUNDING]
    score = f"{wording.metric_name(best.metric)} {points(best.mean)}"
    if len(tied) > 1:
        return f"{opening} {', '.join(tied[:-1])} and {tied[-1]} tied for the highest {score}."
    spread = f"95% interval {wording.interval(best)}; " if wording.interval(best) else ""
    verb = "scored highest:" if len(names) > 1 else "scored"
    standing = f"{opening} {names[0]} {verb} {score} ({spread}{wording.completed(best, 'run')})."
    return " ".join(filter(None, [standing, _lead(part, names, comparisons)]))


def _name(part: Part, cell: Row) -> str:
    return part.naming.method(cell, omit=["entity_share"])


def _training_set(cell: Row) -> str:
    size = cell.size
    if size == "all" and cell.train_sentences:
        size = f"all {cell.train_sentences:,}"
    share = f" at entity share {cell.entity_share}" if cell.entity_share else ""
    return _size(size) + share


def _lead(part: Part, ranking: list[str], comparisons: pd.DataFrame) -> str:
    """The winner against its strongest reference or, if it is one, its strongest challenger."""
    references, challengers = {}, {}
    for row in comparisons.itertuples():
        candidate, reference = _name(part, row), part.naming.reference(row, omit=["entity_share"])
        if candidate == ranking[0]:
            references[reference] = row
        elif reference == ranking[0]:
            challengers[candidate] = row._replace(
                difference=-row.difference, ci_low=-row.ci_high, ci_high=-row.ci_low
            )
    for rivals in (references, challengers):
        for name in ranking:
            if name in rivals:
                return _verdict(name, rivals[name])
    return ""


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


def _tally(comparisons: pd.DataFrame, scope: str = "in all") -> str:
    counts = Counter(outcome(row) for row in comparisons.itertuples())
    phrases = {
        "better": "for the candidate",
        "worse": "for the reference",
        "undecided": "undecided",
        "not tested": "with too few runs to test",
    }
    told = ", ".join(f"{counts[key]} {phrase}" for key, phrase in phrases.items() if counts[key])
    return f"Of {counted(len(comparisons), 'comparison')} {scope}: {told}."


def _robustness(part: Part) -> Iterator[str]:
    cells = at_largest_size(part.robustness().query("n > 0"))
    if not cells.empty:
        worst = next(cells.nlargest(1, "drop").itertuples())
        yield _drop(part, worst)
    if not (compared := cells[cells["reference"] != ""]).empty:
        yield _tally(compared, "of perturbed scores at that size")
    if idle := ", ".join(part.perturbed_sets().query("sentences == 0")["test_set"]):
        yield f"{idle} changed no sentence, so there was nothing to score."


def _drop(part: Part, worst: Row) -> str:
    opening, metric = f"With {_size(worst.size)},", wording.metric_name(worst.metric)
    if worst.drop < ROUNDING:
        return f"{opening} no transformation lowered any head's mean {metric}."
    engine = f"engine {worst.engine}" + (", with stand-ins" if worst.stand_ins else "")
    spread = f"; 95% interval {wording.interval(worst)}" if wording.interval(worst) else ""
    return (
        f"{opening} the largest drop in {metric} came from {worst.test_set} ({engine}): "
        f"{part.naming.method(worst)} fell from {points(worst.clean)} to {points(worst.perturbed)} "
        f"on the {counted(worst.sentences, 'changed sentence')} "
        f"({points(worst.drop)} points{spread})."
    )


def _unseen(part: Part) -> Iterator[str]:
    def share(found: Estimate) -> str:
        spread = wording.interval(found)
        return f"{points(found.mean)}%" + (f" (95% interval {spread})" if spread else "")

    methods = rejections(part, at_largest_size(part.clean("unseen")))
    if scored := [method for method in methods if method.unseen.n]:
        told = "; ".join(
            f"{part.naming.method(run)} rejected {share(unseen)}"
            + (f" and, wrongly, {points(known.mean)}% of known targets" if known.n else "")
            for run, unseen, known in scored
        )
        hidden = ", ".join(part.study.about.hidden)
        yield f"Of the unseen examples ({hidden}), with {_size(scored[0].run.size)}: {told}."


def _size(size: str) -> str:
    return f"{size} training sentence{'' if size == '1' else 's'}"


def _troubles(part: Part) -> Iterator[str]:
    runs = part.headline("runs")
    finished = runs["status"] == "ok"
    if lost := int((~finished).sum()):
        yield f"{lost} of {counted(len(runs), 'run')} did not finish; the means leave them out."
    for note, noted in runs[finished & (runs["note"] != "")].groupby("note", sort=False):
        heads = ", ".join(noted["head"].unique())
        yield f"{counted(len(noted), 'run')} of {heads}: {note.rstrip('.')}."
