"""Baselines and heads by name, with those from outside the package: a file, or an entry point."""

import importlib.util
import inspect
import re
import sys
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from traceback import extract_tb
from typing import Any, TypeVar

from outclass.files import file_sha256
from outclass.methods.baselines import BASELINES
from outclass.methods.heads import HEADS
from outclass.methods.plugin_code import read_source
from outclass.methods.spec import BaselineSpec, HeadSpec, Spec
from outclass.runtime.errors import InputError, suggest

S = TypeVar("S", bound=Spec)
MODULE_PREFIX = "outclass_plugin_"

baselines = {spec.name: spec for spec in BASELINES}
heads = {spec.name: spec for spec in HEADS}
deferred_plugins: list[Path] = []  # A plug-in imports torch, so these wait for an unknown name.


def register(spec: BaselineSpec | HeadSpec) -> None:
    """Add a plug-in's method. Its code becomes part of the key of every run of it."""
    known: dict[str, Any] = heads if isinstance(spec, HeadSpec) else baselines
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", spec.name):
        raise InputError(
            f"'{spec.name}' cannot name a method. Use lower-case letters, digits and '-'."
        )
    if spec.name in known and known[spec.name].source is None:
        raise InputError(f"outclass already has a method called '{spec.name}'. Rename yours.")
    path = Path(inspect.stack(0)[1].filename)  # This is the caller's file.
    if not path.is_file():
        raise InputError("call `register` from a .py file, whose content identifies the method.")
    known[spec.name] = replace(spec, source=read_source(path))


def baseline_spec(name: str) -> BaselineSpec:
    return _find("baseline", name, baselines)


def head_spec(name: str) -> HeadSpec:
    return _find("head", name, heads)


def _find(kind: str, name: str, specs: dict[str, S]) -> S:
    while name not in specs and deferred_plugins:
        load_plugin(deferred_plugins.pop(0))
    if name not in specs:
        load_entry_points()
    if name not in specs:
        raise InputError(f"unknown {kind} '{name}'. {suggest(name, specs)}")
    return specs[name]


def load_plugin(path: Path) -> None:
    """Run the file, which calls `outclass.methods.register`. The same content runs only once."""
    if not path.is_file():
        raise InputError("there is no such plug-in file.", path)
    name = f"{MODULE_PREFIX}{file_sha256(path)[:16]}"
    if name in sys.modules:
        return
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise InputError("a plug-in is a Python file whose name ends in .py.", path)
    # It may import the modules beside it, which come last so that they hide no installed one.
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(sys.modules[name])
    except Exception as error:
        del sys.modules[name]
        lines = [f.lineno for f in extract_tb(error.__traceback__) if f.filename == spec.origin]
        message = f"the plug-in failed: {type(error).__name__}: {error}"
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise InputError(message, path, line) from error


@cache
def load_entry_points() -> None:
    """Call this only for a name that is not known, as a plug-in imports torch."""
    for entry in entry_points(group="outclass.plugins"):
        try:
            entry.load()
        except Exception as error:
            raise InputError(f"the installed plug-in {entry.value} failed: {error}") from error
