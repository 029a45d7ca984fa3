"""The step from stored runs to tables."""

from functools import cache
from pathlib import Path

from outclass.data.hiding import as_universum, hidden_labels
from outclass.data.storage import read_dataset
from outclass.evaluation.bootstrap import Score
from outclass.evaluation.metrics import count
from outclass.evaluation.scores import Scores, decode
from outclass.experiment.layout import dataset_file
from outclass.experiment.plan import Plan
from outclass.experiment.store import Store, StoredRun
from outclass.reporting.collect import write_tables
from outclass.workflow.inputs import evaluation_sentences


def aggregate(plan: Plan, folder: Path) -> None:
    store, datasets = Store(), cache(read_dataset)
    entries = {(entry.axes.study, entry.run.key): entry for entry in plan.entries}

    def scorer(study: str, run_key: str, test_set: str, metric: str) -> tuple[int, Score]:
        """Only the bootstrap over test sentences goes back to the scores and the corpus."""
        entry = entries[study, run_key]
        evaluation = next(one for one in entry.evaluations if one.name == test_set)
        dataset = datasets(dataset_file(plan.datasets[entry.run.dataset]))
        hidden = hidden_labels(dataset, entry.run.spec.hidden or ())
        gold = as_universum(dataset, evaluation_sentences(dataset, evaluation), hidden)
        scores = Scores.load(StoredRun(store.folder(entry.run)).scores(evaluation))
        counts = count(dataset.metric, dataset.universum, gold, decode(gold, scores))
        return len(gold), lambda weights: counts.overall(weights)[metric]

    corpora = {name: datasets(dataset_file(info)) for name, info in plan.datasets.items()}
    write_tables(plan, store, corpora, folder, scorer)
