"""Running text, in which a line break is only a space and a blank line ends a paragraph."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .words import Token, Tokenize, cut_between, sentence_starts, tokenize

_LINE_BREAK = re.compile(r"\r\r\n|\r\n|[\r\n]")
_GAP = re.compile(r"\s+")
_LONGEST_SENTENCE = 400  # Text that lacks punctuation is cut after at most so many words.
_WRAPPING_WIDTHS = range(30, 161)
_NEXT_SENTENCE = re.compile(r"\w\w ?[.!?][\"'”’)]* +[\"'“‘(]*(\w)")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*$")


def split_sentences(text: str, tokenizer: Tokenize = tokenize) -> Iterator[Sequence[Token]]:
    """Yield the words of each sentence, with their offsets in the whole text."""
    plain = tokenize(text)
    starts = [plain[at].start for at in sentence_starts(_GAP.sub(_unwrapped, text), plain)]
    for tokens in cut_between(text, starts, tokenizer) if plain else ():
        start = 0
        while len(tokens) - start > _LONGEST_SENTENCE:
            yield tokens[start : (start := _break(tokens, start))]
        yield tokens[start:]


def is_wrapped(text: str) -> bool:
    """Tell whether the lines were broken at a width, and so are not items of their own.

    Most are then too full for the next word and stop within a sentence, and many start in lower
    case although the sentences that start within a line do not. Unlike the lines of a template,
    they do not all start alike.
    """
    lines = [line.rstrip() for line in text.split("\n")]
    breaks = [(line, after.split()[0]) for line, after in pairwise(lines) if line and after]
    if len(breaks) < 5:
        return False
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    full = sum(width - len(word) - 3 <= len(line) <= width + 3 for line, word in breaks)
    ended = sum(bool(_SENTENCE_END.search(line)) for line, _ in breaks)
    continued = sum(word[0].islower() for _, word in breaks)
    within = sum(first.isupper() for line, _ in breaks for first in _NEXT_SENTENCE.findall(line))
    alike = max(Counter(word for _, word in breaks).values())
    return (
        width in _WRAPPING_WIDTHS
        and full >= 0.7 * len(breaks)
        and max(ended, alike) <= 0.6 * len(breaks)
        and continued >= 0.2 * len(breaks)
        and within >= 0.04 * len(breaks)
    )


def _unwrapped(gap: re.Match[str]) -> str:
    """Give white space of the same length, which has a line break only between paragraphs."""
    return ("\n" if len(_LINE_BREAK.findall(gap[0])) > 1 else " ") * len(gap[0])


def _break(tokens: Sequence[Token], start: int) -> int:
    """Break late, and before a word in lower case or a space, which is seldom within a name."""

    def safety(at: int) -> tuple[bool, ...]:
        last, word = tokens[at - 1 : at + 1]
        return word.text.islower(), last.text.islower(), last.end < word.start

    places = range(start + _LONGEST_SENTENCE, start + _LONGEST_SENTENCE // 2, -1)
    return max(places, key=safety)
