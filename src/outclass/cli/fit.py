"""`outclass fit`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from outclass.cli.arguments import Threads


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
    cores: Threads = None,
) -> None:
    """Train one model to keep on all your data: by default, the best head in validation."""
    from outclass.cli.progress import progress_display
    from outclass.cores import choose_threads, limit_threads
    from outclass.experiment.grid import read_plan
    from outclass.experiment.starter import starter_plan
    from outclass.runs.pretrained import fetch, weights_size
    from outclass.runs.store import Store
    from outclass.serving.destinations import model_folder, require_space
    from outclass.workflow.execute import train_model
    from outclass.workflow.launch import find_experiment
    from outclass.workflow.selection import all_data, choose

    folder = model_folder(out, overwrite)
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
    stated = "threads" in plan.experiment.model_fields_set
    limit_threads(threads := choose_threads(cores, plan.experiment.threads if stated else None))
    typer.echo(f"Training {entry.cell.head} on {entry.cell.baseline}, {reason}.")
    data, encoder = all_data(plan, entry.cell, run), fetch(run.encoder)
    require_space(folder, weights_size(encoder))

    from outclass.training.device import tune_process

    tune_process(threads)
    with progress_display() as show:
        model = train_model(data, encoder, partial(show, "Training")).model
    model.decoder = entry.cell.decoder
    model.save(folder)
    typer.echo(f"Wrote {out}, trained on {data.spec.sentences:,} sentences.")
