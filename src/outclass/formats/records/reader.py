"""Turns the records of any container into examples, with or without their labels."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault, unexpected
from outclass.formats.readers.conll import DOCUMENT_MARKER
from outclass.formats.reading import InMemory, Role
from outclass.formats.records.annotators import agreed, annotated, refuse_address, task_data
from outclass.formats.records.cells import (
    Record,
    Records,
    as_label,
    as_offset,
    as_words,
    cell_items,
)
from outclass.formats.records.columns import Columns
from outclass.formats.records.names import plain
from outclass.formats.records.roles import assign_roles
from outclass.formats.records.span_lists import SpanList, add_span_lists
from outclass.runtime.raw_text import TERMS, has_terms, with_markers

GAP: Record = {}  # This is a table's blank line. Unlike a row of empty cells, it gets no result.
_DOCUMENT_NAMES = ("doc", "docid", "document", "documentid")


class RecordReader:
    """It takes all records at once, or a stream in parts."""

    def __init__(self, builder: Builder):
        self.builder = builder
        self.columns: Columns | None = None
        self._words: list[tuple[str, str, int]] = []  # With a word a row, these wait for more.
        self._ids: dict[str, Any] = {}  # These name their sentence and its document.
        self._terms: defaultdict[tuple[str, int], list[Mark]] = defaultdict(list)

    def read(self, records: Records) -> None:
        self.add(records)
        self.close()

    def add(self, records: Records) -> None:
        builder = self.builder
        if builder.options.predicting:
            records = [(line, task_data(record)) for line, record in records]
        records, controls = annotated(builder, records)
        columns, listed = self._columns_for(records, controls or ()), []
        if columns and controls is not None:
            records = agreed(builder, records, columns)
        for record in builder.walk(records):
            if columns and columns.has_a_word_a_row:
                self._add_word(columns, {} if _is_blank(record) else record)
            elif columns and not _is_blank(record):
                if spans := self._add_example(columns, record):
                    listed.append((builder.line, spans))
            elif builder.options.predicting and record is not GAP:
                builder.add_text("")
        if columns:
            add_span_lists(builder, listed, columns.task)

    def close(self) -> None:
        if self._words and not (self.builder.sentences or self.builder.items) and not self._ids:
            self.builder.warnings.append(
                "all words were read as one sentence; add blank rows or a sentence_id column"
            )
        self._end_sentence()
        for (text, _), terms in self._terms.items():
            self.builder.line = terms[0].line
            self.builder.add_terms(text, terms)

    def _columns_for(self, records: Records, controls: Collection[str]) -> Columns | None:
        """A later part of a stream may bring new keys, but it changes no role."""
        filled = [record for _, record in records if not _is_blank(record)]
        if all(self.columns and record.keys() <= self.columns.by_name.keys() for record in filled):
            return self.columns
        if self.columns:
            filled.append(dict.fromkeys(sorted(self.columns.names)))
            settled = {role: column.name for role, column in self.columns.chosen.items()}
            self.builder.options = replace(self.builder.options, columns=settled)
        self.columns = assign_roles(self.builder, filled, controls)
        return self.columns

    def _add_example(self, columns: Columns, record: Record) -> SpanList | None:
        """Character spans are given back, since the whole file shows how they were counted."""
        builder, row = self.builder, columns.row(record)
        labelled = not builder.options.predicting
        if isinstance(builder.source, InMemory):  # A program gets its numbers back as numbers.
            numbers = (
                cell for cell in cell_items(row.get("label")) if isinstance(cell, int | float)
            )
            builder.label_values |= {as_label(number): number for number in numbers}
        if "word" in row:
            words = as_words(row["word"] or [])
            if columns.shape == "spans" and labelled and words:
                return SpanList(None, words, row["label"], None)
            text = " ".join(words)
        elif (key := columns.chosen["text"].name) not in record:
            raise unexpected(f"a text in '{key}'", None)
        else:
            words = (text := _text(columns, row, "text")).split()
        refuse_address(text, remote=builder.format == "label-studio")
        asked: tuple[Role, ...] = ("tag",) if has_terms(text) else ("tag", "aspect")
        if labelled and words and any(row.get(role, ...) in (None, "") for role in asked):
            builder.leave_out("examples whose tags or aspect are missing")
        elif words and ("tag" in row or ("word" in row and not labelled)):
            tags = row["tag"] if labelled else [""] * len(words)
            if not isinstance(tags, list) or len(tags) != len(words):
                found = f"{len(tags)} tags" if isinstance(tags, list) else tags
                raise unexpected(f"a tag for each of the {len(words)} words", found)
            builder.add_tagged(words, list(map(_tag, tags)), name=row.get("id"))
        elif columns.shape == "spans" and "label" in row and words:
            return SpanList(row.get("id"), text, row["label"], row.get("relations"))
        elif columns.has_terms and _text(columns, row, "aspect") and words and not has_terms(text):
            self._add_term(text, row, record)
        else:
            second, aspect = _text(columns, row, "second"), _text(columns, row, "aspect").strip()
            builder.add_text(text, row.get("label"), second, aspect, row.get("id"))
        return None

    def _add_term(self, text: str, row: dict[Role, Any], record: Record) -> None:
        """A term that occurs twice needs its offset, or its ordinal as SetFit writes it."""
        builder, term = self.builder, r"\s+".join(map(re.escape, str(row["aspect"]).split()))
        cells = {plain(name): as_offset(cell) for name, cell in record.items()}
        places = [found.span() for found in re.finditer(term, text)]
        places = places or [found.span() for found in re.finditer(term, text, re.IGNORECASE)]
        if isinstance(start := cells.get("from", cells.get("start")), int) and len(places) > 1:
            places = [place for place in places if place[0] == start]
        elif isinstance(ordinal := cells.get("ordinal"), int):
            places = places[ordinal : ordinal + 1]
        elif len(places) > 1:
            places = [found.span() for found in re.finditer(rf"(?<!\w){term}(?!\w)", text)]
        if builder.options.predicting:
            builder.add_text(with_markers(text, places, TERMS), name=row.get("id"))
        elif len(places) != 1 or places[0][0] == places[0][1]:
            builder.leave_out("aspects that are not in their text just once, with no offset")
        else:  # Predictions come a row at a time, and so does the gold to compare them with.
            key = text, builder.line if builder.options.by_character else 0
            self._terms[key].append(Mark(*places[0], as_label(row.get("label")), builder.line))

    def _add_word(self, columns: Columns, record: Record) -> None:
        """A sentence ends where its id changes or, if there are no ids, at a blank row."""
        row, line = columns.row(record), self.builder.line
        if not record or (word := _text(columns, row, "word")) == DOCUMENT_MARKER:
            if "sentence" not in row:
                self._end_sentence()
            return
        if not word or "\n" in word:
            raise Fault(
                "this row's word is empty, or runs over several lines. "
                'Write one word; a quotation mark is """" in CSV.'
            )
        ids = {
            name: cell
            for name, cell in record.items()
            if cell not in (None, "")
            and (name == self.builder.columns.get("sentence") or plain(name) in _DOCUMENT_NAMES)
        }
        tag = _tag(row.get("tag"))
        if not ids.items() <= self._ids.items():  # A row without an id continues the sentence.
            self._ids |= ids
            self._end_sentence()
        self._words.append((word, tag, line))

    def _end_sentence(self) -> None:
        if self._words:
            self.builder.add_tagged(*zip(*self._words, strict=True))
            self._words = []


def _is_blank(record: Record) -> bool:
    return all(cell in (None, "") for cell in record.values())


def _tag(cell: Any) -> str:
    return cell.strip() if isinstance(cell, str) else as_label(cell)


def _text(columns: Columns, row: dict[Role, Any], role: Role) -> str:
    if isinstance(cell := row.get(role), list | dict):
        raise unexpected(f"a text in '{columns.chosen[role].name}'", cell)
    return cell if isinstance(cell, str) else as_label(cell)
