"""What did not go to plan: runs that did not finish, skipped cells, and remarks on runs."""

from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.cell import CLEAN
from outclass.reporting.analysis.phrases import counted
from outclass.reporting.page.facets import CURVE, Facet, Report
from outclass.reporting.page.markup import Entry, Grid

ROW_AXES = [*CURVE, "size", "status", "note"]
HEADER = ["Study", "Head", "Runs", "What happened"]
MOST_NAMED = 3


def failure_grids(report: Report) -> Iterator[Grid]:
    caption = "Means and comparisons leave these out, which can flatter the method that failed."
    rows = list(_rows(report, finished=False))
    yield Grid("Runs that did not finish", HEADER, rows, caption, text_columns=4)


def waiting_grids(report: Report) -> Iterator[Grid]:
    runs = report.tables["runs"].sort_values("status", key=lambda status: status != "missing")
    runs = runs.drop_duplicates(["study", "run_key"]).sort_index()
    rows = []
    for (study, dataset), planned in runs.groupby(["study", "dataset"], sort=False):
        if len(waiting := planned[planned["status"] == "missing"]):
            count = f"{len(waiting):,} of {len(planned):,}"
            why = "; ".join(waiting["note"].unique())
            rows.append([Entry(str(study)), Entry(str(dataset)), Entry(count), Entry(why)])
    yield Grid("Runs that remain", ["Study", "Dataset", "Runs", "Why"], rows, text_columns=4)


def skipped_grids(report: Report) -> Iterator[Grid]:
    skipped = report.tables["skipped"].itertuples()
    rows = [[Entry(row.study), Entry(row.what), Entry(row.reason)] for row in skipped]
    yield Grid("Skipped", ["Study", "What", "Why"], rows, text_columns=3)


def remark_grids(report: Report) -> Iterator[Grid]:
    caption = "These runs finished, and count in every mean."
    yield Grid("Remarks", HEADER, list(_rows(report, finished=True)), caption, text_columns=4)


def _rows(report: Report, finished: bool) -> Iterator[list[Entry]]:
    for facet in (facet for study in report.studies() for facet in study.facets()):
        runs = facet.table("runs")
        ok = runs["status"] == "ok"
        chosen = runs[
            ok & (runs["note"] != "") if finished else ~ok & (runs["status"] != "missing")
        ]
        for _, alike in chosen.groupby(ROW_AXES, sort=False):
            yield _row(facet, alike)


def _row(facet: Facet, alike: pd.DataFrame) -> list[Entry]:
    run = next(alike.itertuples())
    repeats = sorted(set(zip(alike["partition"], alike["seed"], strict=True)))
    named = [f"partition {partition}, seed {seed}" for partition, seed in repeats[:MOST_NAMED]]
    if len(repeats) > MOST_NAMED:
        named.append("more in runs.csv")
    test_sets = list(alike["test_set"].unique())
    where = "" if set(CLEAN) & set(test_sets) else f"on {', '.join(test_sets)}"
    return [
        Entry(facet.study.name, f"{facet.dataset}, {run.size} sentences"),
        Entry(facet.naming.method(run), head=run.head),
        Entry(counted(len(repeats), "run"), "; ".join(named)),
        Entry(run.note, where, warning="" if run.status == "ok" else run.status),
    ]
