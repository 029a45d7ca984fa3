"""`outclass suggest` chooses what to label next."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from outclass.cli import predict as shared
from outclass.cli.arguments import EncodingFlag, Threads, read_options
from outclass.cli.progress import progress_display
from outclass.formats.unlabelled import read_items, read_passages
from outclass.model import suggest as suggesting
from outclass.model.annotation_tools import TOOLS, Identified
from outclass.model.pipeline import Pipeline
from outclass.runtime import errors
from outclass.runtime.bloom_filter import text_key
from outclass.runtime.cores import choose_threads
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import Passage

MOST_SUGGESTED = 2000
LARGEST_POOL = 100_000


def suggest(
    model: shared.ModelFolder,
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
    out: shared.Out = None,
    to: Annotated[
        str, typer.Option(metavar="TOOL", help="The tool to import them: doccano or label-studio.")
    ] = "doccano",
    labelled: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also leave out this file's texts. May be repeated."),
    ] = None,
    format: shared.Format = None,
    trust_plugins: shared.TrustPlugins = False,
    overwrite: shared.Overwrite = False,
    cores: Threads = None,
    columns: shared.Columns = None,
    encoding: EncodingFlag = None,
) -> None:
    """Choose the items most worth labelling next, and pre-label them for an annotation tool."""
    if to not in TOOLS:
        raise InputError(f"--to: unknown tool '{to}'. {errors.suggest(to, TOOLS)}")
    options = read_options(columns=columns, encoding=encoding)
    output = shared.open_output(out, "the suggestions", overwrite, [pool, *(labelled or ())])
    if to == "label-studio" and out and str(out) != "-" and out.suffix != ".json":
        raise InputError("Label Studio imports this only under a name that ends in .json.", out)
    pipeline = Pipeline.open(model, trust_plugins, choose_threads(cores))
    options, passages = options.for_model(pipeline), list[Passage]()
    for items, requests, _ in read_items(pool, replace(options, format=format), shared.note):
        for item, request in zip(items, requests, strict=True):
            for part in request.passages:
                passages.append(part if item.id is None else Identified(**vars(part), id=item.id))
        if len(passages) > LARGEST_POOL:
            limit = f"a pool may have {LARGEST_POOL:,} items. Use a random part of it."
            raise InputError(limit, pool)
    if pipeline.model.training_texts is None and not labelled:
        typer.echo(
            "Warning: this model has no record of its training texts, so it may suggest them. "
            "Name their file with --labelled.",
            err=True,
        )
    keys, seen = set[str](), pipeline.model.training_texts or ()
    for file in labelled or ():
        known = read_passages(file, replace(options, columns={}), shared.note)
        keys.update(text_key(passage.sentence) for passage in known)
    if not (new := suggesting.new_items(passages, lambda key: key in keys or key in seen)):
        raise InputError("there is no text here that is not labelled already. Add new text.", pool)
    with progress_display() as show, pipeline.blas_limited():
        chosen = suggesting.suggest(pipeline.model, new, count, partial(show, "Reading the pool"))
    with output as stream:
        stream.write(TOOLS[to](chosen, pipeline.model.task))
    typer.echo(
        f"Chose {len(chosen):,} of {len(new):,} new items. "
        "Their labels are the model's least sure guesses, so check each one.",
        err=True,
    )
