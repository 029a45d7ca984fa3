"""The names of labels that a data file gives as numbers."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from outclass.formats.base import Fault, ReadOptions, located
from outclass.formats.excerpts import excerpt
from outclass.formats.json_text import parse_document
from outclass.formats.text import read_encoded
from outclass.runtime.errors import InputError
from outclass.settings import listed

_STEMS = ("labels", "label", "tags", "classes", "id2label", "label2id")
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_NUMBER_FIRST = re.compile(r"(?P<number>-?[0-9]{1,9})[.)]?[\s,;:]+(?P<name>.+)")
_NUMBER_LAST = re.compile(r"(?P<name>[^\s,;:]+)[\s,;:]+(?P<number>-?[0-9]{1,9})")


def is_number(label: str) -> bool:
    return _NUMBER.fullmatch(label) is not None


class LabelNames(NamedTuple):
    path: Path
    names: dict[int, str]
    is_list: bool  # which does not say at which number it starts

    def names_for(self, lines: dict[int, int], first: int | None) -> tuple[dict[int, str], int]:
        """The names by the numbers that are used on these lines, and the first name's number."""
        starts = [first] if first is not None else [0, 1, -1] if -1 in lines else [0, 1]
        shifted = {
            start: {number + start: name for number, name in self.names.items()}
            for start in (starts if self.is_list else [0])
        }
        fitting = [start for start, names in shifted.items() if lines.keys() - {-1} <= names.keys()]
        if len(fitting) > 1 and lines.keys() != {-1}:
            raise Fault(
                f"which number has {excerpt(self.names[0])}, the first name in {self.path.name}? "
                f"Add {' or '.join(f'--first-label={start}' for start in fitting)}."
            )
        if not fitting:
            unnamed = max(lines.keys() - {-1} - next(iter(shifted.values())).keys())
            raise Fault(
                f"{self.path.name} has no label {unnamed}. Give it a line for each label, with "
                "the number and then the name.",
                lines[unnamed],
            )
        return shifted[fitting[0]], fitting[0]


def find_label_file(data: Path, options: ReadOptions) -> LabelNames | None:
    """The given file, else one named after the data file, else one with a usual name."""
    if options.label_file:
        return _read(options.label_file, options.encoding)
    for stems in ((f"{data.stem}.labels",), _STEMS):
        beside = (data.with_name(stem + end) for stem in stems for end in (".txt", ".json"))
        found = [_read(p, options.encoding) for p in beside if p != data and p.is_file()]
        if any(each.names != found[0].names for each in found):
            files = " and ".join(each.path.name for each in found)
            raise Fault(f"{files} name the labels differently. Add --label-file.")
        if found:
            return found[0]
    return None


def _read(path: Path, encoding: str | None) -> LabelNames:
    text, detected = read_encoded(path)
    if encoding and not detected.startswith("utf"):  # it need not be saved as the data was
        text = read_encoded(path, encoding)[0]
    text = text.strip()
    with located(path):
        found = parse_document(text) if text.startswith(("[", "{")) else _from_lines(text)
    is_list = isinstance(found, list)
    if not is_list:
        found = found.get("id2label", found.get("names", found))
    pairs = list(found.items() if isinstance(found, dict) else enumerate(listed(found)))
    if not all(is_number(str(number)) for number, _ in pairs):
        pairs = [(number, name) for name, number in pairs]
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
    return LabelNames(path, names, is_list)


def _from_lines(text: str) -> Any:
    lines = text.split("\n")
    rows = [line.strip() for line in lines]
    for pattern in _NUMBER_FIRST, _NUMBER_LAST:
        if len(pairs := [found for row in rows if (found := pattern.fullmatch(row))]) == len(rows):
            numbers = [pair["number"] for pair in pairs]
            is_distinct = len(set(numbers)) == len(numbers)
            return {pair["number"]: pair["name"] for pair in pairs} if is_distinct else {}
    return lines
