"""Counts where one-vs-all classifiers disagree, for Table 3 and Figure 1 of the AUC paper.

A candidate is in a confusion area when no classifier, or more than one, scores it above 0.5.
"""

import numpy as np

from outclass.datasets.sampling import fixed_sample
from outclass.runtime.labels import UNIVERSUM
from outclass.runtime.scores import Scores

AREAS = ("none", "one", "several")
_POINTS = 100  # So many are drawn from each group.


def confusion_counts(scores: Scores, gold: np.ndarray) -> dict[str, dict[str, int]]:
    """Count each area's right and wrong decisions, by the gold label's group and for all."""
    area = np.minimum((scores.probabilities > 0.5).sum(1), 2)
    outcomes = {"correct": scores.decisions == gold, "incorrect": scores.decisions != gold}
    groups = _members(scores, gold) | {"all": np.ones(len(gold), dtype=bool)}
    return {
        group: {
            f"{name}_{outcome}": int((members & (area == index) & rows).sum())
            for index, name in enumerate(AREAS)
            for outcome, rows in outcomes.items()
        }
        for group, members in groups.items()
    }


def score_points(scores: Scores, gold: np.ndarray) -> dict[str, list[list[float]]]:
    """Pair the Universum's score with the highest target's, for a fixed sample of each group."""
    values = scores.probabilities.astype(float)
    points = np.column_stack([values[:, UNIVERSUM], values[:, 1:].max(1)]).round(4)
    return {
        group: points[fixed_sample(np.flatnonzero(members).tolist(), _POINTS)].tolist()
        for group, members in _members(scores, gold).items()
    }


def _members(scores: Scores, gold: np.ndarray) -> dict[str, np.ndarray]:
    return {group: np.isin(gold, labels) for group, labels in scores.labels.groups().items()}
