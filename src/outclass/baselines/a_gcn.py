"""A-GCN (Tian et al., 2021): attention over a pruned dependency graph with typed edges."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from outclass.baselines.base import Blueprint
from outclass.baselines.dependencies import (
    SELF,
    DependencyBaseline,
    Example,
    Vocabulary,
    examples,
    group_softmax,
    group_sum,
    max_pool,
)
from outclass.encoders.dropout import Dropout
from outclass.heads.base import Candidates
from outclass.runtime.sentences import Sentence


class Graph(NamedTuple):
    """A row for each edge along which word i attends to word j."""

    i: Tensor
    j: Tensor
    outward: Tensor  # e_ij
    inward: Tensor  # e_ji


def pruned_edges(example: Example) -> list[tuple[int, int]]:
    """Self-loops, the edges at an argument's words, and those on a path between the arguments."""
    tree, (first, second) = example.tree, example.arguments
    edges = {(word, word) for word in range(len(tree.edges))}
    edges |= {(word, other) for word in chain(first, second) for other in tree.edges[word]}
    for paths in map(tree.paths_from, first):
        edges |= {step for word in second for step in pairwise(paths.get(word, ()))}
    return sorted(edges | {(j, i) for i, j in edges})


class AGcn(DependencyBaseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        width = self.encoder.width
        self.types = Vocabulary(self.facts["types"], width)
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(self.options.layers))
        self.dropout = Dropout(self.options.dropout)
        self.output = nn.Linear(3 * width, blueprint.width)

    def graph(self, batch: Sequence[Example]) -> Graph:
        edges = [(pair, i, j) for pair in batch for i, j in pruned_edges(pair)]
        return Graph(
            self.encoder.indices([pair.offset + i for pair, i, _ in edges]),
            self.encoder.indices([pair.offset + j for pair, _, j in edges]),
            self.types.of([pair.tree.edges[i].get(j, SELF) for pair, i, j in edges]),
            self.types.of([pair.tree.edges[j].get(i, SELF) for pair, i, j in edges]),
        )

    def attention(self, states: Tensor, graph: Graph) -> Tensor:
        """[edges]: a word's attention is spread over its edges alone."""
        words = states.index_select(0, graph.i) * states.index_select(0, graph.j)
        scores = (words + graph.outward * graph.inward).sum(1) / math.sqrt(states.shape[1])
        return group_softmax(scores, graph.i, len(states))

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        encoded, batch = self.read(sentences), list(examples(sentences))
        states, graph = self.dropout(self.word_states(encoded, sentences)), self.graph(batch)
        for layer in self.layers:
            messages = states.index_select(0, graph.j) + graph.inward
            weighted = self.attention(states, graph)[:, None] * messages
            states = layer(group_sum(weighted, graph.i, len(states))).relu().float()
        words = [pair.offset + word for pair in batch for word in chain(*pair.arguments)]
        sizes = [len(argument) for pair in batch for argument in pair.arguments]
        arguments = max_pool(states[words], sizes).view(len(batch), -1)
        pooled = torch.cat([self.encoder.pool(encoded.summaries), arguments], 1)
        return self.candidates(sentences, self.output(self.dropout(pooled)))
