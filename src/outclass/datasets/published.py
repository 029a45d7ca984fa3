"""Corpora that were published as samples of a parent corpus, or as parses of it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from outclass.datasets.catalogue import Corpus
from outclass.datasets.dataset import Dataset
from outclass.formats import ReadOptions, read_file
from outclass.formats.text import read_text
from outclass.runtime.sentences import Parse, Sentence, Span


def with_samples(parent: Dataset, corpus: Corpus, paths: Mapping[str, Path]) -> Dataset:
    """Give the dataset its published training samples.

    The first sample stands as the training split. The parent gives the splits that it lacks.
    """

    def read(part: str) -> tuple[Sentence, ...]:
        return tuple(
            replace(sentence, words=tuple(corpus.escapes.get(w, w) for w in sentence.words))
            for sentence in read_file(paths[part], ReadOptions(corpus.format)).sentences
        )

    samples = tuple(read(f"sample-{number}") for number in range(corpus.samples))
    dev = read("dev") if "dev" in paths else parent.splits["dev"]
    return replace(
        parent,
        splits={**parent.splits, "train": samples[0], "dev": dev},
        warnings=(),
        samples=samples if len(samples) > 1 else (),
        parent_train=parent.splits["train"],
    )


def with_released_parses(parent: Dataset, paths: Mapping[str, Path]) -> Dataset:
    """Use the words and CoreNLP parses of A-GCN's authors. The parent's ids count them from 1."""
    parts = ("train", "test")
    lines = [line for part in parts for line in read_text(paths[part]).splitlines()]
    parses = [parse for part in parts for parse in _parses(paths[f"{part}-parses"])]

    def reworded(sentence: Sentence) -> Sentence:
        number, words, marks = int(sentence.id) - 1, list[str](), {}
        for token in lines[number].split("\t")[3].split():
            if token in ("<e1>", "</e1>", "<e2>", "</e2>"):
                marks[token] = len(words)
            else:
                words.append(token)
        spans = tuple(Span(marks[f"<{name}>"], marks[f"</{name}>"]) for name in ("e1", "e2"))
        relation = replace(sentence.annotations[0], spans=spans)
        return Sentence(sentence.id, tuple(words), (relation,), parses[number])

    splits = {name: tuple(map(reworded, split)) for name, split in parent.splits.items()}
    return replace(parent, splits=splits)


def _parses(path: Path) -> Iterator[Parse]:
    """Read a file of released parses.

    A line has a head, its dependent and their relation. Words count from 1, in any order.
    """
    for block in read_text(path).strip().split("\n\n"):
        edges = sorted((line.split() for line in block.splitlines()), key=lambda row: int(row[1]))
        yield Parse(tuple(int(row[0]) - 1 for row in edges), tuple(row[2] for row in edges))
