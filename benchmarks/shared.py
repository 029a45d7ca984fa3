"""What the benchmarks share. It imports no torch, as a child inherits its parent's peak memory."""

import csv
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import Any

from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.encoders.pretrained import DEFAULT_ENCODER, fetch, identify
from outclass.files import cache_folder
from outclass.runtime.sentences import Sentence
from outclass.runtime.tags import to_tags

Figures = Iterator[tuple[str, Any]]
OUTCLASS = (sys.executable, "-m", "outclass")
PEERS = Path(__file__).with_name("peers")  # Its scripts import nothing of outclass.
MEGABYTES = (1 if sys.platform == "darwin" else 1024) / 1e6  # This converts ru_maxrss.


@cache
def corpus(name: str) -> Dataset:
    return load_dataset(name, DatasetOptions(accept_terms=True), cache_folder() / "downloads")


def encoder_folder(name: str = DEFAULT_ENCODER) -> Path:
    return fetch(identify(name))


def tagged(sentences: Sequence[Sentence]) -> list[dict[str, Sequence[str]]]:
    return [{"tokens": sentence.words, "tags": to_tags(sentence)} for sentence in sentences]


def write_conll(name: str, sentences: Sequence[Sentence]) -> None:
    blocks = ("".join(map("{} {}\n".format, s.words, to_tags(s))) for s in sentences)
    Path(name).write_text("\n".join(blocks), "utf-8")


def write_csv(name: str, sentences: Sequence[Sentence]) -> None:
    rows = [(" ".join(sentence.words), sentence.annotations[0].label) for sentence in sentences]
    with Path(name).open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("text", "label"), *rows])


def timed(*command: object) -> dict[str, float]:
    """Run a command to its end. The memory is that of its largest single process."""
    words = list(map(str, command))
    with TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=log, stderr=log)
        _, status, used = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{log.read()}\nThis failed: {' '.join(words)}")
    cpu_seconds, peak = used.ru_utime + used.ru_stime, used.ru_maxrss * MEGABYTES
    return {"seconds": seconds, "cpu_seconds": cpu_seconds, "peak_megabytes": peak}


def race(sides: Mapping[str, Callable[[int], dict[str, float]]], repeats: int) -> dict[str, Any]:
    """Return the medians of each side's figures, with its `seconds` as a ratio to the first side's.

    A side is given the number of the repeat. The order of the sides reverses at each repeat.
    """
    found: dict[str, list[dict[str, float]]] = {name: [] for name in sides}
    for repeat in range(repeats):
        for name in list(sides)[:: -1 if repeat % 2 else 1]:
            found[name].append(sides[name](repeat))
        first = found[next(iter(sides))][repeat]
        for rows in found.values():
            rows[repeat]["ratio"] = rows[repeat]["seconds"] / first["seconds"]
    return {
        name: {figure: median(row[figure] for row in rows) for figure in rows[0]}
        for name, rows in found.items()
    }
