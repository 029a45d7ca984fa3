"""Samples of a split that depend on nothing but their name."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


def shuffled(items: Sequence[T], name: str) -> list[T]:
    # Of Python's generator, only random() is promised to give the same numbers in every version.
    generator = Random(name)
    return sorted(items, key=lambda _: generator.random())


def partition(items: Sequence[T], size: int, number: int) -> list[T]:
    """Draw a training sample. A partition's smaller samples lie within its larger ones."""
    return shuffled(items, f"partition {number}")[:size]


def fixed_sample(items: Sequence[T], size: int | None) -> list[T]:
    """Draw the same `size` items for every run, in their original order."""
    if size is None or size >= len(items):
        return list(items)
    chosen = shuffled(range(len(items)), "fixed sample")[:size]
    return [items[index] for index in sorted(chosen)]
