"""The description in a saved model or an export, with the checksums by which damage is found."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import InputError

MODEL, EXPORT = "model.json", "export.json"
FORMATS = {MODEL: 4, EXPORT: 3}
# git and some archivers change the line ends of these, which changes no answer.
_TEXT = {".json", ".txt", ".md", ".py", ".codes", ".jinja"}
_REMEDY = "Copy it again, or make it again in a new folder."


def is_export(folder: Path) -> bool:
    """Tell whether the folder is an export.

    An annotation tool's export.json may lie in a saved model's folder.
    """
    return (folder / EXPORT).is_file() and not (folder / MODEL).exists()


def write_manifest(file: Path, description: dict[str, Any]) -> None:
    """Write it last, since it covers the files that are beside and below it."""
    files = {name: checksum(file.parent / name) for name in names_beside(file)}
    content = json.loads(json.dumps({"format": FORMATS[file.name], **description, "files": files}))
    text = json.dumps(content | {"checksum": _digest(content)}, indent=1, ensure_ascii=False)
    file.write_text(f"{text}\n", encoding="utf-8", newline="")


def read_manifest(file: Path) -> dict[str, Any]:
    """Return a description that is intact and of a known format. Its `files` are not checked."""
    with _told_as_damage(file.parent):
        stored: dict[str, Any] = json.loads(file.read_bytes())
        if stored["format"] > FORMATS[file.name]:
            raise InputError("a newer outclass wrote this; upgrade to load it.", file.parent)
        # The first releases kept no checksum of the description, and none of a model's files.
        if "checksum" in stored and stored.pop("checksum") != _digest(stored):
            raise _damaged(file.name, "has changed since it was written", file.parent)
        return stored | {"files": dict(stored.get("files", {}))}


@contextmanager
def opening(file: Path) -> Iterator[dict[str, Any]]:
    """Yield a description, whose `files` are intact. A failure to read them is told as damage."""
    folder, stored = file.parent, read_manifest(file)
    with _told_as_damage(folder):
        files = stored["files"]
        for name in list(files):
            if file.name == EXPORT and name.endswith((".md", ".py")):
                del files[name]  # The card and the code are the user's to edit.
            elif not (folder / name).is_file():
                raise _damaged(name, "is missing", folder)
            elif checksum(folder / name) != files[name]:
                raise _damaged(name, "has changed since it was written", folder)
        yield stored


@contextmanager
def _told_as_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The readers of graphs and vocabularies raise nothing narrower.
        message = f"not a saved outclass model, or damaged ({error}). {_REMEDY}"
        raise InputError(message, folder) from error


def names_beside(file: Path) -> list[str]:
    """List the folder's other files, without those that Python caches when it runs code there."""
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
    return InputError(f"this model is damaged: {name} {fault}. {_REMEDY}", folder)
