"""Changes a sentence's words so that its annotations follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from outclass.runtime.sentences import Sentence, Span


def spans_of(sentence: Sentence) -> list[Span]:
    return sorted({span for annotation in sentence.annotations for span in annotation.spans})


def free_spans(sentence: Sentence) -> list[Span]:
    """Find the spans that overlap no other, and so can be changed without touching another."""
    spans = spans_of(sentence)
    return [span for span in spans if sum(span.overlaps(other) for other in spans) == 1]


def sole_roles(sentence: Sentence) -> dict[Span, tuple[str, int]]:
    """Find the free spans that serve one label in one place, with that label and place."""
    roles: dict[Span, set[tuple[str, int]]] = {}
    for annotation in sentence.annotations:
        for place, span in enumerate(annotation.spans):
            roles.setdefault(span, set()).add((annotation.label, place))
    return {span: roles[span].pop() for span in free_spans(sentence) if len(roles[span]) == 1}


def annotated_words(sentence: Sentence) -> set[int]:
    return {index for span in spans_of(sentence) for index in range(span.start, span.end)}


def reworded(sentence: Sentence, words: Sequence[str], move: Callable[[Span], Span]) -> Sentence:
    annotations = tuple(
        replace(old, spans=tuple(map(move, old.spans))) for old in sentence.annotations
    )
    return replace(sentence, words=tuple(words), annotations=annotations, parse=None)


def shifted(sentence: Sentence, words: Sequence[str], by: int = 0) -> Sentence:
    return reworded(sentence, words, lambda span: Span(span.start + by, span.end + by))


def relocated(sentence: Sentence, words: Sequence[str], moves: Mapping[Span, Span]) -> Sentence:
    """Give the sentence new words, and move its annotations with them.

    The words may differ only in, or directly after, the free spans that `moves` places.
    """

    def move(span: Span) -> Span:
        if span in moves:
            return moves[span]
        following = min((old for old in moves if old.start >= span.end), default=None)
        if following is None:
            by = len(words) - len(sentence.words)
        else:
            by = moves[following].start - following.start
        return Span(span.start + by, span.end + by)

    return reworded(sentence, words, move)


def spliced(
    sentence: Sentence, edits: Mapping[Span, tuple[Sequence[str], Sequence[str]]]
) -> Sentence:
    """Give free spans new words; each edit holds the span's own words and those to follow it."""
    words: list[str] = []
    moves, reached = {}, 0
    for span, (inside, after) in sorted(edits.items()):
        words += sentence.words[reached : span.start]
        moves[span] = Span(len(words), len(words) + len(inside))
        words += [*inside, *after]
        reached = span.end
    return relocated(sentence, [*words, *sentence.words[reached:]], moves)
