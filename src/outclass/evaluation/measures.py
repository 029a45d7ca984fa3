"""Everything that is measured from one set of stored scores."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from outclass.data.hiding import as_universum
from outclass.data.labels import UNIVERSUM
from outclass.data.records import Dataset, Sentence
from outclass.evaluation.auc import label_aucs
from outclass.evaluation.confusion import confusion_counts, score_points
from outclass.evaluation.geometry import compactness, picture
from outclass.evaluation.metrics import count
from outclass.evaluation.scores import Scores, decode, gold_labels
from outclass.evaluation.unseen import rejections

VERSION = 2  # raise it with a new measure, and stored runs are measured again without training


def measure(
    dataset: Dataset,
    sentences: Sequence[Sentence],
    scores: Scores,
    one_vs_all: bool = False,
    hidden: Collection[str] = (),
) -> dict[str, Any]:
    gold, predicted = as_universum(dataset, sentences, hidden), decode(sentences, scores)
    counts = count(dataset.metric, dataset.universum, gold, predicted)
    labels = gold_labels(gold, scores.where, scores.labels)
    measured = {
        "version": VERSION,
        "sentences": len(gold),
        "overall": counts.overall(),
        "per_label": counts.per_label(),
        "auc": label_aucs(scores, labels),
        "only_universum": bool((scores.decisions == UNIVERSUM).all()),
    }
    if one_vs_all:
        measured["confusion"] = confusion_counts(scores, labels)
        measured["points"] = score_points(scores, labels)
    if hidden:
        measured["unseen"] = rejections(dataset, sentences, predicted, hidden)
    if scores.geometry:
        measured["compactness"] = compactness(scores.geometry, scores.labels)
        if scores.geometry.regions is not None:
            measured["picture"] = picture(scores.geometry, scores.labels)
    return measured


def score_subset(
    dataset: Dataset, gold: Sequence[Sentence], scores: Scores, chosen: Sequence[int]
) -> dict[str, float]:
    """The official scores on the `chosen` sentences alone."""
    counts = count(dataset.metric, dataset.universum, gold, decode(gold, scores))
    return counts.overall(np.isin(np.arange(len(gold)), chosen))
