"""Entities from few examples: first where they are, whatever their type, and then their types.

All types share what is learnt about boundaries, and a type is judged from a whole span.
"""

from functools import cached_property

import numpy as np
from scipy.special import log_softmax, softmax

from outclass.data.labels import UNIVERSUM
from outclass.heads import span_chain
from outclass.heads.base import Candidates
from outclass.heads.solved import Answer, Solved, penalised, rows_of, unit, whitening
from outclass.heads.span_chain import TAG_SCORES, forward_backward, likely_spans, tags_of
from outclass.methods.heads import TwoStageOptions

# How much each kind of feature weighs under the one penalty. They were chosen on dev data.
_OWN, _NEIGHBOUR, _FLAG, _LIKENESS, _KERNEL, _BIAS = 0.6, 0.3, 6.0, 18.0, 50.0, 10.0
_WIDTH = 768  # vectors of any width get the length of those that the weights were chosen for
_LAST_WORD = 0.2  # of a span's vector, as the last word often names the type
_OUTSIDE_BIAS = -0.5  # a small sample misses more entities than it invents
_FLOOR = 0.02  # less likely spans get no type


class _Words:
    """A batch's rows, standardised as the sample's were. Columns of zeros and ones are flags."""

    def __init__(self, head: "TwoStage", batch: Candidates):
        rows, is_flag = rows_of(batch), head.kept("is_flag") > 0
        self.vectors = (rows[:, ~is_flag] - head.kept("mean")) / head.kept("spread")
        self.flags, self.head = rows[:, is_flag], head
        sentences = np.zeros(len(rows)) if batch.where is None else batch.where[:, 0]
        self.lengths = np.unique(sentences, return_counts=True)[1]

    def shifted(self, rows: np.ndarray, step: int) -> np.ndarray:
        """Each word's previous row (1) or next row (−1); zeros at the ends of sentences."""
        moved, ends = np.roll(rows, step, 0), self.lengths.cumsum()
        moved[ends - self.lengths if step > 0 else ends - 1] = 0
        return moved

    @cached_property
    def extras(self) -> np.ndarray:
        """Each word's likeness to the landmarks and to its neighbours, with its and their flags."""
        directions, head = unit(self.vectors), self.head
        kernel = np.exp(directions @ head.kept("landmarks").T - 1) @ head.kept("whiten")
        columns = [_KERNEL * kernel, _FLAG * self.flags]
        for step in (1, -1) if head.options.neighbours else ():
            likeness = (directions * self.shifted(directions, step)).sum(1, keepdims=True)
            columns += [_FLAG / 2 * self.shifted(self.flags, step), _LIKENESS * likeness]
        return np.hstack(columns)

    def spans(self, spans: np.ndarray) -> np.ndarray:
        means = [self.vectors[start:end].mean(0) for start, end in spans.tolist()]
        rows = (1 - _LAST_WORD) * np.reshape(means, (-1, self.vectors.shape[1]))
        return unit(rows + _LAST_WORD * self.vectors[spans[:, 1] - 1]) * _WIDTH**0.5


class TwoStage(Solved):
    Options = TwoStageOptions

    def solve(
        self,
        sample: Candidates,
        names: Candidates | None = None,
        unlabelled: Candidates | None = None,
    ) -> None:
        rows = rows_of(sample)
        is_flag = ((rows == 0) | (rows == 1)).all(0)
        dense = rows[:, ~is_flag]
        spread = dense.std(0).clip(1e-3) * (dense.shape[1] / _WIDTH) ** 0.5
        self.keep(is_flag=is_flag, mean=dense.mean(0), spread=spread)
        words, (spans, types) = _Words(self, sample), _entities(sample.gold.cpu().numpy())
        self._fit_boundaries(words, tags_of(spans, len(rows)))
        self._fit_types(vectors := words.spans(spans), types, np.ones(len(types)))
        if unlabelled is not None and len(types):
            others = _Words(self, unlabelled)
            found, joint = self._typed_spans(others)
            sure = joint.sum(1) > 0.5
            # The guesses together count as much as the sample, and each by its probability.
            weights = joint[sure].max(1) * min(1, len(types) / max(sure.sum(), 1))
            self._fit_types(
                np.vstack([vectors, others.spans(found[sure])]),
                np.r_[types, joint[sure].argmax(1)],
                np.r_[np.ones(len(types)), weights],
            )

    def answer(self, batch: Candidates) -> Answer:
        """Spans are accepted from the most probable down. A tag's score sums those that give it."""
        spans, joint = self._typed_spans(_Words(self, batch))
        scores = np.zeros((len(batch.features), len(self.labels)))
        decisions = np.full(len(scores), UNIVERSUM)
        for index in np.argsort(-joint.max(1), kind="stable"):
            (start, end), chances = spans[index], joint[index]
            scores[start, 1::2] += chances
            scores[start + 1 : end, 2::2] += chances
            if chances.max() > self.options.threshold and not decisions[start:end].any():
                decisions[start:end] = 2 * chances.argmax() + 2
                decisions[start] -= 1
        scores[:, UNIVERSUM] = 1 - scores.sum(1)
        return scores.clip(0, 1), decisions

    def _fit_boundaries(self, words: _Words, tags: np.ndarray) -> None:
        """A conditional random field that knows no types."""
        near_entity = np.convolve(tags != span_chain.OUTSIDE, [1, 1, 1])[1:-1] > 0
        order = np.argsort(np.random.default_rng(0).random(len(tags)) - near_entity)
        landmarks = unit(words.vectors[order[: self.options.landmarks]])
        gram = np.exp(landmarks @ landmarks.T - 1) + 0.01 * np.eye(len(landmarks))
        self.keep(landmarks=landmarks, whiten=whitening(gram))
        self.keep(centre=words.extras.mean(0))
        gold, width = np.eye(5)[tags], words.vectors.shape[1]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logits = self._tag_logits(words, weights)
            chain = forward_backward(logits, words.lengths)
            errors = ((chain.forward * chain.backward - gold) @ TAG_SCORES.T).astype(np.float32)
            sides = [self._near * words.shifted(errors, step) for step in (-1, 1)]
            by_vector = np.hstack([_OWN * errors, *sides]).T @ words.vectors
            by_extra = (errors.T @ words.extras).T - np.outer(self.kept("centre"), errors.sum(0))
            gradient = [*np.split(by_vector.T, 3, axis=1), by_extra, _BIAS * errors.sum(0)]
            return chain.log_total - (logits * gold).sum(), np.vstack(gradient)

        shape = (3 * width + words.extras.shape[1] + 1, 3)
        self.keep(boundaries=penalised(loss, shape, self.options.boundary_c))

    @property
    def _near(self) -> float:
        return _NEIGHBOUR * self.options.neighbours

    def _tag_logits(self, words: _Words, weights: np.ndarray) -> np.ndarray:
        """`weights` has rows for a word's vector, its two neighbours', the extras and a bias."""
        width = words.vectors.shape[1]
        projected = words.vectors @ np.hstack(np.split(weights[: 3 * width], 3))
        own, before, after = np.split(projected, 3, axis=1)
        scores = _OWN * own + self._near * (words.shifted(before, 1) + words.shifted(after, -1))
        extra = weights[3 * width : -1]
        scores += words.extras @ extra - self.kept("centre") @ extra + _BIAS * weights[-1]
        return scores @ TAG_SCORES

    def _fit_types(self, rows: np.ndarray, types: np.ndarray, weights: np.ndarray) -> None:
        """A logistic regression in which every type that has an example weighs the same."""
        count = len(self.labels) // 2
        totals = np.bincount(types, weights, count)
        absent = np.where(totals > 0, 0, -1e4)
        balanced = (weights * weights.sum() / max((totals > 0).sum(), 1) / totals[types])[:, None]
        centre, gold = rows.sum(0) / max(len(rows), 1), np.eye(count)[types]
        design = np.hstack([rows - centre, np.full((len(rows), 1), _BIAS)]).astype(np.float32)

        def loss(solution: np.ndarray) -> tuple[float, np.ndarray]:
            logs = log_softmax(design @ solution + absent, 1)
            errors = ((np.exp(logs) - gold) * balanced).astype(np.float32)
            return -(logs * gold * balanced).sum(), design.T @ errors

        found = penalised(loss, (design.shape[1], count), self.options.type_c)
        self.keep(types=found[:-1], type_bias=_BIAS * found[-1] - centre @ found[:-1] + absent)

    def _typed_spans(self, words: _Words) -> tuple[np.ndarray, np.ndarray]:
        """The likely spans, and [spans, types] the probability that each is an entity of a type."""
        logits = self._tag_logits(words, self.kept("boundaries"))
        logits[:, span_chain.OUTSIDE] += _OUTSIDE_BIAS
        spans, chances = likely_spans(forward_backward(logits, words.lengths), _FLOOR)
        typed = softmax(words.spans(spans) @ self.kept("types") + self.kept("type_bias"), 1)
        return spans, chances[:, None] * typed


def _entities(tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Half-open ranges of rows and their types, where type k has the tags 2k + 1 and 2k + 2."""
    starts = np.flatnonzero((tags > 0) & (tags % 2 == 1))
    breaks = np.flatnonzero(np.r_[(tags <= 0) | (tags % 2 == 1), True])
    return np.c_[starts, breaks[breaks.searchsorted(starts, "right")]], tags[starts] // 2
