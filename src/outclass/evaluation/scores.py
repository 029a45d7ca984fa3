"""A model's scores for its candidates, and the annotations that they amount to."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from outclass.data.labels import UNIVERSUM, UNKNOWN, Labels
from outclass.data.records import Annotation, Sentence, Span
from outclass.data.tags import from_tags, to_tags
from outclass.evaluation.geometry import Geometry


@dataclass(frozen=True)
class Scores:
    """One row a candidate, in the order of the sentences.

    `where` is [n, 3]: the sentence, then a half-open range of its words or, where the unit is the
    example, of its annotations. `probabilities` is [n, labels] and `decisions` is [n].
    """

    labels: Labels
    where: np.ndarray
    probabilities: np.ndarray
    decisions: np.ndarray
    geometry: Geometry | None = None

    def save(self, path: Path) -> None:
        space = vars(self.geometry) if self.geometry else {}
        with path.open("wb") as stream:
            np.savez_compressed(
                stream,
                labels=np.array(self.labels.names),
                unit=np.array(self.labels.unit),
                where=self.where.astype(np.int32),
                probabilities=self.probabilities.astype(np.float32),
                decisions=self.decisions.astype(np.int32),
                **{name: values for name, values in space.items() if values is not None},
            )

    @classmethod
    def load(cls, path: Path) -> "Scores":
        with np.load(path, allow_pickle=False) as stored:
            labels = Labels(tuple(stored["labels"].tolist()), stored["unit"].item())
            space = {one.name: stored[one.name] for one in fields(Geometry) if one.name in stored}
            geometry = Geometry(**space) if space else None
            return cls(
                labels, stored["where"], stored["probabilities"], stored["decisions"], geometry
            )

    def rows_by_sentence(self, count: int) -> list[np.ndarray]:
        bounds = np.searchsorted(self.where[:, 0], np.arange(1, count))
        return np.split(np.arange(len(self.where)), bounds)[:count]


def gold_labels(sentences: Sequence[Sentence], where: np.ndarray, labels: Labels) -> np.ndarray:
    """Each candidate's label index; UNKNOWN where the model has no such label."""
    index = {name: position for position, name in enumerate(labels.names)}
    marked: dict[tuple[int, int, int], int] = {}
    for number, sentence in enumerate(sentences):
        if labels.unit == "span":
            places = [(a.spans[0].start, a.spans[0].end, a.label) for a in sentence.annotations]
        elif labels.unit == "token":
            places = [(i, i + 1, tag) for i, tag in enumerate(to_tags(sentence))]
        else:
            places = [(i, i + 1, a.label) for i, a in enumerate(sentence.annotations)]
        marked |= {(number, start, end): index.get(name, UNKNOWN) for start, end, name in places}
    found = [marked.get((number, start, end), UNIVERSUM) for number, start, end in where.tolist()]
    return np.array(found, dtype=np.int64)


def decode(sentences: Sequence[Sentence], scores: Scores) -> list[Sentence]:
    """The sentences, with the model's annotations in place of their own."""
    names = scores.labels.names
    predicted = []
    for sentence, rows in zip(sentences, scores.rows_by_sentence(len(sentences)), strict=True):
        if scores.labels.unit == "span":
            annotations = _without_overlaps(scores, rows)
        else:
            chosen = [names[decision] for decision in scores.decisions[rows].tolist()]
            if scores.labels.unit == "token":
                annotations = from_tags(chosen)
            else:
                pairs = zip(sentence.annotations, chosen, strict=True)
                annotations = tuple(replace(given, label=label) for given, label in pairs)
        predicted.append(replace(sentence, annotations=annotations))
    return predicted


def _without_overlaps(scores: Scores, rows: np.ndarray) -> tuple[Annotation, ...]:
    """Accept spans from the most probable down, unless one overlaps an accepted span."""
    rows = rows[scores.decisions[rows] != UNIVERSUM]
    confidence = scores.probabilities[rows, scores.decisions[rows]]
    accepted: dict[Span, str] = {}
    for row in rows[np.argsort(-confidence, kind="stable")]:
        span = Span(*scores.where[row, 1:].tolist())
        if not any(span.overlaps(other) for other in accepted):
            accepted[span] = scores.labels.names[scores.decisions[row]]
    return tuple(Annotation(label, (span,)) for span, label in sorted(accepted.items()))
