"""ONNX exports beside the models that they were made from, and beside the Hugging Face Trainer.

Run as `OUTCLASS_DATA=FOLDER python benchmarks/export.py`. docs/export.md gives the method.
"""

import argparse
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from measuring import OUTCLASS, describe, require_corpus, timed
from sides import Bench, Exported, Trainer

import outclass
from outclass.datasets.dataset import Dataset
from outclass.datasets.sampling import fixed_sample, partition
from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.encoders.pretrained import fetch, identify
from outclass.harness.runs.layout import DOWNLOADS
from outclass.methods.setup import resolve
from outclass.metrics.official import Counts, count, main_metric
from outclass.runtime.cores import available_cores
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
RACED = "tagger"  # the one model that does the same work as the Trainer's
REPEATS = 3
RESAMPLES = 2000


@cache
def corpus(name: str) -> Dataset:
    return load_dataset(name, DatasetOptions(accept_terms=True), DOWNLOADS)


def prepare(case: Case, folder: Path) -> None:
    """The model and its two exports, unless an earlier invocation left them."""
    if (folder / "int8").is_dir():
        return
    from outclass.model.export.to_onnx import export_onnx
    from outclass.training.model import Model
    from outclass.training.steps import fit

    if not (folder / "model").is_dir():
        dataset = corpus(case.corpus)
        setup = resolve(case.baseline, case.head, case.sentences, training=SHORT_TRAINING)
        sample = partition(dataset.splits["train"], case.sentences, 0)
        fit(setup, fetch(identify(case.encoder)), dataset, sample, 0).model.save(folder / "model")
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


def race(case: Case, folder: Path) -> dict[str, Any]:
    dataset, cores = corpus(case.corpus), available_cores()
    bench = Bench(str(fetch(identify(case.encoder))), dataset, cores)
    sides = {
        "trainer_best": Trainer(bench, best=True),
        "int8": Exported(bench, str(folder / "int8")),
        "float32": Exported(bench, str(folder / "float32")),
    }
    for side in sides.values():
        side.predict(dataset.splits["dev"][: 8 * cores])
    seconds: dict[str, list[float]] = {name: [] for name in sides}
    for repeat in range(REPEATS):
        for name in list(sides)[:: -1 if repeat % 2 else 1]:
            seconds[name].append(sides[name].predict(dataset.splits["test"][repeat::REPEATS]))
    ratios = {
        name: median(a / b for a, b in zip(seconds["trainer_best"], seconds[name], strict=True))
        for name in list(sides)[1:]
    }
    return {"ratio_to_best": ratios, "seconds": seconds}


def first_answer(folder: Path) -> dict[str, float]:
    """Seconds from starting a process until it has answered one text and ended."""
    text = "Mia Berg booked a flight from Oslo to Rome."
    (folder / "one.txt").write_text(text + "\n")
    commands = {
        "predict": [*OUTCLASS, "predict", "int8", "one.txt"],
        "example": [sys.executable, "int8/example.py", text],
    }
    return {
        name: median(timed(command, folder).seconds for _ in range(REPEATS))
        for name, command in commands.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add, parts = parser.add_argument, ["quality", "race", "start"]
    add("--only", nargs="*", choices=parts, default=parts, help="the measurements to make")
    add("--models", nargs="+", choices=CASES, default=list(CASES))
    add("--split", choices=["dev", "test"], default="test", help="for the quality")
    add("--keep", type=Path, metavar="FOLDER", help="keep the models there, and reuse them")
    options = parser.parse_args()
    require_corpus()
    with TemporaryDirectory() as scratch:
        for name in options.models:
            case, folder = CASES[name], (options.keep or Path(scratch)).resolve() / name
            prepare(case, folder)
            figures: dict[str, Any] = {}
            if "quality" in options.only:
                figures |= quality(case, folder, options.split)
            if "race" in options.only and name == RACED:
                figures["race"] = race(case, folder)
            if "start" in options.only:
                figures["first_answer_seconds"] = first_answer(folder)
            print(describe({name: figures}), flush=True)


if __name__ == "__main__":
    try:
        main()
    except outclass.InputError as error:
        sys.exit(f"error: {error}")
