"""Slips of the fingers."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    key: row[max(0, i - 1) : i] + row[i + 1 : i + 2]
    for row in _KEYBOARD
    for i, key in enumerate(row)
}


def pick(items: Sequence[T], random: Random) -> T:
    # Of Python's generator, only random() is promised to give the same numbers in every version.
    return items[int(random.random() * len(items))]


def can_mistype(word: str) -> bool:
    return len(word) >= 4 and word.isalpha()


def mistype(word: str, random: Random) -> str:
    """Drop, double or transpose an inner letter, or hit the key beside it."""
    index = pick(range(1, len(word) - 1), random)
    head, letter, tail = word[:index], word[index], word[index + 1 :]
    slips = [head + tail, head + 2 * letter + tail, head + tail[0] + letter + tail[1:]]
    if letter in _NEIGHBOURS:
        slips.append(head + pick(_NEIGHBOURS[letter], random) + tail)
    return pick([slip for slip in slips if slip != word], random)
