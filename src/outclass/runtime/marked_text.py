"""Arguments and aspect terms that are marked within a text, as in `the <e1>smoke</e1>`."""

import re
from collections.abc import Sequence
from itertools import accumulate

from .errors import InputError
from .sentences import Span
from .words import Token, span_of, tokenize

ARGUMENTS = ("e1", "e2")


def has_arguments(text: str) -> bool:
    return "<e1>" in text and "<e2>" in text


def has_terms(text: str) -> bool:
    return "<aspect>" in text and "</aspect>" in text


def unmark_arguments(marked: str) -> tuple[str, list[Token], tuple[Span, ...]]:
    """The text without its markers, its words, and the first and second argument."""
    text, places = _unmark(marked, ARGUMENTS)
    if sorted(marker for marker, _ in places) != ["</e1>", "</e2>", "<e1>", "<e2>"]:
        raise InputError(
            "a sentence needs <e1>...</e1> and <e2>...</e2> once each, all on one line."
        )
    at = dict(places)
    return _spans(text, [(name, at[f"<{name}>"], at[f"</{name}>"]) for name in ARGUMENTS])


def unmark_terms(marked: str) -> tuple[str, list[Token], tuple[Span, ...]]:
    """The text without its markers, its words, and each aspect term."""
    text, places = _unmark(marked, ("aspect",))
    if [marker for marker, _ in places] != ["<aspect>", "</aspect>"] * max(len(places) // 2, 1):
        raise InputError("mark each term, as in 'The <aspect>tea</aspect> was cold'.")
    pairs = zip(places[::2], places[1::2], strict=True)
    return _spans(text, [("aspect", start, end) for (_, start), (_, end) in pairs])


def _unmark(marked: str, names: Sequence[str]) -> tuple[str, list[tuple[str, int]]]:
    pieces = re.split(f"(</?(?:{'|'.join(names)})>)", marked)
    offsets = accumulate(map(len, pieces[::2]))
    return "".join(pieces[::2]), list(zip(pieces[1::2], offsets, strict=False))


def _spans(
    text: str, ranges: Sequence[tuple[str, int, int]]
) -> tuple[str, list[Token], tuple[Span, ...]]:
    tokens = tokenize(text, (at for _, start, end in ranges for at in (start, end)))
    spans = []
    for name, start, end in ranges:
        if (span := span_of(tokens, start, end)) is None:
            raise InputError(f"put a word between <{name}> and </{name}>.")
        spans.append(span)
    return text, tokens, tuple(spans)
