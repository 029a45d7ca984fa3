"""`outclass samples` writes an experiment's samples for another tool."""

from pathlib import Path
from typing import Annotated

import typer

from outclass.cli.arguments import ExperimentFile
from outclass.destinations import Destination
from outclass.harness.experiment.grid import read_datasets
from outclass.harness.experiment.sample_files import INDEX, holds_only_samples, write_samples


def samples(
    file: ExperimentFile = None,
    *,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the samples.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace samples that outclass wrote there.")
    ] = False,
) -> None:
    """Write each training sample and the scored test sentences, for another tool."""
    destination = Destination.folder(out, "a set of samples", overwrite, holds_only_samples)
    plan, source = read_datasets(file, download=True)
    with destination.draft() as draft:
        if not (count := write_samples(plan, draft)):
            raise source.error(f"there is no sample to write.{plan.reasons}", ["studies"])
    for skipped in plan.skipped:
        typer.echo(skipped, err=True)
    typer.echo(f"Wrote {count:,} samples. {out / INDEX} lists their names and files.")
