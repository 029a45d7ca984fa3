"""Reads the lists that transformations draw on, each format into the same kind of table."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from outclass.formats.text import read_text
from outclass.runtime.errors import InputError
from outclass.runtime.words import tokenize

# A word, a type or an argument, and what may be put for it or beside it: words joined by spaces.
Table = Mapping[str, Sequence[str]]
ANY = "*"
_Rows = list[tuple[str, str]]


def table_of(rows: Iterable[tuple[str, str]]) -> Table:
    table: dict[str, list[str]] = {}
    for key, value in rows:
        table.setdefault(key, []).append(value)
    return table


def _words(text: str) -> str:
    return " ".join(token.text for token in tokenize(text))


def _phrase(line: str) -> _Rows:
    return [(ANY, _words(line))]


def _misspellings(line: str) -> _Rows:
    word, *wrong = line.split()
    if not wrong:
        raise ValueError("a word and then its misspellings")
    return [(word, spelling) for spelling in wrong]


def _name(line: str) -> _Rows:
    *name, kind = line.split()
    if not name:
        raise ValueError("a name and then its type, as in 'Ada Byron PER'")
    return [(kind, " ".join(name))]


def _clause(line: str) -> _Rows:
    argument, _, clause = (part.strip() for part in line.partition("\t"))
    if not argument or not clause:
        raise ValueError(f"an argument (or {ANY} for any), a tab, and a clause")
    return [(" ".join(argument.split()), _words(clause))]


def _read_lines(parse: Callable[[str], _Rows], path: Path) -> Table:
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            rows += parse(line) if line.strip() else []
        except ValueError as error:
            raise InputError(f"each line must have {error}.", path, number) from None
    return table_of(rows)


def _read_names(path: Path) -> Table:
    text = read_text(path)
    if not text.lstrip().startswith("{"):
        return _read_lines(_name, path)
    remedy = 'Map each type to its names, as in {"PERSON": ["Ada Byron"]}.'
    try:
        names = TypeAdapter(dict[str, list[str]]).validate_python(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}. {remedy}", path, error.lineno) from None
    except ValidationError:
        raise InputError(f"these are not lists of names. {remedy}", path) from None
    rows = [(kind, " ".join(name.split())) for kind in names for name in names[kind]]
    if not rows or not all(name for _, name in rows):
        raise InputError(f"a name is missing or empty. {remedy}", path)
    return table_of(rows)


READERS: Mapping[str, Callable[[Path], Table]] = {
    "arguments": _read_names,
    "beginnings": partial(_read_lines, _phrase),
    "clauses": partial(_read_lines, _clause),
    "cross-category": _read_names,
    "endings": partial(_read_lines, _phrase),
    "entities": _read_names,
    "misspellings": partial(_read_lines, _misspellings),
    "oov": _read_names,
}
