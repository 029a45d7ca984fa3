"""Mean F1 and AUC for each label."""

from collections.abc import Iterator

from outclass.evaluation.cells import METHOD
from outclass.reporting import wording
from outclass.reporting.stored import Part, Study
from outclass.reporting.views.grid import Entry, Grid

ROW_AXES = [*METHOD, "encoder", "entity_share", "size"]
TABLES = {"f1": "per-label", "auc": "auc"}


def label_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        for metric, name in TABLES.items():
            if part.clean(name)[metric].notna().any():
                yield _grid(part, name, metric)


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
