"""Checks every perturbed example, whichever engine made it."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import combinations

from outclass.runtime.sentences import Sentence, Span


class Effect(Enum):
    """Says what a transformation may alter."""

    RESPELL_CONTEXT = auto()  # words outside the spans, one for one
    RESPELL_ANY = auto()  # any words, one for one
    SURROUND = auto()  # adds words before and after the sentence
    INSERT = auto()  # adds words directly after spans
    SWAP = auto()  # replaces the words of spans


def is_intact(original: Sentence, changed: Sentence, effect: Effect) -> bool:
    """Tell whether `changed` keeps the annotations, and differs only as `effect` allows."""
    if _without_positions(original) != _without_positions(changed):
        return False
    if any(word.split() != [word] for word in set(changed.words) - set(original.words)):
        return False
    moves = sorted(set(zip(_spans(original), _spans(changed), strict=True)))
    before, after = [old for old, _ in moves], [new for _, new in moves]
    if _layout(before) != _layout(after):
        return False
    same_text = all(original.text_of(old) == changed.text_of(new) for old, new in moves)
    old_gaps, new_gaps = _gaps(original, before), _gaps(changed, after)
    length, added = len(original.words), len(changed.words) - len(original.words)
    match effect:
        case Effect.RESPELL_ANY:
            return not added and before == after
        case Effect.RESPELL_CONTEXT:
            return not added and before == after and same_text
        case Effect.SURROUND:
            return any(
                changed.words[shift : shift + length] == original.words
                and after == [Span(old.start + shift, old.end + shift) for old in before]
                for shift in range(added + 1)
            )
        case Effect.INSERT:
            kept = (
                new[len(new) - len(old) :] == old
                for old, new in zip(old_gaps, new_gaps, strict=True)
            )
            return same_text and old_gaps[0] == new_gaps[0] and all(kept)
        case Effect.SWAP:
            return old_gaps == new_gaps


def _without_positions(sentence: Sentence) -> object:
    rest = replace(sentence, words=("",), annotations=(), parse=None)
    return rest, [(replace(a, spans=()), len(a.spans)) for a in sentence.annotations]


def _spans(sentence: Sentence) -> list[Span]:
    return [span for annotation in sentence.annotations for span in annotation.spans]


def _layout(spans: Sequence[Span]) -> list[tuple[bool, bool, bool]]:
    return [(a == b, a < b, a.overlaps(b)) for a, b in combinations(spans, 2)]


def _gaps(sentence: Sentence, spans: Sequence[Span]) -> list[tuple[str, ...]]:
    """Give the words before each of the sorted spans, and after the last."""
    gaps, reached = [], 0
    for span in spans:
        gaps.append(sentence.words[reached : span.start])
        reached = max(reached, span.end)
    return [*gaps, sentence.words[reached:]]
