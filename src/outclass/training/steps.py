"""The one path from a sample to a model that is ready to predict: build, train, calibrate."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch

from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import hold_out_share
from outclass.datasets.sampling import fixed_sample
from outclass.encoders.loading import frozen_encoder, pretrained_encoder
from outclass.encoders.transformer import Encoder
from outclass.heads.full_batch import FullBatch
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import Setup
from outclass.methods.training import Training
from outclass.metrics.official import count, main_metric
from outclass.runtime.decoders import decode
from outclass.runtime.labels import Labels, label_words
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Annotation, Sentence
from outclass.runtime.unicode_forms import in_plain_form
from outclass.runtime.word_tokenizer import Cutting
from outclass.training.checkpoint import Checkpoint, Epoch, Position
from outclass.training.device import choose_device
from outclass.training.loop import train
from outclass.training.model import Model
from outclass.training.randomness import own_generators, seed_generators

_DEV_SHARE = 0.15


@dataclass(frozen=True)
class Fitted:
    model: Model
    dev_sentences: int  # how many were used to choose anything
    seconds: float
    history: list[Epoch]  # of the model that is kept


@own_generators()
def fit(
    setup: Setup,
    encoder: Path,
    dataset: Dataset,
    sample: Sequence[Sentence],
    seed: int,
    progress: Callable[[float], None] = lambda share: None,
    checkpoint: Path | None = None,
    *,
    unlabelled: Sequence[Sentence] = (),
    vectors: Path | None = None,
) -> Fitted:
    """Train on `sample`. Labels come from the whole training split; the test split is not read.

    A frozen encoder keeps its vectors beside `vectors`, a path that stands for its weights.
    """
    sample = in_plain_form(sample)
    if baseline_spec(setup.baseline.name).unit == "example":
        sample = [sentence for sentence in sample if sentence.annotations]
    training, calibrates_on_dev = setup.training, head_spec(setup.head.name).calibrates_on_dev
    pretrained = _open_encoder(training, encoder, vectors)
    start = time.perf_counter()
    fresh = partial(build, setup, dataset=dataset, sample=sample, seed=seed)
    model = fresh(pretrained)

    uses_dev = training.select_on_dev or calibrates_on_dev
    dev: Sequence[Sentence] = (
        fixed_sample(dataset.splits["dev"], training.dev_size) if uses_dev else []
    )
    counted = len(dev)
    if uses_dev and not dev:  # then the run pays for it out of its own sample
        sample, dev = hold_out_share(sample, _DEV_SHARE, dataset.has_copies)
    kept, held_out = hold_out_share(sample, model.head.held_out(), dataset.has_copies)
    unseen = dev if calibrates_on_dev else held_out

    def dev_quality() -> float:
        return quality(dataset, dev, model.score(dev))

    choosing = dev_quality if training.select_on_dev and dev else None
    at, history = Checkpoint(checkpoint).position(), list[Epoch]()
    if isinstance(model.head, FullBatch):
        model.head.solve(model.represent, kept, _label_names(model, sample), unlabelled)
        progress(1)
        calibrate(model, dataset, unseen)
    elif held_out and model.head.calibrated:
        # A first model finds the thresholds, and a second learns from every sentence.
        if (found := at.calibrated) is None:
            train(model, kept, choosing, lambda share: progress(share / 2), checkpoint, at)
            calibrate(model, dataset, unseen)
            found = {name: model.head.get_buffer(name).tolist() for name in model.head.calibrated}
            at, pretrained = Position(calibrated=found), _open_encoder(training, encoder, vectors)
            model = fresh(pretrained)
        history = train(
            model, sample, choosing, lambda share: progress((1 + share) / 2), checkpoint, at
        )
        for name, value in found.items():
            model.head.get_buffer(name).copy_(torch.tensor(value))
    else:
        history = train(model, kept, choosing, progress, checkpoint, at)
        calibrate(model, dataset, unseen)
    return Fitted(model, counted, time.perf_counter() - start, history)


def _open_encoder(training: Training, folder: Path, vectors: Path | None) -> Encoder:
    given = {"prompt": training.prompt, "pooling": training.pooling}
    if training.freeze:
        return frozen_encoder(folder, training.max_length, vectors, **given)
    encoder = pretrained_encoder(folder, training.max_length, training.dropout, **given)
    if training.freeze_embeddings:
        encoder.model.get_input_embeddings().requires_grad_(False)
    return encoder


def build(
    setup: Setup, encoder: Encoder, dataset: Dataset, sample: Sequence[Sentence], seed: int
) -> Model:
    """An untrained model, on the device that it will train on."""
    network = baseline_spec(setup.baseline.name)
    labels = Labels.of(dataset.splits["train"], dataset.universum, network.unit)
    seed_generators(seed)
    facts = network.load().describe_sample(sample, setup.baseline.typed(network))
    model = Model(setup, dataset.task, labels, encoder, facts)
    model.aspects = dataset.aspects
    model.cutting = Cutting.of(sample) if dataset.task.finds_spans else None
    return model.to(choose_device())


def calibrate(model: Model, dataset: Dataset, unseen: Sequence[Sentence]) -> None:
    """Let the head set its thresholds on sentences that it has not trained on."""
    if unseen:
        rows = model.represent(unseen)
        model.head.calibrate(rows, lambda: quality(dataset, unseen, model.score_rows(rows)))


def quality(dataset: Dataset, gold: Sequence[Sentence], scores: Scores) -> float:
    counts = count(dataset.metric, dataset.universum, gold, decode(gold, scores))
    return counts.overall()[main_metric(dataset.metric)]


def _label_names(model: Model, sample: Sequence[Sentence]) -> list[Sentence]:
    """Where a label is about a whole text, its name in words is one more text with that label."""
    if not model.task.labels_texts or any(sentence.second for sentence in sample):
        return []
    names = {label: label_words(label) for label in model.labels.names[1:]}
    return [Sentence(label, words, (Annotation(label),)) for label, words in names.items() if words]
