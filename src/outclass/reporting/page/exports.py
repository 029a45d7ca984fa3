"""Writes a view as Markdown and as LaTeX. Names from users stay plain text in both."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from outclass.files import write_text
from outclass.reporting.report import Section
from outclass.reporting.text import DEMONSTRATION, capitalised, joined
from outclass.reporting.views import Styled, View

FLOAT_ROWS = 36  # LaTeX cuts off a float that is taller than the page.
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


class Markup(NamedTuple):
    escape: Callable[[str], str]
    strong: str
    underlined: str
    subscript: str

    def text(self, text: str) -> str:
        return self.escape(" ".join(text.split()))

    def styled(self, entry: Styled) -> str:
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
    underlined="<ins>%s</ins>",  # GitHub drops <u>.
    subscript="<sub>%s</sub>",
)
LATEX = Markup(
    lambda text: text.translate(LATEX_ESCAPES),
    strong=r"\textbf{%s}",
    underlined=r"\underline{%s}",
    subscript=r"\textsubscript{%s}",
)


def free_name(folder: Path, name: str, section: Section | None = None) -> Path:
    """Give a path without a suffix that is safe on any file system, and that no file has yet."""
    name = f"{section.study} {section.dataset} {name}" if section else name
    stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:120].strip("-")
    taken = {path.stem for path in folder.glob("*")}
    return folder / (f"{stem}_{len(taken)}" if stem in taken else stem)


def export(view: View, folder: Path, section: Section | None = None) -> View:
    """Write the view's files, if it asks for any, and leave their stem in its `export`."""
    if view.export:
        path = free_name(folder, view.export, section)
        write_text(path.with_suffix(".md"), markdown(view, section))
        write_text(path.with_suffix(".tex"), latex(view, section))
        view.export = path.name
    return view


def markdown(view: View, section: Section | None = None) -> str:
    rows = [
        [MARKDOWN.text(name) for name in view.header],
        [{"l": ":--", "r": "--:"}[side] for side in _alignment(view)],
        *([MARKDOWN.styled(entry) for entry in row] for row in view.rows),
    ]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"{table}\n{MARKDOWN.text(_caption(view, section))}\n"


def markdown_paragraph(text: str) -> str:
    """Escape text that starts a line, where it could also be taken for a list or a rule."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", MARKDOWN.text(text))


def latex(view: View, section: Section | None = None) -> str:
    """A table that is too wide shrinks to the line, and one that is too long goes on in another."""

    def line(entries: Iterable[str]) -> str:
        return " & ".join(entries) + r" \\"

    lines = [r"% Needs \usepackage{booktabs,adjustbox}."]
    for start in range(0, len(view.rows) or 1, FLOAT_ROWS):
        caption = f"{view.title} (continued)." if start else _caption(view, section)
        lines += [r"\begin{table}", r"\centering", rf"\caption{{{LATEX.text(caption)}}}"]
        lines += [r"\begin{adjustbox}{max width=\linewidth}"]
        lines += [rf"\begin{{tabular}}{{{_alignment(view)}}}"]
        lines += [r"\toprule", line(map(LATEX.text, view.header))]
        for index, row in enumerate(view.rows[start : start + FLOAT_ROWS], start):
            if index == start or index in view.breaks:
                lines.append(r"\midrule")
            lines.append(line(map(LATEX.styled, row)))
        lines += [r"\bottomrule", r"\end{tabular}", r"\end{adjustbox}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def _alignment(view: View) -> str:
    return ("l" * view.text_columns).ljust(len(view.header), "r")


def _caption(view: View, section: Section | None) -> str:
    """An export is read without its page, so it names the setting too."""
    told = [DEMONSTRATION * section.corpus.demonstration, section.naming.common] if section else []
    setting = [f"{capitalised(part)}." for part in told if part]
    return joined(f"{view.title}.", *setting, view.caption, by=" ")
