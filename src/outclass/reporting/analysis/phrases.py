"""The order of sizes and the phrases that the tables share with the page."""

import math
from collections.abc import Iterable, Sequence

import pandas as pd

DEMONSTRATION = "demonstration corpus, not evidence"
MOST_LISTED = 8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = MOST_LISTED) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def between(counts: pd.Series, noun: str) -> str:
    """Either "5 runs" or, where the counts differ, "3 to 5 runs"."""
    fewest, most = counts.min(), counts.max()
    return ("" if fewest == most else f"{fewest:,} to ") + counted(most, noun)


def short_name(encoder: str) -> str:
    return encoder.rpartition("/")[2]


def size_order(size: str) -> float:
    return int(size) if size.isdecimal() else math.inf


def sorted_sizes(sizes: Iterable[str]) -> list[str]:
    return sorted(set(sizes), key=size_order)
