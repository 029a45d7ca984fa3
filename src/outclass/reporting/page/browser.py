"""The error browser: sentences on which methods disagree, with each one's answer beside gold."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from outclass.reporting.page.facets import Facet, Study
from outclass.reporting.page.rows import DisagreementRow
from outclass.reporting.tables import REBUILD
from outclass.runtime.errors import InputError


class Mention(BaseModel):
    """An annotation as the table `disagreements` stores it."""

    model_config = ConfigDict(frozen=True)

    label: str
    spans: tuple[tuple[int, int], ...] = ()
    category: str | None = None


MENTIONS = TypeAdapter(tuple[Mention, ...])


class Piece(NamedTuple):
    """Neighbouring words that the same spans cover."""

    text: str
    marked: bool
    wrong: bool
    tags: list[str]


class Answer(NamedTuple):
    pieces: list[Piece]
    labels: list[str]
    """What highlighting cannot show: relations, categories and the labels of whole texts."""


class Prediction(NamedTuple):
    method: int
    opinion: int
    """Equal for methods that predict the same."""
    correct: bool
    answer: Answer


class Case(NamedTuple):
    sentence: int
    gold: Answer
    predictions: list[Prediction]


class Browser(NamedTuple):
    dataset: str
    methods: list[str]
    cases: list[Case]
    first_pair: tuple[int, int]


def browsers(study: Study, tables: Path) -> Iterator[Browser]:
    for facet in study.facets():
        table = facet.table("disagreements")
        table = table.assign(name=[_name(facet, row) for row in table.itertuples()])
        methods = list(table["name"].unique())
        if len(methods) > 1:
            cases = [
                _case(rows, methods, tables / "disagreements.csv")
                for _, rows in table.groupby("sentence")
            ]
            yield Browser(facet.dataset, methods, cases, (0, _most_unlike_the_first(cases)))


def _name(facet: Facet, row: DisagreementRow) -> str:
    return facet.naming.method(row, omit=["entity_share"])


def _most_unlike_the_first(cases: list[Case]) -> int:
    unlike = Counter(
        other.method
        for case in cases
        for first in case.predictions
        if first.method == 0
        for other in case.predictions
        if other.opinion != first.opinion
    )
    return max(unlike, key=unlike.__getitem__, default=1)


def _case(rows: pd.DataFrame, methods: list[str], path: Path) -> Case:
    first = next(rows.itertuples())
    words, gold = first.text.split(" "), _read(first, "gold", path)
    said = [(row, _read(row, "predicted", path)) for row in rows.itertuples()]
    opinions = list(dict.fromkeys(frozenset(mentions) for _, mentions in said))
    # Without spans, every answer would repeat the same plain sentence.
    spanned = any(mention.spans for mentions in (gold, *opinions) for mention in mentions)
    predictions = [
        Prediction(
            methods.index(row.name),
            opinions.index(frozenset(mentions)),
            bool(row.correct),
            _answer(words if spanned else [], mentions, gold),
        )
        for row, mentions in said
    ]
    return Case(first.sentence, _answer(words, gold, gold), predictions)


def _read(row: DisagreementRow, column: str, path: Path) -> tuple[Mention, ...]:
    where = f"'{column}' of {row.head} on sentence {row.sentence}"
    try:
        mentions = MENTIONS.validate_json(getattr(row, column))
    except ValidationError as error:
        raise InputError(f"{where} is not a list of annotations. {REBUILD}", path) from error
    length = len(row.text.split(" "))
    if not all(0 <= start < end <= length for one in mentions for start, end in one.spans):
        raise InputError(f"{where} has a span outside the sentence. {REBUILD}", path)
    return mentions


def _answer(words: list[str], mentions: tuple[Mention, ...], gold: tuple[Mention, ...]) -> Answer:
    def covering(word: int) -> list[tuple[Mention, int]]:
        return [(one, end) for one in mentions for start, end in one.spans if start <= word < end]

    pieces = []
    for spans, group in groupby(range(len(words)), covering):
        covered = list(group)
        ending = [one for one, end in spans if end == covered[-1] + 1]
        pieces.append(
            Piece(
                " ".join(words[word] for word in covered),
                marked=bool(spans),
                wrong=any(one not in gold for one, _ in spans),
                tags=[_label(one) for one in ending if len(one.spans) == 1],
            )
        )
    labels = [_in_words(words, one) for one in mentions if len(one.spans) != 1]
    return Answer(pieces, labels if mentions else ["no label"])


def _label(mention: Mention) -> str:
    return f"{mention.category}: {mention.label}" if mention.category else mention.label


def _in_words(words: list[str], mention: Mention) -> str:
    arguments = " → ".join(" ".join(words[start:end]) for start, end in mention.spans)
    return f"{_label(mention)}: {arguments}" if arguments else _label(mention)
