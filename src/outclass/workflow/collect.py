"""From the run store to the tables that the analysis starts from."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from outclass.analysis.about import About, write_about
from outclass.analysis.bootstrap import Score
from outclass.analysis.distribution import describe_labels
from outclass.analysis.steps import COLLECTED
from outclass.analysis.tables import make_table, write_table
from outclass.data.datasets import DatasetInfo
from outclass.data.records import Dataset, Sentence
from outclass.data.storage import read_dataset
from outclass.experiment.cell import Cell
from outclass.experiment.plan import Entry, Plan
from outclass.files import write_json
from outclass.runs.inputs import RunData, perturbed_set, split_sentences
from outclass.runs.kinds import EvaluationSet, TunedRun
from outclass.runs.layout import dataset_file
from outclass.runs.store import Store
from outclass.scoring.measures import decoded_by
from outclass.scoring.metrics import count, main_metric
from outclass.workflow.run_metrics import METRICS, metrics_files, run_metrics
from outclass.workflow.work import Work

Record = dict[str, Any]
Rows = Iterator[tuple[str, Record]]  # each with the name of its table
_PICTURED_SIZE = 100  # sentences, as in the AUC paper's Figure 1
_EXAMPLES = 2
_MOST_DISAGREEMENTS = 200
_QUOTING = ("disagreements", "perturbation-examples")  # the tables that hold sentences


class Outcomes:
    """Gold and predictions. Only the error browser and the bootstrap go back to the scores."""

    def __init__(self, plan: Plan):
        self.plan, self.store, self.datasets = plan, Store(), cache(read_dataset)
        self.entries = {(e.cell.study, e.run.key, str(e.cell.decoder)): e for e in plan.entries}

    def of(
        self, entry: Entry, evaluation: EvaluationSet
    ) -> tuple[Sequence[Sentence], Sequence[Sentence]] | None:
        stored = self.store.open(entry.run)
        if not stored or not stored.scores(evaluation).exists():
            return None
        dataset = self.datasets(dataset_file(self.plan.datasets[entry.cell.dataset]))
        data = RunData(dataset, entry.run.spec)
        return data.gold(evaluation), data.predicted(stored, evaluation, entry.cell.decoder)

    def scorer(
        self, study: str, run_key: str, decoder: str, test_set: str, metric: str
    ) -> tuple[int, Score]:
        entry = self.entries[study, run_key, decoder]
        info = self.plan.datasets[entry.cell.dataset]
        found = self.of(entry, next(one for one in entry.evaluations if one.name == test_set))
        assert found is not None
        counts = count(info.metric, info.universum, *found)
        return len(found[0]), lambda weights: counts.overall(weights)[metric]


def collect(work: Work) -> None:
    """Write each run's metrics file, and the tables of all runs. Failed runs are rows too."""
    plan, outcomes = work.plan, Outcomes(work.plan)
    store, pictured, files = outcomes.store, _pictured(plan), metrics_files(plan)
    rows: dict[str, list[Record]] = defaultdict(list)
    provenance: dict[str, set[str]] = defaultdict(set)
    for outdated in set((METRICS / plan.experiment.name).glob("*/*/*/*/n*-p*-s*.json")) - {*files}:
        outdated.unlink()
    for path, entry in files.items():
        stored = store.open(entry.run)
        metrics, made = (stored.read("metrics"), stored.read("provenance")) if stored else ({}, {})
        write_json(path, run_metrics(entry, store, metrics))
        metrics = {key: decoded_by(one, entry.cell.decoder) for key, one in metrics.items()}
        place = entry.cell._asdict()
        place |= {"partition": entry.partition, "seed": entry.seed, "run_key": entry.run.key}
        for table, row in _run_rows(plan, store, entry, metrics, made):
            rows[table].append(place | row)
        clean = entry.evaluations[0]
        is_pictured = pictured.get(entry.cell) is entry
        for table, row in _detail_rows(metrics.get(clean.key, {}), is_pictured):
            rows[table].append(place | {"test_set": clean.name} | row)
        if made:
            facts = made["versions"] | {"device": made["device"], "encoder": made["encoder"]}
            for name, value in facts.items():
                provenance[name].add(value)
    for table, row in chain(_data_rows(plan, outcomes.datasets), _disagreements(outcomes)):
        if plan.experiment.quotes or table not in _QUOTING:
            rows[table].append(row)
    rows["skipped"] = [skipped._asdict() for skipped in plan.skipped]

    for name in COLLECTED:
        write_table(work.tables, name, make_table(name, rows[name]))
    versions = {name: ", ".join(sorted(values)) for name, values in provenance.items()}
    write_about(work.tables, About(**work.about, provenance=versions))


def _run_rows(plan: Plan, store: Store, entry: Entry, metrics: Record, made: Record) -> Rows:
    headline = main_metric(plan.datasets[entry.cell.dataset].metric)
    sample = {name: made.get(name, 0) for name in ("train_sentences", "dev_sentences")}
    sample["entity_share_reached"] = made.get("entity_share_reached", math.nan)
    sample["folds"] = plan.datasets[entry.cell.dataset].filled(entry.run.spec.folds or 0)
    for evaluation in entry.evaluations:
        measured = metrics.get(evaluation.key, {})
        if not measured:
            names = ("f1", "precision", "recall") if headline == "f1" else (headline,)
            outcome, values = store.failure(entry.run)._asdict(), dict.fromkeys(names, math.nan)
        elif measured["sentences"]:
            note = "predicts only the Universum" if measured["only_universum"] else ""
            outcome, values = {"status": "ok", "note": note}, measured["overall"]
        else:  # a transformation that changed no sentence
            continue
        source = {
            "test_set": evaluation.name,
            "engine": measured.get("engine", ""),
            "stand_ins": "; ".join(measured.get("stand_ins", ())),
        }
        for metric, value in values.items():
            clean = measured.get("clean", {}).get(metric, math.nan)
            scored = {"metric": metric, "value": value, "clean_value": clean}
            yield "runs", sample | outcome | source | scored
    if made:
        seconds = made["predict_seconds"].get(entry.evaluations[0].key, math.nan)
        times = {"train_seconds": made["train_seconds"], "predict_seconds": seconds}
        yield "timings", times | {"device": made["device"]}
    if (
        isinstance(entry.run, TunedRun)
        and made
        and (tuning := plan.experiment.studies[entry.cell.study].tuning)
    ):
        chosen = (
            tuning.trials_of(entry.cell.head)[made["tuning"]["trial"]].settings() or "the recipe"
        )
        effort = {"trials": tuning.trials, "dev_sentences": made["dev_sentences"]}
        yield "tuning", effort | {"chosen": chosen, "dev_value": made["tuning"]["dev_value"]}


def _detail_rows(measured: Record, pictured: bool) -> Rows:
    for table, name in (("per-label", "per_label"), ("auc", "auc"), ("compactness", "compactness")):
        for label, values in measured.get(name, {}).items():
            yield table, {"label": label} | values
    if "unseen" in measured:
        yield "unseen", measured["unseen"]
    for kind, shapes in measured.get("picture", {}).items() if pictured else ():
        yield from ((f"boundary-{kind}", shape) for shape in shapes)
    for group, counts in measured.get("confusion", {}).items():
        yield "confusion-counts", {"group": group} | counts
    for group, points in measured.get("points", {}).items() if pictured else ():
        for universum, target in points:
            yield (
                "score-scatter",
                {"group": group, "universum_score": universum, "target_score": target},
            )


def _pictured(plan: Plan) -> dict[Cell, Entry]:
    """The runs whose single candidates are drawn: each method's first, at one size of a study."""
    chosen: dict[Cell, Entry] = {}
    for entry in sorted(plan.entries, key=lambda e: abs(e.run.spec.sentences - _PICTURED_SIZE)):
        chosen.setdefault(entry.cell._replace(size="", entity_share=""), entry)
    return {entry.cell: entry for entry in chosen.values()}


def _data_rows(plan: Plan, datasets: Callable[[Path], Dataset]) -> Rows:
    """What the tables say of the corpora and of the further test sets."""
    for name, info in plan.datasets.items():
        for table, row in describe_labels(datasets(dataset_file(info))):
            yield table, {"dataset": name} | row
    used = dict.fromkeys((e.cell.study, e.cell.dataset, e.evaluations) for e in plan.entries)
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


def _disagreements(outcomes: Outcomes) -> Rows:
    """Only of the user's own text and the samples, so that a report on a corpus can be shared."""
    plan, groups = outcomes.plan, defaultdict(list)
    for entry in plan.entries:
        info, spec = plan.datasets[entry.cell.dataset], entry.run.spec
        # Each sentence once: the first partition, or the first round of folds.
        first = entry.seed == 0 and entry.partition < (spec.folds or 1)
        if first and (info.own or info.demonstration) and not entry.cell.entity_share:
            groups[entry.cell.study, entry.cell.dataset].append(entry)
    for entries in groups.values():
        largest = max(entry.run.spec.sentences for entry in entries)
        answers: dict[tuple[int, int, Sentence], dict[Cell, Sentence]] = defaultdict(dict)
        for entry in entries:
            if entry.run.spec.sentences == largest and (
                found := outcomes.of(entry, entry.evaluations[0])
            ):
                for number, (gold, predicted) in enumerate(zip(*found, strict=True)):
                    answers[entry.partition, number, gold][entry.cell] = predicted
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


def _json(sentence: Sentence) -> str:
    return json.dumps(
        [
            {"label": a.label, "spans": [[s.start, s.end] for s in a.spans], "category": a.category}
            for a in sentence.annotations
        ],
        ensure_ascii=False,
    )
