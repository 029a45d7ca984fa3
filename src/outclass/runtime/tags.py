"""Entities to and from one tag a word, in any of the usual schemes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from .sentences import OUTSIDE, Annotation, Sentence, Span

Scheme = Literal["IOB2", "IO", "IOB1", "BIOES", "BILOU", "BMES"]
SCHEMES: tuple[Scheme, ...] = get_args(Scheme)
UNTYPED = "ENTITY"  # Bare B and I tags have this type.

_TAG = re.compile(r"O|[BIESLUM](?:-\S(?:.*\S)?)?")
_PREFIX = re.compile(r"([BIESLUMbi])[-_](\S.*)|([BI])[.:](\S\S.*)")
_SUFFIX = re.compile(r"(\S.*)[-_]([BIESLUM])")
# The tags of a well-formed entity have these prefixes.
_SHAPES = {
    "IOB2": re.compile("BI*"),
    "IO": re.compile("I+"),
    "IOB1": re.compile("I+"),
    "BIOES": re.compile("S|BI*E"),
    "BILOU": re.compile("U|BI*L"),
    "BMES": re.compile("S|BM*E"),
}


class _Shape(NamedTuple):
    """All that decides whether an entity is well formed."""

    prefixes: str
    follows_its_type: bool

    def suits(self, scheme: Scheme) -> bool:
        if scheme == "IOB1" and self.follows_its_type:
            scheme = "IOB2"  # B parts two entities of one type.
        return _SHAPES[scheme].fullmatch(self.prefixes) is not None


def is_tag(text: str) -> bool:
    return _TAG.fullmatch(text) is not None


def respelt(text: str) -> str:
    """Write B_PER, b-PER or PER-B as B-PER. Any other text stays as it is."""
    if is_tag(text):
        return text
    if found := _PREFIX.fullmatch(text):
        return f"{(found[1] or found[3]).upper()}-{found[2] or found[4]}"
    if found := _SUFFIX.fullmatch(text):
        return f"{found[2]}-{found[1]}"
    return OUTSIDE if text == "o" else text


def to_tags(sentence: Sentence) -> list[str]:
    """Write the sentence's entities in IOB2, which cannot express overlapping ones."""
    tags = [OUTSIDE] * len(sentence.words)
    for entity in sentence.annotations:
        (span,) = entity.spans
        if any(tag != OUTSIDE for tag in tags[span.start : span.end]):
            if any(entity.margins):  # It shares a word with the one before, which keeps the tag.
                continue
            raise ValueError(f"the entities of sentence {sentence.id} overlap")
        tags[span.start : span.end] = [f"I-{entity.label}"] * len(span)
        tags[span.start] = f"B-{entity.label}"
    return tags


def from_tags(
    tags: Sequence[str], strict: bool = False, scheme: Scheme = "IOB2"
) -> tuple[Annotation, ...]:
    """Find the entities that the tags mark.

    By default any scheme is read and an ill-formed entity is repaired, as conlleval and seqeval
    do. With `strict`, only the entities that are well formed in `scheme` are kept.
    """
    return tuple(
        Annotation(tags[start][2:] or UNTYPED, (Span(start, end),))
        for start, end in _chunks(tags)
        if not strict or _shape(tags, start, end).suits(scheme)
    )


def ill_formed(tags: Sequence[str], scheme: Scheme) -> list[int]:
    """Find the first word of each entity that lenient decoding has to repair."""
    return [start for start, end in _chunks(tags) if not _shape(tags, start, end).suits(scheme)]


def detect_scheme(sequences: Iterable[Sequence[str]], among: Sequence[Scheme] = SCHEMES) -> Scheme:
    """Choose the scheme that needs the fewest repairs, or the earlier one on a tie."""
    shapes = Counter(_shape(tags, *chunk) for tags in sequences for chunk in _chunks(tags))
    return max(among, key=lambda scheme: sum(shapes[s] for s in shapes if s.suits(scheme)))


def _chunks(tags: Sequence[str]) -> Iterator[tuple[int, int]]:
    start, previous = 0, OUTSIDE
    for index, tag in enumerate((*tags, OUTSIDE)):
        if previous == OUTSIDE:
            start = index
        elif not (previous[0] in "BIM" and tag[0] in "IMEL" and previous[2:] == tag[2:]):
            yield start, index
            start = index
        previous = tag


def _shape(tags: Sequence[str], start: int, end: int) -> _Shape:
    before = tags[start - 1] if start else OUTSIDE
    prefixes = "".join([tag[0] for tag in tags[start:end]])
    return _Shape(prefixes, before != OUTSIDE and before[2:] == tags[start][2:])
