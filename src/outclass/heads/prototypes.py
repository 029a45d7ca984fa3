"""Texts from few examples: a closed boundary around each class's mean, on frozen vectors.

Similarity is the cosine, after the directions in which examples of one class differ are shrunk. A
kernel regression adds what a mean hides. Both end up in one column of weights for each label.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from scipy.linalg import cho_factor, cho_solve, eigh
from threadpoolctl import threadpool_limits

from outclass.datasets.copies import copy_groups
from outclass.datasets.folds import fold_numbers
from outclass.heads.base import Candidates
from outclass.heads.full_batch import FullBatch, Represent, rows_of
from outclass.methods.heads import PrototypesOptions
from outclass.metrics.intervals import critical_t
from outclass.runtime.cores import in_threads
from outclass.runtime.heads.arrays import Answer, unit
from outclass.runtime.heads.kernel import kernel_features, random_landmarks
from outclass.runtime.heads.prototypes import KERNEL, NEVER, answer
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


class _Scaling(NamedTuple):
    """A symmetric map that scales some orthogonal directions, and all others by `rest`.

    Few examples have far fewer such directions than dimensions, so this is quicker than a matrix.
    """

    directions: np.ndarray
    scales: np.ndarray
    rest: float = 1.0

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        scaled = (rows @ self.directions * (self.scales - self.rest)) @ self.directions.T
        scaled += self.rest * rows
        return scaled

    def inverse(self, factor: float = 1.0) -> "_Scaling":
        return _Scaling(self.directions, factor / self.scales, factor / self.rest)


class _Solution(NamedTuple):
    """A fit in the form that is quickest to make, since most fits only score one fold."""

    whiten: _Scaling
    unwhiten: _Scaling
    weights: np.ndarray
    bias: np.ndarray

    def similarity(self, rows: np.ndarray) -> np.ndarray:
        parts = np.array_split(rows, len(rows) // _LANDMARKS + 1)  # Their features are large.
        found = [_features(self.whiten, self.unwhiten, part) @ self.weights for part in parts]
        return np.vstack(found) + self.bias

    def arrays(self) -> dict[str, np.ndarray]:
        """The same fit as the runtime reads it."""
        width = len(self.whiten.directions)
        return {
            "whiten": self.whiten(np.eye(width, dtype=np.float32)),
            "landmarks": self.unwhiten(random_landmarks(_LANDMARKS, width)),
            "weights": self.weights,
            "bias": self.bias,
        }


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

        def self_train(known: _Examples) -> _Solution:
            first = self._fit(known, named).arrays() | {"boundary": first_boundary}
            scores, guesses = answer(first.__getitem__, self.options, others, None)
            guessed = _Examples(others, guesses, _GUESS_WEIGHT * scores.max(1))
            return self._fit(known.join(guessed.only(guesses != UNIVERSUM)), named)

        self._fit_with_boundary(self_train, texts, sample)

    def answer(self, batch: Candidates) -> Answer:
        return answer(self.array, self.options, rows_of(batch), batch.where)

    def _fit_with_boundary(
        self, fit: Callable[[_Examples], _Solution], texts: _Examples, sample: Sequence[Sentence]
    ) -> None:
        """The boundary holds the `coverage` share of the targets' texts, each scored unseen."""
        tops, is_target = np.full(len(texts.rows), np.nan), texts.labels != UNIVERSUM
        folds: list[np.ndarray] = []
        if self.options.rejects and self.labels.names[UNIVERSUM] != NO_UNIVERSUM:
            numbers = np.repeat(fold_numbers(sample, _FOLDS), [len(s.annotations) for s in sample])
            folds = [numbers == number for number in range(_FOLDS)]
            folds = [fold for fold in folds if (fold & is_target).any() and not fold.all()]

        def fit_without(fold: np.ndarray) -> _Solution:
            solution = fit(texts.only(~fold))
            held = fold & is_target & (solution.bias[texts.labels] > NEVER)
            tops[held] = solution.similarity(texts.rows[held])[:, 1:].max(1)
            return solution

        # Small products gain nothing from several threads, so those take a fit each instead.
        is_small = len(texts.rows) <= _LANDMARKS
        threads = torch.get_num_threads() if is_small else 1
        with threadpool_limits(1 if is_small else None, "blas"):
            whole, *_ = in_threads(fit_without, [np.zeros_like(is_target), *folds], threads)
            self.store(**whole.arrays())
        tops += _LAST_FOLD_GAIN * (1 - tops)
        by_original = np.bincount(_originals(sample), tops * texts.weights)
        scored = by_original[~np.isnan(by_original)]
        self.store(boundary=_lower_bound(scored, self.options.coverage))

    def _fit(self, texts: _Examples, named: _Examples) -> _Solution:
        rows, labels, weights = texts.join(named)
        members = np.eye(len(self.labels), dtype=np.float32)[labels]
        totals = weights @ members
        means = ((members.T * weights) @ rows / totals.clip(1e-9)[:, None]).astype(np.float32)
        # The Universum is no cluster and a name no typical text, so neither shows the spread.
        targets = texts.only(texts.labels != UNIVERSUM)
        residuals = targets.rows - means[targets.labels]
        whole, whiten = _whitenings(residuals, targets.weights, self.options.shrinkage)

        # Undoing the whitening gives the landmarks' features the finer similarities of whole texts.
        length = np.average(np.linalg.norm(whiten(rows), axis=1), weights=weights)
        unwhiten, share = whiten.inverse(float(length)), self.options.kernel_share
        features = partial(_features, whiten, unwhiten)
        found = share * _kernel_regression(features, rows, members, weights)
        to_means = whiten.inverse()(whole(unit(whole(means)))).T
        found[: rows.shape[1]] += (1 - share) / KERNEL.linear * to_means

        # The regression favours labels with many examples, which would drown out a rare one.
        lead = share * _MOST_LEAD * totals / (totals + _HALF_LEAD)
        bias = np.where(totals > 0, np.average(lead, weights=totals) - lead, NEVER)
        return _Solution(whiten, unwhiten, found.astype(np.float32), bias.astype(np.float32))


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
        margin = critical_t(count, 2 * (1 - coverage)) * scores.std(ddof=1) * (1 + 1 / count) ** 0.5
        bound = min(bound, scores.mean() - margin)
    return max(float(bound), NEVER)


def _whitenings(
    residuals: np.ndarray, weights: np.ndarray, shrinkage: float
) -> tuple[_Scaling, _Scaling]:
    """The whole whitening, and the part of it that a model may keep.

    The whole one spans the texts' residuals, so it would tell exactly which texts they were.
    """
    residuals = residuals * np.sqrt(weights, dtype=np.float32)[:, None]
    variances, directions = _principal_components(residuals)
    width, found = directions.shape
    variances = np.pad(variances, (0, width - found))
    scales = (variances / max(variances.mean(), 1e-9) + shrinkage) ** -0.5

    count = min(int(weights.sum()) // _TEXTS_PER_DIRECTION, _MOST_DIRECTIONS, width // 2)
    parts = (residuals @ directions[:, :count]) ** 2 / weights[:, None]
    shared = np.flatnonzero(parts.max(0, initial=0) < _MOST_FROM_ONE_TEXT * variances[:count])
    scales /= np.sqrt(np.mean(np.delete(scales, shared) ** 2))
    whole = _Scaling(directions, scales[:found], float(scales[-1]))
    return whole, _Scaling(directions[:, shared], scales[shared])


def _principal_components(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sums of squares along the rows' directions, from the greatest, and those directions."""
    is_wide = len(rows) < rows.shape[1]
    variances, vectors = eigh(rows @ rows.T if is_wide else rows.T @ rows, driver="evd")
    directions = unit(vectors.T @ rows).T if is_wide else vectors
    return variances[::-1].clip(0), np.asfortranarray(directions[:, ::-1])


def _features(whiten: _Scaling, unwhiten: _Scaling, rows: np.ndarray) -> np.ndarray:
    """The kernel's features. Unwhitening the rows is quicker than unwhitening the landmarks."""
    directions, width = unit(whiten(rows)), rows.shape[1]
    features = kernel_features(unwhiten(directions), random_landmarks(_LANDMARKS, width), KERNEL)
    features[:, :width] = KERNEL.linear * directions
    return features


def _kernel_regression(
    features: Callable[[np.ndarray], np.ndarray],
    rows: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """Ridge regression on the rows' features, by the smaller of its two equivalent systems."""
    size, roots = features(rows[:0]).shape[1], np.sqrt(weights, dtype=np.float32)[:, None]
    if len(rows) <= size:
        design = roots * features(rows)
        return design.T @ _ridge(design @ design.T, roots * targets)
    gram, moments = (
        np.zeros((size, size), np.float32),
        np.zeros((size, targets.shape[1]), np.float32),
    )
    for start in range(0, len(rows), size):
        part = slice(start, start + size)
        design = roots[part] * features(rows[part])
        gram += design.T @ design
        moments += design.T @ (roots[part] * targets[part])
    return _ridge(gram, moments)


def _ridge(gram: np.ndarray, targets: np.ndarray) -> np.ndarray:
    gram[np.diag_indices_from(gram)] += _RIDGE
    return cho_solve(cho_factor(gram, overwrite_a=True), targets)
