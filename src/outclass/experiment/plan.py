"""What an experiment file asks for, spelt out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from outclass.data.datasets import DatasetInfo
from outclass.experiment.schema import Experiment
from outclass.runs.kinds import EvaluationSet, OwnSet, Run


class Axes(NamedTuple):
    """A point of the grid, as the tables name it."""

    study: str
    dataset: str
    baseline: str
    head: str
    size: str
    recipe: str
    encoder: str
    variant: str
    entity_share: str = ""


class Entry(NamedTuple):
    """One run's place in one study."""

    axes: Axes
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
    skipped: list[Skipped] = field(default_factory=list)

    def include(self, run: Run) -> Run:
        """Add the run, or add its wishes to the one with the same key. Members come first."""
        run.members = [self.include(member) for member in run.members]
        shared = self.runs.setdefault(run.key, run)
        if shared is not run:
            wanted = (*shared.evaluations, *run.evaluations)
            shared.evaluations = list({one.key: one for one in wanted}.values())
        shared.keep_weights |= run.keep_weights
        return shared

    def skip(self, study: str, what: str, reason: str) -> None:
        if (skipped := Skipped(study, what, reason)) not in self.skipped:
            self.skipped.append(skipped)
