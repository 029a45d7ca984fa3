"""The sentences that one model learns from, in a study and in `fit` alike."""

from collections.abc import Collection, Sequence
from functools import cached_property

from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import fold_members
from outclass.datasets.partitions import (
    EntityCounts,
    hidden_labels,
    learnable,
    with_published_sample,
    without,
)
from outclass.datasets.sampling import partition as draw_sample
from outclass.runtime.sentences import Sentence


class TrainingData:
    """One partition of a dataset, with its fold set apart and its hidden labels gone."""

    def __init__(
        self,
        dataset: Dataset,
        partition: int = 0,
        *,
        size: int | None = None,
        folds: int | None = None,
        held_for_dev: int | None = None,
        hide: Collection[str] = (),
        entity_share: float | None = None,
    ):
        self.dataset, self.partition = with_published_sample(dataset, partition), partition
        train = self.dataset.splits["train"]
        self.size, self.entity_share = size or len(train), entity_share
        self.held_for_dev, self.hidden = held_for_dev, hidden_labels(self.dataset, hide)
        self.fold = fold_members(train, folds, partition) if folds else None

    @property
    def held_out(self) -> list[Sentence]:
        """The fold's sentences, on which a model of this partition is tested."""
        return [self.dataset.splits["train"][number] for number in self.fold or ()]

    @cached_property
    def learnable(self) -> Dataset:
        """The training and dev sentences. The test split is not among them."""
        return without(learnable(self.dataset, self.fold or (), self.held_for_dev), self.hidden)

    @cached_property
    def sample(self) -> Sequence[Sentence]:
        return self.draw(self.partition, self.size, self.entity_share)

    def draw(self, partition: int, size: int, entity_share: float | None = None) -> list[Sentence]:
        """Partitions that have the same sentences to learn from can draw from one object."""
        train = self.learnable.splits["train"]
        if entity_share is None:
            return draw_sample(train, size, partition)
        return [train[n] for n in self._entity_counts.sample(size, entity_share, partition)]

    @cached_property
    def _entity_counts(self) -> EntityCounts:
        return EntityCounts(self.learnable.splits["train"])
