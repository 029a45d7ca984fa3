"""`outclass fit`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from outclass.errors import InputError

_MODEL_FILE = re.compile(r"model\.json|weights\.safetensors|encoder|plugin-\w+\.py|__pycache__")


def fit(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="An experiment, or a labelled file.")
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The folder to write.")],
    head: Annotated[str | None, typer.Option(help="Train this head, not the best one.")] = None,
    baseline: Annotated[
        str | None, typer.Option(help="Choose only among the heads on this baseline.")
    ] = None,
    variant: Annotated[
        str | None, typer.Option(help="Of a sweep, the settings as the tables name them.")
    ] = None,
    study: Annotated[str | None, typer.Option(help="Choose only within this study.")] = None,
    dataset: Annotated[
        str | None, typer.Option(help="Train on this dataset, if there are several.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a saved model.")] = False,
) -> None:
    """Train one model to keep on all your data: by default, the best head in validation."""
    from outclass.experiment.grid import read_plan
    from outclass.experiment.starter import starter_plan
    from outclass.experiment.store import Store
    from outclass.workflow.choosing import choose
    from outclass.workflow.final import train_final
    from outclass.workflow.launch import find_experiment

    present = {path.name for path in out.iterdir()} if out.is_dir() else set()
    foreign = {name for name in present if not _MODEL_FILE.fullmatch(name)}
    if out.is_file() or foreign or (present and "model.json" not in present):
        raise InputError("this exists, and is not just a saved model. Name a new folder.", out)
    if present and not overwrite:
        raise InputError("a model is already here. Name a new folder, or add --overwrite.", out)
    is_experiment = file.suffix.lower() in (".yaml", ".yml")
    plan = read_plan(find_experiment(file)) if is_experiment else starter_plan(file, head, baseline)
    wanted = {
        "study": study,
        "dataset": dataset,
        "baseline": baseline,
        "head": head,
        "variant": variant,
    }
    entry, run, reason = choose(plan, Store(), wanted)
    typer.echo(f"Training {entry.axes.head} on {entry.axes.baseline}, {reason}.")
    count = train_final(plan, entry, run, out)
    typer.echo(f"Wrote {out}, trained on {count:,} sentences.")
