"""`outclass run` trains what an experiment lacks, and reports it."""

import math
import re
import time
from contextlib import suppress
from pathlib import Path
from subprocess import TimeoutExpired
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from outclass.cli.arguments import Cores, ExperimentFile
from outclass.cli.progress import duration, progress_display
from outclass.harness.experiment.grid import read_plan
from outclass.harness.workflow.launch import Launcher
from outclass.harness.workflow.progress import progress_of
from outclass.harness.workflow.schedule import Schedule
from outclass.runtime.errors import InputError

_MOST_SKIPPED = 5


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
    if math.isnan(hours):
        raise InputError("--hours takes a number, such as 2.5.")
    deadline, launcher = time.time() + 3600 * hours, Launcher(profile, cores)
    plan = read_plan(file, smoke, download=not dry_run and hours > 0)
    schedule = Schedule(plan, launcher.own_cores, deadline)
    if dry_run:
        with TemporaryDirectory() as scratch:
            schedule.save(saved := Path(scratch, schedule.file.name))
            with launcher.snakemake(saved, ["--dry-run", "--quiet", "rules"]) as process:
                raise typer.Exit(process.wait())

    for name, info in plan.datasets.items():
        if info.summary:
            typer.echo(f"{name}: read {info.summary}.")
    for skipped in plan.skipped[:_MOST_SKIPPED]:
        typer.echo(skipped)
    if (more := len(plan.skipped) - _MOST_SKIPPED) > 0:
        typer.echo(f"`outclass plan` lists the {more:,} other parts that are skipped.")
    page, log = schedule.report / "index.html", schedule.logs / "snakemake.log"
    launcher.arguments += launcher.gpu_arguments() if schedule.pending else []
    tried, failed = set[str](), False
    while not schedule.is_reported:
        schedule.fetch_inputs()
        total, left = len(schedule.plan.runs), len(schedule.remaining.needs)
        with schedule.start():
            typer.echo(f"{total - left} of {total} runs are stored. Report: {page}")
            failed = _supervise(schedule, launcher, log)
        tried |= {schedule.plan.runs[key].work_digest for key in schedule.started()}
        if len(schedule.started()) in (0, left) or not all(j.statuses for j in schedule.pending):
            break
        # Finished runs can settle later runs' settings, and show that more will fit into the time.
        plan = read_plan(file, smoke, download=True)
        if not (following := Schedule(plan, launcher.own_cores, deadline, tried)).pending:
            break
        schedule = following
    if failed:
        typer.echo(f"The workflow did not finish. {log} has the details.", err=True)
        raise typer.Exit(1)
    _conclude(schedule)
    typer.echo(f"{'Up to date:' if schedule.is_reported else 'Wrote'} {page}")


def _supervise(schedule: Schedule, launcher: Launcher, log: Path) -> bool:
    """Show the progress until Snakemake ends, and then its errors. Returns whether it failed."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with (
        log.open("wb") as stream,
        launcher.snakemake(schedule.file, log=stream) as process,
        progress_display() as show,
    ):
        while process.poll() is None:
            show(*progress_of(schedule.pending))
            with suppress(TimeoutExpired):
                process.wait(1 + len(schedule.pending) / 100)
    printed = log.read_text(errors="replace")
    for line in dict.fromkeys(re.findall(r"(?m)^(?:error|warning): .*", printed)):
        typer.echo(line, err=True)
    return bool(process.returncode)


def _conclude(schedule: Schedule) -> None:
    started, plan = schedule.started(), schedule.plan
    if left := {
        k: seconds for k, seconds in schedule.remaining.seconds.items() if k not in started
    }:
        first = next(iter(left))
        typer.echo(
            f"Runs left for later: {len(left):,}, about {duration(sum(left.values()))} on one "
            f"core. The next, {plan.runs[first].name}, takes about {duration(left[first])}."
        )
    if (mistakes := schedule.quotes / "mistakes.csv").exists() and not plan.experiment.quotes:
        typer.echo(f"Sentences whose labels are worth checking, kept out of the report: {mistakes}")
