"""What the cells of a column hold, whether its container has types or only text."""

import ast
import json
import re
import warnings
from contextlib import suppress
from functools import cached_property
from math import isnan
from typing import Any

from outclass.formats.base import Fault
from outclass.formats.excerpts import excerpt
from outclass.formats.label_files import is_number
from outclass.formats.label_values import SEVERAL_LABELS, one_spelling
from outclass.formats.names import LIKELY, USUAL, rank
from outclass.runtime.sentences import OUTSIDE
from outclass.runtime.tags import is_tag, respelt

_SAMPLE = 500
# NumPy prints no commas, and Python would join the texts of ['B-PER' 'O'] into one.
_ITEM_AND_GAP = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|\d+)(\s+(?=['"\d-]))?""")
_TAG_GAP = re.compile(r"[\s,]+")
_SEVERAL_WORDS = re.compile(r"\S\s+\S|[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]{5}")
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class Column:
    """It is judged by a sample of the cells that are not empty, spread over the whole file."""

    def __init__(self, name: str, cells: list[Any]):
        self.name, filled = name, [cell for cell in cells if cell not in (None, "", [], "[]")]
        self.filled, sample = len(filled), filled[:: 1 + len(filled) // _SAMPLE]
        texts = [cell for cell in sample if isinstance(cell, str)]
        self._has_literals = all(text.startswith("[") for text in texts) and (
            "[]" in cells or any(map(parsed_list, texts))
        )
        self._has_spaced_tags = not self._has_literals and self._are_spaced_tags(texts)
        self.values = list(map(self.decoded, sample))
        self.has_lists = self._has_literals or any(
            isinstance(cell, list) for cell in self.values or cells
        )
        self.items = [item for value in self.values for item in _listed(value)]
        self.is_nested = any(isinstance(item, list | dict) for item in self.items)
        self.is_flat = not self.has_lists and not self.is_nested

    def decoded(self, cell: Any) -> Any:
        """With a list in place of the text that a table has for it."""
        if not isinstance(cell, str) or not (self._has_literals or self._has_spaced_tags):
            return cell
        if self._has_spaced_tags or not cell:
            return _TAG_GAP.split(cell.strip()) if cell else None
        return cell if (items := parsed_list(cell)) is None else items

    @cached_property
    def labels(self) -> set[str]:
        return {one_spelling(str(item).strip()).casefold() for item in self.items}

    @property
    def recurs(self) -> bool:
        """Labels come again; ids, dates and names do not."""
        return not self.is_nested and len(self.labels) < len(self.items)

    @property
    def is_numeric(self) -> bool:
        return bool(self.labels) and all(name in _TRUTH or is_number(name) for name in self.labels)

    @property
    def is_binary(self) -> bool:
        return self.is_flat and bool(self.labels) and self.labels <= _TRUTH.keys()

    @cached_property
    def is_prose(self) -> bool:
        texts = [str(value) for value in self.values if self.is_flat]
        wordy = (_SEVERAL_WORDS.search(text) and any(map(str.isalpha, text)) for text in texts)
        return 2 * sum(map(bool, wordy)) > len(texts)

    @property
    def is_categorical(self) -> bool:
        """Whether it has a few names, which may be of several words but are no sentences."""
        words = sum(len(name.split()) for name in self.labels)
        is_few = 2 * len(self.labels) <= len(self.items) and words <= 4 * len(self.labels)
        return self.recurs and not self.is_measured and (is_few or not self.is_prose)

    @property
    def is_measured(self) -> bool:
        return any(re.fullmatch(r"-?\d*[.,]\d+(e.*)?", name) for name in self.labels)

    @cached_property
    def has_tags(self) -> bool:
        return not self.is_nested and are_tags(list(map(str, self.items)))

    def _are_spaced_tags(self, texts: list[str]) -> bool:
        if rank(self.name, "text") <= LIKELY or not any(map(_TAG_GAP.search, texts)):
            return False
        rows = [_TAG_GAP.split(text.strip(), _SAMPLE)[:_SAMPLE] for text in texts]
        tags = [tag for row in rows for tag in row]
        is_named = min(rank(self.name, "tag"), rank(self.name, "label")) <= USUAL
        are_numbers = is_named and all(map(is_number, tags)) and len(tags) > 3 * len(rows)
        return len(tags) > 1.5 * len(rows) and (are_numbers or are_tags(tags))


def are_tags(names: list[str]) -> bool:
    tags = [tag for name in names if is_tag(tag := respelt(name))]
    return 5 * len(tags) > 3 * len(names) and any(tag == OUTSIDE or tag[2:] for tag in tags)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def is_true(cell: Any) -> bool:
    return _TRUTH.get(one_spelling(str(cell)).casefold(), False)


def parsed_list(cell: str) -> list[Any] | None:
    """A list as JSON, Python or NumPy writes it."""
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        try:
            value = json.loads(cell)
        except ValueError:
            with warnings.catch_warnings(action="ignore"):  # about backslashes
                value = ast.literal_eval(_ITEM_AND_GAP.sub(lambda m: m[1] + "," * bool(m[2]), cell))
        # Tuples become lists, and whatever JSON cannot hold is an error.
        value = json.loads(json.dumps(value, ensure_ascii=False).encode())
        return value if isinstance(value, list) else None
    return None


def unexpected(expected: str, value: Any, line: int | None = None) -> Fault:
    if isinstance(value, str) and value.startswith("["):
        return Fault(f"{excerpt(value)} is not a whole list. Mend it, or export it as JSON.", line)
    found = "nothing" if value is None else f"{value!r:.80}"
    return Fault(f"expected {expected}, but found {found}.", line)


def words_in(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(word, str) and word for word in value):
        raise unexpected("a list of words, none of them empty", value)
    return value


def label_in(value: Any) -> str:
    """A label that may be a number or the one item of a list; empty if there is none."""
    match value:
        case None | []:
            return ""
        case bool():
            return str(value).lower()
        case str() if value.startswith("[") and (items := parsed_list(value)) is not None:
            return label_in(items)
        case str() if not value.startswith('{"'):
            return value.strip()
        case int() | float():
            return "" if isinstance(value, float) and isnan(value) else one_spelling(str(value))
        case [str() | int() | float() as label]:
            return label_in(label)
        case [str() | int() as first, second, *_]:
            found = f"{excerpt(str(first))} and {excerpt(str(second))}"
            raise Fault(f"this example has several labels, {found}. {SEVERAL_LABELS}")
    raise unexpected("one label, as a name or a number", value)


def as_offset(value: Any) -> Any:
    """A whole number as an int, also if it was saved as 3.0 or "3"; anything else as it is."""
    is_written = isinstance(value, float | str) and is_number(number := one_spelling(str(value)))
    return int(number) if is_written else value
