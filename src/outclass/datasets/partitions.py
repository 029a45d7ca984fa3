"""Hides labels from a dataset, and draws samples with a given share of entities."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from outclass.datasets.dataset import Dataset
from outclass.runtime.errors import InputError, suggest
from outclass.runtime.labels import undirected
from outclass.runtime.sentences import Sentence, labels_in


def hidden_labels(dataset: Dataset, names: Collection[str]) -> frozenset[str]:
    """Find the labels that these names hide. A relation without a direction stands for both."""
    labels = dataset.labels if names else ()
    known = {*labels, *map(undirected, labels)}
    for name in names:
        if name not in known:
            raise InputError(f"there is no target label '{name}' to hide. {suggest(name, known)}")
    return frozenset(label for label in known if label in names or undirected(label) in names)


def without(dataset: Dataset, hidden: Collection[str]) -> Dataset:
    """Remove the training and dev sentences that have a hidden label."""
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
            if a.label not in hidden or not dataset.task.finds
        )
        return replace(sentence, annotations=annotations)

    return list(map(relabelled, sentences)) if hidden else list(sentences)


TOLERANCE = 0.05  # relative: 0.01 accepts 0.0095 to 0.0105
_ATTEMPTS = 500


class EntityCounts:
    """Each sentence's words, and how many of them are within entities."""

    def __init__(self, sentences: Sequence[Sentence]):
        self.words = np.array([len(sentence.words) for sentence in sentences])
        self.inside = np.array([sum(len(a.spans[0]) for a in s.annotations) for s in sentences])

    @property
    def share(self) -> float:
        return float(self.inside.sum() / self.words.sum())

    def sample(self, size: int, share: float, partition: int) -> list[int]:
        """Draw the numbers of k sentences with entities and size − k without, for some k.

        Each attempt draws both pools once and tries every k, as prefixes of the draws.
        """
        size = min(size, len(self.words))
        generator = np.random.RandomState([partition, size])  # its stream never changes
        with_entities, without = np.flatnonzero(self.inside), np.flatnonzero(self.inside == 0)
        counts = np.arange(max(1, size - len(without)), min(size, len(with_entities)) + 1)
        nearest = np.inf
        for _ in range(_ATTEMPTS):
            rich, poor = (generator.permutation(pool)[:size] for pool in (with_entities, without))
            words = _sums(self.words[rich])[counts] + _sums(self.words[poor])[size - counts]
            shares = _sums(self.inside[rich])[counts] / words
            best = np.abs(shares - share).argmin()
            if abs(shares[best] - share) <= TOLERANCE * share:
                return sorted(
                    [*rich[: counts[best]].tolist(), *poor[: size - counts[best]].tolist()]
                )
            nearest = min(nearest, shares[best], key=lambda found: abs(found - share))
        raise InputError(
            f"no sample of {size} sentences comes within {TOLERANCE:.0%} of that share; "
            f"the nearest in {_ATTEMPTS} attempts was {nearest:.4f}"
        )


def _sums(values: np.ndarray) -> np.ndarray:
    """Sum the first 0, 1, 2, ... values."""
    return np.concatenate([[0], values.cumsum()])
