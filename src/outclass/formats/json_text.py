"""Parses JSON and JSON Lines within limits, and notes the line of each value."""

import json
import re
from collections.abc import Iterator
from typing import Any

from outclass.formats.errors import Fault
from outclass.runtime.sentences import NESTING, TOO_DEEP

_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_document(text: str) -> Any:
    scanner = _Scanner(text)
    _, value = scanner.value()
    if scanner.peek():
        raise scanner.broken("there is more after its end")
    return value


def parse_values(text: str, first_line: int = 1) -> Iterator[tuple[int, Any]]:
    """Yield the items of an array, or the values that follow each other as in JSON Lines."""
    scanner = _Scanner(text, first_line)
    while scanner.peek():
        yield from scanner.items() if scanner.skip("[") else [scanner.value()]


def parse_lists(text: str) -> dict[str, list[tuple[int, Any]]]:
    """Find the arrays of the file's one object by their keys, with the line of each item."""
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
        """Look at the next character after any white space, which is empty at the end."""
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
        brackets = self.text.count("[", self.at, end) + self.text.count("{", self.at, end)
        if brackets > NESTING and _is_too_deep(value):
            raise Fault(TOO_DEEP, self.line)
        if _SURROGATE.search(self.text, self.at, end) and has_half_a_character(value):
            raise self.broken("a \\u escape is half of a character")
        line = self.line
        self._move(end)
        return line, value

    def items(self) -> Iterator[tuple[int, Any]]:
        """Yield the rest of an array whose opening bracket has been skipped."""
        while not self.skip("]"):
            yield self.value()
            if not self.skip(",") and self.peek() != "]":
                raise self.broken("expecting ',' or ']'")

    def broken(self, cause: str) -> Fault:
        return Fault(f"the JSON is broken: {cause}. Mend it, or export the file again.", self.line)

    def _move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to


def has_half_a_character(value: Any) -> bool:
    return re.search("[\ud800-\udfff]", json.dumps(value, ensure_ascii=False)) is not None


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(NESTING + 1):
        if not (nested := [item for item in level if isinstance(item, list | dict)]):
            return False
        level = [x for item in nested for x in (item.values() if isinstance(item, dict) else item)]
    return True
