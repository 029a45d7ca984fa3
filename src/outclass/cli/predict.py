"""`outclass predict`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from outclass.errors import InputError
from outclass.files import write_text


def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder from `outclass fit`.")],
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="Raw text, one item a line, or a data file.")
    ],
    out: Annotated[Path | None, typer.Option(help="A file to write. By default, print.")] = None,
    format: Annotated[str | None, typer.Option(help="'raw', or a data format.")] = None,
    trust_plugins: Annotated[
        bool, typer.Option("--trust-plugins", help="Run the plug-in code saved with the model.")
    ] = False,
) -> None:
    """Label new text, as JSON Lines with character offsets and scores."""
    from outclass.data.passages import read_passages
    from outclass.training.predictor import Predictor

    if out and out.resolve() == source.resolve():
        raise InputError("this would overwrite the input. Name another file.", out)
    if out and out.is_dir():
        raise InputError("this is a folder. Name a file to write.", out)
    predictor = Predictor(model, trust_plugins)
    passages = read_passages(source, predictor.task, predictor.aspects, format)
    lines = "".join(json.dumps(one) + "\n" for one in predictor.label(passages))
    if out:
        write_text(out, lines)
    else:
        typer.echo(lines, nl=False)
