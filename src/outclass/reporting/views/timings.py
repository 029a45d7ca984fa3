"""Mean seconds that a run took."""

from collections.abc import Iterator

from outclass.evaluation.cells import METHOD
from outclass.reporting.stored import Study
from outclass.reporting.views.grid import Entry, Grid

ROW_AXES = [*METHOD, "encoder", "entity_share", "size", "device"]


def timing_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        groups = part.table("timings").groupby(ROW_AXES, sort=False, as_index=False)
        means = groups[["train_seconds", "predict_seconds"]].mean().dropna()
        yield Grid(
            title=f"Time for a run on {part.dataset}",
            header=["Head", "Device", "Sentences", "Training (s)", "Prediction (s)"],
            rows=[
                [
                    Entry(part.naming.method(row), head=row.head),
                    Entry(row.device),
                    Entry(row.size),
                    Entry(f"{row.train_seconds:,.1f}"),
                    Entry(f"{row.predict_seconds:,.1f}"),
                ]
                for row in means.itertuples()
            ],
            text_columns=2,
            folded=True,
            part=part,
        )
