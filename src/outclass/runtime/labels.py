"""Defines the labels that a model chooses among."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from .sentences import Sentence, labels_in

# What one candidate is: a word to tag, a span of words, an example that the corpus marks, or a
# text that may have several labels.
Unit = Literal["token", "span", "example", "text"]
UNIVERSUM = 0
UNKNOWN = -1


@dataclass(frozen=True)
class Labels:
    """Label names by index. The first is the Universum, the "other" class."""

    names: tuple[str, ...]
    unit: Unit = "example"

    def __post_init__(self) -> None:
        object.__setattr__(self, "names", tuple(self.names))
        if len(self.names) < 2 or len(set(self.names)) < len(self.names):
            raise ValueError("labels are the Universum and at least one target, each named once")

    def __len__(self) -> int:
        return len(self.names)

    @property
    def multi_label(self) -> bool:
        return self.unit == "text"

    @classmethod
    def of(cls, sentences: Iterable[Sentence], universum: str, unit: Unit) -> "Labels":
        targets = sorted(labels_in(sentences) - {universum})
        if unit == "token":
            targets = [f"{prefix}-{name}" for name in targets for prefix in "BI"]
        return cls((universum, *targets), unit)

    def groups(self) -> dict[str, list[int]]:
        """Group the indices of tags into B, I and O, and others into targets and Universum."""
        groups: dict[str, list[int]] = {}
        for index, name in enumerate(self.names[1:], start=1):
            groups.setdefault(name[0] if self.unit == "token" else "target", []).append(index)
        return groups | {"O" if self.unit == "token" else "Universum": [UNIVERSUM]}


def undirected(label: str) -> str:
    """Drop a relation's direction, so that `Cause-Effect(e2,e1)` gives `Cause-Effect`."""
    return label.removesuffix("(e1,e2)").removesuffix("(e2,e1)")


def label_words(label: str) -> tuple[str, ...]:
    """Split a name such as card_arrival or BookFlight. A code such as LABEL_3 has no words."""
    words = tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower()))
    is_code = re.fullmatch(r"(label|class|intent|category|topic)? ?(.|\D?\d+)?", " ".join(words))
    return () if is_code and label.isascii() else words
