"""What planning both papers costs, and how the tables and `predict` grow with their input.

Run as `OUTCLASS_DATA=FOLDER python benchmarks/scale.py`. docs/performance.md gives the method.
"""

import argparse
import json
import os
import sys
import textwrap
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from measuring import OUTCLASS, call, describe, require_corpus, rounded, timed

from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.files import read_json
from outclass.formats import read_file
from outclass.harness.experiment.grid import read_plan
from outclass.harness.runs.layout import work_folder
from outclass.harness.runs.records import RECORDS, Records
from outclass.harness.workflow.launch import FILES

PAPERS = sorted((Path(__file__).resolve().parents[1] / "experiments").glob("*-paper.yaml"))
NOTES = PACKAGE_DATA / "sample/ner/dev.conll"
STORED_RUNS = (2_500, 10_000)
HEADS = ["softmax", "crf", "ova-bce", "ova-auc", "coolu"]
PARTITIONS = 10
LINES = (20_000, 200_000)
DOCUMENT_WORDS = 100_000


def planning(folder: Path) -> dict[str, Any]:
    return {
        paper.stem: {
            "plan": timed([*OUTCLASS, "plan", paper], folder)._asdict(),
            "dry_run": timed([*OUTCLASS, "run", paper, "--dry-run"], folder)._asdict(),
        }
        for paper in PAPERS
    }


def tables(folder: Path) -> dict[str, Any]:
    # A one-vs-all head stores the most metrics.
    toy = write_experiment(folder / "toy.yaml", ["ova-auc"], sizes=1, partitions=1)
    in_child(call, "outclass.encoders.toy", "write_toy_encoder", folder / "encoder")
    timed([*OUTCLASS, "run", toy], folder)
    (original,) = (folder / RECORDS / "runs").iterdir()

    figures = {}
    for count in STORED_RUNS:
        sizes = count // (len(HEADS) * PARTITIONS)
        file = write_experiment(folder / f"grid-{count}.yaml", HEADS, sizes, PARTITIONS)
        in_child(write_records, file, original)
        snakemake = [sys.executable, "-m", "snakemake", "--snakefile", FILES / "Snakefile"]
        tabling = [*snakemake, "--cores", "1", "--omit-from", "page", "--configfile", file]
        figures[str(count)] = timed(tabling, folder)._asdict()
        assert ",missing," not in (folder / work_folder(file.stem) / "tables/runs.csv").read_text()
    few, many = figures.values()
    return figures | {"growth": {name: many[name] / few[name] for name in few}}


def predicting(folder: Path) -> dict[str, Any]:
    in_child(call, "outclass.encoders.toy", "write_toy_encoder", folder / "encoder")
    flags = ["--encoder", "./encoder", "--head", "softmax", "--out", "model"]
    timed([*OUTCLASS, "fit", NOTES, *flags], folder)

    def measure(file: Path, results: int) -> dict[str, float]:
        command = [*OUTCLASS, "predict", "model", file, "--out", "out.jsonl", "--cores", "1"]
        (folder / "out.jsonl").unlink(missing_ok=True)
        usage = timed(command, folder)
        with (folder / "out.jsonl").open() as lines:
            assert sum(1 for _ in lines) == results
        return usage._asdict()

    figures = {}
    for count in LINES:
        (file := folder / "lines.txt").write_text("\n".join(texts(count)), "utf-8")
        figures[f"{count} lines"] = measure(file, count)
    words = " ".join(texts(DOCUMENT_WORDS // 5)).split()[:DOCUMENT_WORDS]
    (document := folder / "document.txt").write_text(textwrap.fill(" ".join(words)), "utf-8")
    return figures | {"document": measure(document, 1)}


def texts(count: int) -> Iterator[str]:
    """Each has a word that no other has, so that a cache of words or texts would grow."""
    sentences = read_file(NOTES).sentences
    for number in range(count):
        *words, stop = sentences[number % len(sentences)].words
        yield f"{' '.join(words)} {number}{stop}"


def write_experiment(file: Path, heads: list[str], sizes: int, partitions: int) -> Path:
    study = {
        "datasets": ["conll2003"],
        "baselines": ["tagger"],
        "heads": heads,
        "sizes": list(range(20, 20 + sizes)),
        "partitions": partitions,
    }
    experiment = {
        "name": file.stem,
        "encoder": "./encoder",
        "datasets": {"conll2003": {"accept_terms": True}},
        "studies": {"grid": study},
    }
    file.write_text(json.dumps(experiment))
    return file


def write_records(file: Path, original: Path) -> None:
    """Copies with other counts: equal ones would spare the statistics their work."""
    os.chdir(file.parent)
    records, generator, content = Records(), Random(0), read_json(original)
    for run in read_plan(file).runs.values():
        if not records.files("runs", run.key):
            for correct, predicted, gold in content["measures"]["counts"]["labels"].values():
                predicted[:], correct[:] = gold, [generator.randint(0, most) for most in gold]
            records.add("runs", run.name, run.key, content | {"run": run.key})


def in_child(function: Any, *arguments: object) -> None:
    """Keeps this process small, so that its memory is not charged to the commands it starts."""
    with ProcessPoolExecutor(1, get_context("spawn")) as child:
        child.submit(function, *arguments).result()


def main() -> None:
    parts = {"planning": planning, "tables": tables, "predict": predicting}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--only", choices=parts, help="measure one part")
    options = parser.parse_args()
    if options.only != "predict":
        require_corpus()
    figures = {}
    for name in [options.only] if options.only else parts:
        with TemporaryDirectory() as folder:
            figures[name] = parts[name](Path(folder))
    print(json.dumps(rounded(figures), indent=1) if options.json else describe(figures))


if __name__ == "__main__":
    main()
