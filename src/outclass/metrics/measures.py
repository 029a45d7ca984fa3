"""Computes every measure of one set of stored scores."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from outclass.datasets.dataset import Dataset
from outclass.datasets.partitions import as_universum
from outclass.metrics.breakdown import breakdown
from outclass.metrics.confusion import confusion_counts, score_points
from outclass.metrics.geometry import Geometry, compactness, picture
from outclass.metrics.jackknife import PartCounts
from outclass.metrics.official import count
from outclass.runtime.decoders import decode
from outclass.runtime.labels import UNIVERSUM
from outclass.runtime.scores import Scores, gold_labels
from outclass.runtime.sentences import DecoderName, Sentence, labels_in

VERSION = 6  # Raise it when a measure or a decoder changes, to measure stored scores again.


def decoded_by(measured: dict[str, Any], decoder: DecoderName) -> dict[str, Any]:
    """Pick a decoder's part of one test set's stored measures. It is empty until that has run."""
    return measured if decoder == "greedy" else measured.get("decoders", {}).get(decoder, {})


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
        "counts": PartCounts.of(counts, gold).to_json(),
        "auc": label_aucs(scores, labels),
        "only_universum": bool((scores.decisions == UNIVERSUM).all()),
        **breakdown(dataset.task, dataset.universum, gold, predicted),
    }
    if dataset.task.multi_label:  # What follows is about candidates that have one label.
        return measured
    if one_vs_all:
        measured["confusion"] = confusion_counts(scores, labels)
        measured["points"] = score_points(scores, labels)
    # A Universum that is tested but has no training example is unseen too.
    untrained = ({dataset.universum} & labels_in(sentences)) - labels_in(dataset.splits["train"])
    if unseen := {*hidden, *untrained}:
        measured["unseen"] = rejections(dataset, sentences, predicted, unseen)
    if scores.extras:
        geometry = Geometry(**scores.extras)
        measured["compactness"] = compactness(geometry, scores.labels)
        if geometry.regions is not None:
            measured["picture"] = picture(geometry, scores.labels)
    return measured


def score_subset(
    dataset: Dataset, gold: Sequence[Sentence], scores: Scores, chosen: Sequence[int]
) -> dict[str, float]:
    """Compute the official scores on the `chosen` sentences alone."""
    counts = count(dataset.metric, dataset.universum, gold, decode(gold, scores))
    return counts.overall(np.isin(np.arange(len(gold)), chosen))


def label_aucs(scores: Scores, gold: np.ndarray) -> dict[str, dict[str, float]]:
    """A label's AUC is how often a positive outscores a negative, where ties count half."""
    found = {}
    for index, name in enumerate(scores.labels.names):
        column = scores.probabilities[:, index]
        has_label = gold[:, index] if scores.labels.multi_label else gold == index
        positives, negatives = column[has_label], np.sort(column[~has_label])
        if len(positives) and len(negatives):
            below = negatives.searchsorted(positives) + negatives.searchsorted(positives, "right")
            found[name] = {
                "auc": float(below.mean() / 2 / len(negatives)),
                "support": len(positives),
            }
    return found


def rejections(
    dataset: Dataset,
    gold: Sequence[Sentence],
    predicted: Sequence[Sentence],
    unseen: Collection[str],
) -> dict[str, int]:
    """Known targets are counted too, as a model that rejects everything would look best.

    An entity is rejected when no predicted entity overlaps it.
    """
    counts = Counter(dict.fromkeys(("unseen", "unseen_rejected", "known", "known_rejected"), 0))
    for truth, guess in zip(gold, predicted, strict=True):
        for number, example in enumerate(truth.annotations):
            if dataset.task.finds_spans:
                rejected = not any(example.spans[0].overlaps(a.spans[0]) for a in guess.annotations)
            else:
                rejected = guess.annotations[number].label == dataset.universum
            if example.label in unseen or example.label != dataset.universum:
                kind = "unseen" if example.label in unseen else "known"
                counts.update({kind: 1, f"{kind}_rejected": int(rejected)})
    return dict(counts)
