"""Describes corpora and further test sets. Records keep that, so that a report needs no text."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import DatasetInfo
from outclass.datasets.storage import read_dataset
from outclass.files import digest
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs.inputs import perturbed_set
from outclass.harness.runs.kinds import EvaluationSet
from outclass.harness.runs.layout import dataset_file, further_set_file
from outclass.harness.runs.records import Records
from outclass.runtime.tags import to_tags

Rows = Iterator[tuple[str, dict[str, Any]]]  # Each row comes with the name of its table.
_LONGEST_SPAN = 4  # A span model such as SpanNER considers spans of up to so many words.


def corpus_rows(plan: Plan, records: Records) -> Rows:
    """A corpus or a set that has no record gets one, if it has been prepared on this machine."""
    for name, info in plan.datasets.items():
        record = records.first("datasets", info.digest)
        if not record and (prepared := dataset_file(info)).exists():
            rows = list(describe_labels(read_dataset(prepared)))
            record = records.add("datasets", name, info.digest, {"rows": rows})
        for table, row in record["rows"] if record else ():
            yield table, {"dataset": name} | row
    for study, name, evaluation in plan.test_sets():
        if row := _test_set_row(plan.datasets[name], evaluation, records):
            yield "test-sets", {"study": study, "dataset": name, "test_set": evaluation.name} | row


def describe_labels(dataset: Dataset) -> Rows:
    """Give both papers' Table 1, and the AUC paper's Table 4. Entities are counted in tags."""
    for split, sentences in dataset.splits.items():
        if dataset.task.finds_spans:
            counts = Counter(tag for sentence in sentences for tag in to_tags(sentence))
        else:
            counts = Counter(a.label for sentence in sentences for a in sentence.annotations)
        if dataset.task.multi_label:
            counts.update(dataset.universum for s in sentences if not s.annotations)
        if not (total := counts.total()):
            continue
        for label, count in sorted(counts.items()):
            share = {"split": split, "label": label, "count": count, "share": count / total}
            yield "label-distribution", share
        lengths = [len(sentence.words) for sentence in sentences]
        row = {"split": split, "sentences": len(sentences), "tokens": sum(lengths)}
        row |= {"labels": len(counts), "universum_share": counts[dataset.universum] / total}
        if dataset.task.finds_spans:
            for prefix in "BIO":
                tags = sum(count for tag, count in counts.items() if tag[0] == prefix)
                row[f"{prefix.lower()}_share"] = tags / total
            spans = sum(max(n - extra, 0) for n in lengths for extra in range(_LONGEST_SPAN))
            short = (len(a.spans[0]) <= _LONGEST_SPAN for s in sentences for a in s.annotations)
            row["span_universum_share"] = 1 - sum(short) / spans
        yield "corpora", row


def _test_set_row(info: DatasetInfo, evaluation: EvaluationSet, records: Records) -> dict[str, Any]:
    if own := evaluation.own:
        sizes = {"sentences": own.sentences, "total": own.sentences, "broken": 0}
        return sizes | dict.fromkeys(("engine", "stand_ins", "resources"), "")
    if not evaluation.perturbation:
        return {}
    record = records.first("test-sets", key := digest([info.digest, evaluation.key]))
    if not record and further_set_file(info.digest, evaluation).exists():
        made = perturbed_set(info.digest, evaluation)
        row = {
            "engine": made.engine,
            "stand_ins": "; ".join(made.stand_ins),
            "resources": "; ".join(f"{name} {sha}" for name, sha in made.resources.items()),
            "sentences": len(made.sentences),
            "total": made.total,
            "broken": made.broken,
            "changed_share": len(made.sentences) / made.total,
        }
        record = records.add("test-sets", f"{info.name}-{evaluation.name}", key, {"row": row})
    return record["row"] if record else {}
