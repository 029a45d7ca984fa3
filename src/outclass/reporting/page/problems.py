"""Lists what did not go to plan: runs that did not finish, skipped cells, and remarks on runs."""

from collections.abc import Iterator

from outclass.harness.experiment.cell import CLEAN
from outclass.reporting.report import Report
from outclass.reporting.selection import CURVE, first, grouped, split
from outclass.reporting.text import SHOTS, counted
from outclass.reporting.views import Styled, View

HEADER = ["Study", "Head", "Runs", "What happened"]
MOST_NAMED = 3


def views(report: Report) -> Iterator[View]:
    caption = "Means and comparisons leave these out, which can flatter the method that failed."
    failed = _alike(report, "status not in ('ok', 'missing')")
    yield View("Runs that did not finish", HEADER, failed, caption, text_columns=4)
    header = ["Study", "Dataset", "Runs", "Why"]
    yield View("Runs that remain", header, _remaining(report), text_columns=4)
    skipped = report.tables["skipped"][["study", "what", "reason"]].to_numpy()
    yield View("Skipped", ["Study", "What", "Why"], skipped, text_columns=3)
    caption = "These runs finished, and count in every mean."
    noted = _alike(report, "status == 'ok' and note != ''")
    yield View("Remarks", HEADER, noted, caption, text_columns=4)


def _remaining(report: Report) -> Iterator[list[str]]:
    runs = report.tables["runs"].sort_values("status", key=lambda status: status != "missing")
    runs = runs.drop_duplicates(["study", "run_key"]).sort_index()
    for place, planned in grouped(runs, "study", "dataset"):
        if len(notes := planned.loc[planned["status"] == "missing", "note"]):
            yield [*place, f"{len(notes):,} of {len(planned):,}", "; ".join(notes.unique())]


def _alike(report: Report, query: str) -> Iterator[list[Styled]]:
    """Give a row for the runs of each cell to which the same thing happened."""
    for section in report.sections:
        for alike in split(section.tables["runs"].query(query), [*CURVE, "size", "status", "note"]):
            run, test_sets = first(alike), alike["test_set"].unique()
            repeats = sorted(set(zip(alike["partition"], alike["seed"], strict=True)))
            named = [f"partition {number}, seed {seed}" for number, seed in repeats[:MOST_NAMED]]
            named += ["more in runs.csv"] * (len(repeats) > MOST_NAMED)
            size = run.size if run.size.endswith(SHOTS) else f"{run.size} sentences"
            where = "" if set(CLEAN) & set(test_sets) else f"on {', '.join(test_sets)}"
            yield [
                Styled(section.study_name, f"{section.name}, {size}"),
                section.method(run),
                Styled(counted(len(repeats), "run"), "; ".join(named)),
                Styled(run.note, where, warning="" if run.status == "ok" else run.status),
            ]
