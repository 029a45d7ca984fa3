"""What the few-example methods cost: `fit`, `init`'s comparison, and races with two other tools.

Run as `OUTCLASS_DATA=FOLDER python benchmarks/few_examples.py`. docs/performance.md has the method.
"""

import argparse
import csv
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grid_race import Grid
from measuring import OUTCLASS, describe, require_corpus, timed
from sides import Bench, tagged

from outclass.datasets.dataset import Dataset
from outclass.datasets.sampling import fixed_sample, partition
from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.encoders.pretrained import DEFAULT_ENCODER, fetch, identify
from outclass.harness.runs.layout import DOWNLOADS
from outclass.runtime.cores import available_cores
from outclass.runtime.sentences import Sentence

EXAMPLES, RACED_INTENTS = 200, 15
TEXT_ENCODER = "sentence-transformers/all-mpnet-base-v2"


def corpus(name: str) -> Dataset:
    return load_dataset(name, DatasetOptions(accept_terms=True), DOWNLOADS)


def write_intents(path: Path, sentences: Sequence[Sentence], intents: Sequence[str]) -> list[str]:
    rows = [(" ".join(one.words), one.annotations[0].label) for one in sentences]
    rows = [row for row in rows if row[1] in intents]
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("text", "label"), *rows])
    return [label for _, label in rows]


def write_files(folder: Path) -> list[str]:
    sample = tagged(partition(corpus("conll2003").splits["train"], EXAMPLES, 0))
    lines = ("".join(f"{w} {t}\n" for w, t in zip(*one, strict=True)) for one in sample)
    (folder / "entities.conll").write_text("\n".join(lines), encoding="utf-8")
    clinc = corpus("clinc150-10shot")
    intents = fixed_sample(clinc.labels, EXAMPLES // 10)
    write_intents(folder / "intents.csv", clinc.splits["train"], intents)
    return ["entities.conll", "intents.csv"]


def fit(folder: Path) -> dict[str, Any]:
    return {
        file: timed([*OUTCLASS, "fit", file, "--out", f"{file}-model"], folder)._asdict()
        for file in write_files(folder)
    }


def init(folder: Path) -> dict[str, Any]:
    timed([*OUTCLASS, "init", write_files(folder)[0]], folder)
    return timed([*OUTCLASS, "run"], folder)._asdict()


def setfit(folder: Path) -> dict[str, Any]:
    clinc = corpus("clinc150-5shot")
    intents = fixed_sample(clinc.labels, RACED_INTENTS)
    write_intents(folder / "train.csv", clinc.splits["train"], intents)
    gold = write_intents(folder / "test.csv", clinc.splits["test"], intents)
    ours = timed([*OUTCLASS, "fit", "train.csv", "--out", "model"], folder)
    timed([*OUTCLASS, "predict", "model", "test.csv", "--out", "found.jsonl"], folder)
    found = [json.loads(line) for line in (folder / "found.jsonl").read_text().splitlines()]
    right = sum(one["label"] == label for one, label in zip(found, gold, strict=True))
    script = Path(__file__).resolve().with_name("setfit_side.py")
    timed([sys.executable, script, TEXT_ENCODER, "train.csv", "test.csv"], folder)
    theirs = json.loads((folder / "setfit.json").read_text())
    return {
        "ratio": theirs["seconds"] / ours.seconds,
        "outclass": {"seconds": ours.seconds, "accuracy": right / len(gold)},
        "setfit": theirs,
    }


def grid(trainer_partitions: int) -> dict[str, Any]:
    bench = Bench(str(fetch(identify(DEFAULT_ENCODER))), corpus("conll2003"), available_cores())
    frozen = {"baselines": ["word-vectors"], "heads": ["two-stage"], "partitions": 50}
    race = Grid(bench, DEFAULT_ENCODER, scale=1)
    race.partitions = trainer_partitions
    return race.race(frozen)


def main() -> None:
    parts = {"fit": fit, "init": init, "setfit": setfit}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*parts, "grid"], default=[*parts, "grid"])
    parser.add_argument(
        "--trainer-partitions",
        type=int,
        default=50,
        choices=range(2, 51),
        metavar="N",
        help="time the Trainer on this many of the 50 partitions, and scale its time to all",
    )
    options = parser.parse_args()
    require_corpus()
    for name in options.only:
        with TemporaryDirectory() as folder:
            found = (
                grid(options.trainer_partitions) if name == "grid" else parts[name](Path(folder))
            )
        print(describe({name: found}), flush=True)


if __name__ == "__main__":
    main()
