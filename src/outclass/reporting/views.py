"""Models a table as people read it, on the page and in its Markdown and LaTeX files."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Styled:
    text: str
    detail: str = ""  # The page shows this under the text, and the files leave it out.
    warning: str = ""
    strong: bool = False
    underlined: bool = False
    subscript: str = ""
    mark: str = ""
    code: bool = False
    colour: str = ""  # The page shows it as a dot.
    marked: Collection[int] = ()  # The page highlights the words at these positions.


class View:
    """`blocks` has a value for each row, and a rule is drawn wherever that changes.

    `groups` has a heading for each column, under which like neighbours are joined. The first
    `text_columns` hold words and the others numbers. `details` says what the entries' details are.
    With an `export` name, the view is also written as Markdown and LaTeX.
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
        groups: Sequence[str] = (),
        blocks: Iterable[object] = (),
        titled_blocks: bool = False,
        folded: bool = False,
        export: str = "",
    ):
        self.title, self.header, self.caption, self.details = title, header, caption, details
        self.rows = [[Styled(e) if isinstance(e, str) else e for e in row] for row in rows]
        self.groups, self.blocks = groups, list(blocks) or [""] * len(self.rows)
        self.titled_blocks = titled_blocks
        self.text_columns, self.folded, self.export = text_columns, folded, export

    @property
    def spans(self) -> list[tuple[str, int]]:
        """Give each group's heading, with the number of its columns."""
        return [(group, len(list(columns))) for group, columns in groupby(self.groups)]

    @property
    def parts(self) -> list[tuple[str, list[list[Styled]]]]:
        """Give each block's title, if it has one, with its rows."""
        blocks = groupby(zip(self.blocks, self.rows, strict=True), key=lambda pair: pair[0])
        return [(str(key) * self.titled_blocks, [row for _, row in rows]) for key, rows in blocks]
