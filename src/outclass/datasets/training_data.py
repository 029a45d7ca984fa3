"""The sentences that one model learns from, in a study and in `fit` alike."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import fold_members, hold_out
from outclass.datasets.partitions import EntityCounts, hidden_labels, without
from outclass.datasets.sampling import partition as draw_sample
from outclass.datasets.shots import draw_shots
from outclass.runtime.sentences import Sentence


class TrainingData:
    """One partition of a dataset, with its fold set apart and its hidden labels gone."""

    def __init__(
        self,
        dataset: Dataset,
        partition: int = 0,
        folds: int | None = None,
        held_for_dev: int | None = None,
        hide: Collection[str] = (),
    ):
        # Where several training samples were published, partition k trains on sample k.
        train = dataset.samples[partition] if dataset.samples else dataset.splits["train"]
        self.dataset = replace(dataset, splits={**dataset.splits, "train": train})
        self.partition, self.held_for_dev = partition, held_for_dev
        self.hidden = hidden_labels(self.dataset, hide)
        self.fold = fold_members(train, folds, partition) if folds else None

    @property
    def held_out(self) -> list[Sentence]:
        """List the fold's sentences, on which a model of this partition is tested."""
        return [self.dataset.splits["train"][number] for number in self.fold or ()]

    @cached_property
    def learnable(self) -> Dataset:
        """Give the training and dev sentences. The test split is not among them."""
        tested, whole = set(self.fold or ()), self.dataset
        train = tuple(s for number, s in enumerate(whole.splits["train"]) if number not in tested)
        dev = whole.splits["dev"]
        if self.held_for_dev:
            train, dev = hold_out(train, self.held_for_dev, whole.has_copies)
        return without(replace(whole, splits={"train": train, "dev": dev}), self.hidden)

    @cached_property
    def sample(self) -> Sequence[Sentence]:
        return self.draw(self.partition, len(self.learnable.splits["train"]))

    def draw(
        self, partition: int, size: int, entity_share: float | None = None, shots: int | None = None
    ) -> list[Sentence]:
        """Partitions that have the same sentences to learn from can draw from one object."""
        train = self.learnable.splits["train"]
        if shots:
            return draw_shots(train, shots, partition)
        if entity_share is None:
            return draw_sample(train, size, partition)
        return [train[n] for n in self._entity_counts.sample(size, entity_share, partition)]

    @cached_property
    def _entity_counts(self) -> EntityCounts:
        return EntityCounts(self.learnable.splits["train"])
