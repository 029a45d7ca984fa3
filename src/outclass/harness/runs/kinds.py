"""Defines the kinds of run, what decides a run's results, and the key that is made from that."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from outclass.encoders.pretrained import Pretrained
from outclass.files import digest
from outclass.harness.robustness.choice import Perturbation
from outclass.methods.setup import Setup
from outclass.runtime.sentences import DecoderName
from outclass.settings import Settings


class RunSpec(Settings):
    """Holds everything that decides a model's weights, and nothing else."""

    data: str  # a digest of the dataset's content
    encoder: str = ""  # Another tool's predictions have none.
    setup: Setup
    sentences: int
    partition: int = 0
    seed: int = 0
    entity_share: float | None = None
    shots: int | None = None  # examples of each label; `sentences` is then partition 0's size
    folds: int | None = None  # under cross-validation, where the partition names a fold
    held_for_dev: int | None = None  # training sentences that stand in for a dev split
    copies: str | None = None  # the groups of near copies, where they decide a fold or a hold-out
    chosen_on: str | None = None  # the dev set on which a tuned run chooses among its members
    hidden: tuple[str, ...] | None = None
    parser: str | None = None  # where the baseline needs parses that the data lacks
    unlabelled: int | None = None  # further training sentences, offered without their labels
    members: tuple[str, ...] | None = None  # the keys of the runs that a derived run reads
    waits_for: str | None = None  # a study that has yet to settle one of the settings

    @property
    def content(self) -> dict[str, Any]:
        """Give what the key is a digest of, which holds no path."""
        # Unset fields are left out, so that adding one keeps the keys of stored runs.
        content = self.model_dump(mode="json", exclude_none=True)
        for method in (content["setup"]["baseline"], content["setup"]["head"]):
            method["options"] |= method.pop("files", {})  # Their content counts, not their paths.
            if "code" in method:
                del method["source"]  # A plug-in's comments and line ends change nothing.
        return content

    @cached_property
    def key(self) -> str:
        return digest(self.content)

    @property
    def torch_seed(self) -> int:
        """Give a seed that all heads share, and that differs by partition to vary the start."""
        return int(digest([self.partition, self.seed])[:8], 16)


@dataclass(frozen=True)
class OwnSet:
    """Describes a further test file that the user names."""

    name: str
    path: Path
    digest: str
    sentences: int
    warnings: tuple[str, ...]
    has_words: bool  # If not, its text is cut into words as the training text is.


@dataclass(frozen=True)
class EvaluationSet:
    """Names a split or a fixed sample of it, perhaps perturbed, or else a file of the user's."""

    split: Literal["test", "dev"] = "test"
    size: int | None = None
    perturbation: Perturbation | None = None
    own: OwnSet | None = None
    for_choosing: bool = False  # dev sentences as training may see them: without hidden labels

    @property
    def name(self) -> str:
        other = self.own or self.perturbation
        return other.name if other else self.split

    @property
    def key(self) -> str:
        if self.own:
            return f"own-{self.own.digest}"
        if self.for_choosing:
            return f"tuning-{self.size}"
        clean = f"{self.split}-{self.size}" if self.size else self.split
        return f"{clean}-{self.name}-{self.perturbation.key}" if self.perturbation else clean

    def key_on(self, data: str) -> str:
        """Give the key of this set of the dataset whose digest is `data`."""
        return digest([data, self.key])

    @property
    def is_split(self) -> bool:
        return not (self.own or self.perturbation)

    @property
    def clean(self) -> "EvaluationSet":
        return EvaluationSet(self.split, self.size)


@dataclass
class Run:
    """Holds a spec and all that is wanted of it. Studies that ask for the same spec share a run."""

    spec: RunSpec
    dataset: str
    evaluations: list[EvaluationSet] = field(default_factory=list)
    members: list["Run"] = field(default_factory=list)  # whose stored scores a derived run reads
    decoders: set[DecoderName] = field(default_factory=set)

    @property
    def with_members(self) -> list["Run"]:
        """List all that the run reads, directly or not, and then the run itself."""
        return [*(part for member in self.members for part in member.with_members), self]

    @property
    def key(self) -> str:
        return self.spec.key

    @property
    def work_digest(self) -> str:
        """This digests all that is wanted of the run, which grows when a later study shares it."""
        return digest([self.key, sorted(e.key for e in self.evaluations), self.wanted_decoders])

    @property
    def wanted_decoders(self) -> list[DecoderName]:
        """List the decoders to measure. A run that is only a member of others gets `greedy`."""
        return sorted(self.decoders) or ["greedy"]

    @property
    def name(self) -> str:
        spec, setup = self.spec, self.spec.setup
        size = f"{spec.shots}-shot" if spec.shots else f"n{spec.sentences}"
        sample = f"{size}-p{spec.partition}-s{spec.seed}"
        return f"{self.dataset}-{setup.baseline.name}-{setup.head.name}-{sample}"


@dataclass(kw_only=True)
class TrainedRun(Run):
    """Trains a model on its sample. It is the only kind of run that needs torch."""

    encoder: Pretrained
    keep_weights: bool = False
    test_set_parser: str | None = None  # further test sets are parsed, whatever the dataset has


class EnsembleRun(Run):
    """Its scores are the mean of its members'."""

    @property
    def name(self) -> str:
        return f"{super().name}-ensemble{len(self.members)}"


@dataclass(kw_only=True)
class TunedRun(Run):
    """Its scores are those of the member that does best on `dev`."""

    dev: EvaluationSet

    @property
    def name(self) -> str:
        return f"{super().name}-tuned"


class RelabelledRun(Run):
    """Its one member's scores are decided anew, by a head that trains nothing."""


@dataclass(kw_only=True)
class ImportedRun(Run):
    """Its scores are another tool's predictions."""

    predictions: Path
    whole: bool = True  # whether they are expected for the whole split, or the scored sentences
