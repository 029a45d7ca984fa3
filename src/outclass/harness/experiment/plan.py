"""A plan spells out what an experiment file asks for."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import DatasetInfo, describe_dataset, is_local, load_dataset
from outclass.datasets.storage import read_dataset
from outclass.harness.experiment.cell import Cell, Variant, variant_name
from outclass.harness.experiment.claims import ClaimFile
from outclass.harness.experiment.contrasts import Contrast
from outclass.harness.experiment.schema import Experiment
from outclass.harness.experiment.sweeps import Choice
from outclass.harness.runs import layout
from outclass.harness.runs.data_records import record_dataset, record_test_set
from outclass.harness.runs.edits import require_unedited
from outclass.harness.runs.kinds import EvaluationSet, OwnSet, Run, TrainedRun
from outclass.harness.runs.records import Kind, Record, Records
from outclass.harness.runs.run_records import RunRecord
from outclass.harness.runs.store import Store
from outclass.runtime.sentences import Sentence

EntryRecords = dict[EvaluationSet, RunRecord | None]


class Entry(NamedTuple):
    """Places one run in one study. The first of its evaluations is the clean set."""

    cell: Cell
    partition: int
    seed: int
    run: Run
    evaluations: tuple[EvaluationSet, ...]

    @property
    def place(self) -> dict[str, Any]:
        repeat = {"partition": self.partition, "seed": self.seed, "run_key": self.run.key}
        return self.cell._asdict() | repeat

    def records(self, store: Store) -> EntryRecords:
        records = store.records_of(self.run)
        return {tested: records.get(tested, self.cell.decoder) for tested in self.evaluations}


class Skipped(NamedTuple):
    """Says which part of a study is left out, and why."""

    study: str
    what: str
    reason: str

    def __str__(self) -> str:
        return f"Skipped in {self.study}: {self.what}: {self.reason}"


@dataclass
class OwnData:
    """Holds the user's files as planning read them, since their digests stand for just that."""

    datasets: dict[str, Dataset] = field(default_factory=dict)  # by name
    test_sets: dict[OwnSet, tuple[Sentence, ...]] = field(default_factory=dict)


@dataclass
class Plan:
    """A plan has every cell and run of an experiment, and says why others are skipped."""

    experiment: Experiment
    file: Path
    download: bool = False  # whether a corpus is fetched if its text decides the runs
    folds_asked: dict[str, int] = field(default_factory=dict)  # by study, before a smoke test
    datasets: dict[str, DatasetInfo] = field(default_factory=dict)
    own_sets: dict[str, list[OwnSet]] = field(default_factory=dict)  # by dataset
    absent: dict[str, str] = field(default_factory=dict)  # optional datasets, and why
    runs: dict[str, Run] = field(default_factory=dict)
    cells: dict[Cell, list[Entry]] = field(default_factory=lambda: defaultdict(list))
    choices: dict[Cell, Choice] = field(default_factory=dict)  # each cell's head, once settled
    contrasts: list[Contrast] = field(default_factory=list)
    own_claims: dict[str, list[ClaimFile]] = field(default_factory=dict)  # by study
    variants: dict[str, Variant] = field(default_factory=dict)  # by their names in the cells
    skipped: list[Skipped] = field(default_factory=list)
    # Planning writes nothing, so what it finds out waits here with its title, by kind and key.
    new_records: dict[tuple[Kind, str], tuple[str, Record]] = field(default_factory=dict)
    own_data: OwnData = field(default_factory=OwnData)
    _corpora: dict[str, Dataset] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"own_data": OwnData(), "_corpora": {}}

    @property
    def entries(self) -> list[Entry]:
        return [entry for entries in self.cells.values() for entry in entries]

    @property
    def reasons(self) -> str:
        """Say what is skipped and why, in indented lines for the end of a message."""
        return "".join(f"\n  {what}: {reason}" for _, what, reason in self.skipped)

    def firsts(self, study: str | None = None) -> dict[Cell, Entry]:
        """Give each cell of one study, or of all, with the first entry, which stands for it."""
        return {cell: own[0] for cell, own in self.cells.items() if study in (None, cell.study)}

    def is_cross_validated(self, study: str) -> bool:
        return any(entry.run.spec.folds for entry in self.firsts(study).values())

    def test_sets(self) -> list[tuple[str, str, EvaluationSet]]:
        """List each study and dataset with each set that it is scored on."""
        used = dict.fromkeys((c.study, c.dataset, e.evaluations) for c, e in self.firsts().items())
        return [(study, name, tested) for study, name, sets in used for tested in sets]

    def load(self, name: str) -> Dataset | None:
        """Give the dataset as runs see it, unless it is a corpus that has yet to be downloaded."""
        info, options = self.datasets[name], self.experiment.datasets[name]
        is_prepared = layout.dataset_file(info).exists()
        if not (is_prepared or self.download or is_local(name, options, layout.DOWNLOADS)):
            return None
        return replace(self.fetch(name), has_copies=bool(info.copies))

    def fetch(self, name: str) -> Dataset:
        """Give the dataset that its digest stands for, and download it if need be."""
        info, options = self.datasets[name], self.experiment.datasets[name]
        if info.own:
            return self.own_data.datasets[name]
        if name not in self._corpora and (prepared := layout.dataset_file(info)).exists():
            self._corpora[name] = read_dataset(prepared)
        elif name not in self._corpora:
            corpus = load_dataset(name, options, layout.DOWNLOADS)
            if options.parses:
                now = describe_dataset(name, options)
                require_unedited(f"a file of parses for {name}", info.digest, now.digest)
            self._corpora[name] = corpus
        return self._corpora[name]

    def include(self, run: Run) -> Run:
        """Add the run, or add its wishes to the one with the same key. Members come first."""
        run.members = [self.include(member) for member in run.members]
        shared = self.runs.setdefault(run.key, run)
        if shared is not run:
            wanted = (*shared.evaluations, *run.evaluations)
            shared.evaluations = list({tested.key: tested for tested in wanted}.values())
        if isinstance(run, TrainedRun) and isinstance(shared, TrainedRun):
            shared.keep_weights |= run.keep_weights
        return shared

    def name_variant(self, *parts: Variant) -> str:
        """Name a baseline's, a head's and an ensemble's settings together."""
        name = ", ".join(filter(None, map(variant_name, parts)))
        self.variants[name] = {key: value for part in parts for key, value in part.items()}
        return name

    def write_records(self) -> None:
        """Record what planning found out, and the datasets and test sets that are prepared."""
        records = Records()
        for (kind, key), (title, content) in self.new_records.items():
            records.add(kind, title, key, content)
        for info in self.datasets.values():
            record_dataset(info, records)
        for _, name, tested in self.test_sets():
            record_test_set(self.datasets[name], tested, records)

    def skip(self, study: str, what: str, reason: str) -> None:
        if (skipped := Skipped(study, what, reason)) not in self.skipped:
            self.skipped.append(skipped)
