"""A table as people read it, on the page and in its Markdown and LaTeX files."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Styled:
    text: str
    detail: str = ""  # The page shows this under the text, and the files leave it out.
    warning: str = ""
    strong: bool = False
    underlined: bool = False
    subscript: str = ""
    head: str = ""  # The page shows this head's colour.
    marked: Collection[int] = ()  # The page highlights the words at these positions.


class View:
    """`blocks` has a value for each row, and a rule is drawn wherever that changes.

    The first `text_columns` hold words and the others numbers. `details` says what the entries'
    details are. With an `export` name, the view is also written as Markdown and LaTeX.
    """

    def __init__(
        self,
        title: str,
        header: Sequence[str],
        rows: Iterable[Iterable[str | Styled]],
        caption: str = "",
        *,
        details: str = "",
        text_columns: int = 1,
        blocks: Iterable[object] = (),
        folded: bool = False,
        export: str = "",
    ):
        self.title, self.header, self.caption, self.details = title, header, caption, details
        self.rows = [[Styled(e) if isinstance(e, str) else e for e in row] for row in rows]
        self.breaks = [row for row, (a, b) in enumerate(pairwise(blocks), start=1) if a != b]
        self.text_columns, self.folded, self.export = text_columns, folded, export
