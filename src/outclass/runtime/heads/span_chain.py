"""Probabilities of spans under a chain of BIOES tags in which only valid sequences count.

Rows are the words of several sentences, end to end, and `lengths` says how many each has.
"""

from typing import NamedTuple

import numpy as np

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
# Five tags from three scores, which few examples estimate better: in an entity, first, last.
TAG_SCORES = np.array([[0, 1, 1, 1, 1], [0, 1, 0, 0, 1], [0, 0, 0, 1, 1]], np.float32)
_OPENS, _CLOSES = np.array([1.0, 1, 0, 0, 1]), np.array([1.0, 0, 0, 1, 1])
_FOLLOWS = np.outer(_CLOSES, _OPENS) + np.outer(1 - _CLOSES, 1 - _OPENS)


class Chain(NamedTuple):
    """Each is [words, 5], and scaled so that `forward * backward` is the marginals."""

    forward: np.ndarray
    backward: np.ndarray
    emitted: np.ndarray
    log_total: float


def tags_of(spans: np.ndarray, words: int) -> np.ndarray:
    tags = np.full(words, OUTSIDE)
    for start, end in spans.tolist():
        tags[start:end] = INSIDE
        tags[[start, end - 1]] = (BEGIN, END) if end - start > 1 else SINGLE
    return tags


def forward_backward(logits: np.ndarray, lengths: np.ndarray) -> Chain:
    ends, top = lengths.cumsum(), logits.max(1, keepdims=True).astype(float)
    steps = [(ends - lengths)[lengths > step] + step for step in range(lengths.max())]
    emitted = np.exp((logits - top).clip(-100))
    emitted[steps[0]] *= _OPENS
    emitted[ends - 1] *= _CLOSES
    forward, backward, scale = emitted.copy(), np.ones_like(emitted), np.ones_like(top)
    for step, rows in enumerate(steps):
        here = emitted[rows] * (forward[rows - 1] @ _FOLLOWS) if step else emitted[rows]
        scale[rows] = total = here.sum(1, keepdims=True)
        forward[rows] = here / total
    emitted /= scale
    for rows in steps[:0:-1]:
        backward[rows - 1] = (emitted[rows] * backward[rows]) @ _FOLLOWS.T
    return Chain(forward, backward, emitted, float((np.log(scale) + top).sum()))


def likely_spans(chain: Chain, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """List each half-open range of rows with a probability above `floor`, and that value."""
    forward, backward, emitted, _ = chain
    starts = lasts = np.arange(len(forward))
    spans, chances = [np.c_[starts, starts + 1]], [forward[:, SINGLE] * backward[:, SINGLE]]
    mass, tag = forward[:, BEGIN], BEGIN
    while (alive := mass * backward[lasts, tag] > floor).any():
        starts, lasts, mass, tag = starts[alive], lasts[alive] + 1, mass[alive], INSIDE
        spans.append(np.c_[starts, lasts + 1])
        chances.append(mass * emitted[lasts, END] * backward[lasts, END])
        mass = mass * emitted[lasts, INSIDE]
    likely = np.concatenate(chances) > floor
    return np.vstack(spans)[likely], np.concatenate(chances)[likely]
