"""What an experiment file asks for, spelt out."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from outclass.datasets.spec import DatasetInfo
from outclass.encoders.pretrained import Pretrained
from outclass.harness.experiment.cell import Cell, Variant, variant_name
from outclass.harness.experiment.claims import ClaimFile
from outclass.harness.experiment.contrasts import Contrast
from outclass.harness.experiment.schema import Experiment
from outclass.harness.experiment.sweeps import Choice
from outclass.harness.runs.kinds import DerivedRun, EvaluationSet, OwnSet, Run, TrainedRun
from outclass.harness.runs.records import Record


class Entry(NamedTuple):
    """One run's place in one study."""

    cell: Cell
    partition: int
    seed: int
    run: Run
    evaluations: tuple[EvaluationSet, ...]


class Skipped(NamedTuple):
    study: str
    what: str
    reason: str


@dataclass
class Plan:
    experiment: Experiment
    folds_asked: dict[str, int] = field(default_factory=dict)  # by study, as in the file
    datasets: dict[str, DatasetInfo] = field(default_factory=dict)
    own_sets: dict[str, list[OwnSet]] = field(default_factory=dict)  # by dataset
    absent: dict[str, str] = field(default_factory=dict)  # optional datasets, and why
    runs: dict[str, Run] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    choices: dict[Cell, Choice] = field(default_factory=dict)  # each cell's head, once settled
    contrasts: list[Contrast] = field(default_factory=list)
    own_claims: dict[str, list[ClaimFile]] = field(default_factory=dict)  # by study
    variants: dict[str, Variant] = field(default_factory=dict)  # by their names in the cells
    skipped: list[Skipped] = field(default_factory=list)
    file: Path = Path()  # where the experiment was read from
    sample_records: dict[str, Record] = field(default_factory=dict)  # by key; see `Sampler`

    @property
    def encoders(self) -> set[Pretrained]:
        return {run.encoder for run in self.runs.values() if isinstance(run, TrainedRun)}

    def test_sets(self) -> list[tuple[str, str, EvaluationSet]]:
        """Each study and dataset with each set that it is scored on."""
        used = dict.fromkeys((e.cell.study, e.cell.dataset, e.evaluations) for e in self.entries)
        return [(study, name, each) for study, name, evaluations in used for each in evaluations]

    def include(self, run: Run) -> Run:
        """Add the run, or add its wishes to the one with the same key. Members come first."""
        if isinstance(run, DerivedRun):
            run.members = [self.include(member) for member in run.members]
        shared = self.runs.setdefault(run.key, run)
        if shared is not run:
            wanted = (*shared.evaluations, *run.evaluations)
            shared.evaluations = list({one.key: one for one in wanted}.values())
        if isinstance(run, TrainedRun) and isinstance(shared, TrainedRun):
            shared.keep_weights |= run.keep_weights
        return shared

    def name_variant(self, *parts: Variant) -> str:
        """The name of a baseline's, a head's and an ensemble's settings together."""
        name = ", ".join(filter(None, map(variant_name, parts)))
        self.variants[name] = {key: value for part in parts for key, value in part.items()}
        return name

    def skip(self, study: str, what: str, reason: str) -> None:
        if (skipped := Skipped(study, what, reason)) not in self.skipped:
            self.skipped.append(skipped)
