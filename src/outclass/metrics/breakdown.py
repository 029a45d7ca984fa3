"""Reports what an official metric omits: the Universum's scores, and what was taken for what."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from outclass.datasets.conventions import without_universum
from outclass.metrics.mistakes import ENTITY_ERRORS, Kind, matches
from outclass.metrics.official import count, label_scores
from outclass.runtime.sentences import NO_UNIVERSUM, Sentence
from outclass.runtime.tasks import Task

POOR_RECALL = 0.5  # Below this recall of the Universum, the official score comes with a warning.


class Confusion(NamedTuple):
    """This is a cell of the confusion matrix. The Universum stands in for an absent entity."""

    gold: str
    predicted: str
    kind: Kind
    examples: int


def breakdown(
    task: Task, universum: str, gold: Sequence[Sentence], predicted: Sequence[Sentence]
) -> dict[str, Any]:
    """Only the cells of the matrix that are not 0 are listed, the largest first."""
    gold, predicted = (without_universum(task, universum, side) for side in (gold, predicted))
    cells = Counter(
        (truth.label if truth else universum, guess.label if guess else universum, kind)
        for pair in zip(gold, predicted, strict=True)
        for kind, truth, guess in matches(task, *pair)
    )
    matrix = [Confusion(*cell, times) for cell, times in sorted(cells.items())]
    found: dict[str, Any] = {"confusion_matrix": sorted(matrix, key=lambda cell: -cell.examples)}
    if task.finds_spans:
        found["entity_errors"] = {
            kind.replace("-", "_"): sum(cell.examples for cell in matrix if cell.kind == kind)
            for kind in ("correct", *ENTITY_ERRORS)
        }
    if task.multi_label:
        same = [
            set(a.annotations) == set(b.annotations) for a, b in zip(gold, predicted, strict=True)
        ]
        found["macro_f1"] = count("macro-f1", universum, gold, predicted).overall()["f1"]
        found["exact_match"] = sum(same) / max(len(same), 1)
    if universum != NO_UNIVERSUM:
        sides = (
            (flag for sentence in side for flag in _is_universum(task, universum, sentence))
            for side in (gold, predicted)
        )
        truth, guess = (np.fromiter(side, bool) for side in sides)
        counts = np.array([[(truth & guess).sum(), guess.sum(), truth.sum()]])
        scores = label_scores([universum], counts)[universum]
        found["universum_scores"] = scores | {"predicted": int(guess.sum())}
    return found


def _is_universum(task: Task, universum: str, sentence: Sentence) -> Iterator[bool]:
    """There is a flag for each example or, among entities, for each word."""
    if task.multi_label:
        return iter([not sentence.annotations])
    if not task.finds:
        return (example.label == universum for example in sentence.annotations)
    outside = bytearray(b"\1" * len(sentence.words))
    for span in (entity.spans[0] for entity in sentence.annotations):
        outside[span.start : span.end] = bytes(len(span))
    return map(bool, outside)
