"""Reads what a cell holds, whether its container has types or only text."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from math import isnan
from typing import Any
from unicodedata import normalize

from outclass.formats.errors import Fault, excerpt, unexpected
from outclass.runtime.sentences import OUTSIDE
from outclass.runtime.tags import is_tag, respelt

# NumPy prints no commas, and Python would join the texts of ['B-PER' 'O'] into one.
_ITEM_AND_GAP = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|\d+)(\s+(?=['"\d-]))?""")
_LITERAL = re.compile(r"\[|[({]'.*[)}]$|set\(\)$")  # A list, a tuple or a set was printed.
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_WHOLE_NUMBER = re.compile(r"\+?(-?(?:0|[1-9][0-9]*))(?:[.,]0+)?")
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+)?[eE]\+0[0-8]")
_DIRECTION = re.compile(r"(?<!\s)\s*\(\s*(e[12])\s*,\s*(e[12])\s*\)$")
TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
# In a column for one label, these say whether a text has it.
FLAGS = TRUTH | {"y": True, "x": True, "✓": True, "✔": True, "n": False, "-": False}


Record = dict[str, Any]
Records = Sequence[tuple[int, Record]]  # Each record comes with its line.


def cell_items(cell: Any) -> list[Any]:
    return cell if isinstance(cell, list) else [cell]


def is_number(label: str) -> bool:
    return _NUMBER.fullmatch(label) is not None


def one_spelling(label: str) -> str:
    """pandas writes 1 as 1.0 in a column that has an empty cell, and macOS é as two characters."""
    if _EXPONENT.fullmatch(label) and float(label).is_integer():  # NumPy and Excel write these.
        return str(int(float(label)))
    whole = _WHOLE_NUMBER.fullmatch(normalize("NFKC", label))
    return whole[1] if whole else _DIRECTION.sub(r"(\1,\2)", normalize("NFC", label))


def are_tags(names: list[str]) -> bool:
    tags = [tag for name in names if is_tag(tag := respelt(name))]
    return 5 * len(tags) > 3 * len(names) and any(tag == OUTSIDE or tag[2:] for tag in tags)


def parsed_list(cell: str) -> list[Any] | None:
    """Parse a list as JSON, Python or NumPy writes it."""
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        try:
            value = json.loads(cell)
        except ValueError:
            with warnings.catch_warnings(action="ignore"):  # Backslashes cause them.
                value = ast.literal_eval(_ITEM_AND_GAP.sub(lambda m: m[1] + "," * bool(m[2]), cell))
        # Sets and tuples become lists, and whatever JSON cannot hold is an error.
        value = sorted(value) if isinstance(value, set) else value
        value = json.loads(json.dumps(value, ensure_ascii=False).encode())
        return value if isinstance(value, list) else None
    return None


def as_words(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(word, str) and word for word in value):
        raise unexpected("a list of words, none of them empty", value)
    return value


def as_labels(cell: Any) -> list[str]:
    """A cell has a name, a number, a list of them or nothing. Each label is given once."""
    match cell:
        case None | "":
            return []
        case str() if _LITERAL.match(cell) and (items := parsed_list(cell)) is not None:
            return as_labels(items)
        case str() if cell.startswith('{"choices"') and (wrapped := parsed_list(f"[{cell}]")):
            return as_labels(wrapped[0]["choices"])  # Label Studio's CSV has several so.
        case str() if not cell.startswith('{"'):
            return [label] if (label := cell.strip()) else []
        case bool():
            return [str(cell).lower()]
        case int() | float():
            return [] if isinstance(cell, float) and isnan(cell) else [one_spelling(str(cell))]
        case list() if all(isinstance(item, str | int | float | None) for item in cell):
            return list(dict.fromkeys(label for item in cell for label in as_labels(item)))
    raise unexpected("a label, as a name or a number", cell)


def as_label(cell: Any) -> str:
    """Read a cell that may have only one label. Without any, the label is empty."""
    if len(labels := as_labels(cell)) > 1:
        found = f"several labels, {excerpt(labels[0])} and {excerpt(labels[1])}"
        raise Fault(f"this has {found}, which only a whole text may have. Keep one.")
    return "".join(labels)


def as_offset(value: Any) -> Any:
    """Make an int of a whole number that was saved as 3.0 or "3". Leave anything else as it is."""
    is_written = isinstance(value, float | str) and is_number(number := one_spelling(str(value)))
    return int(number) if is_written else value
