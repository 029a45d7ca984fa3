"""A corpus in the words and CoreNLP parses that A-GCN's authors released for it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from outclass.datasets.splits import Splits
from outclass.formats.text import read_text
from outclass.runtime.sentences import Parse, Sentence, Span


def with_released_parses(parent: Splits, paths: Mapping[str, Path]) -> Splits:
    """The parent's splits, ids and labels. Its ids count the released sentences from 1."""
    released = [
        pair
        for part in ("train", "test")
        for pair in zip(
            read_text(paths[part]).splitlines(), _parses(paths[f"{part}-parses"]), strict=True
        )
    ]

    def reworded(sentence: Sentence) -> Sentence:
        line, parse = released[int(sentence.id) - 1]
        words, marks = list[str](), {}
        for token in line.split("\t")[3].split():
            if token in ("<e1>", "</e1>", "<e2>", "</e2>"):
                marks[token] = len(words)
            else:
                words.append(token)
        spans = tuple(Span(marks[f"<{name}>"], marks[f"</{name}>"]) for name in ("e1", "e2"))
        (relation,) = sentence.annotations
        return Sentence(sentence.id, tuple(words), (replace(relation, spans=spans),), parse)

    splits = {name: tuple(map(reworded, each)) for name, each in parent.sentences.items()}
    return replace(parent, sentences=splits)


def _parses(path: Path) -> Iterator[Parse]:
    """A line has a head, its dependent and their relation. Words count from 1, in any order."""
    for block in read_text(path).strip().split("\n\n"):
        edges = sorted((line.split() for line in block.splitlines()), key=lambda row: int(row[1]))
        yield Parse(tuple(int(row[0]) - 1 for row in edges), tuple(row[2] for row in edges))
