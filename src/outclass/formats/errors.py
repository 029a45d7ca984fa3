"""Words the messages about a user's file, which give the place and quote only a little text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from outclass.runtime.errors import InputError

_FROM_THE_FIRST_QUOTE = re.compile(r"""(`\w+: [^`]*`)|(?:: [^:'"]*|\s*)(?<!\w)['"].*""", re.DOTALL)


class Fault(InputError):
    """The file being read has an error. The builder adds the path, and the line if it lacks one."""

    def __init__(self, message: str, line: int | None = None):
        super().__init__(message)
        self.line = line


@contextmanager
def located(path: Path) -> Iterator[None]:
    """Add the path to a fault in a file that no builder is reading."""
    try:
        yield
    except Fault as fault:
        raise InputError(str(fault), path, fault.line) from None


def unexpected(expected: str, value: Any, line: int | None = None) -> Fault:
    if isinstance(value, str) and value.startswith("["):
        return Fault(f"{excerpt(value)} is not a whole list. Mend it, or export it as JSON.", line)
    found = "nothing" if value is None else f"{value!r:.80}"
    return Fault(f"expected {expected}, but found {found}.", line)


def excerpt(text: str, limit: int = 60) -> str:
    """Quote the start of a text. Put it last in a warning, so that a report can leave it out."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def without_excerpts(warning: str) -> str:
    """Cut a warning off before the clause in which it first quotes anything but a key's value."""
    return _FROM_THE_FIRST_QUOTE.sub(r"\1", warning)
