"""The last line of a report's README, by which outclass knows it and its picture as its own.

A report in version control has neither its page nor the record of what was written.
"""

import re
from hashlib import sha256
from pathlib import Path

README = "README.md"
PICTURE = "figures/outclass-summary"
_LINE = "<!-- Written by outclass, which replaces this file unless you edit it. {} -->\n"


def sealed(text: str, report: Path) -> str:
    content = b"".join([text.encode(), *(path.read_bytes() for path in _shown(text, report))])
    return text + _LINE.format(sha256(content).hexdigest()[:16])


def sealed_files(report: Path) -> list[Path]:
    """The README and its picture, if neither was edited."""
    if not (readme := report / README).is_file():
        return []
    stored = readme.read_text(encoding="utf-8", errors="replace")
    text = stored.rpartition(_LINE.partition("{}")[0])[0]
    return [readme, *_shown(text, report)] if sealed(text, report) == stored else []


def _shown(text: str, report: Path) -> list[Path]:
    names = re.findall(rf"\]\(({PICTURE}\.(?:png|svg))\)", text)
    return [path for name in names if (path := report / name).is_file()]
