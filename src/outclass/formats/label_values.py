"""What the value in a label's cell means, beyond its name."""

import re
from collections.abc import Collection
from unicodedata import normalize

from outclass.formats.label_files import is_number

UNLABELLED = "-1"  # as Hugging Face's datasets and scikit-learn write it
_WHOLE_NUMBER = re.compile(r"\+?(-?(?:0|[1-9][0-9]*))(?:[.,]0+)?")
_SEPARATOR = re.compile(r"[#,;|\n]")


def one_spelling(label: str) -> str:
    """pandas writes 1 as 1.0 in a column that has an empty cell, and macOS é as two characters."""
    whole = _WHOLE_NUMBER.fullmatch(normalize("NFKC", label))
    return whole[1] if whole else normalize("NFC", label)


def has_unlabelled(labels: Collection[str]) -> bool:
    """Whether -1 stands alone or beside classes that count from 0, and is no end of a scale."""
    if UNLABELLED not in labels or not all(map(is_number, labels)):
        return False
    return min((int(label) for label in labels if label != UNLABELLED), default=0) == 0


def joined_labels(labels: Collection[str]) -> dict[str, bool]:
    """Those that may be several labels in one cell, each with whether the others prove it."""
    parts = {label: frozenset(map(str.strip, _SEPARATOR.split(label))) - {""} for label in labels}
    joined = {label: each for label, each in parts.items() if len(each) > 1}
    if len(joined) == len(labels):  # then it is how they are named, as with FOOD#QUALITY
        return {}
    first = {each: label for label, each in joined.items()}
    return {
        label: first[each] != label or all(one_spelling(part) in labels for part in each)
        for label, each in joined.items()
    }
