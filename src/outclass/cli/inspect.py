"""`outclass inspect`: what outclass reads in labelled files."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Column, Table

from outclass.cli.arguments import (
    AsJson,
    read_options,
    reads_files,
    require_task,
)
from outclass.datasets.splits import (
    SPLITS,
    file_warnings,
    labelled,
    overlaps,
    read_alike,
    unseen_labels,
)
from outclass.formats import Reading
from outclass.runtime.errors import InputError

_SPLITS = {1: ("train",), 2: ("train", "test"), 3: SPLITS}  # by the number of files


@reads_files
def inspect(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="A labelled file, or those of train, dev if any, and test.", metavar="FILE..."
        ),
    ],
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Show each file's task, format, size and labels, and anything doubtful in or between them."""
    if len(files) not in _SPLITS:
        raise InputError("name at most three files: train, dev and test.")
    options = read_options(**flags)
    paths = dict(zip(_SPLITS[len(files)], files, strict=True))
    readings = read_alike(paths, options)
    require_task(readings["train"], paths["train"])
    summaries = {split: _summarise(reading) for split, reading in readings.items()}
    result = summaries["train"]
    if len(files) > 1:
        sentences = {split: labelled(reading) for split, reading in readings.items()}
        task = readings["train"].task
        within = [f"{split}: {w}" for split, one in summaries.items() for w in one["warnings"]]
        result = {
            "task": result["task"],
            "splits": {
                split: {"file": str(paths[split]), **one} for split, one in summaries.items()
            },
            "warnings": [*within, *overlaps(sentences), *unseen_labels(sentences, task)],
        }
    if as_json:
        typer.echo(json.dumps(result, indent=1))
        return
    console = Console(markup=False, emoji=False, highlight=False)
    for split, summary in result.get("splits", {}).items():
        _show(console, {"split": split, **summary})
        console.print()
    if len(files) == 1:
        _show(console, result)
    for warning in result["warnings"]:
        console.print(f"warning: {warning}", style="yellow", soft_wrap=True)


def _summarise(reading: Reading) -> dict[str, Any]:
    labels = Counter(each.label for sentence in reading.sentences for each in sentence.annotations)
    details = {"scheme": reading.scheme, "aspects": reading.aspects, **reading.details}
    return {
        "task": reading.task.name,
        "format": reading.format,
        **{name: value for name, value in details.items() if value},
        "sentences": len(reading.sentences),
        "tokens": sum(len(sentence.words) + len(sentence.second) for sentence in reading.sentences),
        "labels": dict(sorted(labels.items(), key=lambda item: (-item[1], item[0]))),
        "warnings": file_warnings(reading),
    }


def _show(console: Console, summary: dict[str, Any]) -> None:
    for name, value in summary.items():
        if isinstance(value, str | int):
            console.print(f"{name:<10} {value}")
    table = Table(
        Column("label", overflow="fold"),
        Column("count", justify="right"),
        Column("share", justify="right"),
        box=None,
        pad_edge=False,
    )
    total = sum(summary["labels"].values())
    for label, number in summary["labels"].items():
        table.add_row(label, str(number), f"{number / total:.1%}")
    console.print()
    console.print(table if total else "The file has no labels.")
