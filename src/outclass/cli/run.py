"""`outclass run`."""

import math
import re
import time
from contextlib import suppress
from pathlib import Path
from subprocess import TimeoutExpired
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from outclass.cli.arguments import Cores, ExperimentFile
from outclass.runtime.errors import InputError

if TYPE_CHECKING:
    from outclass.harness.workflow.work import Work


def run(
    file: ExperimentFile = None,
    cores: Cores = None,
    profile: Annotated[
        str | None,
        typer.Option(help="Where jobs run: slurm, local-gpu, or a Snakemake profile's folder."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the jobs and stop.")] = False,
    smoke: Annotated[
        bool, typer.Option("--smoke", help="Try one tiny run of each kind, as NAME-smoke.")
    ] = False,
    hours: Annotated[
        float,
        typer.Option(
            min=0,
            show_default=False,
            metavar="H",
            help="Start no run that would end after H hours. With 0, only report what there is.",
        ),
    ] = math.inf,
) -> None:
    """Train what the experiment lacks, and write reports/NAME/index.html."""
    from outclass.harness.experiment.grid import read_plan
    from outclass.harness.workflow import launch
    from outclass.harness.workflow.preparation import fetch_inputs
    from outclass.harness.workflow.work import Work
    from outclass.runtime.cores import available_cores

    if math.isnan(hours):
        raise InputError("--hours takes a number, such as 2.5.")
    deadline = time.time() + 3600 * hours
    file, folder = launch.find_experiment(file), launch.find_profile(profile) if profile else None
    arguments = ["--profile", str(folder)] if folder else []
    if cores or not profile:
        arguments += ["--cores", str(cores or available_cores())]
    own_cores = 1 if launch.runs_elsewhere(folder) else cores or available_cores()
    work = Work(read_plan(file, smoke, download=not dry_run and hours > 0), own_cores, deadline)
    if dry_run:
        with TemporaryDirectory() as scratch:
            work.save(saved := Path(scratch, work.file.name))
            with launch.snakemake(saved, [*arguments, "--dry-run", "--quiet", "rules"]) as process:
                raise typer.Exit(process.wait())

    arguments += launch.gpu_arguments(profile) if hours else []
    for name, info in work.plan.datasets.items():
        if info.summary:
            typer.echo(f"{name}: read {info.summary}.")
    page, tried = work.report / "index.html", set[str]()
    drawn = page.exists() and page.stat().st_mtime_ns
    # Finished runs can settle later runs' settings, and show that more will fit into the time.
    while True:
        fetch_inputs(work)
        total, left = len(work.plan.runs), len(work.remaining.needs)
        with work.start():
            typer.echo(f"{total - left} of {total} runs are stored. Report: {page}")
            failed = _supervise(work, arguments)
        started = work.started()
        tried |= {work.plan.runs[key].request for key in started}
        if len(started) in (0, left) or not work.flag("collected").exists():
            break
        following = Work(read_plan(file, smoke, download=True), own_cores, deadline, tried)
        if not following.jobs:
            break
        work = following
    _conclude(work, failed)
    is_unchanged = not work.is_new and page.stat().st_mtime_ns == drawn
    typer.echo(f"{'Up to date:' if is_unchanged else 'Wrote'} {page}")


def _supervise(work: "Work", arguments: list[str]) -> bool:
    """Show the progress until Snakemake ends. Returns whether it failed."""
    from outclass.cli.progress import progress_display
    from outclass.harness.workflow.launch import snakemake
    from outclass.harness.workflow.tracking import progress_of

    work.logs.mkdir(parents=True, exist_ok=True)
    with (
        (work.logs / "snakemake.log").open("wb") as stream,
        snakemake(work.file, arguments, stream) as process,
        progress_display() as show,
    ):
        while process.poll() is None:
            show(*progress_of(work.jobs))
            with suppress(TimeoutExpired):
                process.wait(1 + len(work.jobs) / 100)
    return bool(process.returncode)


def _conclude(work: "Work", failed: bool) -> None:
    """Pass on the errors and warnings of Snakemake and its jobs, and say what is left."""
    from outclass.cli.progress import duration

    log = work.logs / "snakemake.log"
    printed = log.read_text(errors="replace")
    for line in dict.fromkeys(re.findall(r"(?m)^(?:error|warning): .*", printed)):
        typer.echo(line, err=True)
    if failed:
        typer.echo(f"The workflow did not finish. {log} has the details.", err=True)
        raise typer.Exit(1)
    started, seconds = work.started(), work.remaining.seconds
    if left := [key for key in work.remaining.needs if key not in started]:
        total, first = duration(sum(seconds[key] for key in left)), duration(seconds[left[0]])
        typer.echo(
            f"Runs left for later: {len(left):,}, about {total} on one core. "
            f"The next, {work.plan.runs[left[0]].name}, takes about {first}."
        )
    if (mistakes := work.quotes / "mistakes.csv").exists() and not work.plan.experiment.quotes:
        typer.echo(f"Sentences whose labels are worth checking, kept out of the report: {mistakes}")
