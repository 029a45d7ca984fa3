"""Target classes that training never sees, and that count as the Universum at test time."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from outclass.data.readers.semeval import undirected
from outclass.data.records import Dataset, Sentence, labels_in
from outclass.errors import InputError, suggest


def hidden_labels(dataset: Dataset, names: Collection[str]) -> frozenset[str]:
    """A relation's name without a direction stands for both."""
    known = (
        {name for label in dataset.labels for name in (label, undirected(label))}
        if names
        else set()
    )
    for name in names:
        if name not in known:
            raise InputError(f"there is no target label '{name}' to hide. {suggest(name, known)}")
    return frozenset(label for label in known if label in names or undirected(label) in names)


def without(dataset: Dataset, hidden: Collection[str]) -> Dataset:
    """The dataset that a run may learn from: no training or dev sentence has a hidden label."""
    if not hidden:
        return dataset
    seen = {
        split: tuple(s for s in dataset.splits[split] if labels_in([s]).isdisjoint(hidden))
        for split in ("train", "dev")
    }
    if not labels_in(seen["train"]) - {dataset.universum}:
        raise InputError("hiding these labels leaves no target label to learn")
    return replace(dataset, splits={**dataset.splits, **seen})


def as_universum(
    dataset: Dataset, sentences: Sequence[Sentence], hidden: Collection[str]
) -> list[Sentence]:
    def relabelled(sentence: Sentence) -> Sentence:
        annotations = tuple(
            replace(a, label=dataset.universum) if a.label in hidden else a
            for a in sentence.annotations
            if a.label not in hidden or dataset.task != "ner"
        )
        return replace(sentence, annotations=annotations)

    return list(map(relabelled, sentences)) if hidden else list(sentences)
