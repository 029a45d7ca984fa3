"""Content digests, and writes that appear whole or not at all."""

import glob
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

_LARGE = 1 << 25  # bytes


def digest(value: Any) -> str:
    """A short hash of JSON-like data that ignores the order of keys."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def cache_folder() -> Path:
    """For what is shared by all of a user's working folders."""
    return Path(os.environ.get("OUTCLASS_CACHE") or user_cache_dir("outclass"))


def cached_sha256(path: Path) -> str:
    """For files of gigabytes, which planning should not read every time."""
    now = path.stat()
    if now.st_size < _LARGE:
        return file_sha256(path)
    note = (
        cache_folder() / "checksums" / digest([str(path.resolve()), now.st_size, now.st_ctime_ns])
    )
    with suppress(OSError):
        return note.read_text()
    checksum = file_sha256(path)
    with suppress(OSError):
        write_text(note, checksum)
    return checksum


def text_sha256(path: Path) -> str:
    """The same whichever line ends a checkout gave the file. No large file is in a checkout."""
    if path.stat().st_size >= _LARGE:
        return cached_sha256(path)
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """What killed writers of `path` left behind. Call it only while no other can be alive."""
    for draft in path.parent.glob(f".draft-*-{glob.escape(path.name)}*"):
        remove(draft)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft path; the file or folder made there replaces `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{os.getpid()}-{path.name}")
    former = draft.with_name(f"{draft.name}-former")
    remove(draft)
    try:
        yield draft
        # A rename cannot replace a folder that has files in it. A file never replaces one.
        if path.is_dir() and draft.is_dir():
            path.replace(former)
        draft.replace(path)
    finally:
        remove(draft)
        remove(former)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
