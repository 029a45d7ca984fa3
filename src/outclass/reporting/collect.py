"""From the run store to a report's tables."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from outclass.evaluation.metrics import main_metric
from outclass.experiment.design import contrasts, sampling_notes, statistical_warnings
from outclass.experiment.plan import Entry, Plan
from outclass.experiment.store import Store
from outclass.files import atomic
from outclass.reporting.about import About, AboutDataset, AboutStudy, write_about
from outclass.reporting.aggregate import Scorers, compare, summarise
from outclass.reporting.tables import make_table, write_table

Row = dict[str, Any]


def write_tables(plan: Plan, store: Store, folder: Path, scorers: Scorers) -> None:
    """Replace `folder`. Runs without results are rows too."""
    rows: dict[str, list[Row]] = {"runs": []}
    provenance: dict[str, set[str]] = defaultdict(set)
    for entry in plan.entries:
        stored = store.open(entry.run)
        metrics, made = (stored.read("metrics"), stored.read("provenance")) if stored else ({}, {})
        place = entry.axes._asdict()
        place |= {"partition": entry.partition, "seed": entry.seed, "run_key": entry.run.key}
        for table, row in _rows(plan, store, entry, metrics, made):
            rows.setdefault(table, []).append(place | row)
        if made:
            facts = made["versions"] | {"device": made["device"], "encoder": made["encoder"]}
            for name, value in facts.items():
                provenance[name].add(value)
    rows["skipped"] = [skipped._asdict() for skipped in plan.skipped]

    tables = {name: make_table(name, found) for name, found in rows.items()}
    tables["summary"] = summarise(tables["runs"])
    tables["comparisons"] = compare(tables["runs"], contrasts(plan), plan.experiment.test, scorers)
    with atomic(folder) as draft:
        for name, table in tables.items():
            write_table(draft, name, table)
        write_about(draft, _about(plan, provenance))


def _rows(
    plan: Plan, store: Store, entry: Entry, metrics: Row, made: Row
) -> Iterator[tuple[str, Row]]:
    """Each table's rows for one entry, less the columns that say which entry it is."""
    headline = main_metric(plan.datasets[entry.axes.dataset].metric)
    sizes = {name: made.get(name, 0) for name in ("train_sentences", "dev_sentences")}
    for evaluation in entry.evaluations:
        on = {"test_set": evaluation.name}
        if measured := metrics.get(evaluation.key):
            note = "predicts only the Universum" if measured["only_universum"] else ""
            outcome, values = {"status": "ok", "note": note}, measured["overall"]
            for label, scores in measured["per_label"].items():
                yield "per-label", on | {"label": label} | scores
        else:
            names = ("f1", "precision", "recall") if headline == "f1" else (headline,)
            outcome, values = store.setback(entry.run)._asdict(), dict.fromkeys(names, math.nan)
        for metric, value in values.items():
            yield "runs", on | sizes | outcome | {"metric": metric, "value": value}
    if made:
        seconds = made["predict_seconds"].get(entry.evaluations[0].key, math.nan)
        times = {"train_seconds": made["train_seconds"], "predict_seconds": seconds}
        yield "timings", times | {"device": made["device"]}


def _about(plan: Plan, provenance: dict[str, set[str]]) -> About:
    experiment = plan.experiment
    return About(
        name=experiment.name,
        studies={
            name: AboutStudy(reference=study.reference_head, description=study.description)
            for name, study in experiment.studies.items()
        },
        datasets={
            name: AboutDataset(
                task=info.task,
                metric=main_metric(info.metric),
                universum=info.universum,
                terms=info.terms,
                credit=info.credit,
                demonstration=info.demonstration,
                sentences=info.sentences,
            )
            for name, info in plan.datasets.items()
        },
        notes=[*sampling_notes(plan), *statistical_warnings(plan)],
        test=experiment.test,
        provenance={name: ", ".join(sorted(values)) for name, values in provenance.items()},
    )
