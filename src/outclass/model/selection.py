"""Picks the sentences to label: those that remove the most uncertainty for each word.

Labelling a candidate is taken to remove its own uncertainty, and that of others as far as they are
similar to it. Choosing greedily by that measure gives sentences that are hard, typical and varied.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from outclass.runtime.calibration import Curve
from outclass.runtime.heads.arrays import unit
from outclass.runtime.scores import Scores, logit

_SHORTLIST = 2000  # This many candidates are compared with each other, however large the pool.
_TEMPERATURE = 3  # Heads are surer than they should be. This value was chosen on dev data.


class Uncertainty(NamedTuple):
    """`where` is as in `Scores`. A value is 1 for a tie between two labels, and falls towards 0."""

    where: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, scores: Scores) -> "Uncertainty":
        if scores.labels.multi_label:  # A text is as doubtful as its label nearest the threshold.
            margin = np.abs(logit(scores.probabilities[:, 1:])).min(1)
        else:
            others = scores.probabilities.copy()
            others[np.arange(len(others)), scores.decisions] = 0
            margin = (scores.decision_log_odds() - logit(others.max(1))) / 2
        return cls(scores.where, 2 * Curve()(-margin.clip(0) / _TEMPERATURE))

    def shortlist(self, count: int) -> "Uncertainty":
        """Keep the most uncertain candidates, and enough others to have `count` sentences."""
        order = np.argsort(-self.values, kind="stable")
        firsts = np.sort(np.unique(self.where[order, 0], return_index=True)[1])
        rows = np.union1d(order[:_SHORTLIST], order[firsts[:count]])
        return Uncertainty(self.where[rows], self.values[rows])


def similarities(vectors: np.ndarray) -> np.ndarray:
    """Return squared cosines [n, n]. What all vectors share tells none apart, so it is removed."""
    directions = unit(vectors - vectors.mean(0))
    squared = (directions @ directions.T).clip(0) ** 2
    np.fill_diagonal(squared, 1)
    return squared


def greedy_order(
    uncertainty: Uncertainty, similarity: np.ndarray, costs: Sequence[float]
) -> Iterator[int]:
    """Yield sentence numbers, each the one that adds the most to those before it for its cost."""
    numbers, starts = np.unique(uncertainty.where[:, 0], return_index=True)
    coverage = np.maximum.reduceat(similarity, starts)  # [sentences, candidates]
    covered = np.zeros(len(similarity))
    # A sentence's gain only falls as others are chosen, so most need not be measured again.
    queue = [(-np.inf, at) for at in range(len(numbers))]
    while queue:
        _, at = heapq.heappop(queue)
        gain = (coverage[at] - covered).clip(0) @ uncertainty.values / costs[numbers[at]]
        if queue and (-gain, at) > queue[0]:
            heapq.heappush(queue, (-gain, at))
        else:
            covered = np.maximum(covered, coverage[at])
            yield int(numbers[at])
