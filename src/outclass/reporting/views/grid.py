"""A table as people read it, free of markup."""

from collections.abc import Sequence
from dataclasses import dataclass

from outclass.reporting.stored import Part


@dataclass(frozen=True)
class Entry:
    text: str
    detail: str = ""
    """Smaller, under the text."""
    warning: str = ""
    strong: bool = False
    head: str = ""
    """Shows that head's colour."""


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    caption: str = ""
    text_columns: int = 1
    """So many leading columns hold words; the others hold numbers."""
    folded: bool = False
    part: Part | None = None
    """Whose corpus and encoder are named beside the numbers."""
