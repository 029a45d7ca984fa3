"""The closed-boundary paper's Table 4: scores before and after each transformation."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import pandas as pd

from outclass.reporting.analysis.phrases import sorted_sizes
from outclass.reporting.page import wording
from outclass.reporting.page.facets import Facet, Study
from outclass.reporting.page.markup import Entry, Grid, changes
from outclass.reporting.page.rows import RobustnessRow, TestSetRow
from outclass.reporting.page.wording import points

HEADER = [
    *("Transformation", "Engine", "Head", "Size", "Changed (%)", "Broken"),
    *("Clean", "Perturbed", "Drop", "95% interval", "Difference", "Corrected p"),
]
MOST_EXAMPLES = 3  # of each transformation


def robustness_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        sets, cells = facet.perturbed_sets(), facet.robustness()
        if sets.empty:
            continue
        rows, blocks = [], []
        for made in sets.itertuples():
            own = cells[cells["test_set"] == made.test_set]
            for size in sorted_sizes(own["size"]):
                for cell in own[own["size"] == size].itertuples():
                    rows.append(_row(facet, made, cell))
                    blocks.append((made.test_set, size))
            if own.empty:
                rows.append(_unscored_row(made))
                blocks.append((made.test_set, ""))
        yield Grid(
            title=f"Robustness of {wording.metric_name(facet.about.metric)} on {facet.dataset}",
            header=HEADER,
            rows=rows,
            caption=_caption(study.report.corrected_within, sets, cells),
            text_columns=3,
            breaks=changes(blocks),
            facet=facet,
            export=facet.file_name("robustness"),
        )


def _source(made: TestSetRow) -> list[Entry]:
    return [Entry(made.test_set), Entry(made.engine, warning="stand-ins" if made.stand_ins else "")]


def _coverage(made: TestSetRow) -> list[Entry]:
    changed = Entry(points(made.changed_share), f"{made.sentences:,} of {made.total:,}")
    return [changed, Entry(f"{made.broken:,}")]


def _row(facet: Facet, made: TestSetRow, cell: RobustnessRow) -> list[Entry]:
    lost = wording.completed(cell, "run") if cell.n < cell.planned else ""
    gain = [points(cell.difference, signed=True), wording.p_value(cell.p_holm)]
    return [
        *_source(made),
        Entry(facet.naming.method(cell), head=cell.head),
        Entry(cell.size),
        *_coverage(made),
        Entry(points(cell.clean)),
        Entry(points(cell.perturbed), warning=lost),
        Entry(points(cell.drop)),
        Entry(wording.interval(cell) or wording.ABSENT),
        *(Entry(text if cell.reference else "") for text in gain),
    ]


def _unscored_row(made: TestSetRow) -> list[Entry]:
    why = "not scored" if made.sentences else "changed no sentence"
    row = [*_source(made), Entry(why), Entry(""), *_coverage(made)]
    return row + [Entry("")] * (len(HEADER) - len(row))


def _caption(within: str, sets: pd.DataFrame, cells: pd.DataFrame) -> str:
    sentences = [
        "Mean scores in percent, by size of the training set. Clean and perturbed scores cover the "
        "same sentences: those that the transformation changed. Broken sentences lost their "
        "annotation and are left out. The drop is clean minus perturbed, with its interval."
    ]
    if references := ", ".join(filter(None, cells["reference"].unique())):
        sentences.append(
            f"The difference is the paired gain in perturbed score on {references}, with the same "
            f"baseline; Holm's correction covers the {within}'s comparisons on that transformation."
        )
    return " ".join([*sentences, wording.sources(sets)])


def example_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        examples = facet.table("perturbation-examples").groupby("test_set").head(MOST_EXAMPLES)
        if examples.empty:
            continue
        examples = facet.perturbed_sets().merge(examples, on="test_set")
        yield Grid(
            title=f"Examples of the transformations on {facet.dataset}",
            header=["Transformation", "Engine", "Before", "After"],
            rows=[
                [*_source(row), *_marked(row.before, row.after)] for row in examples.itertuples()
            ],
            caption="The words that changed are highlighted.",
            text_columns=4,
            breaks=changes(examples["test_set"]),
            facet=facet,
        )


def _marked(before: str, after: str) -> list[Entry]:
    old, new = before.split(" "), after.split(" ")
    edits = SequenceMatcher(a=old, b=new, autojunk=False).get_opcodes()
    spans = [(range(a, b), range(c, d)) for edit, a, b, c, d in edits if edit != "equal"]
    return [
        Entry(text, marked=frozenset(word for span in spans for word in span[side]))
        for side, text in enumerate([before, after])
    ]
