"""`outclass step`: the commands that the rules call. They are not a public interface."""

from pathlib import Path

import typer

app = typer.Typer(rich_markup_mode=None)


@app.command()
def prepare(experiment: Path, target: Path, smoke: bool = False) -> None:
    from outclass.experiment.grid import read_plan
    from outclass.workflow.preparation import preparations

    preparations(read_plan(experiment, smoke))[target].make(target)


@app.command()
def textflint() -> None:
    from outclass.robustness import build_environment

    build_environment()


@app.command()
def train(bundle: Path, manifest: Path) -> None:
    from outclass.workflow.execute import run_bundle

    run_bundle(bundle, manifest)


@app.command()
def tables(experiment: Path, folder: Path, smoke: bool = False) -> None:
    from outclass.experiment.grid import read_plan
    from outclass.workflow.collect import aggregate

    aggregate(read_plan(experiment, smoke), folder)


@app.command()
def check(runs: Path, flag: Path) -> None:
    """Fail, now that the report exists, if any run did."""
    import csv

    with runs.open(encoding="utf-8", newline="") as stream:
        failed = {r["run_key"]: r["note"] for r in csv.DictReader(stream) if r["status"] != "ok"}
    if failed:
        first = next(iter(failed.values()))
        typer.echo(f"error: runs that did not finish: {len(failed)}. The first: {first}", err=True)
        typer.echo("The report lists them, and results/logs has the details.", err=True)
        raise typer.Exit(1)
    flag.touch()
