"""A frozen encoder's vectors, computed once and shared by all runs and jobs in a folder."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from outclass.files import atomic, digest

MOST_BYTES = 4_000_000_000  # of all encoders together; the files unused for longest go first
_CHUNK = 128  # texts in a file

Compute = Callable[[Sequence[str]], list[Tensor]]


class VectorCache:
    """`folder` has the vectors of one encoder read in one way, and its siblings those of others.

    Files are mapped into memory and not read, so the system can always take that memory back.
    """

    def __init__(self, folder: Path):
        self.folder = folder
        self._files: dict[Path, safe_open] = {}
        self._paths: dict[str, Path] = {}
        self._used: set[str] = set()

    def __getitem__(self, key: str) -> Tensor:
        return self._files[self._paths[key]].get_tensor(key)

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
                    with atomic(path := self.folder / f"{digest(missing)}.safetensors") as draft:
                        draft.write_bytes(content)
                    self._open(path)
        except Timeout:
            return False
        return True

    def _missing(self, keys: Sequence[str]) -> list[str]:
        if any(key not in self._paths for key in keys):
            for path in set(self.folder.glob("[!.]*.safetensors")) - set(self._files):
                with suppress(OSError, SafetensorError):  # it was evicted, or is damaged
                    self._open(path)
        return [key for key in keys if key not in self._paths]

    def _open(self, path: Path) -> None:
        self._files[path] = safe_open(path, "pt")
        self._paths |= dict.fromkeys(self._files[path].keys(), path)

    def _make_room(self, size: int) -> None:
        files = []
        for path in self.folder.parent.glob("*/*.safetensors"):  # with killed jobs' drafts
            with suppress(OSError):
                files.append((path.stat().st_mtime, path.stat().st_size, path))
        excess = size + sum(size for _, size, _ in files) - MOST_BYTES
        for _, size, path in sorted(files):
            if excess > 0:
                path.unlink(missing_ok=True)
                excess -= size


def stored_form(states: Tensor) -> Tensor:
    """Half the size. States are layer-normalised, so half precision holds them well."""
    return states.to("cpu", torch.float16, copy=True)
