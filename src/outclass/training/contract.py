"""Checks what every baseline and head must do, on a few sentences with a toy encoder."""

from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from outclass.datasets.catalogue import catalogue
from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import DatasetInfo, DatasetOptions, describe_dataset, load_dataset
from outclass.encoders.toy import write_toy_encoder
from outclass.files import scratch_folder
from outclass.methods.registry import baseline_spec, baselines, head_spec, heads
from outclass.methods.setup import resolve
from outclass.metrics.measures import label_aucs
from outclass.runtime.errors import InputError
from outclass.runtime.labels import UNIVERSUM
from outclass.runtime.scores import Scores, gold_labels
from outclass.runtime.sentences import Annotation, Parse, Sentence, labels_in
from outclass.runtime.tasks import MULTI_LABEL, TEXT
from outclass.training.model import Model
from outclass.training.steps import fit, quality

_SENTENCES = 8
_COPIES = 3  # A head that holds some sentences back has then still seen them all.
_TOLERANCES = {"cpu": 1e-3, "cuda": 1e-2}  # cuDNN's LSTM rounds float32 to ten bits.
# The longer schedule is tried only if the short one falls short.
_SCHEDULES = (
    {"epochs": 30, "lr": 5e-3, "head_lr": 1e-2},
    {"epochs": 150, "lr": 2e-3, "head_lr": 3e-3},
)


@cache
def _samples() -> list[tuple[DatasetInfo, Dataset]]:
    """Return each sample corpus's description, and a few of its sentences as all its splits."""
    corpora = [DatasetOptions(corpus=c.name) for c in catalogue().values() if c.demonstration]
    samples = []
    for options in (*corpora, DatasetOptions(corpus="sample-aspects", aspects="categories")):
        info, whole = describe_dataset("sample", options), load_dataset("sample", options, Path())
        few = tuple(map(_with_tree, whole.splits["train"][:_SENTENCES]))
        samples.append((info, replace(whole, splits=dict.fromkeys(whole.splits, few))))
    # No sample has labels for whole texts, so a sentence takes its first aspect's label.
    texts = tuple(replace(s, annotations=(Annotation(s.annotations[0].label),)) for s in few)
    of_texts = replace(whole, task=TEXT, splits=dict.fromkeys(whole.splits, texts))
    # For several labels, it takes those of all its aspects.
    sets = tuple(
        replace(s, annotations=tuple(map(Annotation, sorted(labels_in([s]))))) for s in few
    )
    of_sets = replace(whole, task=MULTI_LABEL, metric="micro-f1", universum=MULTI_LABEL.absence)
    of_sets = replace(of_sets, splits=dict.fromkeys(whole.splits, sets))
    return samples + [(replace(info, task=d.task, aspects=None), d) for d in (of_texts, of_sets)]


def _with_tree(sentence: Sentence) -> Sentence:
    """Give the sentence a made-up tree. Any tree can be memorised, and this needs no parser."""
    heads = tuple((word - 1) // 2 for word in range(len(sentence.words)))
    relations = tuple(("left", "right")[word % 2] for word in range(len(heads)))
    return replace(sentence, parse=Parse(heads, relations))


def suitable_datasets(baseline: str, head: str) -> list[Dataset]:
    network, layer = baseline_spec(baseline), head_spec(head)
    return [
        dataset
        for info, dataset in _samples()
        if not network.objection(info) and not layer.objection(network, info)
    ]


def covering_pairs() -> list[tuple[str, str]]:
    """Pair each baseline with the first head that suits it, and each head with a baseline."""
    suited = [pair for pair in product(baselines, heads) if suitable_datasets(*pair)]
    first_head = dict(reversed(suited))
    first_baseline = {head: baseline for baseline, head in reversed(suited)}
    return [(b, h) for b, h in suited if first_head[b] == h or first_baseline[h] == b]


def check_contract(baseline: str, head: str, precision: str = "float32") -> float:
    """Raise AssertionError unless the pair overfits, ignores batching, and survives saving.

    Return the most that a score changed when the saved model was loaded on the CPU.
    """
    if not (datasets := suitable_datasets(baseline, head)):
        raise InputError(f"{head} on {baseline} suits none of the sample corpora.")
    with scratch_folder() as folder:
        encoder = write_toy_encoder(folder / "encoder")
        return max(
            check_model(overfit(baseline, head, dataset, encoder, precision), dataset, folder)
            for dataset in datasets
        )


def overfit(baseline: str, head: str, dataset: Dataset, encoder: Path, precision: str) -> Model:
    sentences, layer = dataset.splits["train"], head_spec(head)
    for schedule in _SCHEDULES:
        training = {"batch_size": 12, "precision": precision} | schedule
        setup = resolve(baseline, layer.derived_from or head, len(sentences), training=training)
        model = fit(setup, encoder, dataset, sentences * _COPIES, seed=0).model
        scores = model.score(sentences)
        scores = layer.load()(scores) if layer.derived_from else scores
        gold = gold_labels(sentences, scores.where, scores.labels)
        if layer.learns_universum:
            score = quality(dataset, sentences, scores)
        else:  # It can only be asked to tell the targets apart.
            score = np.mean((scores.probabilities[:, 1:].argmax(1) + 1 == gold)[gold != UNIVERSUM])
        # One-vs-all classifiers learn to rank. Two can end up confident of a row, and then tie.
        # A solved head keeps no single example, so it too is asked to rank and not to memorise.
        ranks = np.mean([label["auc"] for label in label_aucs(scores, gold).values()]) >= 0.99
        if score >= 0.9 or ((layer.one_vs_all or layer.full_batch) and ranks):
            return model
    raise AssertionError(f"it scores only {score:.2f} on what it trained on")


def check_model(model: Model, dataset: Dataset, scratch: Path) -> float:
    # The rounding of bfloat16 would hide a real difference.
    exact = model.setup.training.model_copy(update={"precision": "float32"})
    model.setup = model.setup.model_copy(update={"training": exact})
    sentences, tolerance = dataset.splits["train"], _TOLERANCES[model.device.type]
    together = model.score(sentences, geometry=True)
    if not (together.probabilities.min() >= 0 and together.probabilities.max() <= 1):
        raise AssertionError("it gives scores outside 0 to 1")

    def compare(parts: list[Scores], fault: str) -> float:
        probabilities = np.concatenate([part.probabilities for part in parts])
        decisions = np.concatenate([part.decisions for part in parts])
        difference = float(np.abs(together.probabilities - probabilities).max())
        if not (np.array_equal(together.decisions, decisions) and difference <= tolerance):
            raise AssertionError(f"{fault}; scores differ by {difference:.1e}")
        return difference

    alone = [model.score([sentence]) for sentence in sentences]
    compare(alone, "it answers differently in a batch")
    model.save(scratch / "model")
    loaded = Model.load(scratch / "model").cpu()
    return compare([loaded.score(sentences)], "it changes when it is saved and loaded on the CPU")
