"""Mean F1 for each label."""

from collections.abc import Iterator

from outclass.evaluation.cells import CLEAN, METHOD
from outclass.reporting import wording
from outclass.reporting.stored import Study
from outclass.reporting.views.grid import Entry, Grid

ROW_AXES = [*METHOD, "encoder", "entity_share", "size"]


def label_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        table = part.table("per-label")
        table = table[table["test_set"].isin(CLEAN)]
        if table.empty:
            continue
        support = table.groupby("label")["support"].max()
        means = table.pivot_table("f1", ROW_AXES, "label", sort=False)
        means = means.reindex(columns=support.index)
        methods = means.index.to_frame(index=False).itertuples()
        yield Grid(
            title=f"F1 by label on {part.dataset}",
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
