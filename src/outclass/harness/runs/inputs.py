"""A run's own encoder and sentences, from the prepared files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import fold_members
from outclass.datasets.partitions import (
    EntityCounts,
    as_universum,
    hidden_labels,
    learnable,
    with_published_sample,
    without,
)
from outclass.datasets.sampling import fixed_sample, partition
from outclass.datasets.storage import read_sentences
from outclass.datasets.unlabelled import draw_unlabelled
from outclass.harness.robustness import Perturbed
from outclass.harness.runs import layout
from outclass.harness.runs.kinds import EvaluationSet, RunSpec
from outclass.runtime.sentences import Sentence, labels_in


def split_sentences(dataset: Dataset, evaluation: EvaluationSet) -> Sequence[Sentence]:
    """Under cross-validation every sentence is some fold's test."""
    return fixed_sample(
        dataset.splits[evaluation.split] or dataset.splits["train"], evaluation.size
    )


def perturbed_set(data: str, evaluation: EvaluationSet) -> Perturbed:
    return Perturbed.read(layout.further_set_file(data, evaluation))


def stored_set(
    data: str, evaluation: EvaluationSet, parser: str | None = None
) -> Sequence[Sentence]:
    if evaluation.perturbation and not parser:
        return perturbed_set(data, evaluation).sentences
    return read_sentences(layout.further_set_file(data, evaluation, parser))


class RunData:
    """A dataset as one run sees it: with its fold set apart, and its hidden labels gone."""

    def __init__(self, dataset: Dataset, spec: RunSpec):
        dataset = with_published_sample(dataset, spec.partition)
        dataset = replace(dataset, has_copies=bool(spec.copies))
        self.dataset, self.spec = dataset, spec
        self.hidden = hidden_labels(dataset, spec.hidden or ())
        train = dataset.splits["train"]
        self.fold = fold_members(train, spec.folds, spec.partition) if spec.folds else None

    @cached_property
    def learnable(self) -> Dataset:
        """The training and dev sentences. The test split is not in it."""
        remaining = learnable(self.dataset, self.fold or (), self.spec.held_for_dev)
        return without(remaining, self.hidden)

    @cached_property
    def sample(self) -> Sequence[Sentence]:
        spec, train = self.spec, self.learnable.splits["train"]
        if spec.entity_share is None:
            return partition(train, spec.sentences, spec.partition)
        chosen = EntityCounts(train).sample(spec.sentences, spec.entity_share, spec.partition)
        return [train[number] for number in chosen]

    @cached_property
    def unlabelled(self) -> Sequence[Sentence]:
        """From outside the sample. A label that training never sees stays unseen here too."""
        if not self.spec.unlabelled:
            return ()
        whole, train = self.dataset.splits, self.learnable.splits["train"]
        seen = labels_in(train)
        pool = [one for one in self.dataset.parent_train or train if labels_in([one]) <= seen]
        tested = [*whole["test"], *(whole["train"][number] for number in self.fold or ())]
        barred = [*self.sample, *whole["dev"], *self.learnable.splits["dev"], *tested]
        return draw_unlabelled(pool, barred, self.spec.unlabelled, self.dataset.task)

    def sentences(self, evaluation: EvaluationSet, parser: str | None = None) -> Sequence[Sentence]:
        """With their own labels, the hidden ones too."""
        if evaluation.own:
            return stored_set(self.spec.data, evaluation, parser)
        if evaluation.for_choosing:
            return fixed_sample(self.learnable.splits["dev"], evaluation.size)
        if evaluation.perturbation:
            whole = stored_set(self.spec.data, evaluation, parser)
            return [whole[number] for number in self._changed(evaluation)]
        whole = split_sentences(self.dataset, evaluation)
        return whole if self.fold is None else [whole[number] for number in self.fold]

    def gold(self, evaluation: EvaluationSet, parser: str | None = None) -> Sequence[Sentence]:
        return as_universum(self.dataset, self.sentences(evaluation, parser), self.hidden)

    def origins(self, evaluation: EvaluationSet) -> list[int]:
        """For each perturbed sentence, its place among the run's clean ones."""
        return list(self._changed(evaluation).values())

    def _changed(self, evaluation: EvaluationSet) -> dict[int, int]:
        made = perturbed_set(self.spec.data, evaluation)
        clean = range(made.total) if self.fold is None else self.fold
        places = {origin: place for place, origin in enumerate(clean)}
        return {n: places[origin] for n, origin in enumerate(made.origins) if origin in places}
