"""A run's own encoder and sentences, from the prepared files."""

from collections.abc import Sequence
from dataclasses import replace

from outclass.data.imbalance import EntityCounts
from outclass.data.records import Dataset, Sentence
from outclass.data.sampling import fixed_sample, partition
from outclass.data.storage import read_sentences
from outclass.experiment import layout
from outclass.experiment.pretrained import Pretrained
from outclass.experiment.runs import EvaluationSet, RunSpec
from outclass.files import read_json
from outclass.robustness import Perturbed


def as_fetched(encoder: Pretrained) -> Pretrained:
    return replace(encoder, revision=read_json(layout.encoder_file(encoder))["revision"])


def training_sample(dataset: Dataset, spec: RunSpec) -> Sequence[Sentence]:
    train = dataset.splits["train"]
    if spec.entity_share is None:
        return partition(train, spec.sentences, spec.partition)
    chosen = EntityCounts(train).sample(spec.sentences, spec.entity_share, spec.partition)
    return [train[number] for number in chosen]


def split_sentences(dataset: Dataset, evaluation: EvaluationSet) -> Sequence[Sentence]:
    return fixed_sample(dataset.splits[evaluation.split], evaluation.size)


def perturbed_set(data: str, evaluation: EvaluationSet) -> Perturbed:
    return Perturbed.read(layout.further_set_file(data, evaluation))


def stored_set(
    data: str, evaluation: EvaluationSet, parser: str | None = None
) -> Sequence[Sentence]:
    if evaluation.perturbation and not parser:
        return perturbed_set(data, evaluation).sentences
    return read_sentences(layout.further_set_file(data, evaluation, parser))


def evaluation_sentences(
    dataset: Dataset, data: str, evaluation: EvaluationSet, parser: str | None = None
) -> Sequence[Sentence]:
    if evaluation.is_split:
        return split_sentences(dataset, evaluation)
    return stored_set(data, evaluation, parser)
