"""From text to words and sentences. Entities need finer words, which `word_tokenizer` gives."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import category

from .sentences import Span

# Not \w, which would cut a word at every combining mark. Chinese and Japanese are written without
# spaces, so each of their characters is a word, as each punctuation mark is.
_LETTER = (
    r"[^\s!-/:-@\[-^`{-~\xa1-\xa9\xab-\xb1\xbb\xbf\u2010-\u205e\u20a0-\u20c0"
    r"\u3001-\u30ff\u3400-\u9fff\uff01-\uff0f\uff1a-\uff1f]"
)
# These marks follow such a character: accents, keycaps, voicing and variation selectors.
_MARK = r"[\u0300-\u036f\u20d0-\u20ff\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef]"
_WORD = re.compile(rf"{_LETTER}+(?:(?:['’-]|(?<=\d)[.,:](?=\d)){_LETTER}+)*|\S{_MARK}*")
ABBREVIATIONS = {"al", "approx", "cf", "dr", "fig", "mr", "mrs", "ms", "no", "prof", "st", "vs"}


class Token(NamedTuple):
    """A word and its half-open character offsets."""

    text: str
    start: int
    end: int


Tokenize = Callable[[str], list[Token]]


def tokenize(text: str, breaks: Iterable[int] = ()) -> list[Token]:
    """Find the words and punctuation marks. No token crosses a character offset in `breaks`.

    For a model, those must be part of its input, as a relation's arguments are, and never labels.
    """
    return [
        Token(match.group(), *match.span())
        for start, end in pairwise(sorted({0, len(text), *breaks}))
        for match in _WORD.finditer(text, start, end)
    ]


def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text))


def is_blank(text: str) -> bool:
    """Tell whether the text has only white space and characters of no width, such as U+200B."""
    return all(character.isspace() or category(character) == "Cf" for character in text)


def cut_between(text: str, starts: Iterable[int], tokenizer: Tokenize) -> Iterator[list[Token]]:
    """Yield the words of each sentence. Their offsets count in the whole text, as `starts` do."""
    for start, end in pairwise([0, *starts, len(text)]):
        tokens = tokenizer(text[start:end])
        yield [Token(word, start + left, start + right) for word, left, right in tokens]


def span_of(tokens: Sequence[Token], start: int, end: int) -> Span | None:
    """Find the words between two character offsets, or None if there are none."""
    first = bisect_left(tokens, start, key=lambda token: token.start)
    after = bisect_right(tokens, end, key=lambda token: token.end)
    return Span(first, after) if first < after else None


def sentence_starts(text: str, tokens: Sequence[Token]) -> Iterator[int]:
    for at in range(1, len(tokens)):
        last, word = tokens[at - 1], tokens[at]
        before = tokens[at - 2].text if at > 1 else ""
        is_initial = len(before) == 1 and before.isalpha()
        ends = last.text in ("!", "?") or (
            last.text == "." and not is_initial and before.lower() not in ABBREVIATIONS
        )
        gap = text[last.end : word.start]
        if "\n" in gap or last.text == "。" or (ends and gap and word.text[0].isupper()):
            yield at
