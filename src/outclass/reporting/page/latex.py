"""Lays a view out as LaTeX floats for a paper with one column or two."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import accumulate, groupby, pairwise

from outclass.reporting.page.markup import LATEX, alignment
from outclass.reporting.views import Styled, View

FLOAT_ROWS = 36  # LaTeX cuts off a float that is taller than the page.
_LETTER, _GAP = 0.06, 0.11  # These are the inches of a small letter, and between two columns.
_LONGEST = 45  # An entry with more letters is wrapped.


def latex(view: View, caption: str, label: str, column: float) -> str:
    """A table takes one `column` if it fits, or else the page's width, and shrinks if it must.

    Groups of columns that do not fit go on below. A table that is too long goes on in another.
    """
    kind = "table" if _width(view, range(len(view.header))) <= 1.2 * column else "table*"
    caption_lines = len(caption) // (45 if kind == "table" else 90)
    most = max(FLOAT_ROWS - max(caption_lines - 6, 0), 8)
    floats: list[list[View]] = [[]]
    for band in _bands(view, 1.1 * max(2 * column, 6) if kind == "table*" else math.inf):
        for start in range(0, len(band.rows) or 1, most):
            piece = _part(band, slice(start, start + most), range(len(band.header)))
            used = sum(len(earlier.rows) + 4 for earlier in floats[-1])
            if used and used + len(piece.rows) > most:
                floats.append([])
            floats[-1].append(piece)
    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    for number, pieces in enumerate(floats):
        lines += [rf"\begin{{{kind}}}[tp]", r"\centering\small\setlength{\tabcolsep}{4pt}"]
        lines.append("\n\\par\\medskip\n".join(map(_tabular, pieces)))
        words = f"{view.title} (continued)." if number else caption
        lines += [rf"\caption{{{LATEX.text(words)}}}", *[rf"\label{{tab:{label}}}"] * (not number)]
        lines.append(rf"\end{{{kind}}}")
    return "\n".join(lines) + "\n"


def _width(view: View, columns: Sequence[int]) -> float:
    """Estimate the inches that these columns take."""

    def letters(entry: Styled) -> float:
        warning = len(entry.warning) + 3 if entry.warning else 0
        return len(entry.text) + 0.9 * len(entry.subscript) + len(entry.mark) + warning

    widths: dict[object, float] = defaultdict(float)
    for at in columns:
        longest = max([len(view.header[at]), *(letters(row[at]) for row in view.rows)])
        widths[view.groups[at] if view.groups else None] += _LETTER * min(longest, _LONGEST) + _GAP
    return sum(max(width, _LETTER * len(str(group)) + _GAP) for group, width in widths.items())


def _bands(view: View, room: float) -> list[View]:
    """Split a view between its groups of columns, or within one that is too wide by itself."""
    if not view.groups:
        return [view]
    names = list(range(view.text_columns))
    bands: list[list[int]] = [[]]
    for _, group in groupby(range(len(names), len(view.header)), view.groups.__getitem__):
        columns = list(group)
        fits = _width(view, names + columns) <= room
        for added in [columns] if fits else [[at] for at in columns]:
            if bands[-1] and _width(view, names + bands[-1] + added) > room:
                bands.append([])
            bands[-1] += added
    return [_part(view, slice(None), names + band) for band in bands]


def _part(view: View, rows: slice, columns: Sequence[int]) -> View:
    """Rows that have no number in these columns are left out."""
    part, kept = copy(view), list(zip(view.blocks, view.rows, strict=True))[rows]
    if view.groups:
        kept = [pair for pair in kept if any(pair[1][at].text for at in columns[1:])]
        part.groups = [view.groups[at] for at in columns]
    part.header = [view.header[at] for at in columns]
    part.blocks = [block for block, _ in kept]
    part.rows = [[row[at] for at in columns] for _, row in kept]
    return part


def _entry(entry: Styled) -> str:
    if len(entry.text) <= _LONGEST:
        return LATEX.styled(entry)
    return rf"\parbox[t]{{{_LETTER * _LONGEST:.1f}in}}{{\raggedright {LATEX.styled(entry)}\strut}}"


def _tabular(view: View) -> str:
    def line(entries: Iterable[str]) -> str:
        return " & ".join(entries) + r" \\"

    lines = [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"]
    lines += [rf"\begin{{tabular}}{{{alignment(view)}}}", r"\toprule"]
    if view.groups:
        lines.append(line(rf"\multicolumn{{{n}}}{{c}}{{{LATEX.text(g)}}}" for g, n in view.spans))
        ends = accumulate(count for _, count in view.spans)
        lines.append("".join(rf"\cmidrule(lr){{{a + 1}-{b}}}" for a, b in pairwise(ends)))
    lines.append(line(map(LATEX.text, view.header)))
    for title, rows in view.parts:
        heading = rf"\multicolumn{{{len(view.header)}}}{{l}}{{\textit{{{LATEX.text(title)}}}}}"
        lines += [r"\midrule", *[line([heading])] * bool(title)]
        lines += [line(map(_entry, row)) for row in rows]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}"])
