"""One form for text that Unicode can spell in several ways, so that all get the same answer.

The normalised form is NFC, with the characters that differ only in how they are drawn replaced by
the ordinary ones. NFKC would go too far: it makes 10² into 102, and breaks Thai and Korean letters.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from .sentences import Sentence
from .words import Token, Tokenize

_DRAWINGS = ("<wide>", "<narrow>", "<small>", "<vertical>", "<font>", "<noBreak>")
_ARABIC_SHAPES = ("<initial>", "<medial>", "<final>", "<isolated>")
_LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ"


def normalise_text(text: str) -> str:
    if text.isascii() or unicodedata.is_normalized("NFKC", text):
        return text
    return unicodedata.normalize("NFC", "".join(map(_ordinary, text)))


def normalise_words(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Normalise each word, which keeps its place."""
    found = []
    for sentence in sentences:
        words, second = (
            tuple(map(normalise_text, part)) for part in (sentence.words, sentence.second)
        )
        is_same = (words, second) == (sentence.words, sentence.second)
        found.append(sentence if is_same else replace(sentence, words=words, second=second))
    return found


@dataclass(frozen=True)
class NormalisingTokenizer:
    """Splits a text's normalised form into words, with offsets into the text as it was given."""

    tokenizer: Tokenize

    def __call__(self, text: str) -> list[Token]:
        if normalise_text(text) == text:
            return self.tokenizer(text)
        parts = list(_composed(text))
        origins = [part for part in parts for _ in part.text]
        return [
            Token(word, origins[start].start, origins[end - 1].end)
            for word, start, end in self.tokenizer("".join(part.text for part in parts))
        ]


def _composed(text: str) -> Iterator[Token]:
    """Yield the normalised form in its smallest parts, such as a letter with its accents."""
    start = 0
    for at in range(1, len(text)):
        following = normalise_text(text[at])
        if not unicodedata.combining(following[0]):
            part = normalise_text(text[start:at])
            if unicodedata.is_normalized("NFC", part[-1] + following):
                yield Token(part, start, at)
                start = at
    yield Token(normalise_text(text[start:]), start, len(text))


@cache
def _ordinary(character: str) -> str:
    kind, _, codes = unicodedata.decomposition(character).partition(" ")
    if kind not in _DRAWINGS + _ARABIC_SHAPES and character not in _LIGATURES:
        return character
    ordinary = "".join(_ordinary(chr(int(code, 16))) for code in codes.split())
    return character if " " in ordinary and not character.isspace() else ordinary
