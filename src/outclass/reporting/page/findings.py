"""Writes the plain sentences that open a section of the page."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from outclass.harness.experiment.cell import axes_without
from outclass.reporting import text
from outclass.reporting.analysis.comparisons import outcome
from outclass.reporting.analysis.rejection_summary import rejections
from outclass.reporting.estimation.pooling import ROUNDING
from outclass.reporting.page.rankings import rankings, size_trends
from outclass.reporting.report import Section
from outclass.reporting.selection import at_largest_size, first
from outclass.reporting.text import Row, counted, listed, points, training_size

_MOST_RANKINGS = 6  # A larger grid is told by its tally, and its rankings are folded away.
_FEWEST_RANKED = 20  # In fewer changed sentences, one error would pass for a large drop.


class Findings(NamedTuple):
    shown: list[str]
    folded: list[str]


def findings(section: Section) -> Findings:
    """Tell who scored highest at each size, whether that stands up, and what went wrong."""
    ranked, comparisons = list(rankings(section)), section.headline("comparisons")
    remarks = [*_robustness(section), *_unseen(section), *_troubles(section)]
    if len(ranked) > _MOST_RANKINGS:
        tally = [] if comparisons.empty else [_tally(comparisons)]
        return Findings([*tally, *remarks], [*ranked, *size_trends(section)])
    return Findings([*ranked, *size_trends(section), *remarks], [])


def _tally(comparisons: pd.DataFrame, scope: str = "in this study") -> str:
    counts = Counter(outcome(row) for row in comparisons.itertuples())
    phrases = {
        "better": "the method is significantly better than its reference in {}",
        "worse": "the method is significantly worse than its reference in {}",
        "not significant": "the difference is not significant after correction in {}",
        "not tested": "there are too few runs for a test in {}",
    }
    told = listed([phrase.format(counts[key]) for key, phrase in phrases.items() if counts[key]])
    return f"Of the {counted(len(comparisons), 'comparison')} {scope}, {told}."


def _robustness(section: Section) -> Iterator[str]:
    cells = at_largest_size(section.official(section.tables["robustness"]).query("n > 0"))
    enough = cells["sentences"] >= _FEWEST_RANKED
    if enough.any():
        yield _drop(section, first(cells[enough].nlargest(1, "drop")))
    for small in cells[~enough].drop_duplicates("test_set").itertuples():
        changed = f"{small.test_set} changed only {counted(small.sentences, 'sentence')}"
        yield f"The transformation {changed}, too few to judge its effect."
    if not (compared := cells[cells["reference"] != ""]).empty:
        yield _tally(compared, "on perturbed sentences")
    if idle := ", ".join(section.perturbed_sets.query("sentences == 0")["test_set"]):
        yield f"No test sentence was changed by {idle}, so there was nothing to score there."


def _drop(section: Section, worst: Row) -> str:
    opening, metric = f"With {training_size(worst.size)},", text.metric_name(worst.metric)
    if worst.drop < ROUNDING:
        return f"{opening} no transformation of the test set lowered any method's mean {metric}."
    engine = f"engine {worst.engine}" + (", with substitute resources" if worst.stand_ins else "")
    drop = text.joined(f"{points(worst.drop)} points", text.named_interval(worst), by="; ")
    return (
        f"{opening} the largest drop in {metric} came from the transformation {worst.test_set} "
        f"({engine}): {section.naming.method(worst)} fell from {points(worst.clean)} to "
        f"{points(worst.perturbed)} on the {counted(worst.sentences, 'test sentence')} that it "
        f"changed ({drop})."
    )


def _unseen(section: Section) -> Iterator[str]:
    methods = rejections(at_largest_size(section.clean("rejection-summary")))
    if scored := [(unseen, known) for unseen, known in methods if unseen.n]:
        told = "; ".join(
            f"{section.naming.method(unseen)} rejected {points(unseen.mean)}%"
            + (f" ({text.named_interval(unseen)}) of them" if text.interval(unseen) else " of them")
            + (f", and wrongly rejected {points(known.mean)}% of the others" if known.n else "")
            for unseen, known in scored
        )
        labels = ", ".join(section.design.hidden) or section.corpus.universum
        yield (
            f"Training had no example of {labels}, so a method should reject those test examples, "
            f"that is, call them Universum. With {training_size(scored[0][0].size)}, {told}."
        )


def _troubles(section: Section) -> Iterator[str]:
    # A run has a row for each decoder, and counts once.
    run, rows = [*axes_without("decoder"), "partition", "seed"], section.headline("runs")
    runs = rows.drop_duplicates(run)
    if waiting := int((runs["status"] == "missing").sum()):
        yield f"Runs not made yet: {waiting:,} of {len(runs):,}."
    if lost := int((~runs["status"].isin(["ok", "missing"])).sum()):
        yield f"{lost:,} of {counted(len(runs), 'run')} did not finish; the means leave them out."
    remarks = rows[(rows["status"] == "ok") & (rows["note"] != "")].drop_duplicates([*run, "note"])
    for note, noted in remarks.groupby("note", sort=False):
        heads = listed([section.naming.title(head) for head in noted["head"].unique()])
        yield f"A remark on {counted(len(noted), 'run')} of {heads}: {note.rstrip('.')}."
