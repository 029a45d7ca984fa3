"""Makes the tables of single sentences: disagreements, confident mistakes and perturbed examples.

They never hold the text of a corpus with restricted terms.
"""

import json
import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from outclass.files import write_text
from outclass.harness.experiment.cell import EXTERNAL, Cell
from outclass.harness.experiment.plan import Entry, Plan
from outclass.harness.runs.inputs import RunData, perturbed_set, split_sentences
from outclass.harness.runs.kinds import EvaluationSet
from outclass.harness.runs.layout import dataset_file, further_set_file
from outclass.harness.runs.store import Store, StoredRun
from outclass.metrics.mistakes import Mistake, confident_mistakes
from outclass.reporting.collection.corpora import Rows
from outclass.reporting.tables import make_table, write_table
from outclass.runtime.calibration import confidences
from outclass.runtime.decoders import decode, redecide
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Sentence

_MOST_DISAGREEMENTS = 200
_MOST_MISTAKES = 100  # Each method keeps so many.
_EXAMPLES = 2  # Each perturbed set shows so many.
_TABLES = ("disagreements", "mistakes", "perturbation-examples")
_Answers = dict[tuple[int, int, Sentence], dict[Cell, Sentence]]  # by partition, number and gold


class Decoded(NamedTuple):
    gold: Sequence[Sentence]
    predicted: Sequence[Sentence]
    scores: Scores


class StoredScores:
    """Reads runs' scores, for the few tables that their records cannot fill."""

    def __init__(self, plan: Plan):
        self.plan, self.store = plan, Store()
        self.absent: set[str] = set()  # The scores of these runs were asked for in vain.

    def open(self, entry: Entry) -> StoredRun | None:
        stored = self.store.open(entry.run)
        if stored and stored.scores(entry.evaluations[0]).exists():
            return stored
        self.absent.add(entry.run.key)
        return None

    def decoded(self, entry: Entry) -> Decoded | None:
        if not (stored := self.open(entry)):
            return None
        dataset = self.plan.fetch(entry.cell.dataset)
        gold = RunData(dataset, entry.run.spec).gold(entry.evaluations[0])
        scores = redecide(Scores.load(stored.scores(entry.evaluations[0])), entry.cell.decoder)
        return Decoded(gold, decode(gold, scores), scores)


def quoted_rows(scores: StoredScores, private: Path) -> Rows:
    """Give the rows that the report may show. The others go into the folder `private`.

    Unless the experiment says otherwise, a report quotes only the packaged samples.
    """
    plan, held_back = scores.plan, defaultdict(list)
    found = chain(_answer_rows(scores), _example_rows(scores))
    for table, row in found:
        quotes = plan.experiment.quotes
        if plan.datasets[row["dataset"]].demonstration if quotes is None else quotes:
            yield table, row
        else:
            held_back[table].append(row)
    for table in _TABLES:
        if held_back[table] or (private / f"{table}.csv").exists():
            write_text(private / ".gitignore", "*\n")  # This holds whatever the folders above say.
            write_table(private, table, make_table(table, held_back[table]))


def _example_rows(scores: StoredScores) -> Rows:
    for study, name, evaluation in scores.plan.test_sets():
        info = scores.plan.datasets[name]
        files = dataset_file(info), further_set_file(info.digest, evaluation)
        if evaluation.perturbation and info.quotable and all(map(Path.exists, files)):
            clean = split_sentences(scores.plan.fetch(name), evaluation)
            made = perturbed_set(info.digest, evaluation)
            place = {"study": study, "dataset": name, "test_set": evaluation.name}
            for origin, after in zip(made.origins, made.sentences[:_EXAMPLES], strict=False):
                texts = {"before": " ".join(clean[origin].words), "after": " ".join(after.words)}
                yield "perturbation-examples", place | texts


def _answer_rows(scores: StoredScores) -> Rows:
    """Decode each run once, for its disagreements with others and for its mistakes."""
    for entries in _each_sentence_once(scores.plan):
        answers: _Answers = defaultdict(dict)
        made: dict[tuple[Cell, EvaluationSet], list[Mistake]] = defaultdict(list)
        for entry in entries:
            if not (found := scores.decoded(entry)):
                continue
            for number, gold in enumerate(found.gold):
                answers[entry.partition, number, gold][entry.cell] = found.predicted[number]
            # Only the user's own files get mistakes. Another tool's answers have no confidence.
            info = scores.plan.datasets[entry.cell.dataset]
            if info.own and entry.cell.baseline != EXTERNAL:
                sure = confidences(found.scores, found.predicted)
                mistakes = confident_mistakes(info.task, found.gold, found.predicted, sure)
                made[entry.cell, entry.evaluations[0]] += mistakes[:_MOST_MISTAKES]
        yield from _disagreement_rows(answers)
        for (cell, tested), mistakes in made.items():
            yield from _mistake_rows(cell, tested, mistakes)


def _disagreement_rows(answers: _Answers) -> Rows:
    contested = (
        (key[2], theirs)
        for key, theirs in answers.items()
        if len({frozenset(answer.annotations) for answer in theirs.values()}) > 1
    )
    for number, (gold, theirs) in enumerate(islice(contested, _MOST_DISAGREEMENTS)):
        text = " ".join(gold.words + gold.second)
        shown = {"sentence": number, "text": text, "gold": _json(gold)}
        for cell, predicted in theirs.items():
            correct = set(predicted.annotations) == set(gold.annotations)
            answer = {"predicted": _json(predicted), "correct": int(correct)}
            yield "disagreements", cell._asdict() | shown | answer


def _mistake_rows(cell: Cell, tested: EvaluationSet, mistakes: Sequence[Mistake]) -> Rows:
    surest = sorted(mistakes, key=lambda mistake: -mistake.confidence)[:_MOST_MISTAKES]
    for rank, mistake in enumerate(surest, start=1):
        origin = mistake.sentence.origin
        row = {
            "test_set": tested.name,
            "rank": rank,
            "file": os.path.relpath(origin.file) if origin else "",
            "line": origin.line if origin else 0,
            "kind": mistake.kind,
            "gold": mistake.describe(mistake.gold),
            "predicted": mistake.describe(mistake.predicted),
            "log_odds": mistake.confidence if math.isfinite(mistake.confidence) else math.nan,
            "text": mistake.text,
        }
        yield "mistakes", cell._asdict() | row


def _each_sentence_once(plan: Plan) -> Iterator[list[Entry]]:
    """Give each section's first partition or round of folds at the largest size."""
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
