"""outclass beside the Hugging Face Trainer on CoNLL-2003, on the CPU. Use an idle machine.

Run as `OUTCLASS_DATA=FOLDER python benchmarks/speed.py`. docs/performance.md gives the method.
"""

import argparse
import json
import math
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

from grid_race import Grid
from measuring import describe, require_corpus, rounded
from sides import Bench, Outclass, Side, Trainer

from outclass.datasets.sampling import partition
from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.encoders.pretrained import DEFAULT_ENCODER, fetch, identify
from outclass.harness.runs.layout import DOWNLOADS
from outclass.runtime.cores import available_cores
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Sentence

Figures = dict[str, Any]
KEYS = ("train_batch64", "train_batch16", "predict", "heads", "grid")
SENTENCES = {64: 192, 16: 128}  # in a run, by batch size
HEADS = {"crf": "tagger", "coolu": "spanner"}
HEAD_SENTENCES = 80
TEST_PARTS, TEST_BLOCK = 3, 64


class Speed:
    def __init__(self, bench: Bench, repeats: int, scale: float):
        self.bench, self.repeats, self.scale = bench, repeats, scale
        # Workers need only enough of the corpus to know its labels.
        few = {"train": bench.dataset.splits["train"][:500]}
        self.light = replace(bench, dataset=replace(bench.dataset, splits=few))
        self.started: dict[str, Side] = {}

    @cached_property
    def outclass(self) -> Side:
        return self._start({"outclass": Outclass(self.light)})["outclass"]

    @cached_property
    def sides(self) -> dict[str, Side]:
        rivals = {"trainer": Trainer(self.light, False), "trainer_best": Trainer(self.light, True)}
        return {"outclass": self.outclass} | self._start(rivals)

    @cached_property
    def matrix_rate(self) -> float:
        return sum(self.outclass.map("matrix_rate", [()] * self.bench.cores))

    def _start(self, sides: dict[str, Side]) -> dict[str, Side]:
        """An untimed run in every worker pays for imports and first calls."""
        samples = [self.light.dataset.splits["train"][:2]] * self.bench.cores
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda side: side.train(samples[: len(side.workers)], 2), sides.values()))
        self.started |= sides
        return sides

    def _sample(self, size: int, batch_size: int, number: int) -> list[Sentence]:
        """Whole batches, and at least two."""
        batches = max(math.ceil(size * self.scale / batch_size), 2)
        return partition(self.bench.dataset.splits["train"], batches * batch_size, number)

    def train(self, batch_size: int) -> Figures:
        cores = self.bench.cores
        samples = [
            self._sample(SENTENCES[batch_size], batch_size, number)
            for number in range(self.repeats * cores)
        ]
        rounds = [samples[first : first + cores] for first in range(0, len(samples), cores)]

        def seconds(side: Side, repeat: int) -> float:
            elapsed, updates = side.train(rounds[repeat], batch_size)
            assert updates == cores * len(samples[0]) // batch_size, "the sides' work differs"
            return elapsed

        work = [[sentence for sample in one for sentence in sample] for one in rounds]
        return self._race(seconds, work, passes=3)

    def predict(self) -> Figures:
        """Each repeat takes every third block of the test set, in the corpus's own order."""
        test, work = self.bench.dataset.splits["test"], []
        for repeat in range(self.repeats):
            part = [s for n, s in enumerate(test) if (n // TEST_BLOCK - repeat) % TEST_PARTS == 0]
            work.append(part[: max(math.ceil(len(part) * self.scale), self.bench.cores)])
        return self._race(lambda side, repeat: side.predict(work[repeat]), work, passes=1)

    def _race(
        self, seconds: Callable[[Side, int], float], work: Sequence[list[Sentence]], passes: int
    ) -> Figures:
        """`passes` is the matrix products that a linear layer needs: one forward, two backward."""
        times: dict[str, list[float]] = {name: [] for name in self.sides}
        for repeat in range(self.repeats):
            for name in list(times)[:: -1 if repeat % 2 else 1]:
                times[name].append(seconds(self.sides[name], repeat))
        forward = self.outclass.map("forward_operations", [(self.bench.encoder, w) for w in work])
        least = [passes * operations / self.matrix_rate for operations in forward]
        return {
            "ratio": _median_ratio(times["trainer"], times["outclass"]),
            "ratio_to_best": _median_ratio(times["trainer_best"], times["outclass"]),
            "ratio_at_matrix_rate": _median_ratio(times["trainer"], least),
            "matrix_gflops": self.matrix_rate / 1e9,
            "share_of_matrix_rate": {name: _median_ratio(least, times[name]) for name in times},
            "sentences": list(map(len, work)),
            "seconds": times,
        }

    def heads(self) -> Figures:
        """A step's cost relative to softmax on the same baseline and batches."""
        steps: dict[tuple[str, bool], list[float]] = {}
        for repeat in range(self.repeats):
            task = self.outclass.training_task(self._sample(HEAD_SENTENCES, 16, repeat), 16)
            for plain in (True, False)[:: -1 if repeat % 2 else 1]:
                tasks = [(*task, (net, "softmax" if plain else h)) for h, net in HEADS.items()]
                for head, step in zip(HEADS, self.outclass.map("step_seconds", tasks), strict=True):
                    steps.setdefault((head, plain), []).append(step)
        return {head: _median_ratio(steps[head, False], steps[head, True]) for head in HEADS}

    def profile(self) -> Figures:
        tasks = [
            self.outclass.training_task(self._sample(size, batch_size, 0), batch_size)
            for batch_size, size in SENTENCES.items()
        ]
        names = [f"batch{batch_size}" for batch_size in SENTENCES]
        steps = dict(zip(names, self.outclass.map("profile_steps", tasks), strict=True))
        task = self.outclass.training_task(self.bench.dataset.splits["test"][::6], 16)
        return steps | {"predict": self.outclass.map("profile_prediction", [task])[0]}


def _median_ratio(above: Sequence[float], below: Sequence[float]) -> float:
    return median(a / b for a, b in zip(above, below, strict=True))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--encoder", default=DEFAULT_ENCODER, metavar="NAME", help="a hub name or a folder")
    add("--only", default=",".join(KEYS), metavar="KEY,...", help="by default %(default)s")
    add("--repeats", type=int, default=3, metavar="N", help="the grid runs once in any case")
    add("--scale", type=float, default=1.0, help="multiplies the amount of work")
    add("--profile", action="store_true", help="add where the time goes, by kind of operator")
    options = parser.parse_args()
    options.only = options.only.split(",")
    if unknown := set(options.only) - {*KEYS, "profile"}:
        parser.error(f"there is no key '{min(unknown)}'. Choose from {', '.join(KEYS)}, profile.")
    if options.repeats < 1 or not 0 < options.scale <= 50:
        parser.error("--repeats must be at least 1, and --scale above 0 and at most 50.")
    if Path(options.encoder).is_dir():
        options.encoder = str(Path(options.encoder).resolve())
    return options


def main() -> None:
    options = read_options()
    require_corpus()
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    dataset = load_dataset("conll2003", DatasetOptions(accept_terms=True), DOWNLOADS)
    bench = Bench(str(fetch(identify(options.encoder))), dataset, available_cores())
    speed = Speed(bench, options.repeats, options.scale)
    parts = {
        "train_batch64": lambda: speed.train(64),
        "train_batch16": lambda: speed.train(16),
        "predict": speed.predict,
        "heads": speed.heads,
        "profile": speed.profile,
        "grid": Grid(bench, options.encoder, options.scale).race,
    }
    figures: Figures = {}

    def report(key: str, found: Figures) -> None:
        """At once, so that an interruption loses only the part in progress."""
        figures[key] = found
        print(describe({key: found}), file=sys.stderr if options.json else sys.stdout, flush=True)

    settings = {name: getattr(options, name) for name in ("encoder", "repeats", "scale")}
    versions = {name: version(name) for name in ("torch", "transformers", "accelerate")}
    report("setup", settings | {"cores": bench.cores} | versions)
    for key, measure in parts.items():
        if key in options.only or (key == "profile" and options.profile):
            report(key, measure())
    if speed.started:
        report("peak_megabytes", {n: side.peak_megabytes() for n, side in speed.started.items()})
    if options.json:
        print(json.dumps(rounded(figures), indent=1))


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"error: {error}")
