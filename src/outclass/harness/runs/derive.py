"""Makes the runs that train nothing, from other runs' scores or another tool's predictions."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from outclass.datasets.dataset import Dataset
from outclass.formats import Reading
from outclass.formats.predictions import read_predictions, unanswered_as
from outclass.harness.runs.inputs import RunData, split_sentences
from outclass.harness.runs.kinds import EvaluationSet, ImportedRun, RelabelledRun, Run, TunedRun
from outclass.harness.runs.run_records import precision_used
from outclass.harness.runs.store import Store, StoredRun
from outclass.methods.registry import head_spec
from outclass.metrics.official import main_metric
from outclass.runtime.errors import DivergedError, InputError
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores, average, gold_labels
from outclass.runtime.sentences import Sentence


def derive(run: Run, data: RunData, store: Store, draft: StoredRun) -> None:
    finished = _finished_members(run, store)
    members, tuning = list(finished.values()), dict[str, Any]()
    spent = sum(member.read("provenance")["train_seconds"] for member in members)
    if isinstance(run, TunedRun):
        members, tuning = _best_trial(run, data, finished)
    made = [member.read("provenance") for member in members]
    provenance: dict[str, Any] = made[0] | tuning | {"train_seconds": spent}
    used = {part for own in made for part in precision_used(run, own).split(" and ")}
    provenance["precision"] = " and ".join(sorted(used))
    provenance["predict_seconds"] = draft.read("provenance").get("predict_seconds", {})
    for evaluation in run.evaluations:
        start = time.perf_counter()
        scores = [Scores.load(member.scores(evaluation)) for member in members]
        combined = average(scores) if len(scores) > 1 else scores[0]
        if isinstance(run, RelabelledRun):
            combined = head_spec(run.spec.setup.head.name).load()(combined)
        draft.write_scores(evaluation, combined)
        theirs = sum(own["predict_seconds"][evaluation.key] for own in made)
        provenance["predict_seconds"][evaluation.key] = theirs + time.perf_counter() - start
    draft.write("provenance", provenance)


def _finished_members(run: Run, store: Store) -> dict[int, StoredRun]:
    """Open the members, by number. A trial that diverged just loses; any other is needed."""
    finished = {}
    for number, member in enumerate(run.members):
        is_made = not (store.need(member, scores=True) or store.records_of(member).diverged)
        if is_made and (stored := store.open(member)):
            finished[number] = stored
            continue
        status, note = store.failure(member)
        if status != "diverged" or not isinstance(run, TunedRun):
            error = DivergedError if status == "diverged" else InputError
            raise error(f"it needs {member.name}: {note}")
    if not finished:
        raise DivergedError(f"every trial diverged: {store.failure(run.members[0]).note}")
    return finished


def _best_trial(
    run: TunedRun, data: RunData, trials: dict[int, StoredRun]
) -> tuple[list[StoredRun], dict[str, Any]]:
    """Take the first trial with the best dev score. No other score is read."""
    metric = main_metric(data.dataset.metric)
    measured = {number: trial.read("metrics")[run.dev.key] for number, trial in trials.items()}
    best = max(trials, key=lambda number: measured[number]["overall"][metric])
    used = max(measured[best]["sentences"], trials[best].read("provenance")["dev_sentences"])
    chosen = {"trial": best, "dev_value": measured[best]["overall"][metric]}
    return [trials[best]], {"dev_sentences": used, "tuning": chosen}


def import_predictions(run: ImportedRun, data: RunData, draft: StoredRun) -> None:
    for evaluation in run.evaluations:
        predicted = read_imported(run, data, evaluation).sentences
        draft.write_scores(evaluation, _as_scores(data.dataset, predicted))


def read_imported(run: ImportedRun, data: RunData, evaluation: EvaluationSet) -> Reading:
    """Read a tool's answers to the scored sentences, even from a file for the whole split."""
    dataset, scored = data.dataset, data.sentences(evaluation)
    whole = split_sentences(dataset, EvaluationSet(evaluation.split))

    def read(asked: Sequence[Sentence]) -> Reading:
        gold = Reading(dataset.task, "stored", tuple(asked), aspects=dataset.aspects)
        found = read_predictions(run.predictions, gold)
        answers = dict(zip(map(id, asked), found.sentences, strict=True))
        chosen = (unanswered_as(dataset.universum, answers[id(sentence)]) for sentence in scored)
        return replace(found, sentences=tuple(chosen))

    expected, other = (whole, scored) if run.whole else (scored, whole)
    try:
        return read(expected)
    except InputError:
        with suppress(InputError):
            return read(other)
        raise


def _as_scores(dataset: Dataset, predicted: Sequence[Sentence]) -> Scores:
    """Turn decisions into scores, each with a probability of one."""
    tagged, known = dataset.task.finds_spans, [*dataset.splits["train"], *predicted]
    labels = Labels.of(
        known, dataset.universum, dataset.task.unit("token" if tagged else "example")
    )
    asked = map(dataset.task.as_input, predicted)
    counts = [len(sentence.words if tagged else sentence.annotations) for sentence in asked]
    where = np.array([(n, i, i + 1) for n, count in enumerate(counts) for i in range(count)])
    found = gold_labels(predicted, where, labels)
    probabilities = found.astype(float) if labels.multi_label else np.eye(len(labels))[found]
    return Scores(labels, where, probabilities, probabilities.argmax(1))
