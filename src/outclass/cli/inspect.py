"""`outclass inspect`: what outclass reads in a labelled file."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Column, Table

from outclass.cli.arguments import AsJson
from outclass.data.readers import FORMATS, AspectLayer, Reading, ReadOptions, read_file


def inspect(
    file: Annotated[Path, typer.Argument(help="A labelled file.", metavar="FILE")],
    format: Annotated[
        str | None,
        typer.Option(help=f"One of {', '.join(FORMATS)}. By default, told from the content."),
    ] = None,
    aspects: Annotated[
        AspectLayer | None, typer.Option(help="Which aspects to read, if the file has both.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a file's task, format, size and labels, and anything doubtful in it."""
    summary = _summarise(read_file(file, ReadOptions(format, aspects)))
    if as_json:
        typer.echo(json.dumps(summary, indent=1))
    else:
        _show(summary)


def _summarise(reading: Reading) -> dict[str, Any]:
    labels = Counter(each.label for sentence in reading.sentences for each in sentence.annotations)
    details = {"scheme": reading.scheme, "aspects": reading.aspects}
    return {
        "task": reading.task,
        "format": reading.format,
        **{name: value for name, value in details.items() if value},
        "sentences": len(reading.sentences),
        "tokens": sum(len(sentence.words) for sentence in reading.sentences),
        "labels": dict(sorted(labels.items(), key=lambda item: (-item[1], item[0]))),
        "warnings": list(reading.warnings),
    }


def _show(summary: dict[str, Any]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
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
    for warning in summary["warnings"]:
        console.print(f"warning: {warning}", style="yellow", soft_wrap=True)
