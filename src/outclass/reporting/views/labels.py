"""Mean scores for each label."""

from collections.abc import Iterator

from outclass.experiment.cell import CURVE
from outclass.reporting import wording
from outclass.reporting.stored import Part, Study, at_largest_size
from outclass.reporting.views.grid import Entry, Grid, changes

ROW_AXES = [*CURVE, "size"]
SCORES = ["precision", "recall", "f1"]


def class_grids(study: Study) -> Iterator[Grid]:
    """Classes run down the table, so that it keeps its width however many there are."""
    for part in study.parts():
        table = at_largest_size(part.clean("per-label"))
        if table.empty:
            continue
        support = table.groupby("label")["support"].max()
        means = table.groupby(["label", *ROW_AXES], sort=False, as_index=False)[SCORES].mean()
        means = means.sort_values("label", kind="stable")
        yield Grid(
            title=f"Precision, recall and F1 by class on {part.dataset}",
            header=["Class", "Head", "Test examples", "Precision", "Recall", "F1"],
            rows=[
                [
                    Entry(row.label),
                    Entry(part.naming.method(row), head=row.head),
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
            part=part,
            export=part.file_name("classes"),
        )


def label_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        if part.clean("per-label")["size"].nunique() > 1:  # else the class grid has it all
            yield _grid(part, "per-label", "f1")
        if part.clean("auc")["auc"].notna().any():
            yield _grid(part, "auc", "auc")


def _grid(part: Part, name: str, metric: str) -> Grid:
    table = part.clean(name)
    support = table.groupby("label")["support"].max()
    means = table.pivot_table(metric, ROW_AXES, "label", sort=False)
    means = means.reindex(columns=support.index)
    methods = means.index.to_frame(index=False).itertuples()
    return Grid(
        title=f"{wording.metric_name(metric)} by label on {part.dataset}",
        header=["Head", "Sentences", *(f"{label} ({n:,})" for label, n in support.items())],
        rows=[
            [
                Entry(part.naming.method(method), head=method.head),
                Entry(method.size),
                *(Entry(wording.points(score)) for score in scores),
            ]
            for method, scores in zip(methods, means.to_numpy(), strict=True)
        ],
        caption="Means over finished runs, in percent. Test examples are counted in brackets.",
        folded=True,
        part=part,
    )
