"""`outclass run`."""

from typing import Annotated

import typer

from outclass.cli.arguments import Cores, ExperimentFile


def run(
    file: ExperimentFile = None,
    cores: Cores = None,
    profile: Annotated[
        str | None, typer.Option(help="A Snakemake profile: a ready one's name, or a folder.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the jobs and stop.")] = False,
    smoke: Annotated[
        bool, typer.Option("--smoke", help="Try one tiny run of each kind, as NAME-smoke.")
    ] = False,
) -> None:
    """Train what the experiment lacks, and write reports/NAME/index.html."""
    from outclass.workflow import launch
    from outclass.workflow.preparation import prepare_missing
    from outclass.workflow.work import Work

    file = launch.find_experiment(file)
    arguments = ["--profile", str(launch.find_profile(profile))] if profile else []
    if cores or not profile:
        arguments += ["--cores", str(cores or launch.available_cores())]
    if dry_run:
        launch.snakemake(file, smoke, [*arguments, "--dry-run", "--quiet", "rules"])

    arguments += launch.gpu_arguments(profile)
    work = Work(file, smoke=smoke)
    # The rules would fetch these too, but here a fault is one short message, before any job.
    fetched = (path for path in work.inputs if not work.preparations[path].needs)
    prepare_missing(work.preparations, fetched)
    total, left = len(work.plan.runs), sum(len(bundle.jobs) for bundle in work.fresh.values())
    typer.echo(f"{total - left} of {total} runs are stored. Report: {work.report / 'index.html'}")
    launch.snakemake(file, smoke, [*arguments, "--quiet", "rules", "host", "progress"])
