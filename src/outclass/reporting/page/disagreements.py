"""Fills the error browser with sentences on which methods disagree, and each one's answer."""

from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from outclass.reporting.report import Section
from outclass.reporting.schemas import REBUILD
from outclass.reporting.selection import first, split
from outclass.reporting.text import Row
from outclass.runtime.errors import InputError


class StoredAnnotation(NamedTuple):
    label: str
    spans: tuple[tuple[int, int], ...] = ()
    category: str | None = None

    @property
    def name(self) -> str:
        return f"{self.category}: {self.label}" if self.category else self.label


Annotations = tuple[StoredAnnotation, ...]
_ANNOTATIONS = TypeAdapter(Annotations)


class Phrase(NamedTuple):
    """The same spans cover all of these neighbouring words."""

    text: str
    marked: bool
    wrong: bool
    tags: list[str]


class ShownAnswer(NamedTuple):
    phrases: list[Phrase]
    labels: list[str]  # Highlighting cannot show relations, categories or the labels of texts.
    method: int = 0
    opinion: int = 0  # Methods that predict the same have the same opinion.
    correct: bool = True


class Disagreement(NamedTuple):
    sentence: int
    gold: ShownAnswer
    predictions: list[ShownAnswer]


class Browser(NamedTuple):
    methods: list[str]
    cases: list[Disagreement]
    first_pair: tuple[int, int]


def browser(section: Section, tables: Path) -> Browser | None:
    """It opens on the first method, beside the one that disagrees with it most often."""
    table, path = section.tables["disagreements"], tables / "disagreements.csv"
    numbers, methods = pd.Series(map(section.naming.rival, table.itertuples())).factorize()
    if len(methods) < 2:
        return None
    table = table.assign(method=numbers).sort_values("sentence", kind="stable")
    cases = [_case(rows, path) for rows in split(table, ["sentence"])]
    unlike = Counter(
        other.method
        for case in cases
        for answer in case.predictions
        for other in case.predictions
        if answer.method == 0 and other.opinion != answer.opinion
    )
    return Browser(list(methods), cases, (0, max(unlike, key=unlike.__getitem__, default=1)))


def _case(rows: pd.DataFrame, path: Path) -> Disagreement:
    words, gold = first(rows).text.split(" "), _read(first(rows), "gold", path)
    said = [(row, _read(row, "predicted", path)) for row in rows.itertuples()]
    opinions = list(dict.fromkeys(frozenset(found) for _, found in said))
    # Without spans, every answer would repeat the same plain sentence.
    shown = words if any(a.spans for found in (gold, *opinions) for a in found) else []
    predictions = [
        _answer(shown, found, gold)._replace(
            method=row.method, opinion=opinions.index(frozenset(found)), correct=bool(row.correct)
        )
        for row, found in said
    ]
    return Disagreement(first(rows).sentence, _answer(words, gold, gold), predictions)


def _read(row: Row, column: str, path: Path) -> Annotations:
    where = f"'{column}' of {row.head} on sentence {row.sentence}"
    try:
        found = _ANNOTATIONS.validate_json(getattr(row, column))
    except ValidationError as error:
        raise InputError(f"{where} is not a list of annotations. {REBUILD}", path) from error
    length = len(row.text.split(" "))
    if not all(0 <= start < end <= length for a in found for start, end in a.spans):
        raise InputError(f"{where} has a span outside the sentence. {REBUILD}", path)
    return found


def _answer(words: list[str], found: Annotations, gold: Annotations) -> ShownAnswer:
    def covering(word: int) -> list[tuple[StoredAnnotation, int]]:
        return [(a, end) for a in found for start, end in a.spans if start <= word < end]

    def in_words(annotation: StoredAnnotation) -> str:
        arguments = " → ".join(" ".join(words[start:end]) for start, end in annotation.spans)
        return f"{annotation.name}: {arguments}" if arguments else annotation.name

    phrases = []
    for spans, group in groupby(range(len(words)), covering):
        covered = list(group)
        text, wrong = " ".join(words[at] for at in covered), any(a not in gold for a, _ in spans)
        tags = [a.name for a, end in spans if end == covered[-1] + 1 and len(a.spans) == 1]
        phrases.append(Phrase(text, bool(spans), wrong, tags))
    labels = [in_words(annotation) for annotation in found if len(annotation.spans) != 1]
    return ShownAnswer(phrases, labels if found else ["no label"])
