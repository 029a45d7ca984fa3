"""How a corpus's labels are spread: Tables 1 and 4 of the AUC paper."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from outclass.data.records import Dataset
from outclass.data.tags import to_tags


def describe_labels(dataset: Dataset) -> Iterator[tuple[str, dict[str, Any]]]:
    """Rows of the tables `corpora` and `label-distribution`. NER is counted in tags."""
    tagged = dataset.task == "ner"
    for split, sentences in dataset.splits.items():
        if tagged:
            counts = Counter(tag for sentence in sentences for tag in to_tags(sentence))
        else:
            counts = Counter(a.label for sentence in sentences for a in sentence.annotations)
        if not (total := counts.total()):
            continue
        for label, count in sorted(counts.items()):
            yield (
                "label-distribution",
                {"split": split, "label": label, "count": count, "share": count / total},
            )
        row: dict[str, Any] = {
            "split": split,
            "sentences": len(sentences),
            "tokens": sum(len(sentence.words) for sentence in sentences),
            "labels": len(counts),
            "universum_share": counts[dataset.universum] / total,
        }
        for prefix in "BIO":
            share = sum(count for tag, count in counts.items() if tag[0] == prefix) / total
            row[f"{prefix.lower()}_share"] = share if tagged else math.nan
        yield "corpora", row
