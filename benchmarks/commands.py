"""Every command from its start to its end, at the usual size and at ten times that."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.shared import OUTCLASS, Figures, corpus, timed, write_conll, write_csv
from outclass.datasets.sampling import partition

EXPERIMENTS = Path(__file__).parents[1] / "experiments"
CORPORA = {"wnut17": ("conll", write_conll), "banking77": ("csv", write_csv)}
IN_PYTHON = {
    "outclass.fit": "outclass.fit(file)",
    "model.predict": "outclass.load('model').predict(open('new.txt').read().splitlines())",
}


def commands(file: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for command in (
        f"inspect {file}",
        f"score {file} {file}",
        f"init {file} --out {file}.yaml",
        f"fit {file} --out model --overwrite",
        "predict model new.txt",
        "suggest model new.txt --count 50",
        "export model --to onnx --out exported --overwrite",
    ):
        yield command.split()[0], (*OUTCLASS, *command.split())
    for name, code in IN_PYTHON.items():
        yield name, (sys.executable, "-c", f"import outclass; file = {file!r}; {code}")


def main(sizes: str = "200,2000") -> Figures:
    """A size counts the labelled examples, and also the new texts."""
    for arguments in (["--help"], *(["plan", file] for file in EXPERIMENTS.glob("*-paper.yaml"))):
        yield Path(arguments[-1]).name, timed(*OUTCLASS, *arguments)
    for name, (suffix, write) in CORPORA.items():
        for size in map(int, sizes.split(",")):
            train, test = corpus(name).splits["train"], corpus(name).splits["test"]
            write(file := f"examples-{size}.{suffix}", partition(train, size, 0))
            texts = (" ".join(sentence.words) + "\n" for sentence in (test * 2)[:size])
            Path("new.txt").write_text("".join(texts), "utf-8")
            for title, command in commands(file):
                yield f"{name}, {size}, {title}", timed(*command)
