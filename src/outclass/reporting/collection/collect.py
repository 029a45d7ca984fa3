"""Turns each run's records into rows, and writes all the collected tables."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

from outclass.harness.experiment.cell import EXTERNAL, Cell
from outclass.harness.experiment.contrasts import pair_cells
from outclass.harness.experiment.plan import Entry, EntryRecords, Plan
from outclass.harness.runs.kinds import TunedRun
from outclass.harness.runs.records import Record
from outclass.harness.runs.run_records import RunRecord
from outclass.harness.runs.store import Store
from outclass.harness.workflow.run_metrics import (
    metrics_files,
    remove_other_metrics_files,
    run_metrics,
    write_metrics_file,
)
from outclass.harness.workflow.schedule import Schedule
from outclass.metrics.measures import decoded_by
from outclass.metrics.official import main_metric
from outclass.reporting.about import About, write_about
from outclass.reporting.collection.corpora import Rows, corpus_rows
from outclass.reporting.collection.quotations import StoredScores, quoted_rows
from outclass.reporting.collection.settings import SettingsTable
from outclass.reporting.schemas import COLLECTED, WITHOUT_PART
from outclass.reporting.tables import make_table, write_table
from outclass.reporting.text import counted, listed

_PICTURED_SIZE = 100  # The AUC paper's Figure 1 has so many sentences.
_SINGLE_ROWS = {
    "unseen": "unseen",
    "universum": "universum_scores",
    "entity-errors": "entity_errors",
}


def collect(schedule: Schedule) -> None:
    """Write the tables of all runs, and each run's metrics file. Failed runs are rows too."""
    plan, scores = schedule.plan, StoredScores(schedule.plan)
    store, pictured = scores.store, _pictured(plan)
    rows: dict[str, list[Record]] = defaultdict(list)
    provenance: dict[str, set[str]] = defaultdict(set)
    precisions: dict[Cell, set[str]] = defaultdict(set)
    matrices, settings, files = _Matrices(plan), SettingsTable(), metrics_files(plan)
    remove_other_metrics_files(plan.experiment.name, files)
    for path, entry in files.items():
        place, records = entry.place, entry.records(store)
        write_metrics_file(path, run_metrics(entry, records, store))
        settings.add(entry, record := records[clean := entry.evaluations[0]])
        for table, row in _run_rows(plan, store, entry, records):
            rows[table].append(place | row)
        if not record:
            continue
        measured = record.measures
        matrices.add(entry, measured)
        if pictured.get(entry.cell) is entry and record.content["in_store"]:
            stored = scores.open(entry)
            metrics = stored.read("metrics").get(clean.key, {}) if stored else {}
            measured = decoded_by(metrics, entry.cell.decoder) | measured
        is_first = entry.cell not in precisions
        details = chain(_detail_rows(measured), _effort_rows(plan, entry, record, is_first))
        for table, row in details:
            rows[table].append(place | {"test_set": clean.name} | row)
        precisions[entry.cell].add(record.content["precision"])
        if made := record.provenance:
            facts = made["versions"] | {"device": made["device"], "encoder": made["encoder"]}
            for name, value in facts.items():
                provenance[name].add(value)
    described = chain(corpus_rows(plan, store.records), matrices.rows())
    for table, row in chain(described, quoted_rows(scores, schedule.quotes)):
        rows[table].append(row)
    rows["skipped"] = [skipped._asdict() for skipped in plan.skipped]

    tables = {name: make_table(name, rows[name]) for name in COLLECTED}
    for name, content in (tables | {"settings": settings.table()}).items():
        write_table(schedule.tables, name, content)
    notes = [*schedule.about["notes"], *_mixed_precisions(plan, precisions)]
    if absent := {key for key in scores.absent if store.records.files("runs", key)}:
        notes.append(
            f"The scores of {counted(len(absent), 'run')} are not stored here, so the figures and "
            "tables of single examples leave them out. All other numbers come from their records."
        )
    versions = {name: ", ".join(sorted(values)) for name, values in provenance.items()}
    found = {"notes": notes, "provenance": versions, "appearance": plan.experiment.report}
    write_about(schedule.tables, About.model_validate(schedule.about | found))


def _mixed_precisions(plan: Plan, precisions: Mapping[Cell, set[str]]) -> Iterator[str]:
    mixed: dict[str, dict[str, None]] = defaultdict(dict)
    pairs = pair_cells(precisions, plan.contrasts)
    for first, second in [*pairs, *((cell, cell) for cell in precisions)]:
        used = " ".join(precisions[first] | precisions[second])  # An ensemble may name both.
        if "bfloat16" in used and "float32" in used:
            mixed[first.study] |= dict.fromkeys(
                c.head for c in (first, second) if c.baseline != EXTERNAL
            )
    for study, heads in mixed.items():
        yield (
            f"Study {study} mixes two precisions: of the runs of {listed(list(heads))}, some "
            "computed in bfloat16 and some in float32. The table runs.csv says which."
        )


def _run_rows(plan: Plan, store: Store, entry: Entry, records: EntryRecords) -> Rows:
    info = plan.datasets[entry.cell.dataset]
    made = next((record.provenance for record in records.values() if record), {})
    sample = {name: made.get(name, 0) for name in ("train_sentences", "dev_sentences")}
    sample["entity_share_reached"] = made.get("entity_share_reached", math.nan)
    sample["folds"] = info.filled(entry.run.spec.folds or 0)
    for evaluation, record in records.items():
        tested = {"test_set": evaluation.name}
        if not record:
            failure = store.failure(entry.run, shared=not plan.experiment.quotes)._asdict()
            headline = main_metric(info.metric)
            for metric in ("f1", "precision", "recall") if headline == "f1" else (headline,):
                yield "runs", sample | tested | failure | {"metric": metric, "value": math.nan}
            continue
        if not (measured := record.measures)["sentences"]:  # A transformation changed no sentence.
            continue
        outcome = {
            "status": "ok",
            "note": "predicts only the Universum" if measured["only_universum"] else "",
            "engine": measured.get("engine", ""),
            "stand_ins": "; ".join(measured.get("stand_ins", ())),
            "precision_used": record.content["precision"],
        }
        for metric, value in measured["overall"].items():
            clean = measured.get("clean", {}).get(metric, math.nan)
            scored = {"metric": metric, "value": value, "clean_value": clean}
            yield "runs", sample | tested | outcome | scored
        for name, changes in record.counts.jackknife(info.universum).items():
            by_part = dict(zip(WITHOUT_PART, changes, strict=True))
            yield "jackknife", tested | {"measure": name} | by_part


def _effort_rows(plan: Plan, entry: Entry, record: RunRecord, with_epochs: bool) -> Rows:
    """Yield the run's timings, what tuning chose, and perhaps its epochs.

    Only a cell's first run gets its epochs, as those of all would dwarf the other tables.
    """
    if not (made := record.provenance):
        return
    yield "timings", {name: made[name] for name in ("train_seconds", "predict_seconds", "device")}
    tuning = plan.experiment.studies[entry.cell.study].tuning
    if isinstance(entry.run, TunedRun) and tuning:
        chosen = tuning.trials_of(entry.cell.head)[made["tuning"]["trial"]].settings()
        effort = {"trials": tuning.trials, "dev_sentences": made["dev_sentences"]}
        outcome = {"chosen": chosen or "the recipe", "dev_value": made["tuning"]["dev_value"]}
        yield "tuning", effort | outcome
    for number, (stage, loss, dev) in enumerate(record.content["epochs"] * with_epochs, start=1):
        yield "epochs", {"epoch": number, "stage": stage, "loss": loss, "dev_value": dev}


def _detail_rows(measured: Record) -> Rows:
    for table, name in (("per-label", "per_label"), ("auc", "auc"), ("compactness", "compactness")):
        for label, values in measured.get(name, {}).items():
            yield table, {"label": label} | values
    for table, name in _SINGLE_ROWS.items():
        if name in measured:
            yield table, measured[name]
    for kind, shapes in measured.get("picture", {}).items():
        yield from ((f"boundary-{kind}", shape) for shape in shapes)
    for group, counts in measured.get("confusion", {}).items():
        yield "confusion-counts", {"group": group} | counts
    for group, points in measured.get("points", {}).items():
        for x, y in points:
            yield "score-scatter", {"group": group, "universum_score": x, "target_score": y}


class _Matrices:
    """Sums each method's confusion matrix at its largest size over its runs.

    With hundreds of labels, a matrix for each run would dwarf the rest of the report.
    """

    def __init__(self, plan: Plan):
        by_size = sorted(plan.entries, key=lambda entry: entry.run.spec.sentences)
        self.largest = {entry.cell._replace(size=""): entry.cell for entry in by_size}
        self.runs: Counter[Cell] = Counter()
        self.sums: Counter[tuple[Cell, str, str, str, str]] = Counter()

    def add(self, entry: Entry, measured: Record) -> None:
        cell, test_set = entry.cell, entry.evaluations[0].name
        if cell == self.largest[cell._replace(size="")] and "confusion_matrix" in measured:
            self.runs[cell] += 1
            for gold, predicted, kind, examples in measured["confusion_matrix"]:
                self.sums[cell, test_set, gold, predicted, kind] += examples

    def rows(self) -> Rows:
        for (cell, test_set, *place), examples in self.sums.items():
            row = dict(zip(("gold", "predicted", "kind"), place, strict=True))
            counts = {"test_set": test_set, "examples": examples, "n": self.runs[cell]}
            yield "confusion-matrix", cell._asdict() | row | counts


def _pictured(plan: Plan) -> dict[Cell, Entry]:
    """Choose each method's first run at one size of a study, to draw its single candidates."""
    chosen: dict[Cell, Entry] = {}
    for entry in sorted(plan.entries, key=lambda e: abs(e.run.spec.sentences - _PICTURED_SIZE)):
        chosen.setdefault(entry.cell._replace(size="", entity_share=""), entry)
    return {entry.cell: entry for entry in chosen.values()}
