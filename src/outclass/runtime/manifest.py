"""The description in a saved model or an export, with the checksums by which damage is found."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .errors import InputError

# git and some archivers change the line ends of these, which changes no answer.
_TEXT = {".json", ".txt", ".md", ".py", ".codes", ".jinja"}
REMEDY = "Copy it again, or make it again in a new folder."


def write_manifest(file: Path, description: dict[str, Any]) -> None:
    """Write it last, since it covers the files that are beside and below it."""
    files = {name: checksum(file.parent / name) for name in names_beside(file)}
    content = json.loads(json.dumps(description | {"files": files}))
    text = json.dumps(content | {"checksum": _digest(content)}, indent=1, ensure_ascii=False)
    file.write_text(f"{text}\n", encoding="utf-8", newline="")


def read_manifest(file: Path, newest_format: int) -> dict[str, Any]:
    """The first releases kept no checksum of the description, and none of a model's files."""
    stored: dict[str, Any] = json.loads(file.read_bytes())
    if stored["format"] > newest_format:
        raise InputError("a newer outclass wrote this; upgrade to load it.", file.parent)
    if "checksum" in stored and stored.pop("checksum") != _digest(stored):
        raise _damaged(file.name, "has changed since it was written", file.parent)
    return stored


def require_intact(folder: Path, checksums: dict[str, str], names: Iterable[str]) -> None:
    for name in names:
        if not (folder / name).is_file():
            raise _damaged(name, "is missing", folder)
        if checksum(folder / name) != checksums.get(name):
            raise _damaged(name, "has changed since it was written", folder)


def names_beside(file: Path) -> list[str]:
    """The folder's other files, without those that Python caches when it runs code there."""
    folder = file.parent
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    kept = (path for path in paths if path != file and not path.match("__pycache__/*.pyc"))
    return sorted(path.relative_to(folder).as_posix() for path in kept)


def checksum(file: Path) -> str:
    if file.suffix in _TEXT:
        return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _digest(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _damaged(name: str, fault: str, folder: Path) -> InputError:
    return InputError(f"this model is damaged: {name} {fault}. {REMEDY}", folder)
