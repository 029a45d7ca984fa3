"""Entities that are given as character ranges of a running text."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence
from unicodedata import category

from outclass.data.excerpts import excerpt
from outclass.data.records import OUTSIDE, Annotation, Sentence, Span
from outclass.data.segments import segment
from outclass.data.words import Token, cut_between, sentence_starts, tokenize
from outclass.formats.base import Source
from outclass.formats.builder import OVERLAPPING, Builder
from outclass.formats.offsets import Mark, checked

LONG_TEXT = 128  # words; a longer text is a document, to be split into sentences
_SLIPS = (-3, -2, -1, 1, 2, 3)  # characters


def add_marked(
    builder: Builder,
    text: str,
    marks: Sequence[Mark],
    line: int,
    name: str = "",
    always_split: bool = False,
) -> None:
    """Add a text as one sentence or, if it is long, as several that cut no entity.

    The marks never decide where a word ends, since new text comes without them.
    """
    marks = _flat(builder, [checked(builder, text, mark) for mark in marks], len(text))
    if not text.strip():
        builder.leave_out("examples with no text", line)
        return
    options = builder.options
    if options.by_character:  # no model reads these words: they only hold the offsets to compare
        parts = [tokenize(text, (at for mark in marks for at in (mark.start, mark.end)))]
    else:
        is_long = always_split or (len(text) > LONG_TEXT and len(segment(text)) > LONG_TEXT)
        parts = list(
            cut_between(text, sentence_breaks(text, marks) if is_long else (), options.cut)
        )
    if len(parts) > 1 and not always_split:
        builder.note(f"texts of more than {LONG_TEXT} words were split into sentences", line)
    waiting = deque(sorted(marks, key=lambda mark: mark.start))
    for number, tokens in enumerate(parts, start=1):
        own = []
        while waiting and waiting[0].start < tokens[-1].end:
            own.append(waiting.popleft())
        words = tuple(token.text for token in tokens)
        entities = tuple(_entity(tokens, mark) for mark in own)
        sentence = Sentence(name and f"{name}.{number}", words, entities)
        builder.add("ner", sentence, line, Source.of(text, tokens) if options.predicting else None)
        if own:
            _note_partial_words(
                builder, text, segment(text) if options.by_character else tokens, own
            )


def sentence_breaks(text: str, marks: Sequence[Mark]) -> list[int]:
    """The characters at which a new sentence starts, outside the marks."""
    tokens, inside = tokenize(text), {at for m in marks for at in range(m.start + 1, m.end)}
    starts = (tokens[number].start for number in sentence_starts(text, tokens))
    return [at for at in starts if at not in inside]


def _entity(tokens: Sequence[Token], mark: Mark) -> Annotation:
    """Of every word that the mark touches."""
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
        inner = (
            text[mark.start : mark.start + bool(before)] + text[mark.end : mark.end + bool(after)]
        )
        if any(category(each)[0] not in "LNP" for each in inner):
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


def _flat(builder: Builder, marks: Sequence[Mark], length: int) -> list[Mark]:
    """Tags cannot express an overlap, so to train, the longer span stays, or else the earlier."""
    taken, kept = bytearray(length), []
    for mark in sorted(marks, key=lambda mark: (mark.start - mark.end, mark.start, mark.label)):
        if mark.label == OUTSIDE:
            builder.leave_out(f"spans labelled {OUTSIDE}", mark.line)
        elif builder.options.by_character:
            kept.append(mark)
        elif taken.find(1, mark.start, mark.end) >= 0:
            builder.leave_out(OVERLAPPING, mark.line)
        else:
            taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
            kept.append(mark)
    return kept
