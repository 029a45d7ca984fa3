"""`outclass step` has the commands that the rules call. They are not a public interface."""

import shutil
from pathlib import Path

import typer

from outclass.files import write_json
from outclass.harness.robustness.environment import build_environment
from outclass.harness.runs.store import Store
from outclass.harness.workflow.run_metrics import failure_notes, metrics_files, run_metrics
from outclass.harness.workflow.schedule import Schedule
from outclass.runtime.cores import limit_threads

app = typer.Typer(rich_markup_mode=None)
app.command("textflint")(build_environment)


@app.command()
def prepare(target: Path) -> None:
    Schedule.load(own_data=True).prepare(target)


@app.command()
def job(name: str, threads: int) -> None:
    from outclass.harness.workflow.execute import run_job

    limit_threads(threads)
    schedule = Schedule.load()
    run_job(schedule, schedule.jobs[name], threads)


@app.command()
def metrics(target: Path) -> None:
    entry, store = metrics_files(Schedule.load().plan)[target], Store()
    content = run_metrics(entry, entry.records(store), store)
    _report_failures([content["note"]] if content["status"] != "ok" else [])
    write_json(target, content)


@app.command()
def collect() -> None:
    from outclass.reporting.collection.collect import collect

    collect(Schedule.load(own_data=True))


@app.command()
def analyse(tables: Path) -> None:
    from outclass.reporting.analysis import analyse

    analyse(tables)


@app.command()
def page(tables: Path, report: Path, copies: Path) -> None:
    from outclass.reporting.ownership import publish_tables
    from outclass.reporting.page.render import draw_report

    publish_tables(tables, report)
    (copies / "figures").mkdir(parents=True, exist_ok=True)
    for file in (draw_report(report), *report.glob("figures/*.png")):
        shutil.copyfile(file, copies / file.relative_to(report))


@app.command()
def check() -> None:
    notes = failure_notes((schedule := Schedule.load()).plan)
    _report_failures(notes, is_error=schedule.may_train)
    schedule.mark_complete(has_failures=bool(notes))


def _report_failures(notes: list[str], is_error: bool = True) -> None:
    if notes:
        message = f"runs that did not finish: {len(notes)}. The first: {notes[0]}"
        typer.echo(f"{'error' if is_error else 'warning'}: {message}", err=True)
        if is_error:
            raise typer.Exit(1)
