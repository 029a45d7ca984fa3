"""Baselines and heads from outside the package: a Python file, or an entry point."""

import importlib.util
import sys
import traceback
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from outclass.errors import InputError
from outclass.files import file_sha256

GROUP = "outclass.plugins"


def load_plugin(path: Path) -> None:
    """Run the file, which calls `outclass.methods.register`. The same content runs only once."""
    if not path.is_file():
        raise InputError("there is no such plug-in file.", path)
    name = f"outclass_plugin_{file_sha256(path)[:16]}"
    if name in sys.modules:
        return
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise InputError("a plug-in is a Python file whose name ends in .py.", path)
    sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(sys.modules[name])
    except Exception as error:
        del sys.modules[name]
        frames = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == spec.origin
        ]
        line = frames[-1] if frames else getattr(error, "lineno", None)
        raise InputError(
            f"the plug-in failed: {type(error).__name__}: {error}", path, line
        ) from error


@cache
def load_entry_points() -> None:
    """Called only for a name that is not known, as a plug-in imports torch."""
    for entry in entry_points(group=GROUP):
        try:
            entry.load()
        except Exception as error:
            raise InputError(f"the installed plug-in {entry.value} failed: {error}") from error
