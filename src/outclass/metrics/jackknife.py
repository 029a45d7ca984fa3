"""Measures how much a run's scores depend on which sentences happen to be in the test set.

The sentences are dealt into `PARTS` parts, and the run is scored without each part in turn: the
delete-a-group jackknife. All runs get the same parts, so their differences can be taken by part.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from outclass.metrics.official import (
    GOLD,
    Counts,
    label_scores,
    main_metric,
    overall_scores,
    ratios,
)
from outclass.runtime.sentences import Metric, Sentence

PARTS = 30


def jackknife_measure(metric: str) -> str:
    """Give the jackknife's name for a metric of `runs`. Its `precision` is a mean by label."""
    return "score" if metric in ("f1", "accuracy") else f"overall-{metric}"


@dataclass(frozen=True, eq=False)
class PartCounts:
    """A run's scores follow from these counts, as [part, label, (correct, predicted, gold)]."""

    metric: Metric
    labels: tuple[str, ...]
    table: NDArray[np.int64]

    @classmethod
    def of(cls, counts: Counts, gold: Sequence[Sentence]) -> Self:
        # By id, so that a sentence keeps its part in a sample and when it is perturbed.
        hashes = (int(sha256(sentence.id.encode()).hexdigest(), 16) for sentence in gold)
        parts = np.array([value % PARTS for value in hashes], dtype=np.intp)
        width = 3 * len(counts.labels)
        table = np.bincount(parts[counts.rows] * width + counts.cells, minlength=PARTS * width)
        return cls(counts.metric, counts.labels, table.reshape(PARTS, len(counts.labels), 3))

    def to_json(self) -> dict[str, Any]:
        by_label = self.table.transpose(1, 2, 0).tolist()
        return {"metric": self.metric, "labels": dict(zip(self.labels, by_label, strict=True))}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        labels = stored["labels"]
        table = np.array(list(labels.values()), dtype=np.int64).reshape(len(labels), 3, PARTS)
        return cls(stored["metric"], tuple(labels), table.transpose(2, 0, 1))

    def overall(self) -> dict[str, float]:
        scores = overall_scores(self.metric, self.table.sum(axis=0))
        return {name: float(value) for name, value in scores.items()}

    def per_label(self) -> dict[str, dict[str, float]]:
        return label_scores(self.labels, self.table.sum(axis=0))

    def jackknife(self, universum: str) -> dict[str, list[float]]:
        """Find how each score, and the targets' mean `precision`, changes without each part."""
        whole = self.table.sum(axis=0)
        totals = np.concatenate([whole[None], whole - self.table])
        targets = (whole[:, GOLD] > 0) & np.array([name != universum for name in self.labels], bool)
        scores = overall_scores(self.metric, totals)
        values = {
            "score": scores.pop(main_metric(self.metric)),
            "precision": ratios(totals)["precision"] @ targets / max(targets.sum(), 1),
        } | {jackknife_measure(name): row for name, row in scores.items()}
        return {name: (row[1:] - row[0]).round(6).tolist() for name, row in values.items()}
