"""A model's scores for its candidates, as they are stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from .labels import UNIVERSUM, UNKNOWN, Labels
from .sentences import Sentence
from .tags import to_tags


@dataclass(frozen=True)
class Scores:
    """One row a candidate, in the order of the sentences.

    `where` is [n, 3]: the sentence, then a half-open range of its words or, where the unit is the
    example, of its annotations. `probabilities` is [n, labels] and `decisions` is [n].
    `log_odds` [n] has those of each decision, whose probability is often exactly 1 in float32.
    `extras` are further arrays that a run measures later, and so stores with its scores.

    A text that may have several labels has each target whose probability is at least 0.5.
    """

    labels: Labels
    where: np.ndarray
    probabilities: np.ndarray
    decisions: np.ndarray
    log_odds: np.ndarray | None = None
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)

    def decision_log_odds(self) -> np.ndarray:
        """Return the decisions' log-odds. In runs of format 1, the probabilities give them."""
        if self.log_odds is not None:
            return self.log_odds
        return logit(self.probabilities[np.arange(len(self.decisions)), self.decisions])

    def with_decisions(self, decisions: np.ndarray) -> "Scores":
        changed = replace(self, decisions=decisions, log_odds=None)
        same = decisions == self.decisions
        log_odds = np.where(same, self.decision_log_odds(), changed.decision_log_odds())
        return replace(changed, log_odds=log_odds)

    def save(self, path: Path) -> None:
        optional: dict[str, Any] = {"log_odds": self.log_odds, **self.extras}
        with path.open("wb") as stream:
            np.savez_compressed(
                stream,
                labels=np.array(self.labels.names),
                unit=np.array(self.labels.unit),
                where=self.where.astype(np.int32),
                probabilities=self.probabilities.astype(np.float32),
                decisions=self.decisions.astype(np.int32),
                **{name: values for name, values in optional.items() if values is not None},
            )

    @classmethod
    def load(cls, path: Path) -> "Scores":
        with np.load(path, allow_pickle=False) as file:
            stored = dict(file)
        labels = Labels(stored.pop("labels").tolist(), stored.pop("unit").item())
        where, probabilities, decisions = map(stored.pop, ("where", "probabilities", "decisions"))
        return cls(labels, where, probabilities, decisions, stored.pop("log_odds", None), stored)

    def by_text(self) -> "Scores":
        """Keep a multi-label head's first row of each text, which has that text's scores."""
        if not self.labels.multi_label:
            return self
        first = self.where[:, 1] == 0
        columns = self.where, self.probabilities, self.decisions, self.decision_log_odds()
        where, probabilities, decisions, log_odds = (column[first] for column in columns)
        return Scores(self.labels, where, probabilities, decisions, log_odds)

    def rows_by_sentence(self, count: int) -> list[np.ndarray]:
        bounds = np.searchsorted(self.where[:, 0], np.arange(1, count))
        return np.split(np.arange(len(self.where)), bounds)[:count]


def logit(probabilities: np.ndarray) -> np.ndarray:
    inside = probabilities.astype(float).clip(1e-38, 1 - 1e-9)
    return np.log(inside) - np.log1p(-inside)


def gold_labels(sentences: Sequence[Sentence], where: np.ndarray, labels: Labels) -> np.ndarray:
    """Return each candidate's label index, which is UNKNOWN if the model has no such label.

    Where a text may have several labels, it has a row of `label_sets` in place of an index.
    """
    if labels.multi_label:
        return label_sets(sentences, labels)[where[:, 0]]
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


def label_sets(sentences: Sequence[Sentence], labels: Labels) -> np.ndarray:
    """Return [sentences, labels], which says what each text has. With no target, the Universum."""
    index = {name: position for position, name in enumerate(labels.names)}
    found = np.zeros((len(sentences), len(labels)), bool)
    for row, sentence in zip(found, sentences, strict=True):
        row[[index.get(annotation.label, UNIVERSUM) for annotation in sentence.annotations]] = True
    found[:, UNIVERSUM] = ~found[:, 1:].any(1)
    return found


def average(members: Sequence[Scores]) -> Scores:
    """Average an ensemble's scores. The mean decides, except that a unanimous decision stands.

    The two agree for a head that picks its highest score. A CRF does not, and keeps its path.
    """
    first = members[0]
    if any(m.labels != first.labels or not np.array_equal(m.where, first.where) for m in members):
        raise ValueError("the members of an ensemble must score the same candidates")
    mean = np.mean([member.probabilities for member in members], axis=0)
    unanimous = np.all([member.decisions == first.decisions for member in members], axis=0)
    decisions = np.where(unanimous, first.decisions, mean.argmax(1))
    odds = np.array([member.with_decisions(decisions).decision_log_odds() for member in members])
    # The logit of the mean probability, without rounding any probability to 1 on the way.
    yes, no = (np.logaddexp.reduce(-np.logaddexp(0, sign * odds)) for sign in (-1, 1))
    return Scores(first.labels, first.where, mean, decisions, log_odds=yes - no)
