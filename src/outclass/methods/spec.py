"""Describes a baseline or a head without importing it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from outclass.methods.training import RecipeName
from outclass.runtime.labels import Unit
from outclass.runtime.tasks import Task, task_named
from outclass.settings import Settings

if TYPE_CHECKING:
    from outclass.datasets.spec import DatasetInfo


@dataclass(frozen=True)
class Recipe:
    """Holds a method's changes to its own default options and to the training settings."""

    options: Mapping[str, Any] = field(default_factory=dict)
    training: Mapping[str, Any] = field(default_factory=dict)


class Source(NamedTuple):
    path: Path
    sha256: str
    code: str  # This is a digest of its statements and those of its modules.
    modules: tuple[Path, ...]  # These are the user's own files that it imports.


@dataclass(frozen=True, kw_only=True)
class Spec:
    name: str
    summary: str
    implementation: str | type  # With "module:Class", it is imported only when it is used.
    options: type[Settings] = Settings
    version: int = 1  # Raise it when results change, and stored runs are made again.
    tuned: Recipe = Recipe()
    published: Recipe = Recipe()
    # A saved model that is too old to have an option takes this value, and answers as it did.
    former: Mapping[str, Any] = field(default_factory=dict)
    source: Source | None = None  # `register` fills in a plug-in's file.

    def recipe(self, name: RecipeName) -> Recipe:
        return self.tuned if name == "tuned" else self.published

    def load(self) -> Any:
        given = self.implementation
        return resolve_name(given) if isinstance(given, str) else given


@dataclass(frozen=True, kw_only=True)
class BaselineSpec(Spec):
    tasks: tuple[str, ...]  # It also suits any other task that has the input of one of these.
    unit: Unit
    needs_parse: bool = False
    needs_categories: bool = False
    gives_vectors: bool = False  # Asked for a width of zero, it leaves out its last layer.
    # These say what stands in for an option's file if none is named. Reports declare it.
    substitutes: Mapping[str, str] = field(default_factory=dict)

    def suits(self, task: Task) -> bool:
        reads_it = any(task.reads_like(task_named(name)) for name in self.tasks)
        return reads_it and (task.multi_label or self.unit != "text")

    def objection(self, dataset: "DatasetInfo") -> str | None:
        if not self.suits(dataset.task):
            return f"it is for {' and '.join(self.tasks)} tasks, not {dataset.task}"
        if self.needs_categories and dataset.aspects != "categories":
            return "it detects aspect categories, and this dataset has terms"
        return None


@dataclass(frozen=True, kw_only=True)
class HeadSpec(Spec):
    units: tuple[Unit, ...] = ("token", "span", "example")
    full_batch: bool = False  # It is fitted at once to a frozen encoder's vectors, not by steps.
    one_vs_all: bool = False
    fewest_targets: int = 1
    calibrates_on_dev: bool = False  # Its `calibrate` sees dev data, which the tables count.
    needs_f1: bool = False
    learns_universum: bool = True  # Otherwise training ignores its examples.
    self_trains: bool = False  # It also learns from a study's `unlabelled` sentences.
    # A derived head trains nothing. Its implementation is a function of this head's scores.
    derived_from: str | None = None
    # These say how a recipe differs from the method that the head is named for. Reports show it.
    variants: Mapping[RecipeName, str] = field(default_factory=dict)
    # For units that it accepts but was not made for, these say why a score means little.
    mismatches: Mapping[Unit, str] = field(default_factory=dict)

    def objection(self, baseline: BaselineSpec, dataset: "DatasetInfo") -> str | None:
        if dataset.task.multi_label and "text" not in self.units:
            return "it chooses one label, and these texts may have several. Use ova-bce or ova-auc"
        if self.units == ("text",) and not dataset.task.multi_label:
            return "it is for texts that may have several labels"
        if dataset.task.unit(baseline.unit) not in self.units:
            return f"it labels {' or '.join(self.units)}s, and this baseline gives {baseline.unit}s"
        if self.full_batch and not baseline.gives_vectors:
            return (
                "it is fitted to the encoder's own vectors, as word-vectors and text-vectors give"
            )
        if dataset.targets * (2 if baseline.unit == "token" else 1) < self.fewest_targets:
            return f"it learns by telling targets apart, and needs {self.fewest_targets} of them"
        if self.needs_f1 and dataset.metric == "accuracy":
            return "it optimises F1, and this dataset is scored by accuracy"
        return None
