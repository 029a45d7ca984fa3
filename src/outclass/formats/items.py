"""The input of `predict`, an item for each result: a line, a row, a record or a document."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from outclass.formats import exports, read_into, read_text, tables
from outclass.formats.base import Document, Item, ReadOptions, located
from outclass.formats.builder import Builder
from outclass.formats.delimited import guess_delimiter, row_blocks
from outclass.formats.detection import FORMATS, bundle_of, check_format, evident_format, unfenced
from outclass.formats.frames import records_of
from outclass.formats.json_layouts import as_records, is_json_lines
from outclass.formats.json_text import parse_records
from outclass.formats.streams import Note, TextStream, open_text
from outclass.runtime.documents import is_wrapped
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import parts_of

RAW, DOCUMENT = "raw", "document"
_BATCH_ITEMS = 1000


class Batch(NamedTuple):
    items: list[Item]
    share: float  # of the file, up to the last of them


def items_of(data: Any, options: ReadOptions) -> list[Item]:
    """An item for each row of a frame, or for each of a program's records."""
    records = records_of(data)
    with (builder := Builder(Path("records"), options)).locating():
        exports.JsonReader(builder).read(as_records(enumerate(records, start=1)))
    return builder.items


def read_items(path: Path, options: ReadOptions, note: Note | None = None) -> Iterator[Batch]:
    """Batches in the order of the input. None of them waits for input that is yet to come.

    A file counts as data only if its name or its structure leaves no doubt. Only a caller that
    takes a `note` of it has wrapped prose read as a document without asking.
    """
    check_format(options.format, (RAW, DOCUMENT))
    if options.format not in (RAW, DOCUMENT) and (path.is_dir() or bundle_of(path, options)):
        read_into(builder := Builder(path, options))
        yield from _batches(builder, 0, 1, note)
        return
    with open_text(path, options.encoding, note) as stream:
        builder, before = Builder(stream.path, options), 0.0
        with builder.locating():
            for _ in _read_parts(stream, builder, note):
                yield from _batches(builder, before, stream.share_read, note)
                before = stream.share_read


def _batches(builder: Builder, before: float, after: float, note: Note | None) -> Iterator[Batch]:
    """Takes the items and the warnings that the builder has gathered."""
    for warning in builder.warnings:
        if note:
            note(f"{builder.path}: {warning}.")
    items, builder.items, builder.warnings = builder.items, [], []
    for start in range(0, len(items), _BATCH_ITEMS):
        done = min((start + _BATCH_ITEMS) / len(items), 1)
        yield Batch(items[start : start + _BATCH_ITEMS], before + (after - before) * done)


def _read_parts(stream: TextStream, builder: Builder, note: Note | None) -> Iterator[None]:
    """Pauses after each block, or only at the end if the format cannot be read in parts."""
    path, options, rest = stream.path, builder.options, stream.blocks()
    if (first := next(rest, None)) is None:
        if path.is_file():
            raise InputError("the file is empty.", path)
        return
    builder.format = format = options.format or _detect(first.text, path, options, note)
    if format not in (RAW, DOCUMENT):  # in prose, a fence is a part of the text
        first = first._replace(text=unfenced(first.text, builder))
    blocks = chain([first], rest)
    if format == RAW:
        for block in blocks:
            lines = block.text.removesuffix("\n").split("\n")
            for text in builder.each(enumerate(lines, block.line)):
                builder.offer(_raw(text, builder))
            yield
    elif format == DOCUMENT:
        builder.line = 1
        builder.offer(Document(stream.whole(blocks).verbatim.removeprefix("\ufeff")))
    elif FORMATS[format] in exports.FORMATS and is_json_lines(first.text, options):
        reader = exports.JsonReader(builder)
        for block in blocks:
            reader.add(as_records(parse_records(block.text, block.line)))
            yield
        reader.close()
    elif FORMATS[format] in (tables.CSV, tables.TSV):
        delimiter = guess_delimiter(first.text, options) or "\t"
        parts = filter(None, row_blocks((block.text for block in blocks), delimiter))
        table = tables.TableReader(builder, start := next(parts, []))
        for rows in chain([start], parts):
            table.add(rows)
            yield
        table.reader.close()
    else:
        read_text(stream.whole(blocks).text, format, builder)
    yield


def _raw(text: str, builder: Builder) -> str | tuple[str, str]:
    """A tab parts the two texts of a pair only for a model that reads pairs."""
    if not builder.options.predicts_texts or builder.options.pairs is None or "\t" not in text:
        return text
    with located(builder.path, builder.line, InputError):
        return parts_of(text, builder.options.pairs)


def _detect(start: str, path: Path, options: ReadOptions, note: Note | None) -> str:
    if format := evident_format(start, path):
        return format
    if "word" in options.columns:
        return "columns"
    # Its tabs can part no pair for this model, so they part columns, as they did for `fit`.
    is_table = path.suffix.lower() == ".tsv" and options.pairs is False and "\t" in start
    if options.columns or (is_table and options.predicts_texts):
        return tables.CSV.name
    if note and options.predicts_spans and is_wrapped(start):
        note(
            f"{path} is prose with wrapped lines, so it was read as one document. "
            "For a result for each line, add --format raw."
        )
        return DOCUMENT
    return RAW
