"""`outclass score`: the official metric of a prediction file."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Column, Table

from outclass.cli.arguments import (
    AsJson,
    ColumnsFlag,
    DelimiterFlag,
    EncodingFlag,
    FormatFlag,
    LabelFileFlag,
    SchemeFlag,
    read_options,
)
from outclass.data.conventions import choose_metric, universum_among
from outclass.data.predictions import read_gold, read_predictions
from outclass.data.readers import Reading
from outclass.data.records import AspectLayer, Metric, labels_in
from outclass.errors import InputError

_RATIOS = ("precision", "recall", "f1")


def score(
    gold: Annotated[Path, typer.Argument(help="The file with the true labels.", metavar="GOLD")],
    predictions: Annotated[
        Path,
        typer.Argument(
            help="The same sentences with predicted labels or, for relations, id<TAB>label lines.",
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
        str | None, typer.Option(help="The 'other' label, if its name is not a usual one.")
    ] = None,
    aspects: Annotated[
        AspectLayer | None, typer.Option(help="Which aspects to score, if the files have both.")
    ] = None,
    format: FormatFlag = None,
    scheme: SchemeFlag = None,
    columns: ColumnsFlag = None,
    delimiter: DelimiterFlag = None,
    encoding: EncodingFlag = None,
    label_file: LabelFileFlag = None,
    as_json: AsJson = False,
) -> None:
    """Score predictions with the task's official metric, overall and by label."""
    from outclass.scoring.metrics import count

    options = read_options(
        format=format,
        aspects=aspects,
        scheme=scheme,
        columns=columns,
        delimiter=delimiter,
        encoding=encoding,
        label_file=label_file,
    )
    truth = read_gold(gold, replace(options, strict=strict, by_character=True))
    if strict and truth.scheme is None:
        raise InputError("--strict is about entity tags, and this file has none. Remove it.", gold)
    guess = read_predictions(predictions, truth, strict)
    metric = choose_metric(truth.task, labels_in(truth.sentences), metric)
    other = _universum(truth, guess, metric, universum)
    counts = count(metric, other, truth.sentences, guess.sentences)

    result: dict[str, Any] = {"task": truth.task, "metric": metric, **counts.overall()}
    if truth.scheme:
        result |= {
            "mode": "strict" if strict else "lenient",
            "scheme": guess.scheme,
            "repairs": guess.repairs,
            "gold_scheme": truth.scheme,
            "gold_repairs": truth.repairs,
        }
    result["per_label"] = counts.per_label()
    result["warnings"] = [f"gold: {warning}" for warning in truth.warnings]
    result["warnings"] += [f"predictions: {warning}" for warning in guess.warnings]
    if as_json:
        typer.echo(json.dumps(result, indent=1))
    else:
        _show(result)


def _universum(truth: Reading, guess: Reading, metric: Metric, given: str | None) -> str:
    labels = labels_in(truth.sentences) | labels_in(guess.sentences)
    try:
        return universum_among(truth.task, labels, given)
    except InputError as error:
        if given is not None:
            raise
        if metric == "micro-f1":
            raise InputError(f"{error} The option is --universum.") from None
        return "Other"  # SemEval's name for it; accuracy treats every label alike


def _show(result: dict[str, Any]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for name, value in result.items():
        if isinstance(value, str | int | float):
            shown = f"{value:.4f}" if isinstance(value, float) else value
            console.print(f"{name.replace('_', ' '):<13} {shown}")
    table = Table(
        Column("label", overflow="fold"),
        *(Column(name, justify="right") for name in (*_RATIOS, "support")),
        box=None,
        pad_edge=False,
    )
    for label, scores in result["per_label"].items():
        table.add_row(label, *(f"{scores[name]:.4f}" for name in _RATIOS), str(scores["support"]))
    console.print()
    console.print(table)
    for warning in result["warnings"]:
        console.print(f"warning: {warning}", style="yellow", soft_wrap=True)
