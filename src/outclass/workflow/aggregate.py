"""The step from stored runs to tables."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from outclass.data.datasets import DatasetInfo
from outclass.data.hiding import as_universum, hidden_labels
from outclass.data.records import Dataset
from outclass.data.storage import read_dataset
from outclass.evaluation.bootstrap import Score
from outclass.evaluation.distribution import describe_labels
from outclass.evaluation.metrics import count
from outclass.evaluation.scores import Scores, decode
from outclass.experiment.layout import dataset_file
from outclass.experiment.plan import Plan
from outclass.experiment.runs import EvaluationSet
from outclass.experiment.store import Store, StoredRun
from outclass.reporting.collect import Rows, write_tables
from outclass.workflow.inputs import evaluation_sentences, perturbed_set, split_sentences

_EXAMPLES = 2


def aggregate(plan: Plan, folder: Path) -> None:
    store, datasets = Store(), cache(read_dataset)
    entries = {(entry.axes.study, entry.run.key): entry for entry in plan.entries}

    def scorer(study: str, run_key: str, test_set: str, metric: str) -> tuple[int, Score]:
        """Only the bootstrap over test sentences goes back to the scores and the corpus."""
        entry = entries[study, run_key]
        evaluation = next(one for one in entry.evaluations if one.name == test_set)
        dataset = datasets(dataset_file(plan.datasets[entry.run.dataset]))
        hidden = hidden_labels(dataset, entry.run.spec.hidden or ())
        gold = as_universum(
            dataset, evaluation_sentences(dataset, entry.run.spec.data, evaluation), hidden
        )
        scores = Scores.load(StoredRun(store.folder(entry.run)).scores(evaluation))
        counts = count(dataset.metric, dataset.universum, gold, decode(gold, scores))
        return len(gold), lambda weights: counts.overall(weights)[metric]

    write_tables(plan, store, _data_rows(plan, datasets), folder, scorer)


def _data_rows(plan: Plan, datasets: Callable[[Path], Dataset]) -> Rows:
    """What the tables say of the corpora and of the further test sets."""
    for name, info in plan.datasets.items():
        for table, row in describe_labels(datasets(dataset_file(info))):
            yield table, {"dataset": name} | row
    used = dict.fromkeys((e.axes.study, e.axes.dataset, e.evaluations) for e in plan.entries)
    for study, name, evaluations in used:
        info = plan.datasets[name]
        for evaluation in evaluations:
            for table, row in _test_set_rows(info, datasets(dataset_file(info)), evaluation):
                yield table, {"study": study, "dataset": name, "test_set": evaluation.name} | row


def _test_set_rows(info: DatasetInfo, dataset: Dataset, evaluation: EvaluationSet) -> Rows:
    if own := evaluation.own:
        sizes = {"sentences": own.sentences, "total": own.sentences, "broken": 0}
        yield "test-sets", sizes | dict.fromkeys(("engine", "stand_ins", "resources"), "")
    elif evaluation.perturbation:
        made = perturbed_set(info.digest, evaluation)
        row = {
            "engine": made.engine,
            "stand_ins": "; ".join(made.stand_ins),
            "resources": "; ".join(
                f"{name} {checksum}" for name, checksum in made.resources.items()
            ),
            "sentences": len(made.sentences),
            "total": made.total,
            "broken": made.broken,
            "changed_share": len(made.sentences) / made.total,
        }
        yield "test-sets", row
        clean = split_sentences(dataset, evaluation)
        shown = made.sentences[:_EXAMPLES] if info.quotable else ()
        for origin, after in zip(made.origins, shown, strict=False):
            texts = {"before": " ".join(clean[origin].words), "after": " ".join(after.words)}
            yield "perturbation-examples", texts
