"""Fine-tuning a tagger on CoNLL-2003, beside the Trainer of transformers. Use an idle machine."""

import resource
import timeit
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, get_args

from benchmarks.shared import MEGABYTES, Figures, corpus, encoder_folder, race, tagged
from outclass import InputError
from outclass.datasets.sampling import partition
from outclass.encoders.pretrained import DEFAULT_ENCODER
from outclass.runtime.cores import available_cores
from outclass.runtime.sentences import Sentence

LR = 3e-4
# These are the Trainer's defaults. Both sides also clip at 1, and lower the rate linearly.
LIKE_THE_TRAINER = {"epochs": 1, "lr": LR, "head_lr": None, "warmup": 0.0, "weight_decay": 0.0}
Sample = Sequence[Sentence]


def ours(encoder: Path, sample: Sample, batch_size: int, precision: str) -> dict[str, float]:
    """This runs in a worker, as a job of an experiment would."""
    from outclass.methods.setup import resolve
    from outclass.runtime.subwords import Text
    from outclass.training.device import tune_process
    from outclass.training.steps import fit

    tune_process(1)
    training = LIKE_THE_TRAINER | {"batch_size": batch_size, "precision": precision}
    setup = resolve("tagger", "softmax", len(sample), training=training)
    fitted = fit(setup, encoder, replace(corpus("sample-ner"), splits={"train": sample}), sample, 0)
    network = fitted.model.baseline.encoder
    rows = sum(len(network.splitter.split(Text(s.words)).ids) + 2 for s in sample)
    weights = sum(p.numel() for p in network.model.encoder.parameters() if p.ndim == 2)
    # A weight is multiplied and added once for each row going forward, and twice going back.
    return {"seconds": fitted.seconds, "gflop": 6 * weights * rows / 1e9}


def theirs(encoder: Path, sample: Sample, batch_size: int, **how: Any) -> dict[str, float]:
    from benchmarks.peers.with_trainer import train

    settings = {"per_device_train_batch_size": batch_size, "learning_rate": LR}
    seconds, updates = train(str(encoder), tagged(sample), **settings, **how)
    assert updates * batch_size == len(sample), "the sides' work differs"
    return {"seconds": seconds}


def matrix_rates() -> dict[str, float]:
    """Return the best GFLOP/s of one core in a linear layer, by path. bfloat16 may be emulated."""
    import torch

    from outclass.encoders.precision import Backend, computing, linear

    rows, weight, rates = torch.randn(640, 768), torch.randn(768, 768), {}
    for backend in get_args(Backend):
        with computing(rows.device, backend):
            seconds = timeit.repeat(lambda: linear(rows, weight, weight[0]), number=1, repeat=100)
        rates[backend] = 2 * len(rows) * weight.numel() / min(seconds) / 1e9
    return rates


def card_name() -> str:
    import torch

    if not torch.cuda.is_available():
        raise InputError("--gpu needs a GPU that torch can use.")
    return torch.cuda.get_device_name()


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MEGABYTES


class Side:
    """Its workers outlive a measurement, so that no timing includes an import."""

    def __init__(self, train: Callable[..., dict[str, float]], workers: int, stack: ExitStack):
        self.train, start = train, partial(ProcessPoolExecutor, 1, get_context("spawn"))
        self.workers = [stack.enter_context(start()) for _ in range(workers)]

    def run(self, samples: Sequence[Sample], batch_size: int) -> dict[str, float]:
        """Deal a run on each sample to the workers in turn. The last to finish sets the time."""
        count = len(self.workers)
        futures = [
            self.workers[number % count].submit(self.train, sample, batch_size)
            for number, sample in enumerate(samples)
        ]
        runs = [future.result() for future in futures]
        seconds = max(sum(run["seconds"] for run in runs[first::count]) for first in range(count))
        found = {
            "seconds": seconds,
            "peak_megabytes": self.workers[0].submit(peak_megabytes).result(),
        }
        if "gflop" in runs[0]:
            found["gflops_a_worker"] = sum(run["gflop"] for run in runs) / seconds / count
        return found


def main(
    encoder: str = DEFAULT_ENCODER,
    sentences: int = 192,
    batch_sizes: str = "16,64",
    repeats: int = 3,
    precision: str = "auto",
    trainer: bool = True,
    trainer_bfloat16: bool = False,
    gpu: bool = False,
) -> Figures:
    folder, train = encoder_folder(encoder), corpus("conll2003").splits["train"]
    cores = 1 if gpu else available_cores()  # Each side has the card to itself, for one run.
    with ExitStack() as stack:
        sides = {"outclass": Side(partial(ours, folder, precision=precision), cores, stack)}
        if trainer:
            default = partial(theirs, folder, threads=cores, by_length=False)
            best = partial(theirs, folder, threads=1, by_length=True, bf16=trainer_bfloat16)
            sides["the Trainer with its defaults"] = Side(default, 1, stack)
            sides["the Trainer at its best"] = Side(best, cores, stack)
        for side in sides.values():  # An untimed run pays for imports and first calls.
            side.run([train[:2]] * len(side.workers), 2)
        if gpu:
            yield "device", sides["outclass"].workers[0].submit(card_name).result()
        else:
            busy = [worker.submit(matrix_rates) for worker in sides["outclass"].workers]
            rates = [future.result() for future in busy]
            yield "GFLOP/s of a core while all multiply", rates[0]

        def measure(side: Side, batch_size: int, repeat: int) -> dict[str, float]:
            size, numbers = (
                sentences - sentences % batch_size,
                range(repeat * cores, (repeat + 1) * cores),
            )
            return side.run([partition(train, size, number) for number in numbers], batch_size)

        for size in map(int, batch_sizes.split(",")):
            timers = {name: partial(measure, side, size) for name, side in sides.items()}
            yield f"batches of {size}", race(timers, repeats)
