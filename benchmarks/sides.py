"""The sides of the speed benchmark. Each has its own processes, which together use every core."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from typing import Any

from measuring import call

from outclass.datasets.dataset import Dataset
from outclass.runtime.labels import Labels
from outclass.runtime.sentences import Sentence
from outclass.runtime.tags import to_tags

Samples = Sequence[Sequence[Sentence]]
LR = 3e-4
# The Trainer's defaults, in outclass's terms. Both clip at 1 and lower the rate linearly.
LIKE_THE_TRAINER = {
    "lr": LR,
    "head_lr": None,
    "warmup": 0.0,
    "weight_decay": 0.0,
    "precision": "float32",
}


@dataclass(frozen=True)
class Bench:
    encoder: str  # a folder
    dataset: Dataset
    cores: int

    @property
    def tags(self) -> list[str]:
        return list(Labels.of(self.dataset.splits["train"], self.dataset.universum, "token").names)


def tagged(sentences: Sequence[Sentence]) -> list[tuple[tuple[str, ...], list[str]]]:
    return [(sentence.words, to_tags(sentence)) for sentence in sentences]


def one_epoch(batch_size: int) -> dict[str, Any]:
    return LIKE_THE_TRAINER | {"epochs": 1, "batch_size": batch_size}


class Side:
    """Workers that outlive a measurement, so that no timing includes an import."""

    def __init__(self, module: str, bench: Bench, threads: int):
        self.module, self.bench = module, bench
        start = (get_context("spawn"), call, (module, "use_threads", threads))
        self.workers = [ProcessPoolExecutor(1, *start) for _ in range(bench.cores // threads)]

    def map(self, function: str, tasks: Sequence[tuple[Any, ...]]) -> list[Any]:
        """The tasks are dealt to the workers in turn."""
        futures = [
            self.workers[number % len(self.workers)].submit(call, self.module, function, *task)
            for number, task in enumerate(tasks)
        ]
        return [future.result() for future in futures]

    def elapsed(self, seconds: Sequence[float]) -> float:
        """Until the last worker has finished its tasks."""
        return max(sum(seconds[first :: len(self.workers)]) for first in range(len(self.workers)))

    def peak_megabytes(self) -> list[float]:
        asked = [worker.submit(call, "measuring", "peak_megabytes") for worker in self.workers]
        return [future.result() for future in asked]

    def train(self, samples: Samples, batch_size: int) -> tuple[float, int]:
        """Seconds and updates of one run on each sample."""
        tasks = [self.training_task(sample, batch_size) for sample in samples]
        seconds, updates = zip(*self.map("time_training", tasks), strict=True)
        return self.elapsed(seconds), sum(updates)

    def predict(self, sentences: Sequence[Sentence]) -> float:
        count = len(self.workers)
        tasks = [self.prediction_task(sentences[first::count]) for first in range(count)]
        return self.elapsed(self.map("time_prediction", tasks))

    def training_task(self, sample: Sequence[Sentence], batch_size: int) -> tuple[Any, ...]:
        raise NotImplementedError

    def prediction_task(self, sentences: Sequence[Sentence]) -> tuple[Any, ...]:
        raise NotImplementedError


class Outclass(Side):
    def __init__(self, bench: Bench):
        super().__init__("outclass_side", bench, threads=1)

    def training_task(self, sample: Sequence[Sentence], batch_size: int) -> tuple[Any, ...]:
        return self.bench.encoder, self.bench.dataset, sample, one_epoch(batch_size)

    def prediction_task(self, sentences: Sequence[Sentence]) -> tuple[Any, ...]:
        return self.training_task(sentences, 1)


class Exported(Side):
    """An ONNX export, from raw text to entities, in one process that uses every core."""

    def __init__(self, bench: Bench, folder: str):
        super().__init__("exported_side", bench, bench.cores)
        self.folder = folder

    def prediction_task(self, sentences: Sequence[Sentence]) -> tuple[Any, ...]:
        return self.folder, [" ".join(sentence.words) for sentence in sentences]


class Trainer(Side):
    """At its best it borrows outclass's use of the cores too."""

    def __init__(self, bench: Bench, best: bool):
        super().__init__("trainer_side", bench, threads=1 if best else bench.cores)
        self.tagger = (bench.encoder, bench.tags, best)

    def training_task(self, sample: Sequence[Sentence], batch_size: int) -> tuple[Any, ...]:
        return *self.tagger, tagged(sample), batch_size, LR

    def prediction_task(self, sentences: Sequence[Sentence]) -> tuple[Any, ...]:
        return *self.tagger, tagged(sentences)
