"""Each example as the mean of its text over the encoder's upper layers, and those of its spans."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.heads.base import Candidates
from outclass.runtime.markers import plain_ranges, plain_texts
from outclass.runtime.pooling import text_columns
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text


class TextVectors(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.encoder.read_layers(self.options.lowest_layer, self.options.highest_layer)
        width = self.encoder.width * (1 + self.facts["parts"])
        self.output = nn.Linear(width, blueprint.width) if blueprint.width else nn.Identity()

    @classmethod
    def describe_sample(cls, sentences: Sequence[Sentence], options: Any) -> dict[str, Any]:
        return {"parts": len(plain_ranges(sentences[0], sentences[0].annotations[0]))}

    def texts(self, sentence: Sentence) -> list[Text]:
        return plain_texts(sentence)

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        rows = torch.cat(text_columns(self.read(sentences), sentences), 1)
        return self.candidates(sentences, self.output(rows))
