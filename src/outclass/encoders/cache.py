"""A frozen encoder's vectors, computed once and shared by all runs and jobs in a folder."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import blake2b, sha256
from itertools import groupby
from pathlib import Path

from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from outclass.files import atomic, digest, file_sha256
from outclass.runtime.subwords import Pieces

MOST_BYTES = 4_000_000_000  # All encoders share this. The files unused for longest go first.
_CHUNK = 128  # A file has this many texts.
_DIGITS = 16
# A file is named by its checksum. No file with another kind of name is read, counted or removed.
_FILES = f"{'[0-9a-f]' * _DIGITS}.safetensors"

Compute = Callable[[Sequence[Pieces]], list[Tensor]]


class VectorCache:
    """`folder` has the vectors of one encoder read in one way, and its siblings those of others."""

    def __init__(self, folder: Path):
        self.folder = folder
        self._paths: dict[str, Path] = {}  # These are the files by the keys of their texts.
        self._listed: set[Path] = set()
        self._whole: set[Path] = set()  # A file is checked when its vectors are first wanted.

    def read(self, texts: Sequence[Pieces], compute: Compute) -> list[Tensor]:
        wanted, found = self.fill(texts, compute), dict[str, Tensor]()
        for path, keys in groupby(sorted(wanted, key=self._paths.__getitem__), self._paths.get):
            with suppress(OSError, SafetensorError), safe_open(path, "pt") as file:
                found |= {key: file.get_tensor(key).clone() for key in keys}
        if evicted := [key for key in wanted if key not in found]:
            found |= zip(evicted, compute([wanted[key] for key in evicted]), strict=True)
        return [found[_key(text)] for text in texts]

    def fill(self, texts: Sequence[Pieces], compute: Compute) -> dict[str, Pieces]:
        """Jobs that want the same texts at once share the work, each taking the free chunks."""
        wanted = {_key(text): text for text in texts}
        keys = sorted(wanted, key=lambda key: (len(wanted[key].ids), key))
        waiting = [keys[start : start + _CHUNK] for start in range(0, len(keys), _CHUNK)]
        for timeout in (0, -1):
            for chunk in filter(self._missing, waiting):
                self.folder.mkdir(parents=True, exist_ok=True)
                with (
                    suppress(Timeout),
                    FileLock(self.folder / f"{digest(chunk)[:2]}.lock", timeout),
                ):
                    if missing := self._missing(chunk):
                        self._write(missing, compute([wanted[key] for key in missing]))
        return wanted

    def _write(self, keys: list[str], vectors: list[Tensor]) -> None:
        content = save(dict(zip(keys, vectors, strict=True)))
        self._make_room(len(content))
        with atomic(path := self.folder / _name(sha256(content).hexdigest())) as draft:
            draft.write_bytes(content)
        self._paths |= dict.fromkeys(keys, path)
        self._whole.add(path)

    def _missing(self, keys: Sequence[str]) -> list[str]:
        if any(key not in self._paths for key in keys):
            for path in set(self.folder.glob(_FILES)) - self._listed:
                with suppress(OSError, SafetensorError):  # It was evicted, or is damaged.
                    held = safe_open(path, "pt").keys()
                    self._paths |= {k: path for k in held if self._paths.get(k) not in self._whole}
                    self._listed.add(path)
        for path in {self._paths[key] for key in keys if key in self._paths} - self._whole:
            if _is_whole(path):
                self._whole.add(path)
                with suppress(OSError):  # It is a colleague's.
                    os.utime(path)
            else:
                self._listed.remove(path)
                self._paths = {key: held for key, held in self._paths.items() if held != path}
        return [key for key in keys if key not in self._paths]

    def _make_room(self, size: int) -> None:
        files = []
        for path in self.folder.parent.glob(f"*/{_FILES}"):
            with suppress(OSError):
                files.append((path.stat().st_mtime, path.stat().st_size, path))
        excess = size + sum(size for _, size, _ in files) - MOST_BYTES
        for _, size, path in sorted(files):
            if excess > 0:
                with suppress(OSError):  # It was evicted, or is a colleague's.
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


def _key(text: Pieces) -> str:
    return blake2b(text.ids.tobytes() + text.types.tobytes(), digest_size=12).hexdigest()
