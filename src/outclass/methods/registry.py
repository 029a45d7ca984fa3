"""Baselines and heads by name."""

import inspect
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from outclass.errors import InputError, suggest
from outclass.files import file_sha256
from outclass.methods.baselines import BASELINES
from outclass.methods.heads import HEADS
from outclass.methods.plugins import load_entry_points
from outclass.methods.spec import BaselineSpec, HeadSpec, Source, Spec

S = TypeVar("S", bound=Spec)

baselines = {spec.name: spec for spec in BASELINES}
heads = {spec.name: spec for spec in HEADS}


def register(spec: BaselineSpec | HeadSpec) -> None:
    """Add a plug-in's method. Its file's content becomes part of the key of every run of it."""
    known: dict[str, Any] = heads if isinstance(spec, HeadSpec) else baselines
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", spec.name):
        raise InputError(
            f"'{spec.name}' cannot name a method. Use lower-case letters, digits and '-'."
        )
    if spec.name in known and known[spec.name].source is None:
        raise InputError(f"outclass already has a method called '{spec.name}'. Rename yours.")
    path = Path(inspect.stack(0)[1].filename)  # the caller's file
    if not path.is_file():
        raise InputError("call `register` from a .py file, whose content identifies the method.")
    known[spec.name] = replace(spec, source=Source(path.resolve(), file_sha256(path)))


def baseline_spec(name: str) -> BaselineSpec:
    return _find("baseline", name, baselines)


def head_spec(name: str) -> HeadSpec:
    return _find("head", name, heads)


def _find(kind: str, name: str, specs: dict[str, S]) -> S:
    if name not in specs:
        load_entry_points()
    if name not in specs:
        raise InputError(f"unknown {kind} '{name}'. {suggest(name, specs)}")
    return specs[name]
