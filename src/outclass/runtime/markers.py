"""Tells an encoder what an example is about, by markers around spans or a second segment."""

import re
from dataclasses import dataclass

from .sentences import Annotation, Sentence, Span
from .subwords import Text

# Symbols that every vocabulary has: new tokens would have to be learnt from a small sample.
_MARKERS = (("[", "]"), ("{", "}"))


@dataclass(frozen=True)
class Marked:
    """`words` has the markers. The other fields are positions in it."""

    words: tuple[str, ...]
    originals: list[int]  # of the sentence's own words
    spans: list[Span]  # each with its two markers


def mark(sentence: Sentence, annotation: Annotation) -> Marked:
    spans = list(enumerate(annotation.spans))
    words: list[str] = []
    originals, openings, closed = [], {}, {}
    for position, word in enumerate(sentence.words):
        for number, span in spans:
            if span.start == position:
                openings[number] = len(words)
                words.append(_MARKERS[number][0])
        originals.append(len(words))
        words.append(word)
        for number, span in reversed(spans):
            if span.end == position + 1:
                words.append(_MARKERS[number][1])
                closed[number] = Span(openings[number], len(words))
    return Marked(tuple(words), originals, [closed[number] for number, _ in spans])


def mark_all(sentence: Sentence) -> list[Marked]:
    return [mark(sentence, annotation) for annotation in sentence.annotations]


def category_words(annotation: Annotation) -> tuple[str, ...]:
    """Make the second segment that names a category, such as FOOD#QUALITY. A term has none."""
    if annotation.spans or not annotation.category:
        return ()
    return tuple(re.findall(r"[^\W_]+", annotation.category)) or (annotation.category,)


def category_range(sentence: Sentence, annotation: Annotation) -> tuple[int, int]:
    return len(sentence.words), len(sentence.words) + len(category_words(annotation))


def marked_texts(sentence: Sentence) -> list[Text]:
    return [
        Text(mark(sentence, a).words, category_words(a) or sentence.second)
        for a in sentence.annotations
    ]


def plain_texts(sentence: Sentence) -> list[Text]:
    """Make texts without markers, for an encoder that does not learn what they mean."""
    return [
        Text(sentence.words, category_words(a) or sentence.second) for a in sentence.annotations
    ]


def marked_range(sentence: Sentence, annotation: Annotation) -> tuple[int, int]:
    """Find the words of a marked text to pool: the aspect's, or else the whole text's."""
    if annotation.spans:
        return annotation.spans[0].start, annotation.spans[0].end + 2  # with its markers
    if annotation.category:
        return category_range(sentence, annotation)
    return 0, len(sentence.words) + len(sentence.second)


def plain_ranges(sentence: Sentence, annotation: Annotation) -> list[tuple[int, int]]:
    """List the ranges of words to pool apart. A relation also has those from end to end."""
    ranges = [(span.start, span.end) for span in annotation.spans]
    if len(ranges) > 1:
        return [*ranges, (min(start for start, _ in ranges), max(end for _, end in ranges))]
    return ranges or ([category_range(sentence, annotation)] if annotation.category else [])
