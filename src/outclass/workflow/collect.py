"""From the run store to a report's tables."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from outclass.analysis.bootstrap import Score
from outclass.analysis.distribution import describe_labels
from outclass.data.datasets import DatasetInfo
from outclass.data.records import Dataset, Sentence
from outclass.data.storage import read_dataset
from outclass.experiment import design
from outclass.experiment.caveats import score_warnings
from outclass.experiment.plan import Axes, Entry, Plan
from outclass.reporting.about import FILE_NAME, About, AboutDataset, AboutStudy, write_about
from outclass.reporting.aggregate import Scorers, compare, summarise
from outclass.reporting.claims import claims_table, published_table
from outclass.reporting.ownership import replacing
from outclass.reporting.robustness import robustness_table
from outclass.reporting.stored import Report
from outclass.reporting.tables import SCHEMAS, make_table, write_table
from outclass.runs.inputs import RunData, perturbed_set, split_sentences
from outclass.runs.kinds import EvaluationSet
from outclass.runs.layout import dataset_file
from outclass.runs.store import Store
from outclass.scoring.confusion import derived_probabilities
from outclass.scoring.decoders import decode
from outclass.scoring.metrics import count, main_metric
from outclass.scoring.scores import Scores
from outclass.workflow.disagreements import disagreement_rows

Row = dict[str, Any]
Rows = Iterator[tuple[str, Row]]  # each with the name of its table
_PICTURED_SIZE = 100  # sentences, as in the AUC paper's Figure 1


def write_tables(plan: Plan, store: Store, data_rows: Rows, folder: Path, scorers: Scorers) -> None:
    """Replace the tables in `folder`. Runs without results are rows too."""
    rows: dict[str, list[Row]] = defaultdict(list)
    provenance: dict[str, set[str]] = defaultdict(set)
    pictured = _pictured(plan)
    for entry in plan.entries:
        stored = store.open(entry.run)
        metrics, made = (stored.read("metrics"), stored.read("provenance")) if stored else ({}, {})
        place = entry.axes._asdict()
        place |= {"partition": entry.partition, "seed": entry.seed, "run_key": entry.run.key}
        for table, row in _run_rows(plan, store, entry, metrics, made):
            rows[table].append(place | row)
        clean = entry.evaluations[0]
        if clean.key in metrics:
            for table, row in _detail_rows(metrics[clean.key], pictured.get(entry.axes) is entry):
                rows[table].append(place | {"test_set": clean.name} | row)
        if made:
            facts = made["versions"] | {"device": made["device"], "encoder": made["encoder"]}
            for name, value in facts.items():
                provenance[name].add(value)
    for table, row in data_rows:
        rows[table].append(row)
    rows["skipped"] = [skipped._asdict() for skipped in plan.skipped]

    tables = {name: make_table(name, found) for name, found in rows.items()}
    tables["summary"] = summarise(tables["runs"])
    contrasts = design.contrasts(plan)
    tables["comparisons"] = compare(tables["runs"], contrasts, plan.experiment.test, scorers)
    if "test-sets" in tables:
        references = {name: one.reference_head for name, one in plan.experiment.studies.items()}
        tables["robustness"] = robustness_table(
            tables["runs"], tables["comparisons"], tables["test-sets"], references
        )
    about = _about(plan, provenance)
    report = Report(about, {name: make_table(name, []) for name in SCHEMAS} | tables)
    cells, entries = tables["summary"], plan.experiment.datasets
    aliases = [name for name, entry in entries.items() if entry.corpus not in (None, name)]
    tables["published"] = published_table(cells[~cells["dataset"].isin(aliases)])
    tables["claims"] = claims_table(report)
    files = [FILE_NAME, *(f"{name}.csv" for name in SCHEMAS)]
    with replacing(folder.parent, [f"{folder.name}/{file}" for file in files]) as draft:
        for name, table in tables.items():
            write_table(draft / folder.name, name, table)
        write_about(draft / folder.name, about)


def _run_rows(plan: Plan, store: Store, entry: Entry, metrics: Row, made: Row) -> Rows:
    headline = main_metric(plan.datasets[entry.axes.dataset].metric)
    sample = {name: made.get(name, 0) for name in ("train_sentences", "dev_sentences")}
    sample["entity_share_reached"] = made.get("entity_share_reached", math.nan)
    sample["folds"] = plan.datasets[entry.axes.dataset].filled(entry.run.spec.folds or 0)
    for evaluation in entry.evaluations:
        measured = metrics.get(evaluation.key, {})
        if not measured:
            names = ("f1", "precision", "recall") if headline == "f1" else (headline,)
            outcome, values = store.setback(entry.run)._asdict(), dict.fromkeys(names, math.nan)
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
    if entry.run.choice and made and (tuning := plan.experiment.studies[entry.axes.study].tuning):
        chosen = (
            tuning.trials_of(entry.axes.head)[made["tuning"]["trial"]].settings() or "the recipe"
        )
        effort = {"trials": tuning.trials, "dev_sentences": made["dev_sentences"]}
        yield "tuning", effort | {"chosen": chosen, "dev_value": made["tuning"]["dev_value"]}


def _detail_rows(measured: Row, pictured: bool) -> Rows:
    for table, name in (("per-label", "per_label"), ("auc", "auc"), ("compactness", "compactness")):
        for label, values in measured.get(name, {}).items():
            yield table, {"label": label} | values
    if "unseen" in measured:
        yield "unseen", measured["unseen"]
    for kind, shapes in measured.get("picture", {}).items() if pictured else ():
        yield from ((f"boundary-{kind}", shape) for shape in shapes)
    for group, counts in measured.get("confusion", {}).items():
        yield "confusion-areas", {"group": group} | counts | derived_probabilities(counts)
    for group, points in measured.get("points", {}).items() if pictured else ():
        for universum, target in points:
            yield (
                "score-scatter",
                {"group": group, "universum_score": universum, "target_score": target},
            )


def _pictured(plan: Plan) -> dict[Axes, Entry]:
    """The runs whose single candidates are drawn: each method's first, at one size of a study."""
    chosen: dict[Axes, Entry] = {}
    for entry in sorted(plan.entries, key=lambda e: abs(e.run.spec.sentences - _PICTURED_SIZE)):
        chosen.setdefault(entry.axes._replace(size="", entity_share=""), entry)
    return {entry.axes: entry for entry in chosen.values()}


def _about(plan: Plan, provenance: dict[str, set[str]]) -> About:
    experiment = plan.experiment
    return About(
        name=experiment.name,
        studies={
            name: AboutStudy(
                reference=study.reference_head,
                description=study.description,
                substitutes=design.substitutes(plan, name),
                hidden=study.hide or [],
                claims=[*(study.claims or ())],
                overrides=design.overrides(experiment, study),
                test_samples=design.sample_sizes(plan, name),
            )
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
        notes=[*design.notes(plan), *score_warnings(plan)],
        test=experiment.test,
        provenance={name: ", ".join(sorted(values)) for name, values in provenance.items()},
    )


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
