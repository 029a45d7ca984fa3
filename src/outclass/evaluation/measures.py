"""Everything that is measured from one set of stored scores."""

from collections.abc import Sequence
from typing import Any

from outclass.data.labels import UNIVERSUM
from outclass.data.records import Dataset, Sentence
from outclass.evaluation.auc import label_aucs
from outclass.evaluation.confusion import confusion_counts, score_points
from outclass.evaluation.metrics import count
from outclass.evaluation.scores import Scores, decode, gold_labels

VERSION = 2  # raise it with a new measure, and stored runs are measured again without training


def measure(
    dataset: Dataset, gold: Sequence[Sentence], scores: Scores, one_vs_all: bool = False
) -> dict[str, Any]:
    counts = count(dataset.metric, dataset.universum, gold, decode(gold, scores))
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
    return measured
