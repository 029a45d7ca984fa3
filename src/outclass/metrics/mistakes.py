"""Pairs each prediction with the gold annotation that it answers, and says how it is wrong."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from outclass.runtime.sentences import NO_LABEL, OUTSIDE, Annotation, Sentence, labels_in
from outclass.runtime.tasks import Task

Kind = Literal["correct", "wrong-label", "missed", "spurious", "wrong-type", "wrong-boundary"]
ENTITY_ERRORS: tuple[Kind, ...] = ("missed", "spurious", "wrong-type", "wrong-boundary")

# Overlapping entities are paired in rounds, each among those that agree in what it names.
_ROUNDS: tuple[tuple[Kind, Callable[[Annotation], Hashable]], ...] = (
    ("correct", lambda entity: entity),
    ("wrong-type", lambda entity: (entity.spans, entity.margins)),
    ("wrong-boundary", lambda entity: entity.label),
    ("wrong-boundary", lambda entity: None),
)


class Match(NamedTuple):
    """A missed entity has no prediction, and a spurious one no gold."""

    kind: Kind
    gold: Annotation | None
    predicted: Annotation | None


class Mistake(NamedTuple):
    """`sentence` is the gold one. A missed entity has no confidence, and gets minus infinity."""

    sentence: Sentence
    kind: Kind
    gold: Annotation | None
    predicted: Annotation | None
    confidence: float

    @property
    def text(self) -> str:
        return " ".join(self.sentence.words + self.sentence.second)

    def describe(self, annotation: Annotation | None) -> str:
        """Put the gold or the predicted side in words, such as `PER: Ada Byron`."""
        if annotation is None:
            if any(side and side.spans for side in (self.gold, self.predicted)):
                return OUTSIDE
            # A text that lacks one label may have others.
            own = ", ".join(sorted(labels_in([self.sentence]))) or NO_LABEL
            return f"not {self.gold.label}" if self.gold else own
        marked = " → ".join(" ".join(self.sentence.text_of(span)) for span in annotation.spans)
        before, after = annotation.margins
        about = annotation.category or marked[before : len(marked) - after]
        return f"{annotation.label}: {about}" if about else annotation.label


def confident_mistakes(
    task: Task,
    gold: Sequence[Sentence],
    predicted: Sequence[Sentence],
    confidences: Sequence[Sequence[float]],
) -> list[Mistake]:
    """List every mistake, the most confident first. `confidences` has one for each prediction."""
    found = []
    for truth, guess, values in zip(gold, predicted, confidences, strict=True):
        # By identity, as a sentence can have the same aspect twice.
        confidence = dict(zip(map(id, guess.annotations), values, strict=True))
        found += [
            Mistake(truth, *match, confidence.get(id(match.predicted), -math.inf))
            for match in matches(task, truth, guess)
            if match.kind != "correct"
        ]
    return sorted(found, key=lambda mistake: -mistake.confidence)


def matches(task: Task, gold: Sentence, predicted: Sentence) -> list[Match]:
    """Each annotation of either sentence is in exactly one match."""
    if not task.finds:
        return [
            Match("correct" if truth.label == guess.label else "wrong-label", truth, guess)
            for truth, guess in zip(gold.annotations, predicted.annotations, strict=True)
        ]
    truths, guesses = dict.fromkeys(gold.annotations), dict.fromkeys(predicted.annotations)
    found = []
    for kind, shared in _ROUNDS[:1] if task.multi_label else _ROUNDS:
        candidates = _grouped(guesses, shared)
        for key, group in _grouped(truths, shared).items():
            for truth, guess in _overlapping(group, candidates[key]):
                found.append(Match(kind, truth, guess))
                del truths[truth], guesses[guess]
    found += [Match("missed", entity, None) for entity in truths]
    return found + [Match("spurious", None, entity) for entity in guesses]


def _grouped(
    entities: Iterable[Annotation], key: Callable[[Annotation], Hashable]
) -> defaultdict[Hashable, deque[Annotation]]:
    groups: defaultdict[Hashable, deque[Annotation]] = defaultdict(deque)
    for entity in sorted(entities, key=lambda entity: entity.spans):
        groups[key(entity)].append(entity)
    return groups


def _overlapping(
    truths: deque[Annotation], guesses: deque[Annotation]
) -> Iterator[tuple[Annotation, Annotation]]:
    """Pair them from left to right, in one pass over both."""
    while truths and guesses:
        truth, guess = truths[0].spans, guesses[0].spans
        if truth == guess or truth[0].overlaps(guess[0]):
            yield truths.popleft(), guesses.popleft()
        else:
            (truths if truth < guess else guesses).popleft()
