"""What every reader takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from outclass.data.records import Sentence, Task
from outclass.data.tags import SCHEMES, Scheme

AspectLayer = Literal["terms", "categories"]


@dataclass(frozen=True)
class ReadOptions:
    """Overrides of what would be detected. A reader ignores those of other formats."""

    format: str | None = None
    aspects: AspectLayer | None = None
    schemes: tuple[Scheme, ...] = SCHEMES  # the tag schemes to detect among
    strict: bool = False  # leave out ill-formed entities instead of repairing them


@dataclass(frozen=True)
class Reading:
    """A file's sentences, and what was found out in reading them."""

    task: Task
    format: str
    sentences: tuple[Sentence, ...]
    lines: tuple[int, ...]  # where each sentence starts
    warnings: tuple[str, ...] = ()
    aspects: AspectLayer | None = None
    scheme: Scheme | None = None
    repairs: int = 0  # entities that are ill formed in `scheme`


@dataclass(frozen=True)
class Format:
    name: str
    description: str
    recognises: Callable[[str], bool]
    read: Callable[[str, Path, ReadOptions], Reading]


def excerpt(text: str, limit: int = 60) -> str:
    """A user's text, short and with invisible characters spelt out, for a message."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
