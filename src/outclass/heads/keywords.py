"""Several labels for a text, from few examples: each label learns which words signal it.

A text's mean hides a label that one word of it expresses, so this is multiple-instance learning.
A ridge regression on the texts' means says which words of a label's texts matter. A second one,
on the words, then learns to find such words anywhere. One logistic regression, which all labels
share, weighs these two and the label's name, so a rare label gains from the common ones.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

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
_LEAST_F1 = 0.5  # A lower one comes from too few texts, and would let every label through.


class _Part(NamedTuple):
    """Some texts of one fold, with [texts, labels] saying which labels each has."""

    texts: Texts
    targets: np.ndarray
    fold: int  # The labels' names have -1.
    gram: np.ndarray  # This product of the words is the costliest step, so folds share it.


class Keywords(FullBatch):
    Options = KeywordsOptions

    def solve(
        self,
        represent: Represent,
        sample: Sequence[Sentence],
        names: Sequence[Sentence] = (),
        unlabelled: Sequence[Sentence] = (),
    ) -> None:
        parts = self._read(represent, sample)
        named = self._read_names(represent, names if self.options.names else ())
        # A label cannot be found in the fold of its only example, unless its name helps.
        counts = label_sets(sample, self.labels)[:, 1:].sum(0)
        is_testable = (counts > 1) | (self.array("name_lengths") > 0)
        pairs, truths = [np.zeros(0, np.float32)], [np.zeros(0, bool)]
        for fold in range(_FOLDS):
            held, rest = ([p for p in parts if (p.fold == fold) == side] for side in (True, False))
            if held and rest:
                self._fit(rest, named)
                pairs += [features(self.array, p.texts)[:, is_testable].ravel() for p in held]
                truths += [part.targets[:, is_testable].ravel() for part in held]
        self._fit(parts, named)
        design = np.concatenate(pairs).reshape(-1, len(_USUAL_WEIGHTS))
        self.store(weights=_shared_regression(design, np.concatenate(truths)))

    def answer(self, batch: Candidates) -> Answer:
        return answer(self.array, self.options, rows_of(batch), batch.where)

    def _read(self, represent: Represent, sample: Sequence[Sentence]) -> list[_Part]:
        """What all words share tells none apart, so their mean is stored and taken off."""
        numbers, read = fold_numbers(sample, _FOLDS), []
        for fold in range(_FOLDS):
            own = [s for s, number in zip(sample, numbers, strict=True) if number == fold]
            for batch in batches([len(sentence.words) for sentence in own], _PART_WORDS):
                read.append((represent(own[batch]), own[batch], fold))
        total = sum(unit(rows_of(rows)).sum(0) for rows, _, _ in read)
        self.store(centre=total / sum(len(rows.features) for rows, _, _ in read))
        return [self._part(*read.pop()) for _ in range(len(read))]

    def _read_names(self, represent: Represent, names: Sequence[Sentence]) -> list[_Part]:
        if not names:
            self.store(name_lengths=np.zeros(len(self.labels) - 1))
            return []
        part = self._part(represent(names), names)
        self.store(names=part.texts.words, name_lengths=part.texts.lengths @ part.targets)
        return [part]

    def _part(self, rows: Candidates, sentences: Sequence[Sentence], fold: int = -1) -> _Part:
        texts = Texts.of(rows_of(rows), rows.where, self.array("centre"))
        targets = label_sets(sentences, self.labels)[:, 1:]
        return _Part(texts, targets, fold, texts.words.T @ texts.words)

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
            if part.fold >= 0:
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


def _shared_regression(pairs: np.ndarray, truths: np.ndarray) -> np.ndarray:
    """Fit a logistic regression to held-out pairs, and move its threshold to a score of 0.5.

    For calibrated scores, the threshold with the best F1 is half that F1 (Lipton et al., 2014).
    """

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, moved = pairs @ weights, weights - _USUAL_WEIGHTS
        value = np.logaddexp(0, np.where(truths, -logits, logits)).sum() + _PULL @ moved**2 / 2
        return value, (sigmoid(logits) - truths) @ pairs + _PULL * moved

    def curvature(weights: np.ndarray) -> np.ndarray:
        chances = sigmoid(pairs @ weights)
        return (pairs.T * (chances * (1 - chances))) @ pairs + np.diag(_PULL)

    weights = minimize(loss, _USUAL_WEIGHTS, jac=True, hess=curvature, method="trust-exact").x
    hits = truths[np.argsort(-(pairs @ weights))].cumsum()
    best = (2 * hits / (np.arange(1, len(hits) + 1) + truths.sum())).max(initial=0)
    weights[-1] -= logit(np.array(max(best, _LEAST_F1) / 2))
    return weights
