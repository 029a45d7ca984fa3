"""The step from stored runs to tables."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from outclass.data.datasets import DatasetInfo
from outclass.data.records import Dataset, Sentence
from outclass.data.storage import read_dataset
from outclass.evaluation.bootstrap import Score
from outclass.evaluation.distribution import describe_labels
from outclass.evaluation.metrics import count
from outclass.evaluation.scores import Scores, decode
from outclass.experiment.layout import dataset_file
from outclass.experiment.plan import Entry, Plan
from outclass.experiment.runs import EvaluationSet
from outclass.experiment.store import Store
from outclass.reporting.collect import Rows, write_tables
from outclass.workflow.disagreements import disagreement_rows
from outclass.workflow.inputs import RunData, perturbed_set, split_sentences

_EXAMPLES = 2
_QUOTING = ("disagreements", "perturbation-examples")  # the tables that hold sentences


def aggregate(plan: Plan, folder: Path) -> None:
    store, datasets = Store(), cache(read_dataset)
    entries = {(entry.axes.study, entry.run.key): entry for entry in plan.entries}

    def outcome(
        entry: Entry, test_set: str | None = None
    ) -> tuple[Sequence[Sentence], Sequence[Sentence]] | None:
        """Gold and predictions. Only the error browser and the bootstrap go back to the scores."""
        evaluation = next(one for one in entry.evaluations if test_set in (None, one.name))
        stored = store.open(entry.run)
        if not stored or not stored.scores(evaluation).exists():
            return None
        dataset = datasets(dataset_file(plan.datasets[entry.axes.dataset]))
        gold = RunData(dataset, entry.run.spec).gold(evaluation)
        return gold, decode(gold, Scores.load(stored.scores(evaluation)))

    def scorer(study: str, run_key: str, test_set: str, metric: str) -> tuple[int, Score]:
        entry = entries[study, run_key]
        info, found = plan.datasets[entry.axes.dataset], outcome(entry, test_set)
        assert found is not None
        counts = count(info.metric, info.universum, *found)
        return len(found[0]), lambda weights: counts.overall(weights)[metric]

    rows: Rows = chain(_data_rows(plan, datasets), disagreement_rows(plan, outcome))
    if not plan.experiment.quotes:
        rows = ((table, row) for table, row in rows if table not in _QUOTING)
    write_tables(plan, store, rows, folder, scorer)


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
