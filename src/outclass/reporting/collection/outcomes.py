"""Runs' gold and predicted sentences, for the few tables that their records cannot fill."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from outclass.datasets.storage import read_dataset
from outclass.harness.experiment.plan import Entry, Plan
from outclass.harness.runs.inputs import RunData
from outclass.harness.runs.kinds import EvaluationSet
from outclass.harness.runs.layout import dataset_file
from outclass.harness.runs.store import Store, StoredRun
from outclass.runtime.decoders import decode, redecide
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Sentence


class Outcome(NamedTuple):
    gold: Sequence[Sentence]
    predicted: Sequence[Sentence]
    scores: Scores


class Outcomes:
    def __init__(self, plan: Plan):
        self.plan, self.store, self.datasets = plan, Store(), cache(read_dataset)
        self.absent: set[str] = set()  # the keys of the runs whose scores were asked for in vain

    def stored(self, entry: Entry, evaluation: EvaluationSet) -> StoredRun | None:
        stored = self.store.open(entry.run)
        if stored and stored.scores(evaluation).exists():
            return stored
        self.absent.add(entry.run.key)
        return None

    def of(self, entry: Entry, evaluation: EvaluationSet) -> Outcome | None:
        if not (stored := self.stored(entry, evaluation)):
            return None
        dataset = self.datasets(dataset_file(self.plan.datasets[entry.cell.dataset]))
        gold = RunData(dataset, entry.run.spec).gold(evaluation)
        scores = redecide(Scores.load(stored.scores(evaluation)), entry.cell.decoder)
        return Outcome(gold, decode(gold, scores), scores)
