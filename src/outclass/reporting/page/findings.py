"""The plain sentences that open a study on the page."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from outclass.harness.experiment.cell import axes_without
from outclass.reporting.analysis.phrases import counted, listed
from outclass.reporting.page import wording
from outclass.reporting.page.facets import Facet, at_largest_size, rejections
from outclass.reporting.page.rankings import outcome, rankings, size_trends
from outclass.reporting.page.rows import RejectionRow, RobustnessRow
from outclass.reporting.page.wording import points, training_sentences

_MOST_RANKINGS = 6  # a larger grid is told by its tally, and its rankings are folded away
_FEWEST_RANKED = 20  # in fewer changed sentences, one error would pass for a large drop


class Findings(NamedTuple):
    shown: list[str]
    folded: list[str]


def findings(facet: Facet) -> Findings:
    """Who scored highest at each size, whether that stands up, and what went wrong."""
    ranked, comparisons = list(rankings(facet)), facet.headline("comparisons")
    remarks = [*_robustness(facet), *_unseen(facet), *_troubles(facet)]
    if len(ranked) > _MOST_RANKINGS:
        tally = [] if comparisons.empty else [_tally(comparisons)]
        return Findings([*tally, *remarks], [*ranked, *size_trends(facet)])
    return Findings([*ranked, *size_trends(facet), *remarks], [])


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


def _robustness(facet: Facet) -> Iterator[str]:
    cells = at_largest_size(facet.robustness().query("n > 0"))
    enough = cells["sentences"] >= _FEWEST_RANKED
    if enough.any():
        yield _drop(facet, next(cells[enough].nlargest(1, "drop").itertuples()))
    for small in cells[~enough].drop_duplicates("test_set").itertuples():
        changed = counted(small.sentences, "sentence")
        name = f"The transformation {small.test_set}"
        yield f"{name} changed only {changed}, too few to judge its effect."
    if not (compared := cells[cells["reference"] != ""]).empty:
        yield _tally(compared, "on perturbed sentences")
    if idle := ", ".join(facet.perturbed_sets().query("sentences == 0")["test_set"]):
        yield f"No test sentence was changed by {idle}, so there was nothing to score there."


def _drop(facet: Facet, worst: RobustnessRow) -> str:
    opening, metric = f"With {training_sentences(worst.size)},", wording.metric_name(worst.metric)
    if worst.drop < wording.TIED:
        return f"{opening} no transformation of the test set lowered any method's mean {metric}."
    engine = f"engine {worst.engine}" + (", with substitute resources" if worst.stand_ins else "")
    spread = f"; 95% interval {wording.interval(worst)}" if wording.interval(worst) else ""
    return (
        f"{opening} the largest drop in {metric} came from the transformation "
        f"{worst.test_set} ({engine}): "
        f"{facet.naming.method(worst)} fell "
        f"from {points(worst.clean)} to {points(worst.perturbed)} "
        f"on the {counted(worst.sentences, 'test sentence')} that it changed "
        f"({points(worst.drop)} points{spread})."
    )


def _unseen(facet: Facet) -> Iterator[str]:
    def share(found: RejectionRow) -> str:
        spread = wording.interval(found)
        return f"{points(found.mean)}%" + (f" (95% interval {spread})" if spread else "")

    methods = rejections(at_largest_size(facet.clean("rejection-summary")))
    if scored := [(unseen, known) for unseen, known in methods if unseen.n]:
        told = "; ".join(
            f"{facet.naming.method(unseen)} rejected {share(unseen)} of them"
            + (f", and wrongly rejected {points(known.mean)}% of the others" if known.n else "")
            for unseen, known in scored
        )
        labels = ", ".join(facet.study.about.hidden) or facet.about.universum
        size = training_sentences(scored[0][0].size)
        yield (
            f"Training had no example of {labels}, so a method should reject those test examples, "
            f"that is, call them Universum. With {size}, {told}."
        )


def _troubles(facet: Facet) -> Iterator[str]:
    # A run has a row for each decoder, and counts once.
    run = [*axes_without("decoder"), "partition", "seed"]
    rows = facet.headline("runs")
    runs = rows.drop_duplicates(run)
    if waiting := int((runs["status"] == "missing").sum()):
        yield f"Runs not made yet: {waiting:,} of {len(runs):,}."
    if lost := int((~runs["status"].isin(["ok", "missing"])).sum()):
        yield f"{lost:,} of {counted(len(runs), 'run')} did not finish; the means leave them out."
    remarks = rows[(rows["status"] == "ok") & (rows["note"] != "")].drop_duplicates([*run, "note"])
    for note, noted in remarks.groupby("note", sort=False):
        heads = listed(list(noted["head"].unique()))
        yield f"A remark on {counted(len(noted), 'run')} of {heads}: {note.rstrip('.')}."
