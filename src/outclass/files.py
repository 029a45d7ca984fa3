"""Content digests, and writes that appear whole or not at all."""

import hashlib
import json
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from secrets import token_hex
from tempfile import gettempdir
from typing import Any

from platformdirs import user_cache_dir

_LARGE_BYTES = 1 << 25
_DRAFT_DIGITS = 16
_NEW, _FORMER = "new", "former"  # These are folders within a draft's own.


def digest(value: Any) -> str:
    """Return a short hash of JSON-like data that ignores the order of keys."""
    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def cache_folder() -> Path:
    """Return the folder that all of a user's working folders share."""
    return Path(os.environ.get("OUTCLASS_CACHE") or user_cache_dir("outclass"))


def cached_sha256(path: Path) -> str:
    """Remember the checksum of a large file, which planning should not read every time."""
    if path.stat().st_size < _LARGE_BYTES:
        return file_sha256(path)
    note = cache_folder() / "checksums" / digest([str(path.resolve()), stamp(path)])
    with suppress(OSError):
        return note.read_text()
    checksum = file_sha256(path)
    with suppress(OSError):
        write_text(note, checksum)
    return checksum


def text_sha256(path: Path) -> str:
    """Ignore the line ends that a checkout gave the file. No large file is in a checkout."""
    if path.stat().st_size >= _LARGE_BYTES:
        return cached_sha256(path)
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def stamp(path: Path) -> tuple[int, ...]:
    """Return numbers that change when a file is edited or replaced, without reading it."""
    found = path.stat()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield a private folder for this block, by default among the system's temporary files.

    It is locked while it is in use, which is how `remove_drafts` tells that its writer has died.
    """
    if parent is None:
        remove_drafts(parent := Path(gettempdir()))
    folder = parent.absolute() / f".draft-{token_hex(_DRAFT_DIGITS // 2)}"
    with _lock(folder):
        folder.mkdir(0o700)
        try:
            yield folder
        finally:
            _discard(folder)


def remove_drafts(parent: Path) -> None:
    """Clear away what killed writers left in this folder."""
    for folder in parent.glob(f".draft-{'[0-9a-f]' * _DRAFT_DIGITS}"):
        with suppress(OSError):  # It is in use, or has gone.
            if _is_own_folder(folder):
                with _lock(folder):
                    _discard(folder)


def _is_own_folder(path: Path) -> bool:
    """The contents of a link, or of another user's folder, could lead anywhere."""
    found = path.lstat()
    return stat.S_ISDIR(found.st_mode) and (os.name != "posix" or found.st_uid == os.geteuid())


# Listing a folder for every file that is written there would take quadratic time.
_remove_drafts_once = lru_cache(remove_drafts)


def _lock(folder: Path) -> AbstractContextManager[Any]:
    from filelock import FileLock  # It loads asyncio, which commands that only read do without.

    return FileLock(f"{folder}.lock", timeout=0)


def _discard(folder: Path) -> None:
    if (aside := folder / _FORMER).exists() and _is_own_folder(aside):
        for former in aside.iterdir():
            if not os.path.lexists(place := folder.parent / former.name):
                former.rename(place)  # Its writer was stopped between the renames of `publish`.
    shutil.rmtree(folder)
    with suppress(OSError):
        Path(f"{folder}.lock").unlink()


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield a path on the file system of `path`, which is cleared unless it is published."""
    _remove_drafts_once(parent := nearest_existing(path.absolute().parent))
    with scratch_folder(parent) as folder:
        (folder / _NEW).mkdir()
        yield folder / _NEW / path.name


def publish(draft: Path, path: Path, replace: bool = True) -> None:
    """Put a draft in the place of `path`, for the same readers as what it replaces.

    Without `replace`, the system refuses if `path` is a folder that has files in it.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        for part in (draft, *draft.rglob("*")):
            copy_access(path / part.relative_to(draft), part)
    if path.is_dir() and draft.is_dir() and replace:  # A file never replaces a folder.
        (aside := draft.parents[1] / _FORMER).mkdir()
        path.rename(aside / path.name)
    draft.replace(path)


def copy_access(old: Path, new: Path) -> None:
    """Copy the owner, group, mode and access list, as far as the file system has them."""
    with suppress(OSError):
        was, now = old.stat(), new.stat()
        if stat.S_IFMT(was.st_mode) != stat.S_IFMT(now.st_mode):
            return
        shutil.copystat(old, new)
        os.utime(new, ns=(now.st_atime_ns, now.st_mtime_ns))
        if was.st_gid != now.st_gid:
            try:
                os.chown(new, -1, was.st_gid)
            except PermissionError:
                new.chmod(was.st_mode & ~stat.S_IRWXG)  # Those rights were another group's.
        if was.st_uid != now.st_uid:
            os.chown(new, was.st_uid, -1)


def nearest_existing(path: Path) -> Path:
    return next(place for place in (path, *path.parents) if os.path.lexists(place))


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft path; the file or folder made there replaces `path` if the block succeeds.

    This is for outclass's own places. One that a user names is a `destinations.Destination`.
    """
    with drafting(path) as draft:
        yield draft
        publish(draft, path)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
