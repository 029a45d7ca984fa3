"""`outclass fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outclass.cli.arguments import (
    EncoderFlag,
    Threads,
    UniversumFlag,
    reads_files,
)

if TYPE_CHECKING:
    from outclass.workflow.validation import Validation

_THRESHOLDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95)
_MISTAKES, _CONFIDENT = 10, 0.5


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
    more: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Further labelled files to learn from."),
    ] = None,
    **flags: Any,
) -> None:
    """Train one model to keep: the best method for a labelled file, or an experiment's best."""
    from outclass.cli.progress import progress_display
    from outclass.cores import choose_threads, limit_threads
    from outclass.runs.pretrained import fetch, weights_size
    from outclass.serving.model_folder import model_folder
    from outclass.workflow.final_model import FinalModel
    from outclass.workflow.selection import choose_for
    from outclass.workflow.validation import describe_expectation

    destination = model_folder(out, overwrite)
    wanted = {"study": study, "dataset": dataset, "baseline": baseline, "head": head}
    wanted |= {"variant": variant, "encoder": encoder}
    chosen = choose_for([file, *(more or ())], wanted, {"universum": universum, **flags})
    experiment = chosen.plan.experiment
    stated = experiment.threads if "threads" in experiment.model_fields_set else None
    limit_threads(threads := choose_threads(cores, stated))
    final = FinalModel(chosen, unlabelled)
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
    typer.echo(f"Wrote {out}, trained on {final.size:,} sentences.")
    typer.echo(describe_expectation(validation, final.info))
    if validation:
        _show_thresholds(validation)
        if final.info.own:
            _show_mistakes(validation)


def _show_thresholds(validation: "Validation") -> None:
    if not (rows := list(filter(None, map(validation.tradeoff, _THRESHOLDS)))):
        return
    kept = "Entities kept" if validation.dataset.task == "ner" else "Answered"
    typer.echo("\nWith `predict --threshold`, the model gives fewer answers, and more are right:")
    typer.echo(f"  Threshold  {kept}  Right, of those")
    for row in rows:
        typer.echo(
            f"  {row.threshold or 'none':>9}  {row.answered:{len(kept)}.0%}  {row.right:15.0%}"
        )


def _show_mistakes(validation: "Validation") -> None:
    from outclass.data.excerpts import excerpt

    sure = [one for one in validation.mistakes() if one.confidence >= _CONFIDENT]
    if sure:
        typer.echo("\nIts most confident mistakes on held-out sentences. Check their labels:")
    for one in sure[:_MISTAKES]:
        file, line = one.sentence.origin or ("", 0)
        gold, predicted = (excerpt(one.describe(side)) for side in (one.gold, one.predicted))
        typer.echo(f"  {_short(file)}:{line}: {excerpt(one.text, 80)}")
        typer.echo(f"    labelled {gold}, but predicted {predicted} ({one.confidence:.2f})")


def _short(file: str) -> Path:
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
