"""What 8-bit integers do to a model's score on dev data, beside the same model in float32."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import outclass
from benchmarks.shared import Figures, corpus, encoder_folder
from outclass.datasets.dataset import Dataset
from outclass.datasets.sampling import fixed_sample, partition
from outclass.methods.setup import resolve
from outclass.metrics.official import count, main_metric
from outclass.runtime.decoders import decode
from outclass.runtime.sentences import Sentence


class Case(NamedTuple):
    corpus: str
    sentences: int
    encoder: str
    scored: int  # This many dev sentences are scored.
    fine_tuned: bool = False


MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
CASES = {
    "entities": Case("conll2003", 200, "bert-base-uncased", 1000),
    "entities-roberta": Case("conll2003", 200, "roberta-base", 500),
    "entities-danish": Case("uner-danish", 200, "FacebookAI/xlm-roberta-base", 500),
    "intents": Case("clinc150-5shot", 750, "all-mpnet-base-v2", 1500),
    "intents-german": Case("xsid-german", 100, MULTILINGUAL, 200),
    "tagger": Case("conll2003", 400, "all-MiniLM-L6-v2", 1000, fine_tuned=True),
}
SHORT_TRAINING = {"epochs": 4, "lr": 3e-4, "head_lr": 1e-2}
RESAMPLES = 2000


def read(case: Case) -> Dataset:
    """Where a corpus has no dev split, the sentences that are not trained on stand in for one."""
    dataset = corpus(case.corpus)
    train = dataset.splits["train"]
    sample = tuple(partition(train, case.sentences, 0))
    dev = dataset.splits["dev"] or tuple(sentence for sentence in train if sentence not in sample)
    return replace(dataset, splits={"train": sample, "dev": dev, "test": ()})


def write_models(case: Case, dataset: Dataset, folder: Path) -> None:
    """A frozen encoder's head is fitted in each precision. A fine-tuned model is exported."""
    from outclass.model.export.to_onnx import export_onnx
    from outclass.training.steps import fit

    task, sample = dataset.task, dataset.splits["train"]
    method = (
        (task.fine_tuned_baseline, "softmax") if case.fine_tuned else (task.baseline, task.head)
    )

    def fitted(precision: str) -> Any:
        setup = resolve(*method, len(sample), training=SHORT_TRAINING | {"precision": precision})
        encoder = encoder_folder(case.encoder)
        return fit(setup, encoder, dataset, sample, 0, vectors=folder / "vectors/v").model

    (exact := fitted("float32")).save(folder / "float32")
    if case.fine_tuned:
        export_onnx(exact, folder / "int8", int8=True)
    else:
        fitted("auto").save(folder / "int8")


def compare(dataset: Dataset, gold: Sequence[Sentence], folder: Path) -> dict[str, Any]:
    names, metric = ("float32", "int8"), main_metric(dataset.metric)
    exact, rounded = (decode(gold, outclass.load(folder / n).model.score(gold)) for n in names)
    before, after = (count(dataset.metric, dataset.universum, gold, p) for p in (exact, rounded))

    def change(weights: np.ndarray | None = None) -> float:
        return 100 * (after.overall(weights)[metric] - before.overall(weights)[metric])

    draws = np.random.default_rng(0).multinomial(len(gold), [1 / len(gold)] * len(gold), RESAMPLES)
    sizes = [sum(file.stat().st_size for file in (folder / n).rglob("*.*")) / 1e6 for n in names]
    return {
        "sentences": len(gold),
        metric: 100 * before.overall()[metric],
        "change": change(),
        "interval": np.percentile(list(map(change, draws)), [2.5, 97.5]).tolist(),
        "same_answers_percent": 100
        * np.mean([a == b for a, b in zip(exact, rounded, strict=True)]),
        "megabytes": sizes,
    }


def main(only: str | None = None) -> Figures:
    for name in [only] if only else CASES:
        case, dataset = CASES[name], read(CASES[name])
        write_models(case, dataset, Path(name))
        yield name, compare(dataset, fixed_sample(dataset.splits["dev"], case.scored), Path(name))
