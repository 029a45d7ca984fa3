"""`outclass init` writes a first experiment for the user's files."""

from pathlib import Path
from typing import Annotated, Any

import typer

from outclass.cli.arguments import EncoderFlag, UniversumFlag, read_options, reads_files
from outclass.destinations import Destination


@reads_files
def init(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="One labelled file, or train, dev and test."),
    ],
    out: Annotated[Path, typer.Option(help="The experiment file to write.")] = Path("config.yaml"),
    universum: UniversumFlag = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Any other key of a dataset."),
    ] = None,
    encoder: EncoderFlag = None,
    **flags: Any,
) -> None:
    """Write a commented experiment for your own data."""
    from outclass.harness.experiment.starter import assign_splits, starter

    remedy = "Name another with --out, or remove it."
    destination = Destination.file(out, "the experiment", remedy=remedy)
    read_options(**flags)  # A bad flag is named as one here, and a bad setting later as a key.
    flags["universum"] = universum
    overrides = {key: value for key, value in flags.items() if value not in (None, "", [])}
    overrides |= dict(setting.partition("=")[::2] for setting in settings or ())
    splits = assign_splits(files)
    text, dataset, default = starter(splits, out.parent, overrides, encoder)
    with destination.open() as stream:
        stream.write(text)
    for split, path in splits.items():
        typer.echo(f"{split}: {path}, {len(dataset.splits[split]):,} sentences")
    typer.echo(f"Read {dataset.summary}.\nLabels: {', '.join(dataset.labels)}")
    typer.echo(f"The encoder is {default.encoder}. {default.encoder_reason}".rstrip())
    for warning in dataset.warnings:
        typer.echo(f"Warning: {warning}")
    typer.echo(f"Wrote {out}. Next: outclass run{'' if out == Path('config.yaml') else f' {out}'}")
