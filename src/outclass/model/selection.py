"""Which sentences are most worth labelling: those that settle the most doubt for each word.

Labelling a candidate is taken to settle its own doubt, and that of others as far as they are like
it. Choosing greedily by that measure gives sentences that are uncertain, typical and varied.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from outclass.runtime.calibration import Curve
from outclass.runtime.scores import Scores, logit

_SHORTLIST = 2000  # candidates that are compared with each other, however large the pool
_TEMPERATURE = 3  # heads are surer than they should be; this one was chosen on dev data
_SHARPNESS = 2  # the power of a cosine that counts as likeness


class Doubts(NamedTuple):
    """`where` is as in `Scores`. A value is 1 for a tie between two labels, and falls towards 0."""

    where: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, scores: Scores) -> "Doubts":
        others = scores.probabilities.copy()
        others[np.arange(len(others)), scores.decisions] = 0
        lead = (scores.decision_log_odds() - logit(others.max(1))) / 2
        return cls(scores.where, 2 * Curve()(-lead.clip(0) / _TEMPERATURE))

    def only(self, rows: np.ndarray) -> "Doubts":
        return Doubts(self.where[rows], self.values[rows])

    def shortlist(self, count: int) -> "Doubts":
        """The most doubtful candidates, and enough others to have `count` sentences."""
        order = np.argsort(-self.values, kind="stable")
        firsts = np.sort(np.unique(self.where[order, 0], return_index=True)[1])
        return self.only(np.union1d(order[:_SHORTLIST], order[firsts[:count]]))


def likeness(vectors: np.ndarray) -> np.ndarray:
    """[n, n], from 0 to 1. What all vectors share is taken away first, as it tells none apart."""
    centred = vectors - vectors.mean(0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)
    alike = (centred @ centred.T).clip(0) ** _SHARPNESS
    np.fill_diagonal(alike, 1)
    return alike


def by_worth(doubts: Doubts, alike: np.ndarray, costs: Sequence[float]) -> Iterator[int]:
    """Sentence numbers, each the best one to add to those before it."""
    numbers, starts = np.unique(doubts.where[:, 0], return_index=True)
    reach = np.maximum.reduceat(alike, starts)  # [sentences, candidates]
    settled = np.zeros(len(alike))
    # A sentence's worth only falls as others are chosen, so most need not be measured again.
    queue = [(-np.inf, at) for at in range(len(numbers))]
    while queue:
        _, at = heapq.heappop(queue)
        worth = (reach[at] - settled).clip(0) @ doubts.values / costs[numbers[at]]
        if queue and (-worth, at) > queue[0]:
            heapq.heappush(queue, (-worth, at))
        else:
            settled = np.maximum(settled, reach[at])
            yield int(numbers[at])
