"""JSON and JSON Lines as records, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from outclass.formats.base import Fault
from outclass.runtime.sentences import NESTING, TOO_DEEP

_SPACE = re.compile(r"\s*")
_START = re.compile(
    r'\s*(?:\[\s*|null[\s,]+)*\{\s*["\'}]|\s*\[\s*(?:null\s*,\s*)*\[\s*["\[]|\s*\[\s*\]\s*$'
)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def looks_like_json(text: str) -> bool:
    """Not so for a column file whose first word is a bracket."""
    return _START.match(text) is not None


def parse_document(text: str) -> Any:
    """The file's one value."""
    scanner = _Scanner(text)
    _, value = scanner.value()
    if scanner.peek():
        raise scanner.broken("there is more after its end")
    return value


def parse_records(text: str, first_line: int = 1) -> Iterator[tuple[int, Any]]:
    """The items of an array, or the values that follow each other as in JSON Lines."""
    scanner = _Scanner(text, first_line)
    while scanner.peek():
        yield from scanner.items() if scanner.skip("[") else [scanner.value()]


def parse_lists(text: str) -> dict[str, list[tuple[int, Any]]]:
    """The arrays of the file's one object by their keys, each item with its line."""
    if not isinstance(parse_document(text), dict):
        raise Fault("expected one JSON object, with a list under each name.")
    scanner, lists = _Scanner(text), {}
    scanner.skip("{")
    while not scanner.skip("}"):
        _, key = scanner.value()
        scanner.skip(":")
        if scanner.skip("["):
            lists[key] = list(scanner.items())
        else:
            scanner.value()
        scanner.skip(",")
    return lists


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("an object has the same key twice")
    return record


class _Scanner:
    def __init__(self, text: str, first_line: int = 1):
        self.text, self.at, self.line = text, 0, first_line
        self.decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)

    def peek(self) -> str:
        """The next character after any white space; empty at the end."""
        if space := _SPACE.match(self.text, self.at):
            self._move(space.end())
        return self.text[self.at : self.at + 1]

    def skip(self, mark: str) -> bool:
        found = self.peek() == mark
        self.at += found
        return found

    def value(self) -> tuple[int, Any]:
        self.peek()
        try:
            value, end = self.decoder.raw_decode(self.text, self.at)
        except RecursionError:
            raise Fault(TOO_DEEP, self.line) from None
        except json.JSONDecodeError as error:
            self._move(error.pos)
            found = self.text[self.at : self.at + 20].partition("\n")[0].rstrip()
            place = f"column {error.colno}" + f", at {found!r}" * bool(found)
            raise self.broken(f"{error.msg.lower()} ({place})") from None
        except ValueError as error:
            raise self.broken(str(error).partition(":")[0]) from None
        if _is_too_deep(value):
            raise Fault(TOO_DEEP, self.line)
        if _SURROGATE.search(self.text, self.at, end):
            try:
                json.dumps(value, ensure_ascii=False).encode()
            except UnicodeEncodeError:
                raise self.broken("a \\u escape is half of a character") from None
        line = self.line
        self._move(end)
        return line, value

    def items(self) -> Iterator[tuple[int, Any]]:
        """The rest of an array whose opening bracket has been skipped."""
        while not self.skip("]"):
            yield self.value()
            if not self.skip(",") and self.peek() != "]":
                raise self.broken("expecting ',' or ']'")

    def broken(self, cause: str) -> Fault:
        return Fault(f"the JSON is broken: {cause}. Mend it, or export the file again.", self.line)

    def _move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(NESTING + 1):
        level = [each for each in level if isinstance(each, list | dict)]
        if not level:
            return False
        level = [x for each in level for x in (each.values() if isinstance(each, dict) else each)]
    return True
