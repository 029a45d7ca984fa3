"""A table of texts to predict on, a block at a time. Every row below the header is an entry."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from outclass.data.excerpts import excerpt
from outclass.errors import InputError
from outclass.formats.base import Entry, ReadOptions, located
from outclass.formats.delimited import (
    TITLE_ROWS,
    Row,
    guess_delimiter,
    read_rows,
    sample_rows,
    whole_rows,
)
from outclass.formats.roles import Roles, id_among, plain, usual_roles
from outclass.formats.streams import Block
from outclass.formats.tables import Chosen, by_content, by_name, fitted, header_in, recurs

_NAME = re.compile(r"(?:[^\W\d][\w#.:-]*(?: [\w#.:-]+){0,2})?")
# These mark a header, but unlike the usual names they do not win over other columns.
_TEXT_NAMES = re.compile(
    "(abstract|body|comment|description|feedback|headline|input|message|note|post|prompt|question"
    "|request|review|sentence|subject|summary|text|title|tweet|utterance)s?"
)


def starts_with_header(text: str, path: Path) -> bool:
    """Whether a file that may also be raw text has a first line that only a table would."""
    for delimiter in "\t,;":
        rows = sample_rows(text, delimiter)
        if not rows or f"{delimiter} " in text.lstrip().partition("\n")[0]:
            continue
        names = rows[0].cells
        if len(names) > 1 and all(map(_NAME.fullmatch, names)):
            roles = usual_roles(names)
            if id_among(names) is not None or ("text" in roles and len(roles) > 1):
                return True
            if path.suffix.lower() == ".tsv" and _is_header(rows):
                return True
    return False


class TableReader:
    """The header and the columns are told from the `start` of the table."""

    def __init__(
        self,
        start: str | Sequence[Row],
        path: Path,
        options: ReadOptions,
        note: Callable[[str], None] | None,
        has_names: bool = False,
    ):
        self.path = path
        if isinstance(rows := start, str):
            self.delimiter = guess_delimiter(rows, options) or "\t"
            rows = read_rows(_split(rows, self.delimiter)[0] or rows, self.delimiter, path)
        if not (rows := [row for row in rows if any(row.cells)]):
            raise InputError("the table is empty.", path)
        self.header = rows[0] if has_names else header_in(rows, options) or _unusual_header(rows)
        self.first = self.header or rows[0]
        body = [fitted(row, self.first, path).cells for row in rows if self._is_in_body(row)]
        with located(path, self.first.line):
            roles = Roles(self.header.cells if self.header else [""] * len(body[0]), options)
            self.chosen = self._choose(roles, body) | {"id": roles.find_id()}
        self.has_texts = "text" in self.chosen
        if note and self.has_texts and not self.header:
            note(
                f"the first row of {path} was read as data. "
                "If it is a header, add --columns text=NAME."
            )

    def entries(self, blocks: Iterable[Block]) -> Iterator[list[Entry]]:
        line, rest = 1, ""
        for block in blocks:
            text, rest = _split(rest + block.text, self.delimiter)
            yield self.entries_in(read_rows(text, self.delimiter, self.path, line))
            line += text.count("\n")
        yield self.entries_in(read_rows(rest, self.delimiter, self.path, line))

    def entries_in(self, rows: Iterable[Row]) -> list[Entry]:
        entries = []
        for row in filter(self._is_in_body, rows):
            cells = fitted(row, self.first, self.path).cells
            if not self.header or cells != self.header.cells:  # as joined files repeat it
                places = map(self.chosen.get, ("id", "text", "second"))
                name, text, second = ("" if at is None else cells[at] for at in places)
                entries.append(Entry(row.line, name, text, second))
        return entries

    def _is_in_body(self, row: Row) -> bool:
        """A blank line is a row only in a single column, where it is an empty cell."""
        is_spacing = row.cells in ([], [""]) and len(self.first.cells) > 1
        return not is_spacing and (not self.header or row.line > self.header.line)

    def _choose(self, roles: Roles, body: Sequence[Sequence[str]]) -> Chosen:
        if not self.header and not roles.given:
            first, *others = (row[0] for row in body)
            if (
                len(body[0]) == 1
                and _NAME.fullmatch(first)
                and " " not in first
                and others
                and all(" " in text for text in others[:20])
            ):
                raise InputError(
                    f"is {excerpt(first)} a text or the column's name? Add --columns text=1 if it "
                    f"is a text, and otherwise --columns text={first}."
                )
            return by_content(body, roles.options)
        return by_name(with_evident_text(roles, body))


def with_evident_text(roles: Roles, body: Sequence[Sequence[Any]]) -> Roles:
    """Where no name is a usual one, the text is all there is beside the id, or the only prose.

    Without prose, as when only the header has arrived, a telling name decides.
    """
    if {"text", "word"} & {*roles.given, *usual_roles(roles.names)}:
        return roles
    taken = {roles.find_id(), *roles.given.values()}
    free = [at for at in range(len(roles.names)) if at not in taken]
    if len(free) > 1:
        named = [at for at in free if _TEXT_NAMES.fullmatch(plain(roles.names[at]))]
        free = [at for at in free if _is_prose([row[at] for row in body])] or named
    if len(free) != 1:
        return roles
    columns = {**roles.options.columns, "text": roles.names[free[0]] or str(free[0] + 1)}
    return Roles(roles.names, replace(roles.options, columns=columns))


def _is_prose(cells: Sequence[Any]) -> bool:
    texts = [cell for cell in cells if isinstance(cell, str) and cell]
    return 2 * sum(" " in text and any(map(str.isalpha, text)) for text in texts) > len(texts)


def _unusual_header(rows: Sequence[Row]) -> Row | None:
    """Below a title, it takes the names of both an id and a text."""
    for row in rows[:TITLE_ROWS]:
        names_a_text = any(_TEXT_NAMES.fullmatch(plain(name)) for name in row.cells)
        if names_a_text and id_among(row.cells) is not None:
            return row
    return rows[0] if _is_header(rows) else None


def _is_header(rows: Sequence[Row]) -> bool:
    """Whether the first row has a telling name, or a name above a column of numbers."""
    names, *body = cells = [row.cells for row in rows]
    for at, name in enumerate(names):
        below = [row[at] for row in body if any(row[at : at + 1])]
        heads_numbers = len(names) > 1 and bool(below) and all(map(str.isdecimal, below))
        is_telling = at == id_among(names) or _TEXT_NAMES.fullmatch(plain(name))
        if (is_telling or heads_numbers) and _NAME.fullmatch(name) and not recurs(cells, at):
            return all(map(_NAME.fullmatch, names)) or at == id_among(names)
    return False


def _split(text: str, delimiter: str) -> tuple[str, str]:
    """The rows that are complete, and the start of one that is not."""
    lines = text.split("\n", whole := whole_rows(text, delimiter))
    rest = lines[whole] if whole < len(lines) else ""
    return text[: len(text) - len(rest)], rest
