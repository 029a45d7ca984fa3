"""Computes flags for each word's spelling, which an uncased encoder never sees."""

from collections.abc import Sequence

SHAPES = 14
SHAPE_WEIGHT = 4  # beside hundreds of numbers of unit variance, a flag of 1 would be lost


def shapes(words: Sequence[str]) -> list[list[bool]]:
    lettered = [word for word in words if any(map(str.isalpha, word))]
    headline = sum(map(str.isupper, lettered)) > len(lettered) / 2
    rows = []
    for position, word in enumerate(words):
        capital, upper, inner = word[:1].isupper(), word.isupper(), position > 0
        case = [capital, upper, word.islower(), capital and not upper]
        context = [not inner, headline, capital and inner, capital and inner and not headline]
        acronym = upper and len(word) > 1 and not headline
        symbols = [any(map(str.isdigit, word)), not any(map(str.isalnum, word)), "-" in word]
        rows.append([*case, *context, acronym, *symbols, len(word) <= 3, len(word) >= 8])
    return rows
