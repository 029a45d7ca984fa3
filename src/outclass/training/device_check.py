"""Every head and baseline, tried on the device at hand with no download."""

import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.encoders.toy import write_toy_encoder
from outclass.methods.registry import baselines, heads
from outclass.methods.setup import resolve
from outclass.training.contract import (
    ContractError,
    agree,
    overfit,
    suitable_datasets,
    tiny_dataset,
)
from outclass.training.model import Model
from outclass.training.steps import fit

_TOLERANCE = 1e-2  # cuDNN's LSTM rounds float32 to ten bits
_TIMED_EPOCHS = 2


class Throughput(NamedTuple):
    """In sentences a second."""

    training: float
    prediction: float


def covering_pairs() -> list[tuple[str, str]]:
    """Each baseline under the first head that suits it, and each head on the first baseline."""
    suited = [(b, h) for b in baselines for h in heads if suitable_datasets(b, h)]
    firsts = [next((pair for pair in suited if pair[0] == b), None) for b in baselines]
    firsts += [next((pair for pair in suited if pair[1] == h), None) for h in heads]
    return list(dict.fromkeys(filter(None, firsts)))


def compare_with_cpu(baseline: str, head: str, encoder: Path, scratch: Path) -> float:
    """Learn a sample as a run would. Returns how far the saved model's scores are on the CPU."""
    dataset = tiny_dataset(*suitable_datasets(baseline, head)[0], scratch)
    sentences = dataset.splits["train"]
    model = overfit(baseline, head, dataset, encoder, precision="auto")
    # The rounding of bfloat16 would hide a real difference.
    exact = model.setup.training.model_copy(update={"precision": "float32"})
    model.setup = model.setup.model_copy(update={"training": exact})
    model.save(scratch / "model")
    here = model.score(sentences, geometry=True)
    on_cpu = Model.load(scratch / "model").cpu().score(sentences)
    difference = float(np.abs(here.probabilities - on_cpu.probabilities).max())
    if not agree(here, [on_cpu], _TOLERANCE):
        raise ContractError(f"its answers are not the CPU's; scores differ by {difference:.1e}")
    return difference


def measure_throughput(scratch: Path) -> Throughput:
    """A tagger on an untrained encoder of the default encoder's shape."""
    encoder = write_toy_encoder(scratch / "timed", width=384, layers=6, heads=12, inner=1536)
    dataset = load_dataset("sample-ner", DatasetOptions(), scratch)
    sentences = dataset.splits["train"]
    setup = resolve("tagger", "softmax", len(sentences), training={"epochs": _TIMED_EPOCHS})
    fitted = fit(setup, encoder, dataset, sentences, seed=0)
    start = time.perf_counter()
    fitted.model.score(sentences)
    seconds = time.perf_counter() - start
    return Throughput(_TIMED_EPOCHS * len(sentences) / fitted.seconds, len(sentences) / seconds)
