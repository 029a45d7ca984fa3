"""Corpora whose training data are published samples of a parent corpus."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from outclass.datasets import download
from outclass.datasets.catalogue import Corpus, find_corpus
from outclass.datasets.splits import Splits, read_alike
from outclass.formats import ReadOptions, read_file
from outclass.runtime.sentences import Sentence


def read_published(corpus: Corpus, downloads: Path) -> Splits:
    """The first sample stands as the training split. The parent gives the splits that it lacks."""
    parent, paths = find_corpus(corpus.parent), download.fetch(corpus, downloads)
    readings = read_alike(download.fetch(parent, downloads), ReadOptions(parent.format))
    inherited = {split: reading.sentences for split, reading in readings.items()}

    def read(part: str) -> tuple[Sentence, ...]:
        reading = read_file(paths[part], ReadOptions(corpus.format))
        return tuple(_unescaped(sentence, corpus.escapes) for sentence in reading.sentences)

    samples = tuple(read(f"sample-{number}") for number in range(corpus.samples))
    dev = read("dev") if "dev" in paths else inherited["dev"]
    return Splits(
        corpus.task,
        corpus.aspects,
        {"train": samples[0], "dev": dev, "test": inherited["test"]},
        warnings=(),
        samples=samples if len(samples) > 1 else (),
        parent_train=inherited["train"],
    )


def _unescaped(sentence: Sentence, escapes: Mapping[str, str]) -> Sentence:
    return replace(sentence, words=tuple(escapes.get(word, word) for word in sentence.words))
