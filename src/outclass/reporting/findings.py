"""The plain sentences that open the page."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from outclass.analysis.statistics import ROUNDING
from outclass.reporting import wording
from outclass.reporting.estimates import Estimate, rejections
from outclass.reporting.standings import outcome, outlooks, standings
from outclass.reporting.stored import Part, at_largest_size
from outclass.reporting.wording import Row, counted, points, training_sentences

_MOST_RANKINGS = 6  # a larger grid is told by its tally, and its rankings are folded away
_FEWEST_RANKED = 20  # in fewer changed sentences, one error would pass for a large drop


class Findings(NamedTuple):
    shown: list[str]
    folded: list[str]


def findings(part: Part) -> Findings:
    """Who scored highest at each size, whether that stands up, and what went wrong."""
    rankings, comparisons = list(standings(part)), part.headline("comparisons")
    remarks = [*_robustness(part), *_unseen(part), *_troubles(part)]
    if len(rankings) > _MOST_RANKINGS:
        tally = [] if comparisons.empty else [_tally(comparisons)]
        return Findings([*tally, *remarks], [*rankings, *outlooks(part)])
    tally = [_tally(comparisons)] if len(comparisons) > len(rankings) else []
    return Findings([*rankings, *tally, *outlooks(part), *remarks], [])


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
    enough = cells["sentences"] >= _FEWEST_RANKED
    if enough.any():
        yield _drop(part, next(cells[enough].nlargest(1, "drop").itertuples()))
    for small in cells[~enough].drop_duplicates("test_set").itertuples():
        changed = counted(small.sentences, "sentence")
        yield f"{small.test_set} changed only {changed}, too few to rank its drop."
    if not (compared := cells[cells["reference"] != ""]).empty:
        yield _tally(compared, "of perturbed scores at that size")
    if idle := ", ".join(part.perturbed_sets().query("sentences == 0")["test_set"]):
        yield f"{idle} changed no sentence, so there was nothing to score."


def _drop(part: Part, worst: Row) -> str:
    opening, metric = f"With {training_sentences(worst.size)},", wording.metric_name(worst.metric)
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
        size = training_sentences(scored[0].run.size)
        yield f"Of the unseen examples ({hidden}), with {size}: {told}."


def _troubles(part: Part) -> Iterator[str]:
    runs = part.headline("runs")
    finished = runs["status"] == "ok"
    if lost := int((~finished).sum()):
        yield f"{lost:,} of {counted(len(runs), 'run')} did not finish; the means leave them out."
    for note, noted in runs[finished & (runs["note"] != "")].groupby("note", sort=False):
        heads = ", ".join(noted["head"].unique())
        yield f"{counted(len(noted), 'run')} of {heads}: {note.rstrip('.')}."
