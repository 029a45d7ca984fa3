"""The one way to write where a user says to, so that nothing of theirs is lost."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from typing import Self, TextIO

from outclass import files
from outclass.advice import option
from outclass.runtime.errors import InputError

_MOST_FILES = 100_000  # A folder with more is not ours, and is refused unlisted.


class Destination:
    """A file or folder to write. Make it before the work, so that a refusal comes at once.

    The result appears whole or not at all. It replaces only what was there at the start, and only
    if that has not changed since. Otherwise it is put beside that, and an error says where.
    """

    def __init__(self, out: Path, what: str):
        self.out, self.what = out, what
        self.path = Path(os.path.realpath(out))
        self._found = _state(self.path)
        self._is_stream = self._is_renewable = False

    @classmethod
    def file(
        cls,
        out: Path,
        what: str,
        overwrite: bool = False,
        *,
        inputs: Iterable[Path] = (),
        renewable: bool = False,
        remedy: str = "",
    ) -> Self:
        """`what` names the result in messages, as in "the predictions".

        A `renewable` file needs no `overwrite` while it is exactly as outclass wrote it.
        """
        place = cls(out, what)
        place._is_stream, place._is_renewable = _is_stream(out), renewable
        if out.is_dir():
            raise InputError("this is a folder. Name a file to write.", out)
        if out.is_file() and any(read.exists() and out.samefile(read) for read in inputs):
            raise InputError("this would overwrite the input. Name another file.", out)
        if place._is_stream:
            return place
        may_replace = overwrite or (renewable and place._is_as_written())
        if out.is_file() and out.stat().st_size and not may_replace:
            edited = f", and does not hold {what} as outclass wrote them" if renewable else ""
            raise InputError(f"this file exists{edited}. {remedy or _overwrite()}", out)
        place._prepare()
        return place

    @classmethod
    def folder(cls, out: Path, what: str, overwrite: bool, is_ours: Callable[[Path], bool]) -> Self:
        """`is_ours` tells whether a folder holds nothing but an earlier result of this kind."""
        place = cls(out, what)
        if Path.cwd().is_relative_to(place.path) or place.path.is_mount():
            raise InputError(
                f"{what} needs a folder of its own. Name a new one, such as {out / 'new'}.", out
            )
        if os.path.lexists(place.path) and not place.path.is_dir():
            raise InputError("this exists, and is not a folder. Name a new folder.", out)
        if place._found and not is_ours(place.path):
            raise InputError(
                f"this exists, and is not just {what} as outclass wrote it. Name a new folder.", out
            )
        if place._found and not overwrite:
            raise InputError(f"this folder has an earlier result. {_overwrite()}", out)
        place._prepare()
        return place

    def require_space(self, size: int) -> None:
        if (free := shutil.disk_usage(files.nearest_existing(self.path)).free) < size:
            raise InputError(
                f"{self.what} needs about {size / 1e6:,.0f} MB, and this disk has "
                f"{free / 1e6:,.0f} MB free. Make room, or name a place on another disk.",
                self.out,
            )

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Yield a path at which to make the file or folder."""
        with files.drafting(self.path) as draft:
            try:
                yield draft
            except OSError as error:
                if error.errno and str(error.filename or draft).startswith(str(draft.parent)):
                    raise OSError(error.errno, error.strerror, str(self.out)) from error
                raise
            self._require_unchanged(draft)
            checksum = files.file_sha256(draft) if self._is_renewable else None
            try:
                files.publish(draft, self.path, replace=bool(self._found))
            except OSError:  # Another writer may have filled the folder in this instant.
                self._require_unchanged(draft)
                raise
        if checksum:
            with suppress(OSError):  # Then the next command asks for --overwrite.
                files.write_text(self._note, checksum)

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        """Yield a stream of UTF-8 text. A pipe or a device is written as the text comes."""
        if self._is_stream:
            with self.out.open("a", encoding="utf-8", newline="") as stream:
                yield stream
        else:
            with self.draft() as draft, draft.open("w", encoding="utf-8", newline="") as stream:
                yield stream

    def _prepare(self) -> None:
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise InputError("this is protected from writing. Name another place.", self.out)
        files.remove_drafts(parent := files.nearest_existing(self.path.parent))
        try:
            with files.scratch_folder(parent):
                pass
        except OSError as error:
            raise InputError(
                f"cannot write in {parent} ({error.strerror}). Name another place.", self.out
            ) from None

    def _require_unchanged(self, draft: Path) -> None:
        if _state(self.path) in ({}, self._found):
            return
        stem, suffix = (draft.name, "") if draft.is_dir() else (draft.stem, draft.suffix)
        for free in (self.path.with_name(f"{stem}-{number}{suffix}") for number in count(2)):
            with suppress(FileExistsError):  # Of several writers, only one can create the name.
                free.mkdir() if draft.is_dir() else free.touch(exist_ok=False)
                break
        files.copy_access(self.path, draft)
        draft.replace(free)
        raise InputError(
            f"this appeared or changed while outclass was working, so it is kept as it is. "
            f"Find {self.what} in {free}.",
            self.out,
        )

    @property
    def _note(self) -> Path:
        """This has the checksum of what was written. It is in the cache, to be out of the way."""
        return files.cache_folder() / "written" / files.digest(str(self.path))

    def _is_as_written(self) -> bool:
        with suppress(OSError):
            return self._note.read_text() == files.file_sha256(self.path)
        return False


def _overwrite() -> str:
    return f"Name another, or add {option('overwrite', True)}."


def _state(path: Path) -> dict[Path, tuple[int, ...]]:
    """Return enough to tell that something here was added, replaced or edited."""
    state: dict[Path, tuple[int, ...]] = {}
    for part in islice(path.rglob("*"), _MOST_FILES) if path.is_dir() else [path]:
        with suppress(OSError):
            if "__pycache__" in part.relative_to(path).parts and (
                part.is_dir() or part.suffix == ".pyc"
            ):
                continue  # Running an export's example leaves these.
            found = part.lstat()
            state[part] = () if part.is_dir() else (found.st_ino, found.st_size, found.st_mtime_ns)
    return state


def _is_stream(out: Path) -> bool:
    """A stream is a pipe, a device, or a name such as /dev/stdout for a file that is open."""
    if not out.is_file():
        return out.exists()
    while out.parent.resolve() != Path("/dev/fd").resolve():
        if not out.is_symlink():
            return False
        out = out.parent / out.readlink()
    return True
