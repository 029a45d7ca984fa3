"""Tells outclass's files from a user's in a report that has no record of what was written."""

import re
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

from outclass.reporting.analysis.about import FILE_NAME, read_about
from outclass.reporting.tables import SCHEMAS
from outclass.runtime.errors import InputError

_PAGE_MARK = b'<p class="kicker">outclass report</p>'
_LINK = re.compile(rb'href="((?:figures|tables)/[a-z0-9_-]+\.(?:png|pdf|svg|md|tex))"')
_COPYING_SECONDS = 60  # a copy or a checkout dates the files in any order


def own_files(report: Path) -> list[Path]:
    return [*_tables(report / "tables"), *_drawn(report)]


def _tables(folder: Path) -> list[Path]:
    about, found = folder / FILE_NAME, []
    for name, schema in SCHEMAS.items():
        if (path := folder / f"{name}.csv").is_file():
            with path.open(errors="replace") as stream:
                header = set(stream.readline().strip().replace('"', "").split(","))
            if header | set(schema.added) == set(schema.columns):
                found.append(path)
    with suppress(InputError):
        read_about(folder)
        return _unedited([*found, about], about)
    return found


def _drawn(report: Path) -> list[Path]:
    """The page links to each figure and export, and holds a copy of each PNG that has no SVG."""
    page = report / "index.html"
    if not page.is_file() or _PAGE_MARK not in (html := page.read_bytes()):
        return []
    linked = {report / name.decode() for name in _LINK.findall(html)}
    linked |= {path.with_suffix(".png") for path in linked if path.suffix == ".pdf"}
    embedded = {
        one for one in linked if one.suffix == ".png" and one.with_suffix(".svg") not in linked
    }
    found = [
        path
        for path in linked
        if path.is_file() and (path not in embedded or b64encode(path.read_bytes()) in html)
    ]
    return _unedited([*found, page], page)


def _unedited(files: list[Path], written_last: Path) -> list[Path]:
    latest = written_last.stat().st_mtime + _COPYING_SECONDS
    return [path for path in files if path.stat().st_mtime <= latest]
