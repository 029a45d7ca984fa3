"""The input of `predict`, an item for each result: a line, a row, a record or a document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

from outclass.data.documents import is_wrapped
from outclass.data.records import Sentence, too_long
from outclass.errors import InputError, suggest
from outclass.formats import (
    FORMATS,
    Reading,
    ReadOptions,
    bundle_of,
    evident_format,
    exports,
    json_records,
    read_content,
    read_file,
    semeval,
    tables,
)
from outclass.formats.base import Entry, Source
from outclass.formats.streams import Note, TextStream, open_text
from outclass.formats.unlabelled_records import RecordReader, is_json_lines
from outclass.formats.unlabelled_rows import TableReader, starts_with_header

RAW, DOCUMENT = "raw", "document"
_RECORDS = {each.name for each in (json_records.FORMAT, *exports.FORMATS)}
_TABLES = {tables.CSV.name, tables.TSV.name}
_BATCH_ITEMS = 1000


@dataclass(frozen=True)
class Document:
    text: str


class Given(NamedTuple):
    """A sentence whose words the file gives."""

    sentence: Sentence
    source: Source


Content = str | tuple[str, str] | Document | Given


class Item(NamedTuple):
    path: Path
    line: int
    id: Any  # as the file has it, or None
    content: Content


class Batch(NamedTuple):
    items: list[Item]
    share: float  # of the file, up to the last of them


def read_items(path: Path, options: ReadOptions, note: Note | None = None) -> Iterator[Batch]:
    """Batches in the order of the input. None of them waits for input that is yet to come.

    A file counts as data only if its name or its structure leaves no doubt. Only a caller that
    takes a `note` of it has wrapped prose read as a document without asking.
    """
    if options.format not in (None, *(names := [RAW, DOCUMENT, *FORMATS])):
        raise InputError(
            f"unknown format '{options.format}'. {suggest(options.format or '', names)}"
        )
    bundle = None if options.format in (RAW, DOCUMENT) else bundle_of(path, options)
    if bundle and (entries := bundle.entries(path, options, note)) is not None:
        yield from _batches(_from_entries(entries, path, options), 0, 1)
        return
    if bundle or (path.is_dir() and options.format not in (RAW, DOCUMENT)):
        yield from _batches(_from_reading(read_file(path, options), path, options), 0, 1)
        return
    with open_text(path, options.encoding, note) as stream:
        before = 0.0
        for items in _parts(stream, options, note):
            yield from _batches(items, before, stream.share_read)
            before = stream.share_read


def _batches(items: list[Item], before: float, after: float) -> Iterator[Batch]:
    for start in range(0, len(items), _BATCH_ITEMS):
        done = min((start + _BATCH_ITEMS) / len(items), 1)
        yield Batch(items[start : start + _BATCH_ITEMS], before + (after - before) * done)


def _parts(stream: TextStream, options: ReadOptions, note: Note | None) -> Iterator[list[Item]]:
    """The items of each block, or all at once if the format cannot be read in parts."""
    path, rest = stream.path, stream.blocks()
    if (first := next(rest, None)) is None:
        if path.is_file():
            raise InputError("the file is empty.", path)
        return
    blocks = chain([first], rest)
    format = options.format or _detect(first.text, path, options, note)
    if format == RAW:
        for block in blocks:
            lines = enumerate(block.text.removesuffix("\n").split("\n"), start=block.line)
            yield [Item(path, number, None, line) for number, line in lines]
    elif format == DOCUMENT:
        yield [Item(path, 1, None, Document(stream.whole(blocks).verbatim.removeprefix("\ufeff")))]
    elif format in _RECORDS:
        reader = RecordReader(path, options, is_export=format != json_records.FORMAT.name)
        if is_json_lines(first.text, path, options):
            yield from (_from_entries(reader.lines(block), path, options) for block in blocks)
        else:
            yield _from_entries(reader.whole(stream.whole(blocks).text), path, options)
    elif format in _TABLES and (table := TableReader(first.text, path, options, note)).has_texts:
        yield from (_from_entries(entries, path, options) for entries in table.entries(blocks))
    else:
        text = stream.whole(blocks).text
        yield _from_reading(read_content(text, path, format, options), path, options)


def _detect(start: str, path: Path, options: ReadOptions, note: Note | None) -> str:
    if format := evident_format(start, path):
        return format
    if "word" in options.columns:
        return "columns"
    if options.columns or starts_with_header(start, path):
        return tables.CSV.name
    if note and options.predicting == "ner" and is_wrapped(start):
        note(
            f"{path} is prose with wrapped lines, so it was read as one document. "
            "For a result for each line, add --format raw."
        )
        return DOCUMENT
    return RAW


def _from_entries(entries: Iterable[Entry], path: Path, options: ReadOptions) -> list[Item]:
    takes_two = options.predicting == "text" or options.aspects == "categories"
    items = []
    for line, name, text, second, is_document in entries:
        content: Content
        if isinstance(text, str) and is_document:
            content = Document(text)
        elif isinstance(text, str):  # which may hold markers, as a raw line does
            content = (text, second) if takes_two and text.strip() else text
        else:
            _check_task("ner", path, options)
            content = _spaced(Sentence("", text)) if text else ""
            if isinstance(content, Given) and (fault := too_long(content.sentence)):
                raise InputError(fault, path, line)
        items.append(Item(path, line, None if name == "" else name, content))
    return items


def _from_reading(reading: Reading, path: Path, options: ReadOptions) -> list[Item]:
    _check_task(reading.task, path, options)
    sources = reading.sources or [_spaced(sentence).source for sentence in reading.sentences]
    rows = list(zip(reading.lines, reading.sentences, sources, strict=True))
    if reading.task == "text":
        entries = (Entry(line, None, source.text, source.second) for line, _, source in rows)
        return _from_entries(entries, path, options)
    # Readers number the sentences that have no id, which SemEval's always have.
    has_ids = reading.format == semeval.FORMAT.name or any(
        sentence.id != str(number) for number, sentence in enumerate(reading.sentences, start=1)
    )
    return [
        Item(path, line, sentence.id if has_ids else None, Given(sentence, source))
        for line, sentence, source in rows
    ]


def _check_task(found: str, path: Path, options: ReadOptions) -> None:
    if (task := options.predicting) in ("relation", "aspect") and found not in (task, "text"):
        raise InputError(f"this file's task is {found}, but the model's is {task}.", path)


def _spaced(sentence: Sentence) -> Given:
    starts = accumulate((len(word) + 1 for word in sentence.words), initial=0)
    offsets = tuple((at, at + len(word)) for at, word in zip(starts, sentence.words, strict=False))
    return Given(sentence, Source(" ".join(sentence.words), offsets))
