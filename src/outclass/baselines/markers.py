"""Marker words around the spans that an example is about."""

from dataclasses import dataclass

from outclass.data.records import Annotation, Sentence

# Symbols that every vocabulary has: new tokens would have to be learnt from a small sample.
_MARKERS = (("[", "]"), ("{", "}"))


@dataclass(frozen=True)
class Marked:
    """`words` has the markers. The other fields are positions in it."""

    words: tuple[str, ...]
    originals: list[int]  # of the sentence's own words
    openings: list[int]  # of each span's opening marker


def mark(sentence: Sentence, annotation: Annotation) -> Marked:
    spans = list(enumerate(annotation.spans))
    words: list[str] = []
    originals, openings = [], [0] * len(spans)
    for position, word in enumerate(sentence.words):
        for number, span in spans:
            if span.start == position:
                openings[number] = len(words)
                words.append(_MARKERS[number][0])
        originals.append(len(words))
        words.append(word)
        words += [_MARKERS[number][1] for number, span in spans[::-1] if span.end == position + 1]
    return Marked(tuple(words), originals, openings)


def mark_all(sentence: Sentence) -> list[Marked]:
    return [mark(sentence, annotation) for annotation in sentence.annotations]
