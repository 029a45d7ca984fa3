"""Baselines and heads by name."""

from collections.abc import Mapping
from typing import TypeVar

from outclass.errors import InputError, suggest
from outclass.methods.baselines import BASELINES
from outclass.methods.heads import HEADS
from outclass.methods.spec import BaselineSpec, HeadSpec, Spec

S = TypeVar("S", bound=Spec)

baselines = {spec.name: spec for spec in BASELINES}
heads = {spec.name: spec for spec in HEADS}


def baseline_spec(name: str) -> BaselineSpec:
    return _find("baseline", name, baselines)


def head_spec(name: str) -> HeadSpec:
    return _find("head", name, heads)


def _find(kind: str, name: str, specs: Mapping[str, S]) -> S:
    if name not in specs:
        raise InputError(f"unknown {kind} '{name}'. {suggest(name, specs)}")
    return specs[name]
