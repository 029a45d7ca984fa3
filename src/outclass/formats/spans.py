"""Turns entities that are given as character ranges of a running text into spans of words."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence
from unicodedata import category

from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import excerpt
from outclass.formats.offsets import checked
from outclass.runtime.raw_text import Passage
from outclass.runtime.segments import segment
from outclass.runtime.sentences import OUTSIDE, Annotation, Span
from outclass.runtime.tasks import NER
from outclass.runtime.words import Token, cut_between, sentence_starts, tokenize

LONG_TEXT = 128  # A text of more words is a document, and is split into sentences.
_SLIPS = (-3, -2, -1, 1, 2, 3)  # Offsets may be off by so many characters.


def add_marked(
    builder: Builder, text: str, marks: Sequence[Mark], name: str = "", always_split: bool = False
) -> None:
    """Add a text as one sentence or, if it is long, as several that cut no entity.

    The marks never decide where a word ends, since new text comes without them.
    """
    marks = sorted((checked(text, mark) for mark in marks), key=lambda mark: mark.label)
    for line in (mark.line for mark in marks if mark.label == OUTSIDE):
        builder.leave_out(f"spans labelled {OUTSIDE}", line)
    marks = list(builder.without_overlaps((m for m in marks if m.label != OUTSIDE), len(text)))
    if not text.strip():
        builder.leave_out("examples with no text")
        return
    options = builder.options
    if options.by_character:  # No model reads these words. They only hold the offsets to compare.
        parts = [tokenize(text, (at for mark in marks for at in (mark.start, mark.end)))]
    else:
        is_long = always_split or (len(text) > LONG_TEXT and len(segment(text)) > LONG_TEXT)
        starts = sentence_breaks(text, marks) if is_long else ()
        parts = list(cut_between(text, starts, options.tokenizer))
    if len(parts) > 1 and not always_split:
        builder.note(f"texts of more than {LONG_TEXT} words were split into sentences")
    waiting = deque(sorted(marks, key=lambda mark: mark.start))
    for number, tokens in enumerate(parts, start=1):
        own = []
        while waiting and waiting[0].start < tokens[-1].end:
            own.append(waiting.popleft())
        entities = (_entity(tokens, mark) for mark in own)
        builder.add(NER, Passage.of(text, tokens, entities, name and f"{name}.{number}"))
        if own:
            words = segment(text) if options.by_character else tokens
            _note_partial_words(builder, text, words, own)


def sentence_breaks(text: str, marks: Sequence[Mark]) -> list[int]:
    """Find the characters at which a new sentence starts, outside the marks."""
    tokens, inside = tokenize(text), {at for m in marks for at in range(m.start + 1, m.end)}
    starts = (tokens[number].start for number in sentence_starts(text, tokens))
    return [at for at in starts if at not in inside]


def _entity(tokens: Sequence[Token], mark: Mark) -> Annotation:
    """The entity takes in every word that the mark touches."""
    first = bisect_right(tokens, mark.start, key=lambda token: token.end)
    after = bisect_left(tokens, mark.end, key=lambda token: token.start)
    margins = mark.start - tokens[first].start, tokens[after - 1].end - mark.end
    return Annotation(mark.label, (Span(first, after),), margins=margins)


def _note_partial_words(
    builder: Builder, text: str, tokens: Sequence[Token], marks: Sequence[Mark]
) -> None:
    starts, ends = {token.start for token in tokens}, {token.end for token in tokens}
    for mark in marks:
        if mark.start in starts and mark.end in ends:
            continue
        before, after = _entity(tokens, mark).margins
        inner = text[mark.start][:before] + text[mark.end : mark.end + bool(after)]
        if any(category(character)[0] not in "LNP" for character in inner):
            cause = "part a letter from its accent or vowel sign, or cut an emoji"
        elif any(mark.start + by in starts and mark.end + by in ends for by in _SLIPS):
            cause = "seem to have shifted offsets, as they fit the words a little to one side"
        elif (before, after) == (0, 1):
            cause = "stop one character short of a word's end (the end offset is exclusive)"
        else:
            cause = "cover only part of a word"
        words = text[mark.start - before : mark.end + after]
        builder.note(
            f"outclass labels whole words, so its models always miss spans that {cause}",
            mark.line,
            f"{excerpt(text[mark.start : mark.end])} in {excerpt(words)}",
        )
