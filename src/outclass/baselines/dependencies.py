"""What the two relation models that read a dependency tree share."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from outclass.baselines.base import Baseline
from outclass.encoders.indices import indices_on
from outclass.runtime.errors import InputError
from outclass.runtime.markers import mark_all
from outclass.runtime.pooling import Encoded
from outclass.runtime.sentences import Sentence, Span
from outclass.runtime.subwords import Text

SELF = "self"


class Tree:
    """`edges[i][j]` is the type of the step from word i to its neighbour j: label and direction."""

    def __init__(self, sentence: Sentence):
        if sentence.parse is None:
            raise InputError(f"sentence {sentence.id} has no dependency parse.")
        self.edges: list[dict[int, str]] = [{} for _ in sentence.words]
        links = zip(sentence.parse.heads, sentence.parse.relations, strict=True)
        for word, (head, relation) in enumerate(links):
            if head >= 0:
                self.edges[word][head], self.edges[head][word] = (
                    f"{relation} up",
                    f"{relation} down",
                )

    def paths_from(self, word: int) -> dict[int, list[int]]:
        """The path to every word that can be reached, with both its ends."""
        paths, waiting = {word: [word]}, [word]
        for current in waiting:
            for neighbour in self.edges[current].keys() - paths.keys():
                paths[neighbour] = [*paths[current], neighbour]
                waiting.append(neighbour)
        return paths

    def last_step(self, path: list[int]) -> str:
        return self.edges[path[-2]][path[-1]] if len(path) > 1 else SELF


class Example(NamedTuple):
    sentence: Sentence
    tree: Tree
    arguments: tuple[range, ...]
    offset: int  # of its first word among the batch's


class Vocabulary(nn.Embedding):
    """Vectors by name. Names that training never saw share one."""

    def __init__(self, names: Sequence[str], width: int):
        super().__init__(len(names) + 1, width)
        nn.init.normal_(self.weight, std=0.02)
        self.numbers = {name: number for number, name in enumerate(names, start=1)}

    def of(self, names: Sequence[str]) -> Tensor:
        numbers = [self.numbers.get(name, 0) for name in names]
        return self(indices_on(self.weight.device, numbers))


class DependencyBaseline(Baseline):
    @classmethod
    def describe_sample(cls, sentences: Sequence[Sentence], options: Any) -> dict[str, Any]:
        types = {kind for s in sentences for edges in Tree(s).edges for kind in edges.values()}
        return {"types": [SELF, *sorted(types)]}

    def texts(self, sentence: Sentence) -> list[Text]:
        return [Text(tuple(map(str.lower, marked.words))) for marked in mark_all(sentence)]

    def word_states(self, encoded: Encoded, sentences: Sequence[Sentence]) -> Tensor:
        """[words, width]: the encoder has seen the markers, which are then dropped."""
        marked = [text for sentence in sentences for text in mark_all(sentence)]
        words = [
            by + i for text, by in zip(marked, encoded.offsets, strict=True) for i in text.originals
        ]
        return encoded.first_pieces().index_select(0, self.encoder.indices(words))


def examples(sentences: Sequence[Sentence]) -> Iterator[Example]:
    offset = 0
    for sentence in sentences:
        tree = Tree(sentence)
        for annotation in sentence.annotations:
            yield Example(sentence, tree, tuple(map(_words, annotation.spans)), offset)
            offset += len(sentence.words)


def _words(span: Span) -> range:
    return range(span.start, span.end)


def group_softmax(scores: Tensor, groups: Tensor, count: int) -> Tensor:
    """A softmax among the scores [n] of each of `count` groups."""
    scores = scores.float()
    highest = scores.new_zeros(count).scatter_reduce(
        0, groups, scores.detach(), "amax", include_self=False
    )
    weights = (scores - highest[groups]).exp()
    return weights / weights.new_zeros(count).index_add(0, groups, weights)[groups]


def group_sum(rows: Tensor, groups: Tensor, count: int) -> Tensor:
    return rows.new_zeros(count, rows.shape[1]).index_add(0, groups, rows)


def max_pool(rows: Tensor, sizes: list[int]) -> Tensor:
    """[groups, width], for consecutive groups of rows."""
    groups = indices_on(rows.device, np.repeat(np.arange(len(sizes)), sizes))
    lowest = rows.new_full((len(sizes), rows.shape[1]), -torch.inf)
    return lowest.scatter_reduce(0, groups[:, None].expand_as(rows), rows, "amax")
