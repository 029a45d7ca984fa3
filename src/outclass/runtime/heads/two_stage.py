"""The answers of a fitted `two-stage` head."""

from functools import cached_property
from typing import Any

import numpy as np

from ..labels import UNIVERSUM
from .arrays import Answer, ArrayByName, sentence_lengths, softmax, unit
from .kernel import Scales, kernel_features
from .span_chain import OUTSIDE, TAG_SCORES, forward_backward, likely_spans

# How much each kind of feature weighs under the one penalty. They were chosen on dev data.
OWN, _NEIGHBOUR, _FLAG, _SIMILARITY, BIAS = 0.6, 0.3, 6.0, 18.0, 10.0
KERNEL = Scales(linear=30.0, curved=23.0)
WIDTH = 768  # vectors of any width get the length of those that the weights were chosen for
_LAST_WORD = 0.2  # of a span's vector, as the last word often names the type
OUTSIDE_BIAS = -0.35  # a small sample misses more entities than it invents
_FLOOR = 0.02  # less likely spans get no type


def answer(array: ArrayByName, options: Any, rows: np.ndarray, where: np.ndarray | None) -> Answer:
    """Spans are accepted from the most probable down. A tag's score sums those that give it."""
    spans, joint = Words(array, options, rows, where).typed_spans()
    scores = np.zeros((len(rows), 1 + 2 * joint.shape[1]))
    decisions = np.full(len(scores), UNIVERSUM)
    for index in np.argsort(-joint.max(1), kind="stable"):
        (start, end), chances = spans[index], joint[index]
        scores[start, 1::2] += chances
        scores[start + 1 : end, 2::2] += chances
        if chances.max() > options.threshold and not decisions[start:end].any():
            decisions[start:end] = 2 * chances.argmax() + 2
            decisions[start] -= 1
    scores[:, UNIVERSUM] = 1 - scores.sum(1)
    return scores.clip(0, 1), decisions


class Words:
    """A batch's rows, standardised as the sample's were. Columns of zeros and ones are flags."""

    def __init__(
        self, array: ArrayByName, options: Any, rows: np.ndarray, where: np.ndarray | None
    ):
        self.array, self.options, is_flag = array, options, array("is_flag") > 0
        self.vectors = (rows.compress(~is_flag, 1) - array("mean")) / array("spread")
        self.flags, self.lengths = rows[:, is_flag], sentence_lengths(where, len(rows))
        self.near: float = _NEIGHBOUR * options.neighbours

    def shifted(self, rows: np.ndarray, step: int) -> np.ndarray:
        """Give each word the previous row (1) or the next (−1), or zeros at a sentence's ends."""
        moved, ends = np.roll(rows, step, 0), self.lengths.cumsum()
        moved[ends - self.lengths if step > 0 else ends - 1] = 0
        return moved

    @cached_property
    def extras(self) -> np.ndarray:
        """Give each word kernel features, its similarity to its neighbours, and all their flags."""
        directions = unit(self.vectors)
        columns = [kernel_features(directions, self.array("landmarks"), KERNEL), _FLAG * self.flags]
        for step in (1, -1) if self.options.neighbours else ():
            similarity = (directions * self.shifted(directions, step)).sum(1, keepdims=True)
            columns += [_FLAG / 2 * self.shifted(self.flags, step), _SIMILARITY * similarity]
        return np.hstack(columns)

    def spans(self, spans: np.ndarray) -> np.ndarray:
        means = [self.vectors[start:end].mean(0) for start, end in spans.tolist()]
        rows = (1 - _LAST_WORD) * np.reshape(means, (-1, self.vectors.shape[1]))
        return unit(rows + _LAST_WORD * self.vectors[spans[:, 1] - 1]) * WIDTH**0.5

    def tag_logits(self, weights: np.ndarray) -> np.ndarray:
        """Compute the logits of each word's tags.

        `weights` has rows for a word's vector, its two neighbours', the extras and a bias.
        """
        width = self.vectors.shape[1]
        projected = self.vectors @ np.hstack(np.split(weights[: 3 * width], 3))
        own, before, after = np.split(projected, 3, axis=1)
        scores = OWN * own + self.near * (self.shifted(before, 1) + self.shifted(after, -1))
        extra = weights[3 * width : -1]
        scores += self.extras @ extra - self.array("centre") @ extra + BIAS * weights[-1]
        return scores @ TAG_SCORES

    def typed_spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Find the likely spans, and the probability [spans, types] that each is of each type."""
        logits = self.tag_logits(self.array("boundaries"))
        logits[:, OUTSIDE] += OUTSIDE_BIAS
        spans, chances = likely_spans(forward_backward(logits, self.lengths), _FLOOR)
        typed = softmax(self.spans(spans) @ self.array("types") + self.array("type_bias"))
        return spans, chances[:, None] * typed
