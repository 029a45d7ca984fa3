"""`outclass score` gives the official metric of a prediction file."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from outclass.cli.arguments import AsJson, read_options, reads_files, require_task
from outclass.cli.terminal import show_scores
from outclass.datasets.conventions import (
    choose_metric,
    choose_universum,
    universum_among,
    without_universum,
)
from outclass.formats.alignment import in_words
from outclass.formats.predictions import read_gold, read_predictions, unanswered_as
from outclass.metrics.breakdown import POOR_RECALL, breakdown
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import NO_UNIVERSUM, Metric, Sentence, labels_in
from outclass.runtime.tasks import Task


@reads_files
def score(
    gold: Annotated[Path, typer.Argument(help="The file with the true labels.", metavar="GOLD")],
    predictions: Annotated[
        Path,
        typer.Argument(
            help="The output of `outclass predict`, the same sentences with predicted labels or, "
            "for texts and relations, ids with their labels.",
            metavar="PRED",
        ),
    ],
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Leave out ill-formed entities instead of repairing them."),
    ] = False,
    metric: Annotated[
        Metric | None, typer.Option(help="By default, the task's official metric.")
    ] = None,
    universum: Annotated[
        str | None,
        typer.Option(
            help="The 'other' label, or 'none' if there is none. By default, one with a usual name."
        ),
    ] = None,
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Score predictions with the task's official metric, and count the mistakes."""
    from outclass.metrics.official import count

    options = read_options(**flags)
    truth = read_gold(gold, replace(options, strict=strict, by_character=True))
    require_task(truth, gold)
    if strict and truth.scheme is None:
        raise InputError("--strict is about entity tags, and this file has none. Remove it.", gold)
    guess = read_predictions(predictions, truth, strict)
    labels = labels_in(truth.sentences)
    known = labels | (labels_in(guess.sentences) - {NO_UNIVERSUM})
    metric, other = _scoring(truth.task, labels, known, metric, universum)
    predicted: Sequence[Sentence] = [unanswered_as(other, sentence) for sentence in guess.sentences]
    pairs = zip(truth.sentences, predicted, strict=True)
    expected: Sequence[Sentence] = [in_words(a, b.words) for a, b in pairs]
    expected, predicted = (without_universum(truth.task, other, s) for s in (expected, predicted))
    counts = count(metric, other, expected, predicted)

    result: dict[str, Any] = {"task": truth.task.name, "metric": metric, **counts.overall()}
    result["universum"] = None if other == NO_UNIVERSUM else other
    if truth.scheme:
        result |= {
            "mode": "strict" if strict else "lenient",
            "scheme": guess.scheme,
            "repairs": guess.repairs,
            "gold_scheme": truth.scheme,
            "gold_repairs": truth.repairs,
        }
    result["per_label"] = counts.per_label()
    result |= breakdown(truth.task, other, expected, predicted)
    result["confusion_matrix"] = [cell._asdict() for cell in result["confusion_matrix"]]
    result["warnings"] = [f"gold: {warning}" for warning in truth.warnings]
    result["warnings"] += [f"predictions: {warning}" for warning in guess.warnings]
    own = result.get("universum_scores")
    if own and own["support"] and own["recall"] < POOR_RECALL:
        result["warnings"].append(
            f"only {own['recall']:.1%} of the Universum ({other}) was rejected; "
            "the rest was given a target label"
        )
    if as_json:
        typer.echo(json.dumps(result, indent=1))
    else:
        show_scores(result, is_guessed=universum is None and not truth.task.finds)


def _scoring(
    task: Task, gold: set[str], known: set[str], metric: Metric | None, given: str | None
) -> tuple[Metric, str]:
    """Choose the metric and the Universum, from the gold labels and those of both files."""
    if not task.finds_spans and given in {"none", NO_UNIVERSUM} - known:
        other = choose_universum(task, known, NO_UNIVERSUM)
        return choose_metric(task, gold, metric, other), other
    chosen = choose_metric(task, gold, metric)
    try:
        if task.labels_texts and given is None and metric is None:  # A dataset chooses so too.
            other = choose_universum(task, known, None)
            return choose_metric(task, gold, None, other), other
        return chosen, universum_among(task, known, given)
    except InputError as error:
        if given is not None:
            raise
        if chosen == "micro-f1":
            raise InputError(f"{error} It also takes none.") from None
        return chosen, "Other" if "Other" in known else NO_UNIVERSUM  # SemEval calls it so.
