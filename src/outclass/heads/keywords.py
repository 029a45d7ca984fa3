"""Several labels for a text, from few examples: each label learns which words signal it.

A text's mean hides a label that one word of it expresses, so this is multiple-instance learning.
A ridge regression on the texts' means says which words of a label's texts matter. A second one,
on the words, then learns to find such words anywhere. One logistic regression, which all labels
share, weighs these two and the label's name, so a rare label gains from the common ones.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import Bounds, minimize

from outclass.datasets.copies import copy_groups
from outclass.datasets.folds import fold_numbers
from outclass.heads.base import Candidates
from outclass.heads.full_batch import FullBatch, Represent, rows_of
from outclass.methods.heads import KeywordsOptions
from outclass.runtime.heads.arrays import Answer, sigmoid, unit
from outclass.runtime.heads.keywords import Texts, answer, features
from outclass.runtime.scores import label_sets, logit
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import batches, starts_of

_FOLDS = 5
_PART_WORDS = 8192  # Their scores for every label are in memory together.
# These were chosen on dev data.
_TEXT_RIDGE = 0.5
_SHARPNESS = 7.0  # It turns the words' scores into attention.
# The shared regression is pulled towards these weights, which a sample of a few texts then keeps.
_USUAL_WEIGHTS = np.array([7, 1, 12, 2, -1, 1, -1.8])
_PULL = np.array([0.1, 0.1, 0.1, 0.1, 1, 2, 0.1])
# In a noisy sample, evidence for a label can seem to count against it. These bounds prevent that.
_LEAST_WEIGHTS = np.array([2, 0, 4, 0, -np.inf, -np.inf, -np.inf])
_LEAST_F1 = 0.5  # A lower one comes from too few texts, and would let every label through.


class _Part:
    """Some texts of one fold, by their numbers. `targets` is [texts, labels]."""

    def __init__(
        self, texts: Texts, targets: np.ndarray, numbers: Sequence[int] = (), fold: int = 0
    ):
        self.texts, self.targets, self.numbers, self.fold = texts, targets, numbers, fold
        self.gram = texts.words.T @ texts.words  # This is the costliest step, so folds share it.


class Keywords(FullBatch):
    Options = KeywordsOptions

    def solve(
        self,
        represent: Represent,
        sample: Sequence[Sentence],
        names: Sequence[Sentence] = (),
        unlabelled: Sequence[Sentence] = (),
    ) -> None:
        targets = label_sets(sample, self.labels)[:, 1:]
        parts = self._read(represent, sample, targets)
        named = self._read_names(represent, names if self.options.names else ())
        # A label cannot be found in the fold of its only example, unless its name helps.
        is_testable = (targets.sum(0) > 1) | (self.array("name_lengths") > 0)
        held_out = [np.zeros((0, targets.shape[1], len(_USUAL_WEIGHTS)), np.float32)]
        scored: list[int] = []
        for fold in range(_FOLDS):
            held, rest = ([p for p in parts if (p.fold == fold) == side] for side in (True, False))
            if held and rest:
                self._fit(rest, named)
                held_out += [features(self.array, part.texts) for part in held]
                scored += [number for part in held for number in part.numbers]
        self._fit(parts, named)
        # A text and its near copies together weigh one.
        own_share = {n: 1 / len(group) for group in copy_groups(sample) for n in group}
        pairs = np.concatenate(held_out)[:, is_testable].reshape(-1, len(_USUAL_WEIGHTS))
        shares = np.repeat([own_share[number] for number in scored], is_testable.sum())
        truths = targets[scored][:, is_testable].ravel()
        self.store(weights=_shared_regression(pairs, truths, shares))

    def answer(self, batch: Candidates) -> Answer:
        return answer(self.array, self.options, rows_of(batch), batch.where)

    def _read(
        self, represent: Represent, sample: Sequence[Sentence], targets: np.ndarray
    ) -> list[_Part]:
        """What all words share tells none apart, so their mean is stored and taken off."""
        folds, read = np.array(fold_numbers(sample, _FOLDS)), []
        for fold in range(_FOLDS):
            own = np.flatnonzero(folds == fold).tolist()
            for batch in batches([len(sample[number].words) for number in own], _PART_WORDS):
                read.append((represent([sample[n] for n in own[batch]]), own[batch], fold))
        total = sum(unit(rows_of(rows)).sum(0) for rows, _, _ in read)
        self.store(centre=total / sum(len(rows.features) for rows, _, _ in read))
        parts = []
        while read:  # Each part takes the place of its rows in memory.
            rows, numbers, fold = read.pop()
            parts.append(_Part(self._texts(rows), targets[numbers], numbers, fold))
        return parts

    def _read_names(self, represent: Represent, names: Sequence[Sentence]) -> list[_Part]:
        if not names:
            self.store(name_lengths=np.zeros(len(self.labels) - 1))
            return []
        texts, targets = self._texts(represent(names)), label_sets(names, self.labels)[:, 1:]
        self.store(names=texts.words, name_lengths=texts.lengths @ targets)
        return [_Part(texts, targets)]

    def _texts(self, rows: Candidates) -> Texts:
        return Texts.of(rows_of(rows), rows.where, self.array("centre"))

    def _fit(self, parts: list[_Part], named: list[_Part]) -> None:
        """A name is one more text with its label, all of whose words signal that label."""
        targets = np.vstack([part.targets for part in parts])
        means = np.vstack([part.texts.means for part in parts + named])
        centred = np.vstack([part.targets for part in parts + named]) - targets.mean(0, np.float32)
        topics = _ridge(means.T @ means, means.T @ centred, _TEXT_RIDGE)

        peaks = np.max([(part.texts.words @ topics).max(0) for part in parts], 0).clip(1e-6)
        moments = np.zeros_like(topics)
        for part in parts + named:
            signals = part.targets.repeat(part.texts.lengths, 0).astype(np.float32)
            if part not in named:
                signals *= _attention(part.texts, _SHARPNESS * topics / peaks)
            moments += part.texts.words.T @ signals
        keywords = _ridge(sum(part.gram for part in parts + named), moments, self.options.ridge)
        self.store(topics=topics, keywords=keywords, shares=(targets.sum(0) + 1) / len(targets))


def _attention(texts: Texts, queries: np.ndarray) -> np.ndarray:
    """Return [words, labels], a softmax over the words of each text."""
    logits = texts.words @ queries
    powers = np.exp(logits - texts.best(logits).repeat(texts.lengths, 0))
    return powers / np.add.reduceat(powers, starts_of(texts.lengths)).repeat(texts.lengths, 0)


def _ridge(gram: Any, moments: np.ndarray, penalty: float) -> np.ndarray:
    return cho_solve(cho_factor(gram + penalty * np.eye(len(gram), dtype=np.float32)), moments)


def _shared_regression(pairs: np.ndarray, truths: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Fit a logistic regression to held-out pairs, and move its threshold to a score of 0.5.

    For calibrated scores, the threshold with the best F1 is half that F1 (Lipton et al., 2014).
    """

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, moved = pairs @ weights, weights - _USUAL_WEIGHTS
        value = np.logaddexp(0, np.where(truths, -logits, logits)) @ shares + _PULL @ moved**2 / 2
        return value, ((sigmoid(logits) - truths) * shares) @ pairs + _PULL * moved

    weights = minimize(loss, _USUAL_WEIGHTS, jac=True, bounds=Bounds(_LEAST_WEIGHTS)).x
    order = np.argsort(-(pairs @ weights))
    hits, given = (shares * truths)[order].cumsum(), shares[order].cumsum()
    best = (2 * hits / (given + shares @ truths)).max(initial=0)
    weights[-1] -= logit(np.array(max(best, _LEAST_F1) / 2))
    return weights
