"""`outclass predict`."""

from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TextIO

import typer

from outclass.cli.arguments import EncodingFlag, Threads, read_options


def predict(
    model: Annotated[
        Path,
        typer.Argument(metavar="MODEL", help="A folder from `outclass fit`, or its ONNX export."),
    ],
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            help="Raw text with an item a line, a document or a data file; - is standard input.",
        ),
    ],
    out: Annotated[Path | None, typer.Option(help="A file to write. By default, print.")] = None,
    format: Annotated[
        str | None,
        typer.Option(help="'raw' for an item a line, 'document' for one text, or a data format."),
    ] = None,
    trust_plugins: Annotated[
        bool, typer.Option("--trust-plugins", help="Run the plug-in code saved with the model.")
    ] = False,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace the file even if you wrote or edited it."),
    ] = False,
    cores: Threads = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="T", help="Withhold answers whose score is below T, from 0 to 1."),
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", help="List the K likeliest labels of each answer.")
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(help="Which column holds what, by name or number: text=body,id=ticket."),
    ] = None,
    encoding: EncodingFlag = None,
) -> None:
    """Label new text, as JSON Lines with character offsets and scores."""
    from outclass.runtime.cores import choose_threads, limit_threads

    limit_threads(threads := choose_threads(cores))

    from outclass.cli.progress import progress_display
    from outclass.destinations import Destination
    from outclass.formats.unlabelled import STANDARD_INPUT, read_items
    from outclass.model.pipeline import Pipeline
    from outclass.runtime.json_lines import as_json, standard_output
    from outclass.runtime.predictor import check_limits

    check_limits(threshold, top)
    options = read_options(columns=columns, encoding=encoding)
    output: AbstractContextManager[TextIO] = nullcontext(standard_output())
    if out and out != STANDARD_INPUT:  # which, as an output, is the standard one
        read = Path("/dev/stdin") if source == STANDARD_INPUT else source
        output = Destination.file(
            out, "the predictions", overwrite, inputs=[read], renewable=True
        ).open()
    predictor = Pipeline.open(model, trust_plugins, threads)
    options = replace(options, format=format).for_model(predictor)
    with ExitStack() as stack:
        stream = stack.enter_context(output)
        # A bar would be drawn over the results, and a pipe's length is not known.
        is_shown = source.is_file() and not stream.isatty()
        show = stack.enter_context(progress_display()) if is_shown else None
        for items, requests, share in read_items(source, options, note=_note):
            for item, result in zip(items, predictor.answer(requests, threshold, top), strict=True):
                place = {"line": item.line} | ({} if item.id is None else {"id": item.id})
                stream.write(as_json(place | result) + "\n")
            stream.flush()
            if show:
                show("Predicting", share)


def _note(message: str) -> None:
    typer.echo(f"note: {message}", err=True)
