"""The names of labels that a data file gives as numbers."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from outclass.data.text import read_encoded
from outclass.errors import InputError
from outclass.formats.json_text import parse_document

_STEMS = ("labels", "label", "tags", "classes", "id2label", "label2id")
_NUMBER = re.compile(r"-?[0-9]{1,9}")


def is_number(label: str) -> bool:
    return _NUMBER.fullmatch(label) is not None


@dataclass(frozen=True)
class LabelNames:
    path: Path
    names: dict[int, str]

    @classmethod
    def find(cls, data: Path, given: Path | None, encoding: str | None) -> "LabelNames | None":
        """The given file, else one named after the data file, else one with a usual name."""
        if given:
            return cls(given, _read(given, encoding))
        for stems in ((f"{data.stem}.labels",), _STEMS):
            beside = (data.with_name(stem + end) for stem in stems for end in (".txt", ".json"))
            found = [
                cls(path, _read(path, encoding))
                for path in beside
                if path != data and path.is_file()
            ]
            if any(each.names != found[0].names for each in found):
                files = " and ".join(each.path.name for each in found)
                raise InputError(f"{files} name the labels differently. Set label_file.", data)
            if found:
                return found[0]
        return None

    def name(self, number: str, data: Path, line: int) -> str:
        if int(number) not in self.names:
            raise InputError(
                f"{self.path.name} has no label {number}. Its {len(self.names)} labels start at "
                f"{min(self.names)}; add this one, or set label_file.",
                data,
                line,
            )
        return self.names[int(number)]


def _read(path: Path, encoding: str | None) -> dict[int, str]:
    text, detected = read_encoded(path)
    if encoding and not detected.startswith("utf"):  # it need not be saved as the data was
        text = read_encoded(path, encoding)[0]
    text = text.strip()
    is_json = text.startswith(("[", "{"))
    pairs = _from_json(parse_document(text, path)) if is_json else _from_lines(text)
    if pairs and not all(is_number(str(number)) for number, _ in pairs):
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
    return names


def _from_json(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, dict):
        value = value.get("id2label", value.get("names", value))
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def _from_lines(text: str) -> list[tuple[Any, Any]]:
    lines = text.split("\n")
    rows = [re.split(r"[\s,;:]+", line.strip()) for line in lines]
    for side in (0, 1):
        if all(len(row) == 2 and is_number(row[side]) for row in rows):
            return [(row[side], row[1 - side]) for row in rows]
    return list(enumerate(lines))
