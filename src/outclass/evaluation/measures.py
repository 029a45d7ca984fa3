"""Everything that is measured from one set of stored scores."""

from collections.abc import Sequence
from typing import Any

from outclass.data.labels import UNIVERSUM
from outclass.data.records import Dataset, Sentence
from outclass.evaluation.metrics import count
from outclass.evaluation.scores import Scores, decode

VERSION = 1  # raise it with a new measure, and stored runs are measured again without training


def measure(dataset: Dataset, gold: Sequence[Sentence], scores: Scores) -> dict[str, Any]:
    counts = count(dataset.metric, dataset.universum, gold, decode(gold, scores))
    return {
        "version": VERSION,
        "sentences": len(gold),
        "overall": counts.overall(),
        "per_label": counts.per_label(),
        "only_universum": bool((scores.decisions == UNIVERSUM).all()),
    }
