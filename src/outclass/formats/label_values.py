"""What the labels and tags of a file stand for. Only what can mean nothing else is guessed."""

import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from outclass.formats.base import Fault, ReadOptions
from outclass.formats.excerpts import excerpt
from outclass.formats.label_files import find_label_file, is_number
from outclass.formats.names import plain
from outclass.runtime.sentences import OUTSIDE, Sentence
from outclass.runtime.tags import is_tag, respelt
from outclass.runtime.tasks import NER, Task

SEVERAL_LABELS = "Keep one, or join them with + to make them a class of their own."
_SCALES = ("sentiment", "polarity")  # columns in which -1 means negative
_WHOLE_NUMBER = re.compile(r"\+?(-?(?:0|[1-9][0-9]*))(?:[.,]0+)?")
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+)?[eE]\+0[0-8]")
_DIRECTION = re.compile(r"(?<!\s)\s*\(\s*(e[12])\s*,\s*(e[12])\s*\)$")
_SEPARATOR = re.compile(r"[#,;|\n]")
_NO_LABEL = re.compile(r"(?i)[-–—_?*]+|nan|#n/a|<na>|unlabell?ed|unsup")
_PERHAPS_NO_LABEL = re.compile(r"(?i)-1|-99+|-100|null|n/a|tbd|unsure")
_LIKE_A_TAG = re.compile(r"(?i)[BIESLUM][-_.:].*|0")


def one_spelling(label: str) -> str:
    """pandas writes 1 as 1.0 in a column that has an empty cell, and macOS é as two characters."""
    if _EXPONENT.fullmatch(label) and float(label).is_integer():  # as NumPy and Excel may write it
        return str(int(float(label)))
    whole = _WHOLE_NUMBER.fullmatch(normalize("NFKC", label))
    return whole[1] if whole else normalize("NFC", label)


def tidy_direction(label: str) -> str:
    return _DIRECTION.sub(r"(\1,\2)", label)


def renamed(sentence: Sentence, names: Mapping[str, str]) -> Sentence:
    """An annotation whose new name is empty is dropped."""
    if all(names.get(a.label, a.label) == a.label for a in sentence.annotations):
        return sentence
    every = (replace(a, label=names.get(a.label, a.label)) for a in sentence.annotations)
    return replace(sentence, annotations=tuple(a for a in every if a.label))


def joined_labels(labels: Collection[str]) -> dict[str, bool]:
    """Those that may be several labels in one cell, each with whether the others prove it."""
    parts = {label: frozenset(map(str.strip, _SEPARATOR.split(label))) - {""} for label in labels}
    joined = {label: each for label, each in parts.items() if len(each) > 1}
    if len(joined) == len(labels):  # then it is how they are named, as with FOOD#QUALITY
        return {}
    first, known = {each: label for label, each in joined.items()}, set(labels)
    return {
        label: first[each] != label or all(one_spelling(part) in known for part in each)
        for label, each in joined.items()
    }


class Meanings:
    """Maps each value to its name, or to "" if it marks a missing label."""

    def __init__(
        self, places: Iterable[tuple[str, int]], path: Path, options: ReadOptions, details: dict
    ):
        self.path, self.options, self.details = path, options, details
        self.lines: dict[str, int] = {}  # the first of each value
        for value, line in places:
            self.lines.setdefault(value, line)

    def of_labels(self, task: Task, column: str) -> dict[str, str]:
        """On a scale, such as that of a sentiment, -1 is a class."""
        spelt = {label: one_spelling(label) for label in self.lines}
        missing = self._missing(set(spelt.values()), task)
        names = self._numbered({label: n for label, n in spelt.items() if n not in missing})
        others = set(names.values()) - {"-1"}
        if not self._is_kept("-1") and ("label_file" in self.details or not others):
            missing.add("-1")
        is_scale = (
            plain(column) in _SCALES or not task.labels_texts or others == {"1"} or "-2" in others
        )
        for label, name in names.items():
            is_settled = name in missing or self._is_kept(name) or (is_scale and name == "-1")
            if _PERHAPS_NO_LABEL.fullmatch(name) and not is_settled:
                raise Fault(
                    f"is {excerpt(name)} a class, or does it mean that there is no label? Add "
                    f"--keep={shlex.quote(name)} or --leave-out={shlex.quote(name)}.",
                    self.lines[label],
                )
        missing |= self._missing(others, task)
        return {label: "" if (n := names.get(label, "")) in missing else n for label in spelt}

    def of_tags(self) -> dict[str, str]:
        """A tag may be a number or a bare type, or have its prefix in another place."""
        spelt = {tag: one_spelling(tag) for tag in self.lines}
        missing = self._missing(set(spelt.values()), NER)
        names = self._numbered({tag: name for tag, name in spelt.items() if name not in missing})
        if names and all(map(is_number, names.values())):
            raise Fault(
                "the tags are numbers. Put labels.txt beside this file, with a line such as "
                "'1 B-PER' for each, or name such a file with --label-file."
            )
        if self.options.schemes != ("IO",) and all(is_tag(respelt(n)) for n in names.values()):
            names = {tag: respelt(name) for tag, name in names.items()}
        types = set(names.values()) - {OUTSIDE}
        is_bare = not any(is_tag(name) or _LIKE_A_TAG.fullmatch(name) for name in types)
        if self.options.schemes == ("IO",) or (is_bare and OUTSIDE in names.values()):
            names = {t: n if n == OUTSIDE or n[1:2] == "-" else f"I-{n}" for t, n in names.items()}
        for tag, name in names.items():
            if not is_tag(name):
                raise Fault(
                    f"{excerpt(tag)} is not a tag. Write a prefix and a type as in B-PER, or the "
                    "letter O outside entities. Remove any title line; if the tags are in another "
                    "column, add --columns tag=NUMBER.",
                    self.lines[tag],
                )
        untyped = self._missing({name[2:] for name in names.values()} - {""}, NER)
        return {tag: "" if (n := names.get(tag, ""))[2:] in untyped else n for tag in spelt}

    def _is_kept(self, name: str) -> bool:
        return self.options.answers or name in map(one_spelling, self.options.keep)

    def _missing(self, names: set[str], task: Task) -> set[str]:
        marks = {n for n in names if _NO_LABEL.fullmatch(n) or (task.finds_spans and n == "null")}
        if not all(any(map(str.isalnum, name)) for name in names - marks):  # - beside +, say
            marks = {mark for mark in marks if any(map(str.isalnum, mark))}
        given = set() if self.options.answers else set(map(one_spelling, self.options.leave_out))
        return {mark for mark in marks if not self._is_kept(mark)} | given

    def _numbered(self, spelt: dict[str, str]) -> dict[str, str]:
        """With the names from a label file, if all are numbers and there is one."""
        if not spelt or not all(map(is_number, spelt.values())):
            return spelt
        if not (file := find_label_file(self.path, self.options)):
            return spelt
        numbers = {int(number): self.lines[label] for label, number in spelt.items()}
        names, first = file.names_for(numbers, self.options.first_label)
        self.details["label_file"] = str(file.path)
        self.details |= {"first_label": str(first)} if first else {}
        return {label: names.get(int(number), number) for label, number in spelt.items()}
