"""Estimates from out-of-fold predictions how well a method does, and what its scores mean."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from outclass.datasets.copies import copy_groups
from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import fold_numbers
from outclass.metrics.intervals import fold_overlap, student_interval, wilson_interval
from outclass.metrics.mistakes import Mistake, matches
from outclass.metrics.official import count, main_metric
from outclass.runtime.calibration import Calibration, Curve, confidences
from outclass.runtime.decoders import decode
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Sentence, labels_in

FOLDS = 5


class Estimate(NamedTuple):
    """The official metric in cross-validation, with its 95% interval."""

    mean: float
    low: float
    high: float
    folds: int


class Recall(NamedTuple):
    label: str
    share: float | None  # It is None if no fold tested the label.
    tested: int


class Tradeoff(NamedTuple):
    """Holds the effect of a threshold. To answer is to name a target class, or keep an entity."""

    threshold: float
    answered: float
    precision: float


class CrossValidation:
    """Out-of-fold predictions: each is by a model that did not train on its sentence.

    A group of near copies counts as one sentence. `optimism` is what the choice of this method
    among others added to its score on these sentences. `hidden` has the predictions of models
    that did not train on their sentence's label at all.
    """

    def __init__(
        self,
        dataset: Dataset,
        folds: Sequence[tuple[Sequence[Sentence], Scores]],
        optimism: float = 0,
        hidden: "CrossValidation | None" = None,
    ):
        self.dataset, self.optimism, self.hidden = dataset, optimism, hidden
        self.gold = [sentence for gold, _ in folds for sentence in gold]
        self.folds = np.repeat(range(len(folds)), [len(gold) for gold, _ in folds])
        train = dataset.splits["train"]
        self.groups = {train[n]: group for group in copy_groups(train) for n in group}
        self.weights = np.array([1 / len(self.groups[sentence]) for sentence in self.gold])
        self.predicted: list[Sentence] = []
        log_odds: dict[int, float] = {}  # It goes by identity, as two answers can be equal.
        for gold, scores in folds:
            self.predicted += (predicted := decode(gold, scores))
            answers = (answer for sentence in predicted for answer in sentence.annotations)
            log_odds |= zip(map(id, answers), chain(*confidences(scores, predicted)), strict=True)
        pairs = zip(self.gold, self.predicted, strict=True)
        self.matches = [matches(dataset.task, *pair) for pair in pairs]
        # These arrays have an item for each answer, which is an entity or an example's label.
        answered = [(n, m) for n, found in enumerate(self.matches) for m in found if m.predicted]
        self.answers = [match for _, match in answered]
        self.sentences = np.array([number for number, _ in answered], int)
        self.log_odds = np.array([log_odds[id(match.predicted)] for match in self.answers])
        self.is_right = np.array([match.kind == "correct" for match in self.answers], bool)
        labels = [match.predicted and match.predicted.label for match in self.answers]
        self.is_target = np.array([label != dataset.universum for label in labels], bool)

    @cached_property
    def estimate(self) -> Estimate:
        """Folds can agree by chance, so the interval is at least that of a binomial share."""
        metric = main_metric(self.dataset.metric)
        counts = count(self.dataset.metric, self.dataset.universum, self.gold, self.predicted)
        mean = counts.overall(self.weights)[metric]
        folds = [counts.overall(self.weights * (self.folds == n))[metric] for n in set(self.folds)]
        margin = np.nan_to_num(np.ptp(student_interval(folds, fold_overlap(FOLDS))) / 2)
        scored = [
            sum(a.label != self.dataset.universum or metric == "accuracy" for a in s.annotations)
            for s in self.gold
        ]
        low, high = wilson_interval(mean, max(float(self.weights @ scored), 1))
        bounds = np.array([mean, min(low, mean - margin), max(high, mean + margin)])
        mean, low, high = (bounds - self.optimism).clip(0, 1).tolist()
        return Estimate(mean, low, high, len(folds))

    @cached_property
    def recalls(self) -> list[Recall]:
        """Compute the recall of every label of the training sentences, the lowest first."""
        outcomes = defaultdict(list)
        for matched, weight in zip(self.matches, self.weights, strict=True):
            for match in matched:
                if match.gold:
                    outcomes[match.gold.label].append((match.kind == "correct", weight))
        found = []
        for label in sorted(labels_in(self.dataset.splits["train"])):
            is_found, weights = np.reshape(outcomes[label], (-1, 2)).T
            share = float(np.average(is_found, weights=weights)) if len(weights) else None
            found.append(Recall(label, share, len(weights)))
        return sorted(found, key=lambda recall: -1 if recall.share is None else recall.share)

    @cached_property
    def calibration(self) -> Calibration:
        # Without examples of the Universum every rejection here is wrong, which in use it is not.
        has_universum = self.dataset.universum in labels_in(self.gold)
        rejected = self._curve(~self.is_target) if has_universum else Curve()
        return Calibration(self._curve(self.is_target), rejected)

    def tradeoffs(self, thresholds: Iterable[float]) -> Iterator[Tradeoff]:
        """Yield each threshold's share of answers and their precision.

        Each answer's score comes from a curve that was learnt without its sentence.
        """
        folds = self.folds if self.folds.any() else np.array(fold_numbers(self.gold, FOLDS))
        scores, weights = np.zeros(len(self.answers)), self.weights[self.sentences]
        for fold in set(folds):
            is_held = folds[self.sentences] == fold
            scores[is_held] = self._curve(~is_held & self.is_target)(self.log_odds[is_held])
        for threshold in thresholds:
            if (given := weights * self.is_target * (scores >= threshold)).any():
                precision = max(given @ self.is_right / given.sum() - self.optimism, 0)
                yield Tradeoff(threshold, given.sum() / weights.sum(), precision)

    def rejection(self, threshold: float = 0) -> dict[str, float]:
        """Give each label the share of its texts that were rejected while it was hidden."""
        if not (hidden := self.hidden):
            return {}
        is_rejected = ~hidden.is_target | (self.calibration.accepted(hidden.log_odds) < threshold)
        names = [sentence.annotations[0].label for sentence in hidden.gold]
        labels, numbers = np.unique(names, return_inverse=True)
        rejected, totals = (np.bincount(numbers, hidden.weights * x) for x in (is_rejected, 1))
        return dict(zip(labels.tolist(), (rejected / totals).tolist(), strict=True))

    def mistakes(self) -> list[Mistake]:
        """List the wrong answers, the most confident first. Near copies show a mistake once."""
        accepted, rejected = (curve(self.log_odds) for curve in self.calibration)
        scores, labels = np.where(self.is_target, accepted, rejected), labels_in(self.gold)
        distinct: dict[tuple[int, str, str], Mistake] = {}
        for at in np.argsort(-scores, kind="stable"):
            sentence, match = self.gold[self.sentences[at]], self.answers[at]
            mistake = Mistake(sentence, match.kind, match.gold, match.predicted, float(scores[at]))
            # A boundary that no examples of the Universum placed rejects sound texts by design.
            if not self.is_right[at] and mistake.predicted and mistake.predicted.label in labels:
                sides = mistake.describe(mistake.gold), mistake.describe(mistake.predicted)
                distinct.setdefault((self.groups[mistake.sentence][0], *sides), mistake)
        return list(distinct.values())

    def _curve(self, chosen: np.ndarray) -> Curve:
        weights = self.weights[self.sentences[chosen]]
        return Curve.fit(self.log_odds[chosen], self.is_right[chosen], weights)
