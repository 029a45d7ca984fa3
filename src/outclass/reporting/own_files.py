"""Tells outclass's files from a user's in a report that has no record of what was written.

A report in version control has neither that record nor its page, so its README is signed.
"""

import re
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from outclass.reporting.about import read_about
from outclass.reporting.schemas import ABOUT, columns_of, defaults_of, table_names
from outclass.runtime.errors import InputError

README = "README.md"
PICTURE = "figures/outclass-summary"
_SIGNATURE = "<!-- Written by outclass, which replaces this file unless you edit it. {} -->\n"
_PAGE_MARK = b'<p class="kicker">outclass report</p>'
_LINK = re.compile(rb'href="((?:figures|tables)/[a-z0-9_-]+\.(?:png|pdf|svg|md|tex|csv))"')
_COPYING_SECONDS = 60  # A copy or a checkout dates the files in any order.


def signed(text: str, report: Path) -> str:
    """End a README with a checksum of itself and its picture."""
    content = b"".join([text.encode(), *(path.read_bytes() for path in _shown(text, report))])
    return text + _SIGNATURE.format(sha256(content).hexdigest()[:16])


def signed_files(report: Path) -> list[Path]:
    """Give the README and its picture, if neither was edited."""
    if not (readme := report / README).is_file():
        return []
    stored = readme.read_text(encoding="utf-8", errors="replace")
    text = stored.rpartition(_SIGNATURE.partition("{}")[0])[0]
    return [readme, *_shown(text, report)] if signed(text, report) == stored else []


def _shown(text: str, report: Path) -> list[Path]:
    names = re.findall(rf"\]\(({PICTURE}\.(?:png|svg))\)", text)
    return [path for name in names if (path := report / name).is_file()]


def own_files(report: Path) -> list[Path]:
    return [*_tables(report / "tables"), *_drawn(report)]


def _tables(folder: Path) -> list[Path]:
    found = []
    for name in table_names():
        if (path := folder / f"{name}.csv").is_file():
            with path.open(errors="replace") as stream:
                header = set(stream.readline().strip().replace('"', "").split(","))
            header = {column for column in header if name != "settings" or "." not in column}
            if header | set(defaults_of(name)) == set(columns_of(name)):
                found.append(path)
    with suppress(InputError):
        read_about(folder)
        return _unedited([*found, folder / ABOUT], folder / ABOUT)
    return found


def _drawn(report: Path) -> list[Path]:
    """The page links to each figure and export, and holds a copy of each PNG that has no SVG."""
    page = report / "index.html"
    if not page.is_file() or _PAGE_MARK not in (html := page.read_bytes()):
        return []
    linked = {report / name.decode() for name in _LINK.findall(html)}
    linked |= {path.with_suffix(".png") for path in linked if path.suffix == ".pdf"}

    def is_as_drawn(path: Path) -> bool:
        is_embedded = path.suffix == ".png" and path.with_suffix(".svg") not in linked
        return path.is_file() and (not is_embedded or b64encode(path.read_bytes()) in html)

    return _unedited([*filter(is_as_drawn, linked), page], page)


def _unedited(files: list[Path], written_last: Path) -> list[Path]:
    latest = written_last.stat().st_mtime + _COPYING_SECONDS
    return [path for path in files if path.stat().st_mtime <= latest]
