"""`outclass fit`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from outclass.cli.arguments import (
    EncoderFlag,
    Threads,
    UniversumFlag,
    reads_files,
)


@reads_files
def fit(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A labelled file, or an experiment.")
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The folder to write.")],
    head: Annotated[str | None, typer.Option(help="Train this head, not the best one.")] = None,
    baseline: Annotated[
        str | None, typer.Option(help="Choose only among the heads on this baseline.")
    ] = None,
    variant: Annotated[
        str | None, typer.Option(help="Choose these settings of a sweep, as the tables name them.")
    ] = None,
    study: Annotated[str | None, typer.Option(help="Choose only within this study.")] = None,
    dataset: Annotated[
        str | None, typer.Option(help="Train on this dataset, if there are several.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a saved model.")] = False,
    cores: Threads = None,
    encoder: EncoderFlag = None,
    universum: UniversumFlag = None,
    unlabelled: Annotated[
        Path | None,
        typer.Option(
            metavar="TEXT", help="More text of the same kind, an item a line, unlabelled."
        ),
    ] = None,
    with_test: Annotated[
        bool, typer.Option("--with-test", help="Learn from an experiment's test file too.")
    ] = False,
    more: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Further labelled files to learn from."),
    ] = None,
    **flags: Any,
) -> None:
    """Train one model to keep: the best method for a labelled file, or an experiment's best."""
    from outclass.cli.progress import progress_display
    from outclass.encoders.pretrained import fetch, weights_size
    from outclass.harness.workflow.selection import choose_for
    from outclass.model.final_model import FinalModel
    from outclass.model.pipeline import model_folder
    from outclass.model.summary import describe_validation
    from outclass.runtime.cores import choose_threads, limit_threads

    destination = model_folder(out, overwrite)
    wanted = {"study": study, "dataset": dataset, "baseline": baseline, "head": head}
    wanted |= {"variant": variant, "encoder": encoder}
    chosen = choose_for([file, *(more or ())], wanted, {"universum": universum, **flags})
    experiment = chosen.plan.experiment
    stated = experiment.threads if "threads" in experiment.model_fields_set else None
    limit_threads(threads := choose_threads(cores, stated))
    final = FinalModel(chosen, unlabelled, with_test)
    typer.echo(chosen.describe())
    destination.require_space(weights_size(fetch(chosen.run.encoder)))

    from outclass.training.device import tune_process

    tune_process(threads)
    for warning in final.warnings():
        typer.echo(f"Warning: {warning}", err=True)
    with progress_display() as show:
        model, validation = final.fit(show)
    with destination.draft() as draft:
        model.save(draft)
    typer.echo(f"Wrote {out}, trained on {final.describe_sentences()}.")
    typer.echo(describe_validation(validation, final.info, quotes=final.info.own))
