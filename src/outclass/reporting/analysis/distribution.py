"""How a corpus's labels are spread: both papers' Table 1, and the AUC paper's Table 4."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from outclass.datasets.dataset import Dataset
from outclass.runtime.sentences import Sentence
from outclass.runtime.tags import to_tags


def describe_labels(dataset: Dataset) -> Iterator[tuple[str, dict[str, Any]]]:
    """Rows of the tables `corpora` and `label-distribution`. NER is counted in tags."""
    tagged = dataset.task.finds_spans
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
        row["span_universum_share"] = _span_universum_share(sentences) if tagged else math.nan
        yield "corpora", row


def _span_universum_share(sentences: Sequence[Sentence], longest: int = 4) -> float:
    """Among the candidates of a span model such as SpanNER."""
    spans = sum(max(len(one.words) - extra, 0) for one in sentences for extra in range(longest))
    return 1 - sum(len(a.spans[0]) <= longest for one in sentences for a in one.annotations) / spans
