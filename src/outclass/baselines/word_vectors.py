"""Each word as the mean of its sub-words over the encoder's middle layers, with its shape."""

from collections.abc import Sequence

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.heads.base import Candidates
from outclass.runtime.sentences import Sentence
from outclass.runtime.shapes import SHAPE_WEIGHT, SHAPES, shapes


class WordVectors(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.encoder.read_layers(self.options.lowest_layer, self.options.highest_layer)
        width = self.encoder.width + SHAPES * self.options.shape
        self.output = nn.Linear(width, blueprint.width) if blueprint.width else None

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        rows = self.read(sentences).word_means()
        if self.options.shape:
            flags = rows.new_tensor([row for s in sentences for row in shapes(s.words)])
            rows = torch.cat([rows, flags * (SHAPE_WEIGHT if self.output else 1)], 1)
        return self.candidates(sentences, self.output(rows) if self.output else rows)
