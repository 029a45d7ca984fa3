"""What the speed benchmark asks of an outclass worker, through the calls that a run makes."""

import math
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from timeit import repeat, timeit
from typing import Any

import numpy as np
import torch
from torch import nn

from outclass.datasets.dataset import Dataset
from outclass.encoders.loading import pretrained_encoder
from outclass.methods.setup import resolve
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text
from outclass.training.device import tune_process
from outclass.training.model import Model
from outclass.training.steps import Fitted, fit

# The first pattern that matches an operator's name gives its kind.
KINDS = {
    "matrix products": r"::(addmm|mm|_linear_pointwise)$",
    "attention": r"bmm|_softmax|attention",
    "optimiser and clipping": r"adam|Optimizer|_foreach|vector_norm",
    "activation": r"gelu",
    "layer norm": r"layer_norm",
    "embeddings and gathers": r"embedding|index",
    "copies": r"::(copy_|cat|clone|fill_|zero_)$",
    "sums and products by element": r"::(add|mul|sum|div)_?$",
    "other operators": r"",
}


def _fit(
    encoder: str,
    dataset: Dataset,
    sample: Sequence[Sentence],
    training: dict[str, Any],
    method: tuple[str, str] = ("tagger", "softmax"),
    progress: Callable[[float], None] = lambda share: None,
) -> Fitted:
    setup = resolve(*method, len(sample), training=training)
    return fit(setup, Path(encoder), dataset, sample, 0, progress)


def _predictor(encoder: str, dataset: Dataset, training: dict[str, Any]) -> Model:
    """One sentence is enough training: the speed of prediction does not depend on the weights."""
    return _fit(encoder, dataset, dataset.splits["train"][:1], training).model


def use_threads(count: int) -> None:
    tune_process(count)


def time_training(
    encoder: str, dataset: Dataset, sample: Sequence[Sentence], training: dict[str, Any]
) -> tuple[float, int]:
    """Seconds and updates."""
    updates: list[float] = []
    return _fit(encoder, dataset, sample, training, progress=updates.append).seconds, len(updates)


def time_prediction(
    encoder: str, dataset: Dataset, sentences: Sequence[Sentence], training: dict[str, Any]
) -> float:
    model = _predictor(encoder, dataset, training)
    start = time.perf_counter()
    model.score(sentences)
    return time.perf_counter() - start


def step_seconds(
    encoder: str,
    dataset: Dataset,
    sample: Sequence[Sentence],
    training: dict[str, Any],
    method: tuple[str, str],
) -> float:
    """A step of the head's last phase. The first step, which also sets things up, is left out."""
    ends: list[float] = []
    _fit(encoder, dataset, sample, training, method, lambda _: ends.append(time.perf_counter()))
    return float(np.diff(ends[-math.ceil(len(sample) / training["batch_size"]) :]).mean())


def forward_operations(encoder: str, sentences: Sequence[Sentence]) -> int:
    """Multiplications and additions in the encoder's linear layers, without any padding."""
    network = pretrained_encoder(Path(encoder), 512, None)
    splitter = network.splitter
    weights = sum(
        layer.weight.numel()
        for name, layer in network.model.named_modules()
        if isinstance(layer, nn.Linear) and "pooler" not in name
    )
    specials = len(splitter.prefix) + len(splitter.suffix)
    return 2 * weights * sum(len(splitter.split(Text(s.words)).ids) + specials for s in sentences)


@torch.no_grad()
def matrix_rate() -> float:
    """Operations a second in a large float32 product."""
    size, calls = 1024, 5
    rows = torch.randn(size, size)
    seconds = np.median(repeat(partial(torch.mm, rows, rows), number=calls, repeat=5))
    return float(2 * size**3 * calls / seconds)


def profile_steps(
    encoder: str, dataset: Dataset, sample: Sequence[Sentence], training: dict[str, Any]
) -> dict[str, float]:
    """Each kind of operator's share of the steps after the first."""
    profiler = torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU])
    ends: list[float] = []

    def step_ended(share: float) -> None:
        if not ends:
            profiler.start()
        ends.append(time.perf_counter())
        if share == 1:
            profiler.stop()

    _fit(encoder, dataset, sample, training, progress=step_ended)
    return _shares(profiler, ends[-1] - ends[0])


def profile_prediction(
    encoder: str, dataset: Dataset, sentences: Sequence[Sentence], training: dict[str, Any]
) -> dict[str, float]:
    model = _predictor(encoder, dataset, training)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profiler:
        seconds = timeit(partial(model.score, sentences), number=1)
    return _shares(profiler, seconds)


def _shares(profiler: Any, seconds: float) -> dict[str, float]:
    shares: Any = Counter()
    for event in profiler.key_averages():
        kind = next(kind for kind, pattern in KINDS.items() if re.search(pattern, event.key))
        shares[kind] += event.self_cpu_time_total / 1e6 / seconds
    shares["Python, outside any operator"] = 1 - shares.total()
    return dict(shares.most_common())
