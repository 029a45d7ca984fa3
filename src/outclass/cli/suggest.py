"""`outclass suggest`."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from outclass.cli.arguments import EncodingFlag, Threads, read_options
from outclass.runtime import errors
from outclass.runtime.errors import InputError

if TYPE_CHECKING:
    from outclass.formats import ReadOptions
    from outclass.runtime.raw_text import Passage

MOST_SUGGESTED = 2000
LARGEST_POOL = 100_000


def suggest(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder from `outclass fit`.")],
    pool: Annotated[
        Path,
        typer.Argument(
            metavar="POOL",
            help=f"Unlabelled text, an item a line, or a data file. Up to {LARGEST_POOL:,} items.",
        ),
    ],
    count: Annotated[
        int, typer.Option(metavar="N", min=1, max=MOST_SUGGESTED, help="How many items to choose.")
    ],
    out: Annotated[Path | None, typer.Option(help="A file to write. By default, print.")] = None,
    to: Annotated[
        str, typer.Option(metavar="TOOL", help="The tool to import them: doccano or label-studio.")
    ] = "doccano",
    labelled: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also leave out this file's texts. May be repeated."),
    ] = None,
    format: Annotated[
        str | None, typer.Option(help="The pool's format: 'raw', 'document' or a data format.")
    ] = None,
    trust_plugins: Annotated[
        bool, typer.Option("--trust-plugins", help="Run the plug-in code saved with the model.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file.")] = False,
    cores: Threads = None,
    columns: Annotated[
        str | None, typer.Option(help="Where the pool has its text, by name or number: text=body.")
    ] = None,
    encoding: EncodingFlag = None,
) -> None:
    """Choose the items most worth labelling next, and pre-label them for an annotation tool."""
    from outclass.cli.progress import progress_display
    from outclass.runtime.cores import choose_threads, limit_threads

    limit_threads(threads := choose_threads(cores))

    from outclass.destinations import Destination
    from outclass.formats.unlabelled import STANDARD_INPUT, read_passages
    from outclass.model.annotation_tools import TOOLS
    from outclass.runtime.json_lines import standard_output

    if to not in TOOLS:
        raise InputError(f"--to: unknown tool '{to}'. {errors.suggest(to, TOOLS)}")
    options = read_options(columns=columns, encoding=encoding)
    output: AbstractContextManager[TextIO] = nullcontext(standard_output())
    if out and out != STANDARD_INPUT:  # which, as an output, is the standard one
        read = Path("/dev/stdin") if pool == STANDARD_INPUT else pool
        inputs = [read, *(labelled or ())]
        output = Destination.file(out, "the suggestions", overwrite, inputs=inputs).open()
        if to == "label-studio" and out.suffix != ".json":
            raise InputError("Label Studio imports this only under a name that ends in .json.", out)

    from outclass.model import suggest as suggesting
    from outclass.model.pipeline import Pipeline
    from outclass.runtime.seen import text_key
    from outclass.training.model import Model

    predictor = Pipeline.open(model, trust_plugins, threads)
    if not isinstance(trained := predictor.model, Model):
        raise InputError("this is an export. Name the model that it was made from.", model)
    task, options = trained.task, options.for_model(predictor)
    passages = list(islice(_read_pool(pool, replace(options, format=format)), LARGEST_POOL + 1))
    if len(passages) > LARGEST_POOL:
        raise InputError(f"a pool may have {LARGEST_POOL:,} items. Use a random part of it.", pool)
    if trained.seen is None and not labelled:
        typer.echo(
            "Warning: this model has no record of its training texts, so it may suggest them. "
            "Name their file with --labelled.",
            err=True,
        )
    keys: set[str] = set()
    for file in labelled or ():
        known = read_passages(file, replace(options, columns={}), _note)
        keys.update(text_key(passage.sentence) for passage in known)
    seen = trained.seen or ()
    if not (items := suggesting.new_items(passages, lambda key: key in keys or key in seen)):
        raise InputError("there is no text here that is not labelled already. Add new text.", pool)
    with progress_display() as show:
        chosen = suggesting.suggest(trained, items, count, partial(show, "Reading the pool"))
    with output as stream:
        stream.write(TOOLS[to](chosen, task))
    typer.echo(
        f"Chose {len(chosen):,} of {len(items):,} new items. "
        "Their labels are the model's least sure guesses, so check each one.",
        err=True,
    )


def _read_pool(pool: Path, options: "ReadOptions") -> "Iterator[Passage]":
    from outclass.formats.unlabelled import read_items
    from outclass.model.annotation_tools import Identified

    for items, requests, _ in read_items(pool, options, _note):
        for item, request in zip(items, requests, strict=True):
            for passage in request.passages:
                yield passage if item.id is None else Identified(**vars(passage), id=item.id)


def _note(message: str) -> None:
    typer.echo(f"note: {message}", err=True)
