"""What the planner knows about a baseline or a head."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from outclass.data.datasets import DatasetInfo
from outclass.data.labels import Unit
from outclass.data.records import Task
from outclass.methods.training import RecipeName
from outclass.settings import Settings


@dataclass(frozen=True)
class Recipe:
    """What a method changes in its own default options and in the training settings."""

    options: Mapping[str, Any] = field(default_factory=dict)
    training: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Spec:
    name: str
    summary: str
    implementation: str  # "module:Class", imported only to train or predict
    options: type[Settings] = Settings
    version: int = 1  # raise it when results change, and stored runs are made again
    tuned: Recipe = Recipe()
    published: Recipe = Recipe()

    def recipe(self, name: RecipeName) -> Recipe:
        return self.tuned if name == "tuned" else self.published

    def load(self) -> Any:
        module, name = self.implementation.split(":")
        return getattr(import_module(module), name)


@dataclass(frozen=True, kw_only=True)
class BaselineSpec(Spec):
    tasks: tuple[Task, ...]
    unit: Unit

    def objection(self, dataset: DatasetInfo) -> str | None:
        if dataset.task not in self.tasks:
            return f"it is for {' and '.join(self.tasks)} tasks, not {dataset.task}"
        return None


@dataclass(frozen=True, kw_only=True)
class HeadSpec(Spec):
    units: tuple[Unit, ...] = ("token", "span", "example")
    one_vs_all: bool = False

    def objection(self, baseline: BaselineSpec, dataset: DatasetInfo) -> str | None:
        if baseline.unit not in self.units:
            return f"it labels {' or '.join(self.units)}s, and this baseline gives {baseline.unit}s"
        return None
