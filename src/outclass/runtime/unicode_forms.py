"""One form for text that Unicode can spell in several ways, so that all get the same answer.

The plain form is NFC, with the characters that differ only in how they are drawn replaced by the
ordinary ones. NFKC would go too far: it makes 10² into 102, and breaks Thai and Korean letters.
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


def plain_form(text: str) -> str:
    if text.isascii() or unicodedata.is_normalized("NFKC", text):
        return text
    return unicodedata.normalize("NFC", "".join(map(_ordinary, text)))


def in_plain_form(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Each word keeps its place."""
    found = []
    for sentence in sentences:
        words, second = (tuple(map(plain_form, part)) for part in (sentence.words, sentence.second))
        is_plain = (words, second) == (sentence.words, sentence.second)
        found.append(sentence if is_plain else replace(sentence, words=words, second=second))
    return found


@dataclass(frozen=True)
class PlainFormTokenizer:
    """It gives the words of a text's plain form, with offsets into the text as it was given."""

    tokenizer: Tokenize

    def __call__(self, text: str) -> list[Token]:
        if plain_form(text) == text:
            return self.tokenizer(text)
        parts = list(_composed(text))
        origins = [part for part in parts for _ in part.text]
        return [
            Token(word, origins[start].start, origins[end - 1].end)
            for word, start, end in self.tokenizer("".join(part.text for part in parts))
        ]


def _composed(text: str) -> Iterator[Token]:
    """Yield the plain form in its smallest parts, such as a letter with its accents."""
    start = 0
    for at in range(1, len(text)):
        following = plain_form(text[at])
        if not unicodedata.combining(following[0]):
            part = plain_form(text[start:at])
            if unicodedata.is_normalized("NFC", part[-1] + following):
                yield Token(part, start, at)
                start = at
    yield Token(plain_form(text[start:]), start, len(text))


@cache
def _ordinary(character: str) -> str:
    kind, _, codes = unicodedata.decomposition(character).partition(" ")
    if kind not in _DRAWINGS + _ARABIC_SHAPES and character not in _LIGATURES:
        return character
    ordinary = "".join(_ordinary(chr(int(code, 16))) for code in codes.split())
    return character if " " in ordinary and not character.isspace() else ordinary
