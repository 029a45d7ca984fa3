"""Raw text cut into words as an entity model's training text was.

Text is cut into segments, and a corpus's conventions say which of them make one word. They are
patterns over the text's shape, which has one symbol for each segment.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from .segments import segment
from .sentences import Sentence
from .words import ABBREVIATIONS, Token

_SHORTENED = ABBREVIATIONS | {"co", "corp", "gen", "gov", "inc", "jr", "ltd", "mt", "sen", "sr"}
_HANGUL = re.compile("[\u1100-\u11ff\uac00-\ud7a3]")
_KOREAN_PARTICLES = set("은는을를의에")
_LONGEST_WORD = 20  # A word in the lexicon has at most so many segments.
_ENOUGH_SENTENCES = 2000  # So many show a corpus's conventions.


class Convention(NamedTuple):
    joins: str
    is_usual: bool  # Most corpora follow it, so it is assumed if the training text has no case.
    shown_by: str | None = None  # This is looked for in the training text, in place of `joins`.


_ANY = "[wAaT0]"
CONVENTIONS = {
    "hyphens": Convention(f"{_ANY}(-{_ANY})+", True),  # well-made
    "apostrophes": Convention(f"{_ANY}('{_ANY})+", True),  # O'Brien
    "acronyms": Convention(r"[Aa](\.[Aa])+\.?", True),  # U.S.
    "abbreviations": Convention(r"[AT]\.(?!$)", True),  # J. and Mr.
    "ampersands": Convention("[wA]&A", True),  # AT&T
    "underscores": Convention(f"{_ANY}(_+{_ANY})+", True),
    "fractions": Convention("0(/0)+", True),
    "currencies": Convention(r"A\$", True),  # C$
    "repeats": Convention(r"([.!?-])\1+", True),
    "addresses": Convention("w://[^ ]+", True, "w://"),
    "domains": Convention(r"w(\.w)+", False),
    "slashes": Convention(f"[wAaT](/{_ANY})+", False),
    "hashtags": Convention(f"[#@]{_ANY}", False),
    "possessives": Convention(f"{_ANY}s", False),  # Germany's
    "contractions": Convention(f"{_ANY}c", False),  # we're
    "particles": Convention("[wAaT0]?[hp]+", False, "hp"),  # Korean, cut at its spaces
    "punctuation": Convention("[^ ]+", False, f"{_ANY},"),  # any text, cut only at its spaces
}


@dataclass(frozen=True)
class WordTokenizer:
    """By default each segment is a word, as in text that is labelled with character spans."""

    conventions: tuple[str, ...] = ()
    lexicon: tuple[str, ...] = ()  # A corpus may mark the words of scripts without spaces.

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "WordTokenizer":
        """Learn from the words of these sentences. Their labels are not read."""
        counts = Counter(word for sentence in sentences for word in sentence.words)
        shapes = {word: "".join(_symbol(part.text) for part in segment(word)) for word in counts}
        if all(len(shape) <= 1 for shape in shapes.values()):
            return cls()
        spread = sentences[:: 1 + len(sentences) // _ENOUGH_SENTENCES]
        rows = [[shapes[word] for word in sentence.words] for sentence in spread]
        followed = tuple(name for name in CONVENTIONS if _is_followed(CONVENTIONS[name], rows))
        kinds = "x" if "particles" in followed else "xhp"
        unspaced = {word for word, shape in shapes.items() if shape and not shape.strip(kinds)}
        longer = sum(counts[word] for word in unspaced if len(shapes[word]) > 1)
        has_words = 5 * longer > sum(counts[word] for word in unspaced)
        return cls(followed, tuple(sorted(unspaced)) if has_words else ())

    @classmethod
    def read(cls, stored: Mapping[str, Sequence[str]] | None) -> "WordTokenizer | None":
        """Restore it from JSON. Only entity models have one, and none of format 1 does."""
        if not stored:
            return None
        if unknown := set(stored["conventions"]) - set(CONVENTIONS):
            raise ValueError(f"unknown ways of cutting words: {', '.join(sorted(unknown))}")
        return cls(tuple(stored["conventions"]), tuple(stored["lexicon"]))

    def __call__(self, text: str) -> list[Token]:
        segments = segment(text)
        if not segments or not (self.conventions or self.lexicon):
            return segments
        slots = list(_with_spaces(segments))
        shape = "".join(_symbol(slot.text) for slot in slots)
        words = [
            match.span()
            for name in self.conventions
            for match in re.finditer(CONVENTIONS[name].joins, shape)
        ]
        for match in re.finditer("[xhp]+", shape) if self.lexicon else ():
            words += self._looked_up(text, slots, *match.span())
        inner = {at for start, end in words for at in range(start + 1, end)}
        edges = pairwise(at for at in range(len(slots) + 1) if at not in inner)
        ranges = ((slots[a].start, slots[b - 1].end) for a, b in edges if shape[a] != " ")
        return [Token(text[start:end], start, end) for start, end in ranges]

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.lexicon)

    def _looked_up(
        self, text: str, slots: Sequence[Token], start: int, end: int
    ) -> Iterator[tuple[int, int]]:
        """Take the longest known word at each place. What lies between is a word, often a name."""
        at = unknown_from = start
        while at < end:
            ends = range(min(at + _LONGEST_WORD, end), at, -1)
            found = (to for to in ends if text[slots[at].start : slots[to - 1].end] in self._known)
            if after := next(found, None):
                yield from ((unknown_from, at), (at, after))
                unknown_from = after
            at = after or at + 1
        yield unknown_from, end


def _is_followed(convention: Convention, rows: Iterable[Sequence[str]]) -> bool:
    """Tell whether the words follow a convention.

    A case in one word outweighs three in several, which may have had spaces all along.
    """
    pattern, balance = re.compile(convention.shown_by or convention.joins), int(convention.is_usual)
    for shapes in rows:
        if matches := list(pattern.finditer("".join(shapes))):
            owners = [number for number, shape in enumerate(shapes) for _ in shape]
            balance += sum(3 if owners[m.start()] == owners[m.end() - 1] else -1 for m in matches)
    return balance > 0


def _with_spaces(segments: Sequence[Token]) -> Iterator[Token]:
    yield segments[0]
    for last, following in pairwise(segments):
        if last.end < following.start:
            yield Token(" ", last.end, following.start)
        yield following


@lru_cache(maxsize=20_000)
def _symbol(part: str) -> str:
    """Give a segment's symbol in a shape. That of punctuation is the mark itself.

    w word, A capital, a small letter, T abbreviation, 0 number, s 's, c another clitic,
    h Korean syllable, p Korean particle, x character of another script without spaces.
    """
    first = part[0]
    if first in "'’":
        return "s" if part[1:] in ("s", "S") else "c" if part[1:].isalpha() else "'"
    if not first.isalpha():
        return "0" if first.isdigit() else first
    if _HANGUL.match(first):
        return "p" if part in _KOREAN_PARTICLES else "h"
    if len(segment(first * 2)) > 1:
        return "x"
    if len(part) == 1:
        return "A" if part.isupper() else "a"
    return "T" if part.lower() in _SHORTENED else "w"
