"""Records describe datasets and perturbed test sets, so that a report needs none of their text."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import DatasetInfo
from outclass.datasets.storage import read_dataset
from outclass.harness.runs.inputs import perturbed_set
from outclass.harness.runs.kinds import EvaluationSet
from outclass.harness.runs.layout import dataset_file, further_set_file
from outclass.harness.runs.records import Records
from outclass.runtime.tags import to_tags

_LONGEST_SPAN = 4  # A span model such as SpanNER considers spans of up to so many words.


def record_dataset(info: DatasetInfo, records: Records) -> None:
    """Add the dataset's record, if it has been prepared and has none."""
    if not records.files("datasets", info.digest) and (prepared := dataset_file(info)).exists():
        rows = list(_label_rows(read_dataset(prepared)))
        records.add("datasets", info.name, info.digest, {"rows": rows})


def record_test_set(info: DatasetInfo, tested: EvaluationSet, records: Records) -> None:
    """Add a perturbed set's record, if it has been prepared and has none."""
    key, prepared = tested.key_on(info.digest), further_set_file(info.digest, tested)
    if tested.perturbation and not records.files("test-sets", key) and prepared.exists():
        made = perturbed_set(info.digest, tested)
        row = {
            "engine": made.engine,
            "stand_ins": "; ".join(made.stand_ins),
            "resources": "; ".join(f"{name} {sha}" for name, sha in made.resources.items()),
            "sentences": len(made.sentences),
            "total": made.total,
            "broken": made.broken,
            "changed_share": len(made.sentences) / made.total,
        }
        records.add("test-sets", f"{info.name}-{tested.name}", key, {"row": row})


def _label_rows(dataset: Dataset) -> Iterator[tuple[str, dict[str, Any]]]:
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
