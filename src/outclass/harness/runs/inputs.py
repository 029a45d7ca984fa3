"""Reads a run's sentences from the prepared files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from outclass.datasets.dataset import Dataset
from outclass.datasets.partitions import as_universum
from outclass.datasets.sampling import fixed_sample
from outclass.datasets.storage import read_sentences, read_stored
from outclass.datasets.training_data import TrainingData
from outclass.harness.robustness.perturbing import Perturbed
from outclass.harness.runs import layout
from outclass.harness.runs.kinds import EvaluationSet, RunSpec
from outclass.runtime.sentences import Sentence, fingerprint, labels_in


def split_sentences(dataset: Dataset, evaluation: EvaluationSet) -> Sequence[Sentence]:
    """Give the split's scored sentences. Under cross-validation, each is some fold's test."""
    return fixed_sample(
        dataset.splits[evaluation.split] or dataset.splits["train"], evaluation.size
    )


def perturbed_set(data: str, evaluation: EvaluationSet) -> Perturbed:
    return read_stored(Perturbed, layout.further_set_file(data, evaluation))


def stored_set(
    data: str, evaluation: EvaluationSet, parser: str | None = None
) -> Sequence[Sentence]:
    if evaluation.perturbation and not parser:
        return perturbed_set(data, evaluation).sentences
    return read_sentences(layout.further_set_file(data, evaluation, parser))


class RunData(TrainingData):
    """Holds a run's training data, with the sentences that it is scored on."""

    def __init__(self, dataset: Dataset, spec: RunSpec):
        dataset, self.spec = replace(dataset, has_copies=bool(spec.copies)), spec
        super().__init__(dataset, spec.partition, spec.folds, spec.held_for_dev, spec.hidden or ())

    @cached_property
    def sample(self) -> Sequence[Sentence]:
        spec = self.spec
        return self.draw(spec.partition, spec.sentences, spec.entity_share, spec.shots)

    @cached_property
    def unlabelled(self) -> Sequence[Sentence]:
        """Give the sentences that are offered without their labels.

        None is a copy of a labelled sentence, or has a label that training never sees.
        """
        if not self.spec.unlabelled:
            return ()
        whole, train = self.dataset.splits, self.learnable.splits["train"]
        seen = labels_in(train)
        used = (
            self.sample,
            self.learnable.splits["dev"],
            whole["dev"],
            whole["test"],
            self.held_out,
        )
        barred = {fingerprint(sentence) for sentences in used for sentence in sentences}
        pool = self.dataset.parent_train or train
        allowed = [s for s in pool if labels_in([s]) <= seen and fingerprint(s) not in barred]
        return list(
            map(self.dataset.task.without_labels, fixed_sample(allowed, self.spec.unlabelled))
        )

    def sentences(self, evaluation: EvaluationSet, parser: str | None = None) -> Sequence[Sentence]:
        """Give the set's sentences with their own labels, even those that are hidden."""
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
        """Give the place of each perturbed sentence among the run's clean ones."""
        return list(self._changed(evaluation).values())

    def _changed(self, evaluation: EvaluationSet) -> dict[int, int]:
        made = perturbed_set(self.spec.data, evaluation)
        clean = range(made.total) if self.fold is None else self.fold
        places = {origin: place for place, origin in enumerate(clean)}
        return {n: places[origin] for n, origin in enumerate(made.origins) if origin in places}
