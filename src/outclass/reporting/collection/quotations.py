"""The tables of single sentences: disagreements, confident mistakes and perturbed examples.

They never hold the text of a corpus with restricted terms.
"""

import json
import math
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from outclass.datasets.spec import load_dataset
from outclass.files import write_text
from outclass.harness.experiment.cell import EXTERNAL, Cell
from outclass.harness.experiment.plan import Entry, Plan
from outclass.harness.runs.inputs import perturbed_set, split_sentences
from outclass.harness.runs.kinds import EvaluationSet
from outclass.harness.runs.layout import DOWNLOADS, dataset_file, further_set_file
from outclass.metrics.mistakes import Mistake, confident_mistakes
from outclass.reporting.collection.outcomes import Outcomes
from outclass.reporting.tables import make_table, write_table
from outclass.runtime.calibration import confidences
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Origin, Sentence

Rows = Iterator[tuple[str, dict[str, Any]]]  # each with the name of its table
_MOST_DISAGREEMENTS = 200
_MOST_MISTAKES = 100  # of each method
_EXAMPLES = 2  # of each perturbed set
_TABLES = ("disagreements", "mistakes", "perturbation-examples")


def quoted_rows(outcomes: Outcomes, private: Path) -> Rows:
    """The rows that the report may show. The others go into the folder `private`.

    Unless the experiment says otherwise, a report quotes only the packaged samples.
    """
    plan, held_back = outcomes.plan, defaultdict(list)
    found = chain(_disagreement_rows(outcomes), _mistake_rows(outcomes), _example_rows(outcomes))
    for table, row in found:
        quotes = plan.experiment.quotes
        if plan.datasets[row["dataset"]].demonstration if quotes is None else quotes:
            yield table, row
        else:
            held_back[table].append(row)
    for table in _TABLES:
        if held_back[table] or (private / f"{table}.csv").exists():
            write_text(private / ".gitignore", "*\n")  # whatever the folders above say
            write_table(private, table, make_table(table, held_back[table]))


def _example_rows(outcomes: Outcomes) -> Rows:
    for study, name, evaluation in outcomes.plan.test_sets():
        info = outcomes.plan.datasets[name]
        files = dataset_file(info), further_set_file(info.digest, evaluation)
        if evaluation.perturbation and info.quotable and all(map(Path.exists, files)):
            clean = split_sentences(outcomes.datasets(files[0]), evaluation)
            made = perturbed_set(info.digest, evaluation)
            place = {"study": study, "dataset": name, "test_set": evaluation.name}
            for origin, after in zip(made.origins, made.sentences[:_EXAMPLES], strict=False):
                texts = {"before": " ".join(clean[origin].words), "after": " ".join(after.words)}
                yield "perturbation-examples", place | texts


def _disagreement_rows(outcomes: Outcomes) -> Rows:
    for entries in _each_sentence_once(outcomes.plan):
        answers: dict[tuple[int, int, Sentence], dict[Cell, Sentence]] = defaultdict(dict)
        for entry in entries:
            if found := outcomes.of(entry, entry.evaluations[0]):
                for number, gold in enumerate(found.gold):
                    answers[entry.partition, number, gold][entry.cell] = found.predicted[number]
        contested = (
            (key[2], theirs)
            for key, theirs in answers.items()
            if len({frozenset(one.annotations) for one in theirs.values()}) > 1
        )
        for number, (gold, theirs) in enumerate(islice(contested, _MOST_DISAGREEMENTS)):
            shown = {
                "sentence": number,
                "text": " ".join(gold.words + gold.second),
                "gold": _json(gold),
            }
            for cell, predicted in theirs.items():
                correct = set(predicted.annotations) == set(gold.annotations)
                answer = {"predicted": _json(predicted), "correct": int(correct)}
                yield "disagreements", cell._asdict() | shown | answer


def _mistake_rows(outcomes: Outcomes) -> Rows:
    """Of the user's own files. Another tool's predictions come without confidence."""
    plan = outcomes.plan
    origins = cache(partial(_origins, plan))
    made: dict[tuple[Cell, EvaluationSet], list[Mistake]] = defaultdict(list)
    for entry in (entry for entries in _each_sentence_once(plan) for entry in entries):
        info, tested = plan.datasets[entry.cell.dataset], entry.evaluations[0]
        if info.own and entry.cell.baseline != EXTERNAL and (found := outcomes.of(entry, tested)):
            sure = confidences(found.scores, found.predicted)
            mistakes = confident_mistakes(info.task, found.gold, found.predicted, sure)
            made[entry.cell, tested] += mistakes[:_MOST_MISTAKES]
    for (cell, tested), mistakes in made.items():
        mistakes.sort(key=lambda one: -one.confidence)
        for rank, one in enumerate(mistakes[:_MOST_MISTAKES], start=1):
            origin = origins(cell.dataset, tested).get((one.sentence.id, one.sentence.words))
            row = {
                "test_set": tested.name,
                "rank": rank,
                "file": os.path.relpath(origin.file) if origin else "",
                "line": origin.line if origin else 0,
                "kind": one.kind,
                "gold": one.describe(one.gold),
                "predicted": one.describe(one.predicted),
                "log_odds": one.confidence if math.isfinite(one.confidence) else math.nan,
                "text": one.text,
            }
            yield "mistakes", cell._asdict() | row


def _origins(
    plan: Plan, name: str, tested: EvaluationSet
) -> dict[tuple[str, tuple[str, ...]], Origin | None]:
    """From the files as they are now: a stored dataset is shared by all with its sentences."""
    with suppress(InputError):  # they were changed while the runs trained
        dataset = load_dataset(name, plan.experiment.datasets[name], DOWNLOADS)
        return {(one.id, one.words): one.origin for one in split_sentences(dataset, tested)}
    return {}


def _each_sentence_once(plan: Plan) -> Iterator[list[Entry]]:
    """By study and dataset: at the largest size, the first partition or round of folds."""
    groups, firsts = defaultdict(list), dict[Cell, Entry]()
    for entry in plan.entries:
        info, folds = plan.datasets[entry.cell.dataset], entry.run.spec.folds or 1
        head = firsts.setdefault(entry.cell, entry)
        first = (entry.seed, entry.partition // folds) == (head.seed, head.partition // folds)
        if first and (info.own or info.demonstration) and not entry.cell.entity_share:
            groups[entry.cell.study, entry.cell.dataset].append(entry)
    for entries in groups.values():
        largest = max(entry.run.spec.sentences for entry in entries)
        yield [entry for entry in entries if entry.run.spec.sentences == largest]


def _json(sentence: Sentence) -> str:
    return json.dumps(
        [
            {"label": a.label, "spans": [[s.start, s.end] for s in a.spans], "category": a.category}
            for a in sentence.annotations
        ],
        ensure_ascii=False,
    )
