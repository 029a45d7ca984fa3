"""What a report says of corpora and further test sets, kept as records so that it needs no text."""

from collections.abc import Iterator
from typing import Any

from outclass.datasets.spec import DatasetInfo
from outclass.datasets.storage import read_dataset
from outclass.files import digest
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs.inputs import perturbed_set
from outclass.harness.runs.kinds import EvaluationSet
from outclass.harness.runs.layout import dataset_file, further_set_file
from outclass.harness.runs.records import Records
from outclass.reporting.analysis.distribution import describe_labels
from outclass.reporting.collection.quotations import Rows


def corpus_rows(plan: Plan, records: Records) -> Rows:
    """A corpus or a set that has no record gets one, if it has been prepared on this machine."""
    for name, info in plan.datasets.items():
        record = records.first("datasets", info.digest)
        if not record and (prepared := dataset_file(info)).exists():
            rows = [*describe_labels(read_dataset(prepared))]
            # JSON has no NaN, and a table fills in the columns that a row lacks.
            rows = [(table, {k: v for k, v in row.items() if v == v}) for table, row in rows]
            record = records.add("datasets", name, info.digest, {"rows": rows})
        for table, row in record["rows"] if record else ():
            yield table, {"dataset": name} | row
    for study, name, evaluation in plan.test_sets():
        for row in _test_set_rows(plan.datasets[name], evaluation, records):
            yield "test-sets", {"study": study, "dataset": name, "test_set": evaluation.name} | row


def _test_set_rows(
    info: DatasetInfo, evaluation: EvaluationSet, records: Records
) -> Iterator[dict[str, Any]]:
    if own := evaluation.own:
        sizes = {"sentences": own.sentences, "total": own.sentences, "broken": 0}
        yield sizes | dict.fromkeys(("engine", "stand_ins", "resources"), "")
    elif evaluation.perturbation:
        record = records.first("test-sets", key := digest([info.digest, evaluation.key]))
        if not record and further_set_file(info.digest, evaluation).exists():
            title = f"{info.name}-{evaluation.name}"
            record = records.add("test-sets", title, key, {"row": _described(info, evaluation)})
        if record:
            yield record["row"]


def _described(info: DatasetInfo, evaluation: EvaluationSet) -> dict[str, Any]:
    made = perturbed_set(info.digest, evaluation)
    return {
        "engine": made.engine,
        "stand_ins": "; ".join(made.stand_ins),
        "resources": "; ".join(f"{name} {checksum}" for name, checksum in made.resources.items()),
        "sentences": len(made.sentences),
        "total": made.total,
        "broken": made.broken,
        "changed_share": len(made.sentences) / made.total,
    }
