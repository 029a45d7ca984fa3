"""Texts from few examples: a closed boundary around each class's mean, on frozen vectors.

Similarity is the cosine, after the directions in which examples of one class differ are shrunk. A
kernel regression adds what a mean hides. Both end up in one column of weights for each label.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.linalg import cho_factor, cho_solve, eigh

from outclass.datasets.copies import copy_groups
from outclass.datasets.folds import fold_numbers
from outclass.heads.base import Candidates
from outclass.heads.full_batch import FullBatch, Represent, rows_of
from outclass.methods.heads import PrototypesOptions
from outclass.runtime.heads.arrays import Answer, unit
from outclass.runtime.heads.kernel import kernel_features, random_landmarks
from outclass.runtime.heads.prototypes import KERNEL, NEVER, answer, similarity
from outclass.runtime.labels import UNIVERSUM
from outclass.runtime.sentences import NO_UNIVERSUM, Sentence

_FOLDS = 5
# These were chosen on dev data.
_LAST_FOLD_GAIN = 0.02  # the share of a text's way to a similarity of 1 that the last fold adds
_LANDMARKS = 3072
_GUESS_WEIGHT = 0.5  # of a self-labelled text, times its probability
_RIDGE = 0.5  # of the kernel regression
_MOST_LEAD, _HALF_LEAD = 1.1, 25  # what many examples add to its output, and how many add half
# The model keeps a direction of the spread only if many texts share it.
_TEXTS_PER_DIRECTION, _MOST_DIRECTIONS, _MOST_FROM_ONE_TEXT = 20, 64, 1 / 3


class _Examples(NamedTuple):
    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray

    def only(self, chosen: np.ndarray | slice) -> "_Examples":
        return _Examples(*(part[chosen] for part in self))

    def join(self, other: "_Examples") -> "_Examples":
        return _Examples(*map(np.concatenate, zip(self, other, strict=True)))


class Prototypes(FullBatch):
    Options = PrototypesOptions

    def solve(
        self,
        represent: Represent,
        sample: Sequence[Sentence],
        names: Sequence[Sentence] = (),
        unlabelled: Sequence[Sentence] = (),
    ) -> None:
        texts = _examples(represent, sample)
        named = (
            _examples(represent, names) if names and self.options.names else texts.only(np.s_[:0])
        )
        self._fit_with_boundary(partial(self._fit, named=named), texts, sample)
        if not (new := _new_texts(unlabelled, sample)):
            return
        others, first_boundary = unit(rows_of(represent(new))), self.array("boundary")

        def self_train(known: _Examples) -> None:
            self._fit(known, named)
            self.store(boundary=first_boundary)
            scores, guesses = answer(self.array, self.options, others, None)
            guessed = _Examples(others, guesses, _GUESS_WEIGHT * scores.max(1))
            self._fit(known.join(guessed.only(guesses != UNIVERSUM)), named)

        self._fit_with_boundary(self_train, texts, sample)

    def answer(self, batch: Candidates) -> Answer:
        return answer(self.array, self.options, rows_of(batch), batch.where)

    def _fit_with_boundary(
        self, fit: Callable[[_Examples], None], texts: _Examples, sample: Sequence[Sentence]
    ) -> None:
        """The boundary holds the `coverage` share of the targets' texts, each scored unseen."""
        tops = np.full(len(texts.rows), np.nan)
        if self.options.rejects and self.labels.names[UNIVERSUM] != NO_UNIVERSUM:
            folds = np.repeat(fold_numbers(sample, _FOLDS), [len(s.annotations) for s in sample])
            for fold in range(_FOLDS):
                held = (folds == fold) & (texts.labels != UNIVERSUM)
                if held.any() and (folds != fold).any():
                    fit(texts.only(folds != fold))
                    held &= self.array("bias")[texts.labels] > NEVER
                    tops[held] = similarity(self.array, texts.rows[held])[:, 1:].max(1)
        fit(texts)
        tops += _LAST_FOLD_GAIN * (1 - tops)
        by_original = np.bincount(_originals(sample), tops * texts.weights)
        scored = by_original[~np.isnan(by_original)]
        self.store(boundary=_lower_bound(scored, self.options.coverage))

    def _fit(self, texts: _Examples, named: _Examples) -> None:
        rows, labels, weights = texts.join(named)
        members = np.eye(len(self.labels), dtype=np.float32)[labels]
        totals = weights @ members
        means = ((members.T * weights) @ rows / totals.clip(1e-9)[:, None]).astype(np.float32)
        # The Universum is no cluster and a name no typical text, so neither shows the spread.
        targets = texts.only(texts.labels != UNIVERSUM)
        residuals = targets.rows - means[targets.labels]
        whole, whiten, unwhiten = _whitenings(residuals, targets.weights, self.options.shrinkage)

        # Undoing the whitening gives the landmarks' features the finer similarities of whole texts.
        whitened = rows @ whiten
        length = np.average(np.linalg.norm(whitened, axis=1), weights=weights)
        landmarks = random_landmarks(_LANDMARKS, rows.shape[1]) @ (np.float32(length) * unwhiten)
        share = self.options.kernel_share
        found = share * _kernel_regression(unit(whitened), landmarks, members, weights)
        to_means = unwhiten @ (whole @ unit(means @ whole).T)
        found[: rows.shape[1]] += (1 - share) / KERNEL.linear * to_means

        # The regression favours labels with many examples, which would drown out a rare one.
        lead = share * _MOST_LEAD * totals / (totals + _HALF_LEAD)
        bias = np.where(totals > 0, np.average(lead, weights=totals) - lead, NEVER)
        self.store(whiten=whiten, landmarks=landmarks, weights=found, bias=bias)


def _examples(represent: Represent, sentences: Sequence[Sentence]) -> _Examples:
    """An example and its copies together weigh one."""
    batch, originals = represent(sentences), _originals(sentences)
    weights = 1 / np.bincount(originals)[originals]
    return _Examples(unit(rows_of(batch)), batch.gold.cpu().numpy(), weights)


def _originals(sentences: Sequence[Sentence]) -> np.ndarray:
    """For each example, a number that it shares only with its copies and near copies."""
    groups = {n: group[0] for group in copy_groups(sentences) for n in group}
    keys = [(groups[n], a) for n, sentence in enumerate(sentences) for a in sentence.annotations]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys])


def _new_texts(unlabelled: Sequence[Sentence], sample: Sequence[Sentence]) -> list[Sentence]:
    """Without copies of each other or of the sample, whose held-out texts must stay unseen."""
    if not unlabelled:
        return []
    groups = copy_groups([replace(s, annotations=()) for s in (*sample, *unlabelled)])
    return [unlabelled[group[0] - len(sample)] for group in groups if group[0] >= len(sample)]


def _lower_bound(scores: np.ndarray, coverage: float) -> float:
    """The value that one more such score exceeds with the probability `coverage`."""
    count = len(scores)
    if count < 2:
        return NEVER
    bound = np.quantile(scores, 1 - coverage, method="weibull")
    if coverage > count / (count + 1):  # even the least is too high, so a normal tail is assumed
        margin = stats.t.ppf(coverage, count - 1) * scores.std(ddof=1) * (1 + 1 / count) ** 0.5
        bound = min(bound, scores.mean() - margin)
    return max(float(bound), NEVER)


def _whitenings(
    residuals: np.ndarray, weights: np.ndarray, shrinkage: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The whole whitening, the part of it that a model may keep, and that part's inverse.

    The whole one spans the texts' residuals, so it would tell exactly which texts they were.
    """
    residuals = residuals * np.sqrt(weights, dtype=np.float32)[:, None]
    variances, directions = eigh(residuals.T @ residuals, driver="evd")
    variances, directions = variances[::-1].clip(0), directions[:, ::-1]
    scales = (variances / max(variances.mean(), 1e-9) + shrinkage) ** -0.5

    count = min(int(weights.sum()) // _TEXTS_PER_DIRECTION, _MOST_DIRECTIONS, len(scales) // 2)
    parts = (residuals @ directions[:, :count]) ** 2 / weights[:, None]
    shared = np.flatnonzero(parts.max(0, initial=0) < _MOST_FROM_ONE_TEXT * variances[:count])
    scales /= np.sqrt(np.mean(np.delete(scales, shared) ** 2))
    kept, identity = directions[:, shared], np.eye(len(scales), dtype=np.float32)
    whiten, unwhiten = (identity + kept * (scales[shared] ** p - 1) @ kept.T for p in (1, -1))
    return directions * scales, whiten, unwhiten


def _kernel_regression(
    directions: np.ndarray, landmarks: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Ridge regression on the kernel's features, by the smaller of its two equivalent systems."""
    size, roots = sum(landmarks.shape), np.sqrt(weights, dtype=np.float32)[:, None]
    if len(directions) <= size:
        design = roots * kernel_features(directions, landmarks, KERNEL)
        return design.T @ _ridge(design @ design.T, roots * targets)
    gram, moments = (
        np.zeros((size, size), np.float32),
        np.zeros((size, targets.shape[1]), np.float32),
    )
    for start in range(0, len(directions), size):
        part = slice(start, start + size)
        design = roots[part] * kernel_features(directions[part], landmarks, KERNEL)
        gram += design.T @ design
        moments += design.T @ (roots[part] * targets[part])
    return _ridge(gram, moments)


def _ridge(gram: np.ndarray, targets: np.ndarray) -> np.ndarray:
    gram[np.diag_indices_from(gram)] += _RIDGE
    return cho_solve(cho_factor(gram, overwrite_a=True), targets)
