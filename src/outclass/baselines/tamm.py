"""TaMM (Chen et al., 2021): each argument word reads two memories of typed dependencies."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from torch import Tensor, nn

from outclass.baselines.base import Blueprint
from outclass.baselines.dependencies import (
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

Slot = tuple[str, str]  # a word, and the type of the last step on the way to it


class Memory(NamedTuple):
    reader: int  # the word, among the batch's
    slots: list[Slot]


def memories(example: Example, order: int) -> list[list[Memory]]:
    """For each argument, its words' in-entity memories, and then their cross-entity ones."""
    words, tree, found = example.sentence.words, example.tree, []
    for own, other in (example.arguments, example.arguments[::-1]):
        near: list[Memory] = []
        across: list[Memory] = []
        for word in own:
            paths = tree.paths_from(word)
            within = {j for j, path in paths.items() if len(path) <= order + 1}
            between = {word} | {j for end in other for j in paths.get(end, ())}
            for group, members in ((near, within), (across, between)):
                slots = [(words[j].lower(), tree.last_step(paths[j])) for j in sorted(members)]
                group.append(Memory(example.offset + word, slots))
        found += [near, across]
    return found


class Tamm(DependencyBaseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.keys = Vocabulary(self.facts["words"], self.encoder.width)
        self.values = Vocabulary(self.facts["types"], self.encoder.width)
        self.output = nn.Sequential(
            Dropout(self.options.dropout), nn.Linear(4 * self.encoder.width, blueprint.width)
        )

    @classmethod
    def describe_sample(cls, sentences: Sequence[Sentence], options: Any) -> dict[str, Any]:
        words = {word.lower() for sentence in sentences for word in sentence.words}
        return super().describe_sample(sentences, options) | {"words": sorted(words)}

    def recall(self, states: Tensor, read: Sequence[Memory]) -> tuple[Tensor, Tensor]:
        """The output [memories, width] of each, and the attention [slots] behind it."""
        owners = self.encoder.indices([n for n, memory in enumerate(read) for _ in memory.slots])
        words, types = zip(*(slot for memory in read for slot in memory.slots), strict=True)
        readers = states.index_select(0, self.encoder.indices([memory.reader for memory in read]))
        keys = self.keys.of(words)
        scores = (readers.index_select(0, owners) * keys).sum(1) / math.sqrt(states.shape[1])
        attention = group_softmax(scores, owners, len(read))
        recalled = attention[:, None] * (keys + self.values.of(types))
        return readers + group_sum(recalled, owners, len(read)), attention

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        states = self.word_states(self.read(sentences), sentences)
        groups = [g for pair in examples(sentences) for g in memories(pair, self.options.order)]
        outputs, _ = self.recall(states, [memory for group in groups for memory in group])
        pooled = max_pool(outputs, [len(group) for group in groups])
        return self.candidates(sentences, self.output(pooled.view(-1, 4 * states.shape[1])))
