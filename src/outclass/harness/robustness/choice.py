"""Lists each engine's transformations, and chooses those that a study means for a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from outclass.datasets.spec import DatasetInfo
from outclass.files import digest, text_sha256
from outclass.harness.robustness.checking import Effect
from outclass.harness.robustness.formats import READERS
from outclass.harness.robustness.lists import WRITTEN
from outclass.runtime.errors import suggest
from outclass.runtime.tasks import NER, RELATION, Task
from outclass.settings import LocalFile, Settings, as_list

# Raise this when the same sentences, lists and seed are perturbed differently.
VERSION = 1
Engine = Literal["builtin", "textflint"]


@dataclass(frozen=True)
class Transformation:
    """Says what a transformation may alter, which lists it reads, and which task it suits."""

    effect: Effect
    lists: tuple[str, ...] = ()
    task: Task | None = None  # None for every task
    respells_entities: bool = False

    def suits(self, task: Task) -> bool:
        return self.task is None or self.task.reads_like(task)

    def effect_on(self, task: Task) -> Effect:
        return Effect.RESPELL_ANY if self.respells_entities and task.finds_spans else self.effect


TRANSFORMATIONS: Mapping[Engine, Mapping[str, Transformation]] = {
    "builtin": {
        "typos": Transformation(Effect.RESPELL_CONTEXT),
        "distractor": Transformation(Effect.SURROUND, ("beginnings", "endings")),
        "swap-entity": Transformation(Effect.SWAP, ("entities",), NER),
        "insert-clause": Transformation(Effect.INSERT, ("clauses",), RELATION),
        "swap-argument": Transformation(Effect.SWAP, (), RELATION),
    },
    "textflint": {
        "SpellingError": Transformation(
            Effect.RESPELL_CONTEXT, ("misspellings",), respells_entities=True
        ),
        "AppendIrr": Transformation(Effect.SURROUND, ("beginnings", "endings")),
        "CrossCategory": Transformation(Effect.SWAP, ("cross-category",), NER),
        "OOV": Transformation(Effect.SWAP, ("oov",), NER),
        "InsertClause": Transformation(Effect.INSERT, ("clauses",), RELATION),
        "SwapEnt": Transformation(Effect.SWAP, ("arguments",), RELATION),
    },
}


class Robustness(Settings):
    engine: Engine = "builtin"
    transformations: Annotated[list[str], BeforeValidator(as_list), Field(min_length=1)] | None = (
        None
    )
    seed: int = 0
    lists: dict[str, LocalFile] = {}

    @field_validator("transformations")
    @classmethod
    def _refuse_unknown_transformations(
        cls, names: list[str] | None, info: ValidationInfo
    ) -> list[str] | None:
        if names is None or "engine" not in info.data:
            return names
        engine = info.data["engine"]
        for name in names:
            if name not in TRANSFORMATIONS[engine]:
                owners = [other for other, known in TRANSFORMATIONS.items() if name in known]
                advice = suggest(name, TRANSFORMATIONS[engine])
                if owners:
                    advice = f"Set 'engine: {owners[0]}' to use it."
                raise ValueError(f"the engine {engine} has no transformation '{name}'. {advice}")
        return list(dict.fromkeys(names))

    @field_validator("lists")
    @classmethod
    def _refuse_unknown_lists(cls, lists: dict[str, Path], info: ValidationInfo) -> dict[str, Path]:
        if engine := info.data.get("engine"):
            known = {name for change in TRANSFORMATIONS[engine].values() for name in change.lists}
            for name in lists:
                if name not in known:
                    advice = suggest(name, known)
                    raise ValueError(f"the engine {engine} has no list '{name}'. {advice}")
        return lists


@dataclass(frozen=True)
class Perturbation:
    """Names one transformation, with all that decides its result but the sentences."""

    engine: Engine
    name: str
    seed: int
    lists: tuple[tuple[str, Path], ...]  # those of the user's that it reads
    key: str  # of the content; never of a path
    checksums: tuple[tuple[Path, str], ...] = ()  # of the user's lists, as the key has them


def choose(settings: Robustness, dataset: DatasetInfo) -> tuple[list[Perturbation], dict[str, str]]:
    """Find the perturbations that suit the dataset, and say why others that were named do not."""
    known = TRANSFORMATIONS[settings.engine]
    suitable = [
        _perturbation(settings, name, dataset.parsed)
        for name in settings.transformations or known
        if known[name].suits(dataset.task)
    ]
    unsuitable = {
        name: f"it is for the task {known[name].task}, not {dataset.task}"
        for name in settings.transformations or ()
        if not known[name].suits(dataset.task)
    }
    return suitable, unsuitable


def _perturbation(settings: Robustness, name: str, parsed: bool) -> Perturbation:
    used = TRANSFORMATIONS[settings.engine][name].lists
    own = {kind: settings.lists[kind] for kind in used if kind in settings.lists}
    for kind, path in own.items():
        READERS[kind](path)  # A faulty list is better refused now than after training.
    files = {kind: own.get(kind) or WRITTEN.get(kind) for kind in used}
    checksums = {kind: text_sha256(path) for kind, path in files.items() if path}
    content = {kind: [kind in own, checksum] for kind, checksum in checksums.items()}
    key = digest([settings.engine, VERSION, name, settings.seed, content, *["parsed"] * parsed])
    planned = tuple((path, checksums[kind]) for kind, path in own.items())
    return Perturbation(settings.engine, name, settings.seed, tuple(own.items()), key, planned)
