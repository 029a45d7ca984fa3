"""Another tool's predictions, stored as a run."""

from pathlib import Path

import numpy as np

from outclass.data.labels import Labels
from outclass.data.predictions import read_predictions
from outclass.data.readers import Reading, read_file
from outclass.data.records import Dataset, Sentence
from outclass.runs.inputs import RunData, split_sentences
from outclass.runs.kinds import EvaluationSet, Run
from outclass.runs.store import StoredRun
from outclass.scoring.scores import Scores, gold_labels


def store_external(run: Run, data: RunData, draft: StoredRun) -> None:
    """The file answers the whole split, whatever fold or sample of it the run is scored on."""
    assert run.predictions is not None
    for evaluation in run.evaluations:
        whole = tuple(split_sentences(data.dataset, EvaluationSet(evaluation.split)))
        predicted = _read(run.predictions, data.dataset, whole)
        answers = dict(zip(map(id, whole), predicted, strict=True))
        chosen = [answers[id(sentence)] for sentence in data.sentences(evaluation)]
        draft.write_scores(evaluation, _as_scores(data.dataset, chosen))


def _read(path: Path, dataset: Dataset, gold: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
    # Relations may come as SemEval's bare answers, which no format reads alone.
    format = "semeval" if dataset.task == "relation" else read_file(path).format
    numbers = tuple(range(1, len(gold) + 1))
    return read_predictions(
        path, Reading(dataset.task, format, gold, numbers, aspects=dataset.aspects)
    ).sentences


def _as_scores(dataset: Dataset, predicted: list[Sentence]) -> Scores:
    """Each decision with a probability of one."""
    tagged = dataset.task == "ner"
    known = [*dataset.splits["train"], *predicted]
    labels = Labels.of(known, dataset.universum, "token" if tagged else "example")
    counts = [len(one.words if tagged else one.annotations) for one in predicted]
    where = np.array([(n, i, i + 1) for n, count in enumerate(counts) for i in range(count)])
    decisions = gold_labels(predicted, where, labels)
    return Scores(labels, where, np.eye(len(labels))[decisions], decisions)
