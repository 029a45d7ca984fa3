"""A table as people read it, free of markup."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from outclass.reporting.stored import Part


@dataclass(frozen=True)
class Entry:
    text: str
    detail: str = ""
    """Smaller, under the text. Exports leave it out."""
    warning: str = ""
    strong: bool = False
    underlined: bool = False
    subscript: str = ""
    head: str = ""
    """Shows that head's colour."""
    marked: Collection[int] = ()
    """The positions of the words that the page highlights."""


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    caption: str = ""
    details: str = ""
    """Says what the entries' details are, where they are shown."""
    text_columns: int = 1
    """So many leading columns hold words; the others hold numbers."""
    breaks: Collection[int] = ()
    """The rows that have a rule above them."""
    folded: bool = False
    part: Part | None = None
    """Whose corpus and encoder are named beside the numbers."""
    export: str = ""
    """Names the Markdown and LaTeX files that also get this grid."""


def changes(blocks: Iterable[object]) -> list[int]:
    """The breaks between rows, given the block that each row belongs to."""
    return [row for row, (above, own) in enumerate(pairwise(blocks), start=1) if above != own]
