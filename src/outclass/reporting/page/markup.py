"""A table as people read it, and as Markdown and LaTeX. Names from users stay plain text."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from outclass.files import write_text
from outclass.reporting.analysis.phrases import DEMONSTRATION
from outclass.reporting.page import wording
from outclass.reporting.page.facets import Facet

FLOAT_ROWS = 36  # LaTeX cuts off a float that is taller than the page
LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # At the start of a row, these would be read as arguments of the line break before it.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": "--",
        "·": r"$\cdot$",
    }
)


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
    facet: Facet | None = None
    """Whose corpus and encoder are named beside the numbers."""
    export: str = ""
    """Names the Markdown and LaTeX files that also get this grid."""


def changes(blocks: Iterable[object]) -> list[int]:
    """The breaks between rows, given the block that each row belongs to."""
    return [row for row, (above, own) in enumerate(pairwise(blocks), start=1) if above != own]


def write_exports(grids: Iterable[Grid], folder: Path) -> dict[str, str]:
    """Write the exports into `folder`. Gives each export name's file stem."""
    stems: dict[str, str] = {}
    for grid in grids:
        if grid.export:
            stem = stems[grid.export] = wording.file_stem(grid.export, stems.values())
            write_text(folder / f"{stem}.md", markdown(grid))
            write_text(folder / f"{stem}.tex", latex(grid))
    return stems


def markdown(grid: Grid) -> str:
    rows = [
        [MARKDOWN.text(name) for name in grid.header],
        [{"l": ":--", "r": "--:"}[side] for side in _alignment(grid)],
        *([MARKDOWN.entry(entry) for entry in row] for row in grid.rows),
    ]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"{table}\n{MARKDOWN.text(_caption(grid))}\n"


def markdown_paragraph(text: str) -> str:
    """Text that starts a line, where it could also be taken for a list or a rule."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", MARKDOWN.text(text))


def latex(grid: Grid) -> str:
    """A table that is too wide shrinks to the line, and one that is too long goes on in another."""

    def line(cells: Iterable[str]) -> str:
        return " & ".join(cells) + r" \\"

    lines = [r"% Needs \usepackage{booktabs,adjustbox}."]
    for start in range(0, len(grid.rows) or 1, FLOAT_ROWS):
        caption = f"{grid.title} (continued)." if start else _caption(grid)
        lines += [r"\begin{table}", r"\centering", rf"\caption{{{LATEX.text(caption)}}}"]
        lines += [r"\begin{adjustbox}{max width=\linewidth}"]
        lines += [rf"\begin{{tabular}}{{{_alignment(grid)}}}"]
        lines += [r"\toprule", line(map(LATEX.text, grid.header))]
        for index, row in enumerate(grid.rows[start : start + FLOAT_ROWS], start):
            if index == start or index in grid.breaks:
                lines.append(r"\midrule")
            lines.append(line(map(LATEX.entry, row)))
        lines += [r"\bottomrule", r"\end{tabular}", r"\end{adjustbox}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def _alignment(grid: Grid) -> str:
    return ("l" * grid.text_columns).ljust(len(grid.header), "r")


def _caption(grid: Grid) -> str:
    """Names the setting too, as an export is read without its page."""
    sentences = [f"{grid.title}."]
    if grid.facet and grid.facet.about.demonstration:
        sentences.append(f"{wording.capitalised(DEMONSTRATION)}.")
    if grid.facet and grid.facet.naming.common:
        sentences.append(f"{wording.capitalised(grid.facet.naming.common)}.")
    return " ".join([*sentences, grid.caption])


class Markup(NamedTuple):
    escape: Callable[[str], str]
    strong: str
    underlined: str
    subscript: str

    def text(self, text: str) -> str:
        return self.escape(" ".join(text.split()))

    def entry(self, entry: Entry) -> str:
        text = self.text(entry.text)
        if entry.strong:
            text = self.strong % text
        if entry.underlined:
            text = self.underlined % text
        if entry.subscript:
            text += self.subscript % self.text(entry.subscript)
        return f"{text} ({self.text(entry.warning)})" if entry.warning else text


MARKDOWN = Markup(
    lambda text: re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", text),
    strong="**%s**",
    underlined="<ins>%s</ins>",  # GitHub drops <u>
    subscript="<sub>%s</sub>",
)
LATEX = Markup(
    lambda text: text.translate(LATEX_ESCAPES),
    strong=r"\textbf{%s}",
    underlined=r"\underline{%s}",
    subscript=r"\textsubscript{%s}",
)
