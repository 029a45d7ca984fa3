"""The one path from a sample to a model that is ready to predict: build, train, calibrate."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import hold_out_share
from outclass.datasets.sampling import fixed_sample
from outclass.encoders.int8 import Int8Encoder
from outclass.encoders.loading import frozen_encoder, pretrained_encoder
from outclass.encoders.transformer import Encoder
from outclass.heads.full_batch import FullBatch
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import Setup, chooses_on_dev
from outclass.metrics.official import count, main_metric
from outclass.runtime.decoders import decode
from outclass.runtime.labels import Labels, label_words
from outclass.runtime.pooling import POOLINGS
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Annotation, Sentence
from outclass.runtime.unicode_forms import normalise_words
from outclass.runtime.word_tokenizer import WordTokenizer
from outclass.training.checkpoint import Checkpoint, Epoch, Position
from outclass.training.device import choose_device, own_generators, seed_generators
from outclass.training.loop import train
from outclass.training.model import Model

_DEV_SHARE = 0.15


@dataclass(frozen=True)
class Fitted:
    model: Model
    dev_sentences: int  # This many were used to choose anything.
    seconds: float
    history: list[Epoch]  # It is that of the model that is kept.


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
    sample = normalise_words([s for s in sample if s.annotations or dataset.task.finds])
    training, calibrates_on_dev = setup.training, head_spec(setup.head.name).calibrates_on_dev
    fresh = partial(build, setup, dataset=dataset, sample=sample, seed=seed)
    model, start = fresh(_open_encoder(setup, encoder, vectors)), time.perf_counter()

    uses_dev = chooses_on_dev(setup)
    given = dataset.splits["dev"] if uses_dev else ()
    dev = tuple(fixed_sample(given, training.dev_size))
    counted = len(dev)
    if uses_dev and not dev:  # The run then pays for it out of its own sample.
        sample, dev = hold_out_share(sample, _DEV_SHARE, dataset.has_copies)
    learnt, held_out = hold_out_share(sample, model.head.held_out(), dataset.has_copies)

    def dev_quality() -> float:
        return quality(dataset, dev, model.score(dev))

    choosing = dev_quality if training.select_on_dev and dev else None
    # A first model finds such thresholds, and a second then learns from every sentence.
    models = 2 if held_out and model.head.calibrated else 1
    state, history = Checkpoint(checkpoint), list[Epoch]()
    if not state.position.calibrated:
        if isinstance(model.head, FullBatch):
            model.head.solve(model.represent, learnt, _label_names(model, sample), unlabelled)
        else:
            history = train(model, learnt, choosing, lambda share: progress(share / models), state)
        calibrate(model, dataset, dev if calibrates_on_dev else held_out)
        if models == 2:
            buffers = {name: model.head.get_buffer(name) for name in model.head.calibrated}
            state.position = Position(calibrated=buffers)
            model = fresh(_open_encoder(setup, encoder, vectors))
    if thresholds := state.position.calibrated:
        history = train(model, sample, choosing, lambda share: progress((1 + share) / 2), state)
        for name, value in thresholds.items():
            model.head.get_buffer(name).copy_(value)
    progress(1)
    return Fitted(model, counted, time.perf_counter() - start, history)


def _open_encoder(setup: Setup, folder: Path, vectors: Path | None) -> Encoder:
    training = setup.training
    may_round = training.freeze and training.precision == "auto" and setup.baseline.name in POOLINGS
    if (
        may_round
        and choose_device().type == "cpu"
        and (rounded := Int8Encoder.pretrained(folder, training, vectors))
    ):
        return rounded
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
    """Return an untrained model, on the device that it will train on."""
    network = baseline_spec(setup.baseline.name)
    labels = Labels.of(dataset.splits["train"], dataset.universum, dataset.task.unit(network.unit))
    seed_generators(seed)
    inputs = list(map(dataset.task.as_input, sample))
    facts = network.load().describe_sample(inputs, setup.baseline.typed(network))
    model = Model(setup, dataset.task, labels, encoder, facts)
    model.aspects = dataset.aspects
    model.word_tokenizer = WordTokenizer.of(sample) if dataset.task.finds_spans else None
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
    """Make each label's name one more text with that label, where labels are of whole texts."""
    if not model.task.labels_texts or any(sentence.second for sentence in sample):
        return []
    names = {label: label_words(label) for label in model.labels.names[1:]}
    return [Sentence(label, words, (Annotation(label),)) for label, words in names.items() if words]
