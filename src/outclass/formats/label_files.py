"""Finds the names of labels that a data file gives as numbers."""

import re
from pathlib import Path
from typing import Any

from outclass.advice import option
from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, excerpt, located
from outclass.formats.json_text import parse_document
from outclass.formats.reading import InMemory
from outclass.formats.records.cells import is_number
from outclass.formats.text import TextFile, read_text
from outclass.runtime.errors import InputError

_STEMS = ("labels", "label", "tags", "classes", "id2label", "label2id")
_NUMBER_FIRST = re.compile(r"(?P<number>-?[0-9]{1,9})[.)]?[\s,;:]+(?P<name>.+)")
_NUMBER_LAST = re.compile(r"(?P<name>[^\s,;:]+)[\s,;:]+(?P<number>-?[0-9]{1,9})")


def names_of_numbers(builder: Builder, lines: dict[int, int]) -> dict[int, str]:
    """Find a label file's names for the numbers on these lines. Without such a file, none."""
    found = {path: _read(path, builder.options.encoding) for path in _label_files(builder)}
    if not found:
        return {}
    path, (names, is_list) = next(iter(found.items()))
    if any(others != names for others, _ in found.values()):
        files = " and ".join(path.name for path in found)
        raise Fault(f"{files} name the labels differently. Add {option('label_file')}.")
    # A list does not say at which number it starts, but the data may show it.
    given, used = builder.options.first_label, lines.keys() - {-1}
    starts = [given] if given is not None else [0, 1, -1] if -1 in lines else [0, 1]
    starts = starts if is_list else [0]
    fitting = [start for start in starts if all(number - start in names for number in used)]
    if len(fitting) > 1 and used:
        raise Fault(
            f"which number has {excerpt(names[0])}, the first name in {path.name}? "
            f"Add {' or '.join(option('first_label', start) for start in fitting)}."
        )
    if not fitting:
        unnamed = max(number for number in used if number - starts[0] not in names)
        remedy = "Give it a line for each label, with the number and then the name."
        raise Fault(f"{path.name} has no label {unnamed}. {remedy}", lines[unnamed])
    builder.details["label_file"] = str(path)
    builder.details |= {"first_label": str(fitting[0])} if fitting[0] else {}
    return {number + fitting[0]: name for number, name in names.items()}


def _label_files(builder: Builder) -> list[Path]:
    """The given file wins, then those named after the data file, then those with a usual name."""
    data, given = builder.path, builder.options.label_file
    if given or isinstance(builder.source, InMemory):
        return [given] if given else []
    for stems in ((f"{data.stem}.labels",), _STEMS):
        beside = (data.with_name(stem + end) for stem in stems for end in (".txt", ".json"))
        if found := [path for path in beside if path != data and path.is_file()]:
            return found
    return []


def _read(path: Path, encoding: str | None) -> tuple[dict[int, str], bool]:
    """Read the names by their numbers, and whether the file is only a list of names."""
    (file := TextFile(path)).read()
    is_unicode = (file.encoding or "utf").startswith("utf")  # It need not be saved as the data was.
    text = read_text(path, None if is_unicode else encoding).strip()
    with located(path):
        found = parse_document(text) if text.startswith(("[", "{")) else _from_lines(text)
    if not (is_list := isinstance(found, list)):
        found = found.get("id2label", found.get("names", found))
    match found:
        case dict() if all(map(is_number, found)):
            pairs = list(found.items())
        case dict():
            pairs = [(number, name) for name, number in found.items()]
        case _:
            pairs = list(enumerate(found if isinstance(found, list) else [found]))
    names = {
        int(number): name.strip()
        for number, name in pairs
        if is_number(str(number)) and isinstance(name, str) and name.strip()
    }
    if not names or len(names) < len(pairs):
        raise InputError(
            "expected a label a line with no blank line, a JSON list of labels, or pairs of a "
            "label and a number of its own.",
            path,
        )
    return names, is_list


def _from_lines(text: str) -> Any:
    lines = [line.strip() for line in text.split("\n")]
    for pattern in _NUMBER_FIRST, _NUMBER_LAST:
        pairs = [found for line in lines if (found := pattern.fullmatch(line))]
        if len(pairs) == len(lines):
            names = {pair["number"]: pair["name"] for pair in pairs}
            return names if len(names) == len(pairs) else {}
    return lines
