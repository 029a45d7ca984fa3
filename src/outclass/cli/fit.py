"""`outclass fit`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from outclass.cli.arguments import EncoderFlag, Threads, UniversumFlag, reads_files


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
    from outclass.model.pipeline import model_folder
    from outclass.model.summary import describe_method, describe_validation
    from outclass.runtime.cores import choose_threads, limit_threads
    from outclass.specify import specify

    destination, files = model_folder(out, overwrite), [file, *(more or ())]
    wanted = {"study": study, "dataset": dataset, "baseline": baseline, "head": head}
    wanted |= {"variant": variant, "encoder": encoder}
    spec = specify(files, {"universum": universum, **flags}, wanted, with_test, unlabelled)
    typer.echo(describe_method(spec))
    destination.require_space(weights_size(fetch(spec.encoder)))
    limit_threads(threads := choose_threads(cores, spec.threads))

    from outclass.model import fitting
    from outclass.model.checks import warnings_for
    from outclass.training.device import tune_process

    tune_process(threads)
    for warning in warnings_for(spec):
        typer.echo(f"Warning: {warning}", err=True)
    with progress_display() as show:
        model, validation = fitting.fit(spec, show)
    with destination.draft() as draft:
        model.save(draft)
    told = f"Wrote {out}, trained on {len(spec.dataset.splits['train']):,} sentences"
    if spec.info.own and (left_out := len(spec.dataset.splits["test"])):
        told += f", and not on the test file's {left_out:,} (--with-test adds them)"
    typer.echo(f"{told}.\n{describe_validation(validation, spec.info, quotes=spec.info.own)}")
