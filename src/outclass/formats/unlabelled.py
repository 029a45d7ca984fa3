"""Reads text for a model to answer, with an item for each line, row, record or document.

Data files go to the same readers as labelled ones. Lines, tables and JSON Lines are read in blocks,
so that memory stays flat and a pipe is answered as it comes.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, cast

from outclass.advice import option
from outclass.formats.builder import Builder, Document, Item
from outclass.formats.detection import (
    FORMATS,
    check_format,
    is_evident,
    packed_format,
    read_source,
    reader,
    shown_format,
    unfenced,
)
from outclass.formats.errors import Fault
from outclass.formats.reading import InMemory, ReadOptions, Source
from outclass.formats.text import Block, TextFile
from outclass.runtime.documents import is_wrapped
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import Passage, Request, in_sentences, request
from outclass.runtime.tasks import NER

STANDARD_INPUT = Path("-")
RAW, DOCUMENT = "raw", "document"
_BATCH_ITEMS = 1000

Note = Callable[[str], None]


class Batch(NamedTuple):
    """It holds items, a request for each, and the share of the input that they bring to an end."""

    items: list[Item]
    requests: list[Request]
    share: float


def read_items(source: Source, options: ReadOptions, note: Note | None = None) -> Iterator[Batch]:
    """Yield batches in the order of the input. None of them waits for input that is yet to come.

    Wrapped prose is read as one document without asking only if the caller takes a `note` of it.
    """
    check_format(options.format, (RAW, DOCUMENT))
    builder, before = Builder(source, options), 0.0
    with builder.locating():
        for after in _read_parts(builder, note):
            for warning in builder.warnings:
                if note:
                    note(f"{builder.path}: {warning}.")
            items, builder.items, builder.warnings[:] = builder.items, [], []
            for start in range(0, len(items), _BATCH_ITEMS):
                batch = items[start : start + _BATCH_ITEMS]
                share = before + (after - before) * (start + len(batch)) / len(items)
                yield Batch(batch, [_request(item, options) for item in batch], share)
            before = after


def read_passages(source: Source, options: ReadOptions, note: Note | None = None) -> list[Passage]:
    """Read all passages at once. Each sentence gets its item's id, or else its line."""
    passages: list[Passage] = []
    for items, requests, _ in read_items(source, options, note):
        for item, asked in zip(items, requests, strict=True):
            name = str(item.line if item.id is None else item.id)
            passages += (replace(p, sentence=replace(p.sentence, id=name)) for p in asked.passages)
    return passages


def requests_of(rows: Any, options: ReadOptions) -> list[Request]:
    """Make a request for each row of a frame, for each of some records, or for a single record."""
    is_record = isinstance(rows, Mapping) and any(isinstance(v, str) for v in rows.values())
    batches = read_items(InMemory([rows] if is_record else rows), options)
    return [asked for batch in batches for asked in batch.requests]


def _read_parts(builder: Builder, note: Note | None) -> Iterator[float]:
    """Pause with the share that is read after each block, or else only at the end."""
    path, options = builder.path, builder.options
    is_prose = options.format in (RAW, DOCUMENT)
    if isinstance(builder.source, InMemory) or (not is_prose and packed_format(path, options)):
        read_source(builder)
        yield 1
        return
    stream = cast(BufferedIOBase, sys.stdin.buffer) if path == STANDARD_INPUT else None
    builder.source = builder.path = path = Path("<stdin>") if stream else path
    file = TextFile(path, options.encoding, stream)
    file.warnings = builder.warnings
    if (first := next(rest := file.blocks(), None)) is None:
        if path.is_file():
            raise Fault("the file is empty.")
        return
    builder.format = format = options.format or _detect(first.text, path, options, note)
    if format not in (RAW, DOCUMENT):  # In prose, a fence is a part of the text.
        first = first._replace(text=unfenced(first.text, builder))
    blocks = chain([first], rest)
    if format == RAW:
        yield from (file.share_read for _ in _read_lines(blocks, builder))
    elif format == DOCUMENT:
        builder.line = 1
        builder.offer(Document(file.read(blocks).verbatim.removeprefix("\ufeff")))
    elif (plain := FORMATS[format].streamed_as) and reader(plain).streams(first.text, options):
        yield from (file.share_read for _ in reader(plain).read_blocks(first, blocks, builder))
    else:
        reader(format).read(file.read(blocks).text, builder)
    yield file.share_read


def _read_lines(blocks: Iterator[Block], builder: Builder) -> Iterator[None]:
    for block in blocks:
        for text in builder.walk(enumerate(block.text.removesuffix("\n").split("\n"), block.line)):
            builder.offer(text)
        yield


def _detect(start: str, path: Path, options: ReadOptions, note: Note | None) -> str:
    if format := shown_format(start, path, options, may_be_prose=True):
        return format
    if is_evident("csv", start, path, options):  # As for `fit`, a table needs no usual header.
        return "csv"
    if "word" in options.columns:
        return "columns"
    # Its tabs can part no pair for this model, so they part columns, as they did for `fit`.
    is_table = path.suffix.lower() == ".tsv" and options.pairs is False and "\t" in start
    if options.columns or (is_table and options.predicts_texts):
        return "csv"
    if note and options.predicts_spans and is_wrapped(start):
        note(
            f"{path} is prose with wrapped lines, so it was read as one document. "
            f"For a result for each line, add {option('format', RAW)}."
        )
        return DOCUMENT
    return RAW


def _request(item: Item, options: ReadOptions) -> Request:
    content, task = item.content, options.predicting or NER
    if isinstance(content, Passage):
        sentence = task.without_labels(content.sentence)
        # A sentence without aspects has nothing to label.
        is_asked = task.finds or sentence.annotations
        return Request(content.text, (replace(content, sentence=sentence),) if is_asked else ())
    if isinstance(content, Document):
        if task.finds_spans:
            return in_sentences(content.text, options.tokenizer)
        content = (content.text, "") if task.labels_texts else content.text  # Tabs make no pair.
    try:
        pairs = options.pairs if isinstance(content, str) else None
        return request(content, task, options.aspects, options.tokenizer, pairs)
    except InputError as error:
        raise InputError(str(error), item.place) from None
