"""What every baseline and head must do, checked on a few sentences with a toy encoder."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from outclass.datasets.catalogue import catalogue
from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import DatasetInfo, DatasetOptions, describe_dataset, load_dataset
from outclass.encoders.toy import write_toy_encoder
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import resolve
from outclass.metrics.measures import label_aucs
from outclass.metrics.official import count, main_metric
from outclass.runtime.decoders import decode
from outclass.runtime.errors import InputError
from outclass.runtime.labels import UNIVERSUM
from outclass.runtime.scores import Scores, gold_labels
from outclass.runtime.sentences import Annotation, Parse, Sentence
from outclass.runtime.tasks import TEXT
from outclass.training.model import Model
from outclass.training.steps import fit

_SENTENCES = 8
_COPIES = 3  # so that a head that holds some sentences back has still seen them all
# The longer schedule is tried only if the short one falls short.
_SCHEDULES = (
    {"epochs": 30, "lr": 5e-3, "head_lr": 1e-2},
    {"epochs": 150, "lr": 2e-3, "head_lr": 3e-3},
)


class ContractError(AssertionError):
    pass


@cache
def _samples() -> list[tuple[DatasetOptions, DatasetInfo]]:
    samples = [DatasetOptions(corpus=c.name) for c in catalogue().values() if c.demonstration]
    samples.append(DatasetOptions(corpus="sample-aspects", aspects="categories"))
    described = [(options, describe_dataset("sample", options)) for options in samples]
    return [*described, (samples[-1], replace(described[-1][1], task=TEXT, aspects=None))]


def suitable_datasets(baseline: str, head: str) -> list[tuple[DatasetOptions, DatasetInfo]]:
    """The sample corpora on which this pair has a meaning."""
    network, layer = baseline_spec(baseline), head_spec(head)
    return [
        (options, dataset)
        for options, dataset in _samples()
        if not network.objection(dataset) and not layer.objection(network, dataset)
    ]


def check_contract(baseline: str, head: str) -> None:
    """Raise `ContractError` unless the pair overfits, ignores batching, and survives saving."""
    if not (samples := suitable_datasets(baseline, head)):
        raise InputError(f"{head} on {baseline} suits none of the sample corpora.")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        encoder = write_toy_encoder(folder / "encoder")
        for options, info in samples:
            dataset = tiny_dataset(options, info, folder)
            check_model(overfit(baseline, head, dataset, encoder), dataset, folder)


def tiny_dataset(options: DatasetOptions, info: DatasetInfo, scratch: Path) -> Dataset:
    dataset, task = load_dataset("sample", options, scratch), info.task
    sentences = tuple(map(_with_tree, dataset.splits["train"][:_SENTENCES]))
    if task.labels_texts:  # there is no sample of it, so a sentence takes its first aspect's label
        sentences = tuple(
            replace(s, annotations=(Annotation(s.annotations[0].label),)) for s in sentences
        )
    return replace(dataset, task=task, splits=dict.fromkeys(dataset.splits, sentences))


def _with_tree(sentence: Sentence) -> Sentence:
    """Any tree can be memorised, and a made-up one needs no parser."""
    heads = tuple((word - 1) // 2 for word in range(len(sentence.words)))
    relations = tuple(("left", "right")[word % 2] for word in range(len(heads)))
    return replace(sentence, parse=Parse(heads, relations))


def overfit(
    baseline: str, head: str, dataset: Dataset, encoder: Path, precision: str = "float32"
) -> Model:
    sentences, layer = dataset.splits["train"], head_spec(head)
    for schedule in _SCHEDULES:
        training = {"batch_size": 12, "precision": precision} | schedule
        setup = resolve(baseline, layer.derived_from or head, len(sentences), training=training)
        model = fit(setup, encoder, dataset, sentences * _COPIES, seed=0).model
        scores = model.score(sentences)
        scores = layer.load()(scores) if layer.derived_from else scores
        gold = gold_labels(sentences, scores.where, scores.labels)
        if layer.learns_universum:
            counts = count(dataset.metric, dataset.universum, sentences, decode(sentences, scores))
            score = counts.overall()[main_metric(dataset.metric)]
        else:  # it can only be asked to tell the targets apart
            score = np.mean((scores.probabilities[:, 1:].argmax(1) + 1 == gold)[gold != UNIVERSUM])
        # One-vs-all classifiers learn to rank. Two can end up confident of a row, and then tie.
        # A solved head keeps no single example, so it too is asked to rank and not to memorise.
        ranks = np.mean([label["auc"] for label in label_aucs(scores, gold).values()]) >= 0.99
        if score >= 0.9 or ((layer.one_vs_all or layer.full_batch) and ranks):
            return model
    raise ContractError(f"{head} on {baseline} scores only {score:.2f} on what it trained on")


def check_model(model: Model, dataset: Dataset, scratch: Path) -> None:
    sentences = dataset.splits["train"]
    baseline, head = model.setup.baseline.name, model.setup.head.name
    together = model.score(sentences)
    if not (together.probabilities.min() >= 0 and together.probabilities.max() <= 1):
        raise ContractError(f"{head} gives scores outside 0 to 1")
    if not agree(together, [model.score([sentence]) for sentence in sentences]):
        raise ContractError(f"{head} on {baseline} scores a sentence differently in a batch")
    model.save(scratch / "model")
    if not agree(together, [Model.load(scratch / "model").score(sentences)]):
        raise ContractError(f"{head} on {baseline} changes when it is saved and loaded")


def agree(whole: Scores, parts: list[Scores], tolerance: float = 1e-3) -> bool:
    probabilities = np.concatenate([part.probabilities for part in parts])
    decisions = np.concatenate([part.decisions for part in parts])
    return np.array_equal(whole.decisions, decisions) and np.allclose(
        whole.probabilities, probabilities, atol=tolerance
    )
