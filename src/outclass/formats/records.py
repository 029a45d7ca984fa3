"""From the records of any container to examples, with or without their labels."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from outclass.formats.base import GAP, Fault, Mark, Record, Records, Role
from outclass.formats.builder import Builder
from outclass.formats.cells import as_offset, label_in, unexpected, words_in
from outclass.formats.columns import DOCUMENT_MARKER
from outclass.formats.label_studio import agreed, annotated, refuse_address
from outclass.formats.listed_spans import Listed, add_listed
from outclass.formats.names import plain
from outclass.formats.roles import Roles
from outclass.runtime.marked_text import has_terms

_DOCUMENT_NAMES = ("doc", "docid", "document", "documentid")


class RecordReader:
    """Takes all records at once, or a stream in parts."""

    def __init__(self, builder: Builder):
        self.builder = builder
        self.roles: Roles | None = None
        self._words: list[tuple[str, str, int]] = []  # of a sentence with a word a row, so far
        self._ids: dict[str, Any] = {}  # and of that sentence and its document
        self._terms: defaultdict[tuple[str, int], list[Mark]] = defaultdict(list)

    def read(self, records: Records) -> None:
        self.add(records)
        self.close()

    def add(self, records: Records) -> None:
        builder = self.builder
        records, controls = annotated(builder, records)
        roles, listed = self._roles_for(records, controls or ()), []
        if roles and controls is not None:
            records = agreed(builder, records, roles.row, roles.shape != "label")
        for record in builder.each(records):
            if roles and roles.has_a_word_a_row:
                self._add_word(roles, {} if _is_blank(record) else record)
            elif roles and not _is_blank(record):
                if spans := self._add_example(roles, record):
                    listed.append((builder.line, spans))
            elif builder.options.predicting and record is not GAP:
                builder.add_text("")
        if roles:
            add_listed(builder, listed, roles.task)

    def close(self) -> None:
        if self._words and not len(self.builder) and not self._ids:
            self.builder.warnings.append(
                "all words were read as one sentence; add blank rows or a sentence_id column"
            )
        self._end_sentence()
        for (text, _), terms in self._terms.items():
            self.builder.line = terms[0].line
            self.builder.add_terms(text, terms)

    def _roles_for(self, records: Records, controls: Collection[str]) -> Roles | None:
        """A later part of a stream may bring new keys, but it changes no role."""
        filled = [record for _, record in records if not _is_blank(record)]
        if all(self.roles and record.keys() <= self.roles.names for record in filled):
            return self.roles
        if self.roles:
            filled.append(dict.fromkeys(sorted(self.roles.names)))
            settled = {role: column.name for role, column in self.roles.chosen.items()}
            self.builder.options = replace(self.builder.options, columns=settled)
        self.roles = Roles(self.builder, filled, controls)
        return self.roles

    def _add_example(self, roles: Roles, record: Record) -> Listed | None:
        """Character spans are given back, since the whole file shows how they were counted."""
        builder, row = self.builder, roles.row(record)
        labelled = not builder.options.predicting
        if "word" in row:
            words = words_in(row["word"] or [])
            if roles.shape == "spans" and labelled and words:
                return Listed(None, words, row["label"], None)
            text = " ".join(words)
        elif (key := roles.chosen["text"].name) not in record:
            raise unexpected(f"a text in '{key}'", None)
        else:
            words = (text := _text(roles, row, "text")).split()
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
        elif roles.shape == "spans" and "label" in row and words:
            return Listed(row.get("id"), text, row["label"], row.get("relations"))
        elif roles.has_terms and _text(roles, row, "aspect") and words and not has_terms(text):
            self._add_term(text, row, record)
        else:
            label = label_in(row.get("label")) if labelled and words else ""
            second, aspect = _text(roles, row, "second"), _text(roles, row, "aspect").strip()
            builder.add_text(text, label, second, aspect, row.get("id"))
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
            for start, end in reversed(places):
                text = f"{text[:start]}<aspect>{text[start:end]}</aspect>{text[end:]}"
            builder.add_text(text, name=row.get("id"))
        elif len(places) != 1 or places[0][0] == places[0][1]:
            builder.leave_out("aspects that are not in their text just once, with no offset")
        else:  # predictions come a row at a time, and so does the gold that they are compared with
            key = text, builder.line if builder.options.by_character else 0
            self._terms[key].append(Mark(*places[0], label_in(row.get("label")), builder.line))

    def _add_word(self, roles: Roles, record: Record) -> None:
        """A sentence ends where its id changes or, if there are no ids, at a blank row."""
        row, line = roles.row(record), self.builder.line
        if not record or (word := _text(roles, row, "word")) == DOCUMENT_MARKER:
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
        if not ids.items() <= self._ids.items():  # a row without an id continues the sentence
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
    return cell.strip() if isinstance(cell, str) else label_in(cell)


def _text(roles: Roles, row: dict[Role, Any], role: Role) -> str:
    if isinstance(cell := row.get(role), list | dict):
        raise unexpected(f"a text in '{roles.chosen[role].name}'", cell)
    return cell if isinstance(cell, str) else label_in(cell)
