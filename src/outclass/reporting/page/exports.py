"""Writes a view as Markdown and as LaTeX."""

import re
from pathlib import Path

from outclass.files import write_text
from outclass.reporting.about import About
from outclass.reporting.page.latex import latex
from outclass.reporting.page.markup import MARKDOWN, alignment, markdown_paragraph
from outclass.reporting.report import Section
from outclass.reporting.text import DEMONSTRATION, capitalised, joined
from outclass.reporting.views import View


def free_name(folder: Path, name: str, section: Section | None = None) -> Path:
    """Give a path without a suffix that is safe on any file system, and that no file has yet."""
    stem = _slug(f"{section.study} {section.dataset} {name}" if section else name)[:120].strip("-")
    taken = {path.stem for path in folder.glob("*") if path.suffix != ".csv"}
    return folder / (f"{stem}_{len(taken)}" if stem in taken else stem)


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


def export(view: View, folder: Path, about: About, section: Section | None = None) -> View:
    """Write the view's files, if it asks for any, and leave their stem in its `export`."""
    if view.export:
        path = free_name(folder, view.export, section)
        label, width = _slug(f"{about.name} {path.name}"), about.appearance.width
        write_text(path.with_suffix(".md"), markdown(view, section))
        write_text(path.with_suffix(".tex"), latex(view, _caption(view, section), label, width))
        view.export = path.name
    return view


def markdown(view: View, section: Section | None = None) -> str:
    names = zip(view.groups or [""] * len(view.header), view.header, strict=True)
    rows = [[MARKDOWN.text(joined(*name, by=": ")) for name in names]]
    rows.append([{"l": ":--", "r": "--:"}[side] for side in alignment(view)])
    for title, block in view.parts:
        rows += [[f"*{MARKDOWN.text(title)}*", *[""] * (len(view.header) - 1)]] * bool(title)
        rows += [[MARKDOWN.styled(entry) for entry in row] for row in block]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    caption = markdown_paragraph(_caption(view, section))
    return f"{table}\n{caption}\n" if caption else table


def _caption(view: View, section: Section | None) -> str:
    """An export is read without its page, so it names the setting too."""
    told = [DEMONSTRATION * section.corpus.demonstration, section.setting()] if section else []
    setting = [f"{capitalised(part)}." for part in told if part]
    return joined(view.title and f"{view.title}.", *setting, view.caption, by=" ")
