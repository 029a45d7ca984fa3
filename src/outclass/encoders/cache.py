"""A frozen encoder's vectors, computed once and shared by all runs and jobs in a folder."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from outclass.files import atomic, digest, file_sha256

MOST_BYTES = 4_000_000_000  # of all encoders together; the files unused for longest go first
_MOST_MAPPED = 150_000_000  # bytes; mapped pages count as the memory of the process
_CHUNK = 128  # texts in a file
_DIGITS = 16
# A file is named by its checksum. No file with another kind of name is read, counted or removed.
_FILES = f"{'[0-9a-f]' * _DIGITS}.safetensors"

Compute = Callable[[Sequence[str]], list[Tensor]]


class VectorCache:
    """`folder` has the vectors of one encoder read in one way, and its siblings those of others.

    Files are mapped into memory and not read, and only those that were used last stay mapped.
    """

    def __init__(self, folder: Path):
        self.folder = folder
        self._paths: dict[str, Path] = {}
        self._sizes: dict[Path, int] = {}  # of the files whose keys are known
        self._mapped: dict[Path, safe_open] = {}  # in the order of their last use
        self._whole: set[Path] = set()  # files are checked when their vectors are first wanted
        self._used: set[str] = set()

    def read(self, keys: Sequence[str], compute: Compute) -> list[Tensor]:
        self.fill(list(dict.fromkeys(keys)), compute)
        found = {}
        for key in keys:
            with suppress(OSError, SafetensorError):  # it was evicted since
                found[key] = self._map(self._paths[key]).get_tensor(key).clone()
        if lost := [key for key in keys if key not in found]:
            found |= zip(lost, compute(lost), strict=True)
        return [found[key] for key in keys]

    def fill(self, keys: Sequence[str], compute: Compute) -> None:
        """Jobs that want the same texts at once share the work, each taking the free chunks."""
        if all(key in self._used for key in keys):
            return
        waiting = [keys[start : start + _CHUNK] for start in range(0, len(keys), _CHUNK)]
        for timeout in (0, -1):
            waiting = [chunk for chunk in waiting if not self._fill(chunk, compute, timeout)]
        self._used.update(keys)
        for path in {self._paths[key] for key in keys}:
            with suppress(OSError):  # it was evicted, or is a colleague's
                os.utime(path)

    def _fill(self, chunk: Sequence[str], compute: Compute, timeout: float) -> bool:
        if not self._missing(chunk):
            return True
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / f"{digest(chunk)[:2]}.lock", timeout=timeout):
                if missing := self._missing(chunk):
                    content = save(dict(zip(missing, compute(missing), strict=True)))
                    self._make_room(len(content))
                    with atomic(path := self.folder / _name(sha256(content).hexdigest())) as draft:
                        draft.write_bytes(content)
                    self._open(path)
                    self._whole.add(path)
        except Timeout:
            return False
        return True

    def _missing(self, keys: Sequence[str]) -> list[str]:
        if any(key not in self._paths for key in keys):
            for path in set(self.folder.glob(_FILES)) - set(self._sizes):
                with suppress(OSError, SafetensorError):  # it was evicted, or is damaged
                    self._open(path)
        for path in {self._paths[key] for key in keys if key in self._paths} - self._whole:
            if _is_whole(path):
                self._whole.add(path)
            else:
                del self._sizes[path]
                self._paths = {key: held for key, held in self._paths.items() if held != path}
        return [key for key in keys if key not in self._paths]

    def _open(self, path: Path) -> None:
        """Learn which keys a file has."""
        size, keys = path.stat().st_size, safe_open(path, "pt").keys()
        self._sizes[path] = size
        self._paths |= {key: path for key in keys if self._paths.get(key) not in self._whole}

    def _map(self, path: Path) -> safe_open:
        if path in self._mapped:
            self._mapped[path] = self._mapped.pop(path)
            return self._mapped[path]
        while self._mapped and sum(map(self._sizes.__getitem__, self._mapped)) > _MOST_MAPPED:
            del self._mapped[next(iter(self._mapped))]
        return self._mapped.setdefault(path, safe_open(path, "pt"))

    def _make_room(self, size: int) -> None:
        files = []
        for path in self.folder.parent.glob(f"*/{_FILES}"):
            with suppress(OSError):
                files.append((path.stat().st_mtime, path.stat().st_size, path))
        excess = size + sum(size for _, size, _ in files) - MOST_BYTES
        for _, size, path in sorted(files):
            if excess > 0:
                with suppress(OSError):  # it was evicted, or is a colleague's
                    path.unlink()
                excess -= size


def _name(checksum: str) -> str:
    return f"{checksum[:_DIGITS]}.safetensors"


def _is_whole(path: Path) -> bool:
    """A damaged file is removed, and its vectors are computed again."""
    with suppress(OSError):
        if path.name == _name(file_sha256(path)):
            return True
        path.unlink()
    return False


def stored_form(states: Tensor) -> Tensor:
    """Half the size. States are layer-normalised, so half precision holds them well."""
    return states.to("cpu", torch.float16, copy=True)
