"""What lies behind a score: each label, the confusion areas and the unseen classes."""

import math
from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.cell import AXES
from outclass.reporting.analysis.phrases import sorted_sizes
from outclass.reporting.page import wording
from outclass.reporting.page.facets import CURVE, Facet, Study, at_largest_size, by_size, rejections
from outclass.reporting.page.markup import Entry, Grid, changes
from outclass.reporting.page.rows import RejectionRow
from outclass.reporting.tables import AREA_COUNTS, AREA_PROBABILITIES

SCORES = ["precision", "recall", "f1"]
CONFUSION_HEADER = [
    *("Head", "Sentences", "Runs", "Gold"),
    *(wording.capitalised(count.replace("_", ", ")) for count in AREA_COUNTS),
    *("P(confusion)", "P(correct | confusion)", "P(correct | outside)"),
]
CONFUSION_CAPTION = (
    "Candidates by the group of their gold label, by whether none, several or exactly one of the "
    "classifiers scores above 0.5, and by whether the prediction is correct. None and several "
    "make up the confusion area. Counts are summed over runs; the probabilities follow from them."
)
UNSEEN_HEADER = [
    *("Head", "Sentences", "Runs"),
    *("Unseen", "Unseen rejected (%)", "95% interval"),
    *("Known", "Known rejected (%)", "95% interval"),
]


def class_grids(study: Study) -> Iterator[Grid]:
    """Classes run down the table, so that it keeps its width however many there are."""
    for facet in study.facets():
        table = at_largest_size(facet.clean("label-summary"))
        if table.empty:
            continue
        means = table.sort_values("label", kind="stable")
        own = facet.clean("universum-summary")
        if not (own := own[own["size"].isin(table["size"])]).empty:
            unit = ", in words" if facet.about.finds_spans else ""
            own = own.assign(label=f"{facet.about.universum} (Universum{unit})")
            means = pd.concat([means[means["label"] != facet.about.universum], own])
        support = means.groupby("label")["support"].max()
        yield Grid(
            title=f"Precision, recall and F1 by class on {facet.dataset}",
            header=["Class", "Head", "Test examples", "Precision", "Recall", "F1"],
            rows=[
                [
                    Entry(row.label),
                    Entry(facet.naming.method(row), head=row.head),
                    Entry(f"{support[row.label]:,}"),
                    *(Entry(wording.points(getattr(row, score))) for score in SCORES),
                ]
                for row in means.itertuples()
            ],
            caption=(
                f"Means over finished runs with {table['size'].iloc[0]} training sentences, "
                "in percent."
            ),
            text_columns=2,
            breaks=changes(means["label"]),
            folded=True,
            facet=facet,
            export=facet.file_name("classes"),
        )


def label_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        if facet.clean("label-summary")["size"].nunique() > 1:  # else the class grid has it all
            yield _label_grid(facet, "label-summary", "f1")
        if facet.clean("auc-summary")["auc"].notna().any():
            yield _label_grid(facet, "auc-summary", "auc")


def _label_grid(facet: Facet, name: str, metric: str) -> Grid:
    table = facet.clean(name)
    support = table.groupby("label")["support"].max()
    # Head by head, with each axis's values in the order that the study has them.
    order = list(dict.fromkeys(["head", *CURVE, "size"]))
    table = table.sort_values(order, key=lambda column: pd.Series(column.factorize()[0]))
    cells = [
        (next(rows.itertuples()), rows.set_index("label")[metric].reindex(support.index))
        for _, rows in table.dropna(subset=metric).groupby(AXES, sort=False)
    ]
    return Grid(
        title=f"{wording.metric_name(metric)} by label on {facet.dataset}",
        header=["Head", "Sentences", *(f"{label} ({n:,})" for label, n in support.items())],
        rows=[
            [
                Entry(facet.naming.method(method), head=method.head),
                Entry(method.size),
                *(Entry(wording.points(score)) for score in scores),
            ]
            for method, scores in cells
        ],
        caption="Means over finished runs, in percent. Test examples are counted in brackets.",
        folded=True,
        facet=facet,
    )


def confusion_grids(study: Study) -> Iterator[Grid]:
    """The size that the score scatter shows gets a table of its own."""
    for facet in study.facets():
        table = facet.clean("confusion-summary")
        featured = table["size"].isin(facet.clean("score-scatter")["size"].unique())
        if featured.any():
            yield _confusion_grid(facet, table[featured], "confusion-areas", folded=False)
        if not featured.all():
            yield _confusion_grid(
                facet, table[~featured], "confusion-areas-more-sizes", folded=True
            )


def _confusion_grid(facet: Facet, table: pd.DataFrame, name: str, folded: bool) -> Grid:
    sizes = sorted_sizes(table["size"])
    rows, blocks = [], []
    for block, groups in by_size(table).groupby(AXES, sort=False):
        method = next(groups.itertuples())
        pooled = groups.set_index("group").to_dict("index")
        name_entry = Entry(facet.naming.method(method), head=method.head)
        leading = [name_entry, Entry(method.size), Entry(str(method.n))]
        for group in wording.sorted_groups(pooled):
            rows.append([*leading, Entry(group), *_numbers(pooled[group])])
            blocks.append(block)
    return Grid(
        title=f"Confusion areas on {facet.dataset} with {', '.join(sizes)} sentences",
        header=CONFUSION_HEADER,
        rows=rows,
        caption=CONFUSION_CAPTION,
        breaks=changes(blocks),
        folded=folded,
        facet=facet,
        export=facet.file_name(name),
    )


def _numbers(counts: dict[str, float]) -> Iterator[Entry]:
    yield from (Entry(f"{counts[name]:,}") for name in AREA_COUNTS)
    for name in AREA_PROBABILITIES:
        yield Entry(wording.ABSENT if math.isnan(counts[name]) else f"{counts[name]:.4f}")


def unseen_grids(study: Study) -> Iterator[Grid]:
    for facet in study.facets():
        if not (methods := rejections(facet.clean("rejection-summary"))):
            continue
        which = (
            f"Hidden from training: {', '.join(study.about.hidden)}. Their test examples are "
            "unseen, and those of the other target classes known."
            if study.about.hidden
            else f"Training has no example of {facet.about.universum}. Its test examples are "
            "unseen, and those of the target classes known."
        )
        yield Grid(
            title=f"Rejection of unseen classes on {facet.dataset}",
            header=UNSEEN_HEADER,
            rows=[
                [
                    Entry(facet.naming.method(unseen), head=unseen.head),
                    Entry(unseen.size),
                    Entry(str(max(unseen.n, known.n))),
                    *_share(unseen),
                    *_share(known),
                ]
                for unseen, known in methods
            ],
            caption=(
                f"{which} To reject an example is to "
                "call it Universum, which is right for the unseen and wrong for the known."
            ),
            breaks=changes(unseen.size for unseen, _ in methods),
            facet=facet,
            export=facet.file_name("unseen"),
        )


def _share(rejected: RejectionRow) -> list[Entry]:
    spread = wording.interval(rejected) or wording.ABSENT
    return [Entry(f"{rejected.examples:,}"), Entry(wording.points(rejected.mean)), Entry(spread)]
