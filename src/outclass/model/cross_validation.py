"""What cross-validation says of a method: how well it does, and what its scores mean."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from outclass.datasets.copies import copy_groups
from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import fold_numbers
from outclass.metrics.intervals import fold_overlap, student_interval, wilson_interval
from outclass.metrics.mistakes import Mistake, confident_mistakes, matches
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
    """What a threshold buys. To answer is to name a target class, or to keep an entity."""

    threshold: float
    answered: float
    precision: float


class _Answers(NamedTuple):
    log_odds: np.ndarray
    is_right: np.ndarray
    is_universum: np.ndarray
    weights: np.ndarray
    sentences: np.ndarray

    def only(self, chosen: np.ndarray) -> "_Answers":
        return _Answers(*(column[chosen] for column in self))

    def curve(self) -> Curve:
        return Curve.fit(self.log_odds, self.is_right, self.weights)


class CrossValidation:
    """Out-of-fold predictions: each is by a model that did not train on its sentence.

    A group of near copies counts as one sentence. `optimism` is what the choice of this method
    among others added to its score on these sentences.
    """

    def __init__(
        self,
        dataset: Dataset,
        folds: Sequence[tuple[Sequence[Sentence], Scores]],
        optimism: float = 0,
    ):
        self.dataset, self.optimism = dataset, optimism
        self.gold: list[Sentence] = []
        self.predicted: list[Sentence] = []
        self.log_odds: list[list[float]] = []
        self.folds = np.repeat(range(len(folds)), [len(gold) for gold, _ in folds])
        for gold, scores in folds:
            predicted = decode(gold, scores)
            self.gold += gold
            self.predicted += predicted
            self.log_odds += confidences(scores, predicted)
        train = dataset.splits["train"]
        self.groups = {train[n]: group for group in copy_groups(train) for n in group}
        self.weights = np.array([1 / len(self.groups[sentence]) for sentence in self.gold])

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
        """Every label of the training sentences has one. The lowest comes first."""
        outcomes = defaultdict(list)
        for gold, predicted, weight in zip(self.gold, self.predicted, self.weights, strict=True):
            for match in matches(self.dataset.task, gold, predicted):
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
        answers = self._answers
        accepted = answers.only(~answers.is_universum).curve()
        # Without examples of the Universum every rejection here is wrong, which in use it is not.
        if self.dataset.universum not in labels_in(self.gold):
            return Calibration(accepted)
        return Calibration(accepted, answers.only(answers.is_universum).curve())

    def tradeoff(self, threshold: float) -> Tradeoff | None:
        """There is none if nothing is answered at this threshold."""
        answers = self._answers
        given = answers.only(~answers.is_universum & (self._held_out_scores >= threshold))
        if not len(given.weights):
            return None
        right = float(np.average(given.is_right, weights=given.weights)) - self.optimism
        return Tradeoff(threshold, given.weights.sum() / answers.weights.sum(), max(right, 0))

    def mistakes(self) -> list[Mistake]:
        """The most confident come first, by calibrated score. Near copies show a mistake once."""
        chances = [
            [
                self.calibration.chance(value, answer.label == self.dataset.universum)
                for answer, value in zip(sentence.annotations, values, strict=True)
            ]
            for sentence, values in zip(self.predicted, self.log_odds, strict=True)
        ]
        found = confident_mistakes(self.dataset.task, self.gold, self.predicted, chances)
        # A boundary that no examples of the Universum placed rejects some sound texts by design.
        labels = labels_in(self.gold)
        distinct: dict[tuple[int, str, str], Mistake] = {}
        for mistake in found:
            if not mistake.predicted or mistake.predicted.label in labels:
                sides = mistake.describe(mistake.gold), mistake.describe(mistake.predicted)
                distinct.setdefault((self.groups[mistake.sentence][0], *sides), mistake)
        return list(distinct.values())

    @cached_property
    def _held_out_scores(self) -> np.ndarray:
        """Each answer's score from a curve that was learnt without its sentence."""
        answers, chances = self._answers, np.zeros(len(self._answers.weights))
        folds = self.folds if self.folds.any() else np.array(fold_numbers(self.gold, FOLDS))
        for fold in set(folds):
            is_held = folds[answers.sentences] == fold
            curve = answers.only(~is_held & ~answers.is_universum).curve()
            chances[is_held] = curve(answers.log_odds[is_held])
        return chances

    @cached_property
    def _answers(self) -> _Answers:
        is_right, is_universum = [], []
        for gold, predicted in zip(self.gold, self.predicted, strict=True):
            found = matches(self.dataset.task, gold, predicted)
            right = {id(match.predicted) for match in found if match.kind == "correct"}
            is_right += [id(answer) in right for answer in predicted.annotations]
            is_universum += [a.label == self.dataset.universum for a in predicted.annotations]
        log_odds = np.array([value for values in self.log_odds for value in values])
        sentences = np.repeat(range(len(self.gold)), [len(values) for values in self.log_odds])
        flags = np.array(is_right, bool), np.array(is_universum, bool)
        return _Answers(log_odds, *flags, self.weights[sentences], sentences)
