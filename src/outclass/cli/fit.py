"""`outclass fit`."""

import math
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from outclass.cli.arguments import EncoderFlag, Threads, UniversumFlag
from outclass.errors import InputError

if TYPE_CHECKING:
    from outclass.data.datasets import DatasetInfo
    from outclass.data.records import Sentence
    from outclass.workflow.final_model import Expectation

_MOST_UNLABELLED = 5000
_MOST_UNKNOWN = 0.3  # of the words; English text has a few in a hundred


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
        str | None, typer.Option(help="Of a sweep, the settings as the tables name them.")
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
) -> None:
    """Train one model to keep: the best method for a labelled file, or an experiment's best."""
    from outclass.cli.progress import progress_display
    from outclass.cores import choose_threads, limit_threads
    from outclass.experiment.grid import read_plan
    from outclass.experiment.starter import encoder_name, starter_plan
    from outclass.runs.pretrained import fetch, weights_size
    from outclass.runs.store import Store
    from outclass.serving.destinations import model_folder, require_space
    from outclass.workflow.final_model import FinalModel
    from outclass.workflow.launch import find_experiment
    from outclass.workflow.selection import choose

    folder = model_folder(out, overwrite)
    is_experiment = file.suffix.lower() in (".yaml", ".yml")
    if not is_experiment:
        plan = starter_plan(file, head, baseline, encoder, universum)
    elif universum:
        raise InputError("an experiment names its Universum under 'datasets'. Set it there.", file)
    else:
        plan = read_plan(find_experiment(file))
    wanted = {"study": study, "dataset": dataset, "baseline": baseline, "head": head}
    wanted |= {"variant": variant, "encoder": encoder and encoder_name(encoder)}
    entry, run, reason = choose(plan, Store(), wanted)
    cell, info = entry.cell, plan.datasets[entry.cell.dataset]
    if not (is_experiment or head or baseline):
        reason = "the default for this task and size"
    stated = "threads" in plan.experiment.model_fields_set
    limit_threads(threads := choose_threads(cores, plan.experiment.threads if stated else None))
    texts = _read_unlabelled(unlabelled, cell.head, info) if unlabelled else []
    state = "frozen" if run.spec.setup.training.freeze else "fine-tuned"
    typer.echo(f"Training {cell.head} on {cell.baseline}, {reason}.")
    typer.echo(f"The encoder is {cell.encoder}, {state}.")
    require_space(folder, weights_size(fetch(run.encoder)))

    from outclass.training.device import tune_process

    tune_process(threads)
    with TemporaryDirectory() as vectors, progress_display() as show:
        final = FinalModel(plan, cell, run, Path(vectors))
        final.unlabelled = texts
        if (unknown := final.unknown_share()) > _MOST_UNKNOWN:
            typer.echo(
                f"Warning: this encoder does not know the text's script: it has no word pieces for "
                f"{unknown:.0%} of the words. Name one for your language with --encoder, such as "
                f"{_MULTILINGUAL[info.task == 'ner']}.",
                err=True,
            )
        final.train(partial(show, "Training")).save(folder)
        expected = None if is_experiment else final.cross_validate(partial(show, "Validating"))
    typer.echo(f"Wrote {out}, trained on {final.size:,} sentences.")
    if not is_experiment:
        typer.echo(_in_words(expected, info))


_MULTILINGUAL = {
    True: "google-bert/bert-base-multilingual-cased",
    False: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


def _read_unlabelled(path: Path, head: str, info: "DatasetInfo") -> "list[Sentence]":
    from outclass.data.passages import read_passages
    from outclass.data.sampling import fixed_sample
    from outclass.methods.registry import head_spec

    if not head_spec(head).self_trains:
        raise InputError(
            f"the head {head} does not learn from unlabelled text. Leave it out.", path
        )
    if not (passages := read_passages(path, info.task, info.aspects)):
        raise InputError("this file has no text. Write an item on each line.", path)
    if len(passages) > _MOST_UNLABELLED:
        typer.echo(f"Using {_MOST_UNLABELLED:,} of the {len(passages):,} unlabelled items.")
    return [one.sentence for one in fixed_sample(passages, _MOST_UNLABELLED)]


def _in_words(expected: "Expectation | None", info: "DatasetInfo") -> str:
    if expected is None:
        return (
            "Most labels have a single example. That is too few to say how well the model does, "
            "or to set a sound boundary for rejecting texts. Add more of each."
        )
    metric = "an accuracy" if info.metric == "accuracy" else "an F1"
    basis = "on one fifth of your sentences, held out"
    if not math.isnan(expected.low):
        spread = f"{100 * expected.low:.0f} to {100 * expected.high:.0f}"
        basis = f"in {expected.folds}-fold cross-validation (95% interval {spread})"
    told = f"It had {metric} of about {100 * expected.mean:.0f} {basis}."
    told += " Expect the same on text like yours."
    if info.lacks_universum:
        told += f" With no example of '{info.universum}', that leaves out how well it is rejected."
    return told
