"""Turns the records of corpora and further test sets into rows."""

from collections.abc import Iterator
from typing import Any

from outclass.harness.experiment.plan import Plan
from outclass.harness.runs.records import Records

Rows = Iterator[tuple[str, dict[str, Any]]]  # Each row comes with the name of its table.


def corpus_rows(plan: Plan, records: Records) -> Rows:
    for name, info in plan.datasets.items():
        record = records.first("datasets", info.digest)
        for table, row in record["rows"] if record else ():
            yield table, {"dataset": name} | row
    for study, name, tested in plan.test_sets():
        place = {"study": study, "dataset": name, "test_set": tested.name}
        if own := tested.own:
            sizes = {"sentences": own.sentences, "total": own.sentences, "broken": 0}
            making = dict.fromkeys(("engine", "stand_ins", "resources"), "")
            yield "test-sets", place | sizes | making
        elif record := records.first("test-sets", tested.key_on(plan.datasets[name].digest)):
            yield "test-sets", place | record["row"]
