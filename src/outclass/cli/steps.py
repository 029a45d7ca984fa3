"""`outclass step`: the commands that the rules call. They are not a public interface."""

import csv
import shutil
from pathlib import Path

import typer

app = typer.Typer(rich_markup_mode=None)


@app.command()
def prepare(work: Path, target: Path) -> None:
    from outclass.harness.workflow.preparation import preparations
    from outclass.harness.workflow.work import Work

    preparations(Work.load(work).plan)[target].make(target)


@app.command()
def textflint() -> None:
    from outclass.harness.robustness import build_environment

    build_environment()


@app.command()
def job(work: Path, manifest: Path, threads: int) -> None:
    from outclass.harness.workflow.execute import run_job
    from outclass.harness.workflow.work import Work
    from outclass.runtime.cores import limit_threads

    limit_threads(threads)
    run_job(Work.load(work), manifest, threads)


@app.command()
def metrics(work: Path, target: Path) -> None:
    from outclass.files import write_json
    from outclass.harness.runs.store import Store
    from outclass.harness.workflow.run_metrics import entry_records, metrics_files, run_metrics
    from outclass.harness.workflow.work import Work

    entry, store = metrics_files(Work.load(work).plan)[target], Store()
    content = run_metrics(entry, store, entry_records(entry, store))
    _require_none([content["note"]] if content["status"] != "ok" else [])
    write_json(target, content)


@app.command()
def collect(work: Path) -> None:
    from outclass.harness.workflow.run_metrics import write_metrics_files
    from outclass.harness.workflow.work import Work
    from outclass.reporting.collection.collect import collect

    write_metrics_files((loaded := Work.load(work)).plan)
    collect(loaded)


@app.command()
def analyse(tables: Path) -> None:
    from outclass.reporting.analysis import analyse

    analyse(tables)


@app.command()
def page(tables: Path, report: Path, copies: Path) -> None:
    from outclass.reporting.ownership import publish_tables

    publish_tables(tables, report)

    from outclass.reporting.page.render import draw_report

    (copies / "figures").mkdir(parents=True, exist_ok=True)
    for file in (draw_report(report), *report.glob("figures/*.png")):
        shutil.copyfile(file, copies / file.relative_to(report))


@app.command()
def check(work: Path, runs: Path, flag: Path) -> None:
    """Runs that wait for their turn are no fault. The flag says which records were reported."""
    from outclass.files import write_json
    from outclass.harness.runs.store import Store
    from outclass.harness.workflow.work import Work

    loaded, store = Work.load(work), Store()
    with runs.open(encoding="utf-8", newline="") as stream:
        keys = [row["run_key"] for row in csv.DictReader(stream) if row["status"] != "ok"]
    # The table's notes are made to be shared, and the store's say more.
    failures = {key: store.failure(loaded.plan.runs[key]) for key in keys}
    if loaded.may_train:
        _require_none([each.note for each in failures.values() if each.status != "missing"])
    write_json(flag, loaded.records_digest())


def _require_none(notes: list[str]) -> None:
    if notes:
        message = f"runs that did not finish: {len(notes)}. The first: {notes[0]}"
        typer.echo(f"error: {message}", err=True)
        raise typer.Exit(1)
