"""The settings that tuning chose on dev data."""

from collections.abc import Iterator

import pandas as pd

from outclass.experiment.cell import CURVE
from outclass.reporting import wording
from outclass.reporting.stored import Part, Study
from outclass.reporting.views.grid import Entry, Grid, changes


def tuning_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        table = part.table("tuning")
        if table.empty:
            continue
        choices = [
            runs
            for size in wording.sorted_sizes(table["size"])
            for _, method in table[table["size"] == size].groupby(CURVE, sort=False)
            for _, runs in method.groupby("chosen")
        ]
        yield Grid(
            title=f"Settings chosen on {part.dataset}",
            header=["Head", "Chosen", "Sentences", "Runs", "Dev score"],
            rows=[_row(part, runs) for runs in choices],
            caption=(
                f"{tuning_effort(table)} The dev score is the mean of the runs that chose the "
                "setting, in percent. As the best of several trials, it is optimistic."
            ),
            text_columns=2,
            breaks=changes(runs["size"].iloc[0] for runs in choices),
            folded=True,
            part=part,
            export=part.file_name("tuning"),
        )


def tuning_effort(tuning: pd.DataFrame) -> str:
    trials = wording.between(tuning["trials"], "trial")
    dev = wording.between(tuning["dev_sentences"], "dev sentence")
    return f"Each tuned head's settings were chosen from {trials} on {dev}."


def _row(part: Part, runs: pd.DataFrame) -> list[Entry]:
    run = next(runs.itertuples())
    return [
        Entry(part.naming.method(run), head=run.head),
        Entry(run.chosen or "defaults"),
        Entry(run.size),
        Entry(str(len(runs))),
        Entry(wording.points(runs["dev_value"].mean())),
    ]
