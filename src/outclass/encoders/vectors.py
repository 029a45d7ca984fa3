"""Static word vectors in GloVe's text format."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from outclass.files import stamp
from outclass.runtime.errors import InputError


def read_vectors(path: Path, limit: int) -> tuple[list[str], np.ndarray]:
    """Read the first `limit` lower-case words, which in GloVe are the commonest, with vectors."""
    return _read(path, limit, stamp(path))


@lru_cache(maxsize=1)
def _read(path: Path, limit: int, version: object) -> tuple[list[str], np.ndarray]:
    found: dict[str, np.ndarray] = {}
    width = 0
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, start=1):
            fields = line.rstrip().replace("\t", " ").split(" ")
            is_header = number == 1 and len(fields) == 2 and all(map(str.isdecimal, fields))
            if is_header or fields == [""]:
                continue
            width = width or len(fields) - 1
            try:
                vector = np.array(fields[-width:], dtype=np.float32)
            except ValueError:
                vector = np.array([np.nan])
            # A few of GloVe's own words have spaces in them, but none ends in a number.
            extra = fields[1:-width]
            if len(fields) <= width or not np.isfinite(vector).all() or _ends_in_number(extra):
                expected = f"a word and {width or 'some'} numbers with spaces between"
                raise InputError(f"expected {expected}, as in a GloVe text file.", path, number)
            if not extra and fields[0] == fields[0].lower():
                found.setdefault(fields[0], vector)
            if len(found) == limit:
                break
    if not found:
        raise InputError("the file has no vectors of lower-case words.", path)
    return list(found), np.stack(list(found.values()))


def _ends_in_number(fields: list[str]) -> bool:
    return bool(fields) and fields[-1].lstrip("-").replace(".", "", 1).isdecimal()
