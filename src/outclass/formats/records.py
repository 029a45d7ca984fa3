"""From the records of any container to examples, with or without their labels."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from outclass.data.marked_text import has_terms
from outclass.errors import InputError
from outclass.formats.base import GAP, Record, Records, Role, located
from outclass.formats.builder import Builder
from outclass.formats.cells import as_offset, label_in, unexpected, words_in
from outclass.formats.columns import DOCUMENT_MARKER
from outclass.formats.label_studio import agreed, annotated, refuse_address
from outclass.formats.listed_spans import Listed, add_listed
from outclass.formats.names import plain
from outclass.formats.offsets import CHARACTERS, Counting
from outclass.formats.roles import Roles

_DOCUMENT_NAMES = ("doc", "docid", "document", "documentid")
_ASKED: tuple[Role, ...] = ("tag", "aspect")


class RecordReader:
    """Takes all records at once, or a stream in parts. `counting` is their tool's, for offsets."""

    def __init__(self, builder: Builder, counting: Counting = CHARACTERS):
        self.builder, self.counting = builder, counting
        self.roles: Roles | None = None
        self._words: list[tuple[str, str, int]] = []  # of a sentence with a word a row, so far
        self._ids: dict[str, Any] = {}  # and of that sentence and its document
        self._terms: defaultdict[tuple[str, int], list[Any]] = defaultdict(list)

    def read(self, records: Records) -> None:
        self.add(records)
        self.close()

    def add(self, records: Records) -> None:
        builder = self.builder
        records, controls = annotated(builder, records)
        if (roles := self._roles_for(records, controls or ())) is None:
            for line, record in records if builder.options.predicting else ():
                if record is not GAP:
                    builder.add_text("", "", "", line)
            return
        if controls is not None:
            records = agreed(builder, records, roles.row, roles.shape != "label")
        listed: list[Listed] = []
        for line, record in records:
            is_blank = _is_blank(record)
            with located(builder.path, line):
                if roles.has_a_word_a_row:
                    self._add_word(roles, {} if is_blank else record, line)
                elif not is_blank:
                    listed += self._add_example(roles, record, line)
                elif builder.options.predicting and record is not GAP:
                    builder.add_text("", "", "", line)
        add_listed(builder, listed, self.counting, roles.task)

    def close(self) -> None:
        if self._words and not len(self.builder) and not self._ids:
            self.builder.warnings.append(
                "all words were read as one sentence; add blank rows or a sentence_id column"
            )
        self._end_sentence()
        for (text, _), terms in self._terms.items():
            self.builder.add_terms(text, [term[1:] for term in terms], terms[0][0])

    def _roles_for(self, records: Records, controls: Collection[str]) -> Roles | None:
        """A later part of a stream may bring new keys, but it changes no role."""
        filled = [record for _, record in records if not _is_blank(record)]
        if all(self.roles and record.keys() <= self.roles.names for record in filled):
            return self.roles
        if self.roles:
            filled.append(dict.fromkeys(sorted(self.roles.names)))
            settled = {role: column.name for role, column in self.roles.chosen.items()}
            self.builder.options = replace(self.builder.options, columns=settled)
        with located(self.builder.path):
            self.roles = Roles(self.builder, filled, controls)
        return self.roles

    def _add_example(self, roles: Roles, record: Record, line: int) -> list[Listed]:
        """Character spans are given back, since the whole file shows how they were counted."""
        builder, row = self.builder, roles.row(record)
        labelled = not builder.options.predicting
        if "word" in row:
            words = words_in(row["word"] or [])
            if roles.shape == "spans" and labelled and words:
                return [Listed(line, None, words, row["label"], None)]
            text = " ".join(words)
        elif (key := roles.chosen["text"].name) not in record:
            raise unexpected(f"a text in '{key}'", None)
        else:
            words = (text := _text(roles, row, "text")).split()
        refuse_address(text, remote=builder.format == "label-studio")
        if labelled and words and any(row.get(role, ...) in (None, "") for role in _ASKED):
            builder.leave_out("examples whose tags or aspect are missing", line)
        elif words and ("tag" in row or ("word" in row and not labelled)):
            tags = row["tag"] if labelled else [""] * len(words)
            if not isinstance(tags, list) or len(tags) != len(words):
                found = f"{len(tags)} tags" if isinstance(tags, list) else tags
                raise unexpected(f"a tag for each of the {len(words)} words", found)
            builder.add_tagged(words, list(map(_tag, tags)), [line] * len(words), row.get("id"))
        elif roles.shape == "spans" and "label" in row and words:
            return [Listed(line, row.get("id"), text, row["label"], row.get("relations"))]
        elif roles.has_terms and _text(roles, row, "aspect") and words and not has_terms(text):
            self._add_term(text, row, record, line)
        else:
            label = label_in(row.get("label")) if labelled and words else ""
            second, aspect = _text(roles, row, "second"), _text(roles, row, "aspect").strip()
            builder.add_text(text, second, label, line, aspect, row.get("id"))
        return []

    def _add_term(self, text: str, row: dict[Role, Any], record: Record, line: int) -> None:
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
            builder.add_text(text, "", "", line, name=row.get("id"))
        elif len(places) != 1 or places[0][0] == places[0][1]:
            builder.leave_out("aspects that are not in their text just once, with no offset", line)
        else:  # predictions come a row at a time, and so does the gold that they are compared with
            key = text, line if builder.options.by_character else 0
            self._terms[key].append((line, *places[0], label_in(row.get("label"))))

    def _add_word(self, roles: Roles, record: Record, line: int) -> None:
        """A sentence ends where its id changes or, if there are no ids, at a blank row."""
        row = roles.row(record)
        if not record or (word := _text(roles, row, "word")) == DOCUMENT_MARKER:
            if "sentence" not in row:
                self._end_sentence()
            return
        if not word or "\n" in word:
            raise InputError(
                "this row's word is empty, or runs over several lines. "
                'Write one word; a quotation mark is """" in CSV.'
            )
        ids = {
            name: cell
            for name, cell in record.items()
            if cell not in (None, "")
            and (name == self.builder.columns.get("sentence") or plain(name) in _DOCUMENT_NAMES)
        }
        if not ids.items() <= self._ids.items():  # a row without an id continues the sentence
            self._ids |= ids
            self._end_sentence()
        self._words.append((word, _tag(row.get("tag")), line))

    def _end_sentence(self) -> None:
        if self._words:
            words, tags, lines = zip(*self._words, strict=True)
            self.builder.add_tagged(words, tags, lines)
            self._words = []


def _is_blank(record: Record) -> bool:
    return all(cell in (None, "") for cell in record.values())


def _tag(cell: Any) -> str:
    return cell.strip() if isinstance(cell, str) else label_in(cell)


def _text(roles: Roles, row: dict[Role, Any], role: Role) -> str:
    if isinstance(cell := row.get(role), list | dict):
        raise unexpected(f"a text in '{roles.chosen[role].name}'", cell)
    return cell if isinstance(cell, str) else label_in(cell)
