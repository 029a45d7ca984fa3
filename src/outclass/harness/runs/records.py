"""`results/records` has small JSON files that are named by their content and never change.

Two such folders merge by copying one into the other, since files of the same name are the same.
"""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from outclass.files import digest, write_text
from outclass.harness.runs.layout import RECORDS
from outclass.runtime.errors import InputError

FORMAT = 1
Kind = Literal["runs", "failures", "datasets", "test-sets", "samples", "encoders"]
Record = dict[str, Any]

_NAME = re.compile(r"[^.].*-([0-9a-f]{16})-([0-9a-f]{16})\.json")  # title, key, digest of content
_LONGEST_TITLE = 120


class Records:
    """Finds and adds records by kind and key. Each kind's folder is listed only once."""

    def __init__(self, root: Path = RECORDS):
        self.root = root
        self._listings: dict[Kind, dict[str, list[Path]]] = {}
        self._read = lru_cache(_read)  # Several questions in a row are about the same run.

    def files(self, kind: Kind, key: str) -> list[Path]:
        if kind not in self._listings:
            self._listings[kind] = defaultdict(list)
            for path in sorted((self.root / kind).glob("*.json")):
                if named := _NAME.fullmatch(path.name):
                    self._listings[kind][named[1]].append(path)
        return self._listings[kind].get(key, [])

    def find(self, kind: Kind, key: str) -> list[Record]:
        return [self._read(path) for path in self.files(kind, key)]

    def first(self, kind: Kind, key: str) -> Record | None:
        """Find the earliest or, of records without a time, the same one on every machine."""
        return min(self.find(kind, key), key=lambda found: found.get("made", ""), default=None)

    def add(self, kind: Kind, title: str, key: str, content: Record) -> Record:
        """Store a record under a title for people, and return it as it will be read."""
        record: Record = json.loads(json.dumps({"format": FORMAT} | content))
        title = re.sub(r"[^A-Za-z0-9_-]+", "_", title)[:_LONGEST_TITLE]
        path = self.root / kind / f"{title}-{key}-{digest(record)}.json"
        if path not in self.files(kind, key):
            compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
            lines = (f'"{name}": {compact(value)}' for name, value in record.items())
            write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")
            self._listings[kind][key].append(path)
        return record


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _read(path: Path) -> Record:
    """Read a record, and check it against the digest in its name.

    The digest is of the values, so that a checkout may change line ends and a tool indent.
    """
    try:
        record = json.loads(path.read_bytes())
    except ValueError:
        record = None
    if not path.stem.endswith(digest(record)):
        raise InputError(
            "this record was changed or cut short. Restore it from its source, "
            "or delete it to have it made again.",
            path,
        )
    if record["format"] > FORMAT:
        raise InputError("a newer outclass wrote this record; upgrade to use it.", path)
    return record
