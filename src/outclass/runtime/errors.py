"""Errors that are the user's to mend, and so are shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(Exception):
    """Bad input. The message says what is wrong and, where one is known, the remedy."""

    def __init__(self, message: str, path: Path | str | None = None, line: int | None = None):
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__(f"{place}: {message}" if place else message)


class DivergedError(ArithmeticError):
    """A loss or a score is no longer a finite number."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Offer the nearest valid name, or all of them when none is near."""
    names = sorted(choices)
    if nearest := get_close_matches(word, names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    between = "; " if any("," in name for name in names) else ", "
    return f"Choose from: {between.join(names)}." if names else "None is available here."
