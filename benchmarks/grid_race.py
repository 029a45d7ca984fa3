"""From nothing to a table of F1: `outclass run` against a Trainer script started once a run."""

import csv
import json
import math
import sys
import time
from itertools import product
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from typing import Any

from measuring import OUTCLASS, timed
from sides import LIKE_THE_TRAINER, LR, Bench, tagged

from outclass.datasets.sampling import fixed_sample, partition

SIZES = (20, 50)
PARTITIONS, EPOCHS, TEST_SENTENCES = 6, 10, 500
BATCH_SIZE = 8


class Grid:
    def __init__(self, bench: Bench, encoder_name: str, scale: float):
        self.bench, self.encoder_name = bench, encoder_name
        self.partitions = max(math.ceil(PARTITIONS * scale), 2)
        self.test_size = math.ceil(TEST_SENTENCES * scale)
        self.schedule = {"epochs": math.ceil(EPOCHS * scale), "batch_size": BATCH_SIZE, "lr": LR}

    def race(self, frozen: dict[str, Any] | None = None) -> dict[str, Any]:
        """`frozen` replaces part of outclass's study. The Trainer's time is scaled to its runs."""
        study = {
            "datasets": ["conll2003"],
            "baselines": ["tagger"],
            "heads": ["softmax"],
            "sizes": SIZES,
            "partitions": self.partitions,
        } | (frozen or {})
        with TemporaryDirectory() as folder:
            ours, our_f1 = self._outclass(Path(folder), study)
            theirs, their_f1 = self._trainer(Path(folder))
        theirs["seconds"] *= study["partitions"] / self.partitions
        return {
            "ratio": theirs["seconds"] / ours["seconds"],
            "runs": len(SIZES) * study["partitions"],
            "outclass": ours,
            "trainer": theirs | {"timed_runs": len(SIZES) * self.partitions},
            "f1": {str(size): _compare(our_f1[size], their_f1[size]) for size in SIZES},
        }

    def _outclass(
        self, folder: Path, study: dict[str, Any]
    ) -> tuple[dict[str, float], dict[int, list[float]]]:
        experiment = {
            "name": "grid",
            "encoder": self.encoder_name,
            "datasets": {"conll2003": {"accept_terms": True}},
            "training": LIKE_THE_TRAINER | self.schedule,
            "test_size": self.test_size,
            "studies": {"grid": study},
        }
        (folder / "grid.yaml").write_text(json.dumps(experiment))
        start = time.time()
        used = timed([*OUTCLASS, "run", "grid.yaml", "--cores", self.bench.cores], folder)
        tables = folder / "reports" / "grid" / "tables"
        with (tables / "runs.csv").open(encoding="utf-8", newline="") as stream:
            rows = [row for row in csv.DictReader(stream) if row["metric"] == "f1"]
        f1 = {(int(row["size"]), int(row["partition"])): float(row["value"]) for row in rows}
        figures = {
            "seconds": (tables / "summary.csv").stat().st_mtime - start,
            "seconds_with_report": used.seconds,
            "peak_megabytes": used.peak_megabytes,
        }
        return figures, {size: [f1[size, n] for n in range(self.partitions)] for size in SIZES}

    def _trainer(self, folder: Path) -> tuple[dict[str, float], dict[int, list[float]]]:
        bench, script = self.bench, Path(__file__).resolve().with_name("trainer_side.py")
        shared = {
            "encoder": bench.encoder,
            "tags": bench.tags,
            "test": tagged(fixed_sample(bench.dataset.splits["test"], self.test_size)),
            "threads": bench.cores,
            "schedule": self.schedule,
        }
        file, used = folder / "run.json", []
        f1: dict[int, list[float]] = {size: [] for size in SIZES}
        for size, number in product(SIZES, range(self.partitions)):
            sample = tagged(partition(bench.dataset.splits["train"], size, number))
            file.write_text(json.dumps(shared | {"sample": sample, "seed": number}))
            used.append(timed([sys.executable, script, file], folder))
            f1[size].append(float(file.with_suffix(".f1").read_text()))
        figures = {
            "seconds": sum(one.seconds for one in used),
            "peak_megabytes": max(one.peak_megabytes for one in used),
        }
        return figures, f1


def _compare(ours: list[float], theirs: list[float]) -> dict[str, float]:
    """Paired by training sample, so that the standard error is the seeds' noise."""
    differences = [our - their for our, their in zip(ours, theirs, strict=True)]
    return {
        "outclass": mean(ours),
        "trainer": mean(theirs),
        "difference": mean(differences),
        "standard_error": stdev(differences) / math.sqrt(len(differences)),
    }
