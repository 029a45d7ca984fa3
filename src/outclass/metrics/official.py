"""Counts the tasks' official metrics by sentence, so that any subset can be scored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from outclass.runtime.labels import undirected
from outclass.runtime.sentences import Metric, Sentence

CORRECT, PREDICTED, GOLD = range(3)


def main_metric(metric: Metric) -> Literal["f1", "accuracy"]:
    """Name the key of `Counts.overall` by which systems are compared."""
    return "accuracy" if metric == "accuracy" else "f1"


@dataclass(frozen=True, eq=False)
class Counts:
    """Each thing that was counted has its sentence in `rows`, and in `cells` its place in a
    flattened table of [label, (correct, predicted, gold)].

    The Universum is among the labels only for accuracy, and SemEval's have no direction.
    """

    metric: Metric
    labels: tuple[str, ...]
    rows: NDArray[np.intp]
    cells: NDArray[np.intp]

    def overall(self, weights: ArrayLike | None = None) -> dict[str, float]:
        """Compute the scores when sentence i counts `weights[i]` times. An undefined ratio is 0."""
        scores = overall_scores(self.metric, self._totals(weights))
        return {name: float(value) for name, value in scores.items()}

    def per_label(self) -> dict[str, dict[str, float]]:
        return label_scores(self.labels, self._totals())

    def _totals(self, weights: ArrayLike | None = None) -> NDArray[np.number]:
        times = None if weights is None else np.asarray(weights, dtype=float)[self.rows]
        return np.bincount(self.cells, times, minlength=3 * len(self.labels)).reshape(-1, 3)


def count(
    metric: Metric, universum: str, gold: Sequence[Sentence], predicted: Sequence[Sentence]
) -> Counts:
    """Compare predictions with gold, sentence by sentence.

    Entities, and the labels of a whole text, are compared as sets. In the other tasks the nth
    predicted annotation of a sentence answers its nth gold one.
    """
    events = [
        (row, undirected(label) if metric == "semeval-f1" else label, kind)
        for row, (truth, guess) in enumerate(zip(gold, predicted, strict=True))
        for label, kind in _events(metric, truth, guess)
        if label != universum or metric == "accuracy"
    ]
    labels = tuple(sorted({label for _, label, _ in events}))
    column = {label: index for index, label in enumerate(labels)}
    rows = np.array([row for row, _, _ in events], dtype=np.intp)
    cells = np.array([3 * column[label] + kind for _, label, kind in events], dtype=np.intp)
    return Counts(metric, labels, rows, cells)


def _events(metric: Metric, gold: Sentence, predicted: Sentence) -> Iterator[tuple[str, int]]:
    given = (example.spans or example.category for example in gold.annotations)
    if metric == "entity-f1" or not any(given):
        truths, guesses = set(gold.annotations), set(predicted.annotations)
        yield from ((found.label, GOLD) for found in truths)
        yield from ((found.label, PREDICTED) for found in guesses)
        yield from ((found.label, CORRECT) for found in truths & guesses)
        return
    for truth, guess in zip(gold.annotations, predicted.annotations, strict=True):
        yield truth.label, GOLD
        yield guess.label, PREDICTED
        if truth.label == guess.label:
            yield truth.label, CORRECT


def overall_scores(metric: Metric, totals: NDArray[np.number]) -> dict[str, NDArray[np.float64]]:
    """Score counts [..., label, 3]. SemEval's means leave out labels that are only predicted."""
    if metric in ("semeval-f1", "macro-f1"):
        scored = totals[..., GOLD] > 0 if metric == "semeval-f1" else totals.any(axis=-1)
        return {
            name: (values * scored).sum(axis=-1) / np.maximum(scored.sum(axis=-1), 1)
            for name, values in ratios(totals).items()
        }
    scores = ratios(totals.sum(axis=-2))
    return {"accuracy": scores["recall"]} if metric == "accuracy" else scores


def label_scores(labels: Sequence[str], totals: NDArray[np.number]) -> dict[str, dict[str, float]]:
    scores = ratios(totals)
    return {
        label: {name: float(scores[name][row]) for name in ("precision", "recall", "f1")}
        | {"support": int(totals[row, GOLD])}
        for row, label in enumerate(labels)
    }


def ratios(totals: NDArray[np.number]) -> dict[str, NDArray[np.float64]]:
    correct, predicted, gold = np.moveaxis(totals.astype(float), -1, 0)
    return {
        "f1": _ratio(2 * correct, predicted + gold),
        "precision": _ratio(correct, predicted),
        "recall": _ratio(correct, gold),
    }


def _ratio(part: NDArray[np.float64], whole: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)
