"""ONNX exports beside the models that they were made from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

import outclass
from benchmarks.shared import Figures, corpus, encoder_folder
from outclass.datasets.sampling import fixed_sample, partition
from outclass.methods.setup import resolve
from outclass.metrics.official import Counts, count, main_metric
from outclass.runtime.decoders import decode
from outclass.runtime.sentences import Sentence


class Case(NamedTuple):
    corpus: str
    sentences: int
    encoder: str
    baseline: str
    head: str
    scored: int | None = None  # a large encoder is scored on a fixed sample of so many sentences


CASES = {
    "entities": Case("conll2003", 100, "bert-base-uncased", "word-vectors", "two-stage", 1200),
    "intents": Case("clinc150-5shot", 750, "all-mpnet-base-v2", "text-vectors", "prototypes", 2000),
    "tagger": Case("conll2003", 400, "all-MiniLM-L6-v2", "tagger", "softmax"),
    "classifier": Case("clinc150-5shot", 750, "all-MiniLM-L6-v2", "classifier", "softmax"),
}
SHORT_TRAINING = {"epochs": 4, "lr": 3e-4, "head_lr": 1e-2}  # for the two that are fine-tuned
FLOAT_SENTENCES = 1000
RESAMPLES = 2000


def prepare(case: Case, folder: Path) -> None:
    """Write the model and its two exports."""
    from outclass.model.export.to_onnx import export_onnx
    from outclass.training.model import Model
    from outclass.training.steps import fit

    dataset = corpus(case.corpus)
    setup = resolve(case.baseline, case.head, case.sentences, training=SHORT_TRAINING)
    sample = partition(dataset.splits["train"], case.sentences, 0)
    fit(setup, encoder_folder(case.encoder), dataset, sample, 0).model.save(folder / "model")
    for precision in ("float32", "int8"):
        export_onnx(Model.load(folder / "model").cpu(), folder / precision, precision == "int8")


def annotate(folder: Path, sentences: Sequence[Sentence]) -> list[Sentence]:
    model = outclass.load(folder).model
    parts = (sentences[start : start + 1000] for start in range(0, len(sentences), 1000))
    return [one for part in parts for one in decode(part, model.score(part))]


def quality(case: Case, folder: Path, split: str) -> dict[str, Any]:
    dataset = corpus(case.corpus)
    gold = fixed_sample(dataset.splits[split], case.scored)
    chosen = fixed_sample(range(len(gold)), FLOAT_SENTENCES)
    saved, int8 = annotate(folder / "model", gold), annotate(folder / "int8", gold)
    floats = annotate(folder / "float32", [gold[number] for number in chosen])

    before, after = (count(dataset.metric, dataset.universum, gold, one) for one in (saved, int8))
    draws = np.random.default_rng(0).multinomial(len(gold), [1 / len(gold)] * len(gold), RESAMPLES)

    def points(counts: Counts, weights: np.ndarray | None = None) -> float:
        return 100 * counts.overall(weights)[main_metric(dataset.metric)]

    changes = [points(after, weights) - points(before, weights) for weights in draws]

    def same(these: list[Sentence], those: list[Sentence]) -> float:
        return 100 * sum(a == b for a, b in zip(these, those, strict=True)) / len(these)

    return {
        "sentences": len(gold),
        "metric": main_metric(dataset.metric),
        "saved": points(before),
        "int8": points(after),
        "int8_change_interval": np.percentile(changes, [2.5, 97.5]).tolist(),
        "float32_same_percent": same(floats, [saved[number] for number in chosen]),
        "int8_same_percent": same(int8, saved),
        "megabytes": {
            name: sum(path.stat().st_size for path in (folder / name).rglob("*.*")) / 1e6
            for name in ("float32", "int8")
        },
    }


def main(only: str | None = None, split: Literal["dev", "test"] = "test") -> Figures:
    for name in [only] if only else CASES:
        prepare(CASES[name], Path(name))
        yield name, quality(CASES[name], Path(name), split)
