"""`outclass predict` labels new text. Other commands that open a model share its options."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TextIO

import typer

from outclass.cli.arguments import EncodingFlag, Threads, read_options
from outclass.cli.progress import progress_display
from outclass.destinations import Destination
from outclass.formats.unlabelled import STANDARD_INPUT, read_items
from outclass.model.pipeline import Pipeline
from outclass.runtime.cores import choose_threads
from outclass.runtime.json_lines import as_json, standard_output
from outclass.runtime.predictor import check_limits

ModelFolder = Annotated[
    Path, typer.Argument(metavar="MODEL", help="A folder from `outclass fit`, or its ONNX export.")
]
TrustPlugins = Annotated[
    bool, typer.Option("--trust-plugins", help="Run the plug-in code saved with the model.")
]
Out = Annotated[Path | None, typer.Option(help="A file to write. By default, print.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace the file even if you wrote or edited it.")
]
Format = Annotated[
    str | None,
    typer.Option(help="'raw' for an item a line, 'document' for one text, or a data format."),
]
Columns = Annotated[
    str | None,
    typer.Option(help="Which column holds what, by name or number: text=body,id=ticket."),
]


def predict(
    model: ModelFolder,
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            help="Raw text with an item a line, a document or a data file; - is standard input.",
        ),
    ],
    out: Out = None,
    format: Format = None,
    trust_plugins: TrustPlugins = False,
    overwrite: Overwrite = False,
    cores: Threads = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="T", help="Withhold answers whose score is below T, from 0 to 1."),
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", help="List the K likeliest labels of each answer.")
    ] = None,
    columns: Columns = None,
    encoding: EncodingFlag = None,
) -> None:
    """Label new text, as JSON Lines with character offsets and scores."""
    check_limits(threshold, top)
    options = replace(read_options(columns=columns, encoding=encoding), format=format)
    output = open_output(out, "the predictions", overwrite, [source], renewable=True)
    pipeline = Pipeline.open(model, trust_plugins, choose_threads(cores))
    with output as stream, pipeline.blas_limited():
        # A bar would be drawn over the results, and a pipe's length is not known.
        is_shown = source.is_file() and not stream.isatty()
        with progress_display() if is_shown else nullcontext() as show:
            for items, requests, share in read_items(source, options.for_model(pipeline), note):
                results = pipeline.answer(requests, threshold, top)
                for item, result in zip(items, results, strict=True):
                    place = {"line": item.line} | ({} if item.id is None else {"id": item.id})
                    stream.write(as_json(place | result) + "\n")
                stream.flush()
                if show:
                    show("Predicting", share)


def open_output(
    out: Path | None, what: str, overwrite: bool, inputs: Sequence[Path], renewable: bool = False
) -> AbstractContextManager[TextIO]:
    """As an output, the name of standard input stands for standard output."""
    if not out or out == STANDARD_INPUT:
        return nullcontext(standard_output())
    read = [Path("/dev/stdin") if path == STANDARD_INPUT else path for path in inputs]
    return Destination.file(out, what, overwrite, inputs=read, renewable=renewable).open()


def note(message: str) -> None:
    typer.echo(f"note: {message}", err=True)
