"""Each word as the mean of its sub-words over the encoder's middle layers, with its shape."""

from collections.abc import Sequence

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.data.records import Sentence
from outclass.heads.base import Candidates

SHAPES = 14
_SHAPE_WEIGHT = 4  # beside hundreds of numbers of unit variance, a flag of 1 would be lost


class WordVectors(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.encoder.read_layers(self.options.lowest_layer, self.options.highest_layer)
        width = self.encoder.width + SHAPES * self.options.shape
        self.output = nn.Linear(width, blueprint.width) if blueprint.width else None

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        rows = self.read(sentences).word_means()
        if self.options.shape:
            flags = rows.new_tensor([row for one in sentences for row in shapes(one.words)])
            rows = torch.cat([rows, flags * (_SHAPE_WEIGHT if self.output else 1)], 1)
        return self.candidates(sentences, self.output(rows) if self.output else rows)


def shapes(words: Sequence[str]) -> list[list[bool]]:
    """What spelling says of each word, which an uncased encoder never sees."""
    lettered = [word for word in words if any(map(str.isalpha, word))]
    headline = sum(map(str.isupper, lettered)) > len(lettered) / 2
    rows = []
    for position, word in enumerate(words):
        capital, upper, inner = word[:1].isupper(), word.isupper(), position > 0
        case = [capital, upper, word.islower(), capital and not upper]
        context = [not inner, headline, capital and inner, capital and inner and not headline]
        acronym = upper and len(word) > 1 and not headline
        symbols = [any(map(str.isdigit, word)), not any(map(str.isalnum, word)), "-" in word]
        rows.append([*case, *context, acronym, *symbols, len(word) <= 3, len(word) >= 8])
    return rows
