"""A text as the vectors of its words, for a head that looks for each label among them."""

from collections.abc import Sequence

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.heads.base import Candidates
from outclass.runtime.markers import plain_texts
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text


class TextWords(Baseline):
    """A head that asks for a last layer gets one row for a text, from the mean of its words."""

    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.encoder.read_layers(self.options.lowest_layer, self.options.highest_layer)
        self.output = nn.Linear(self.encoder.width, blueprint.width) if blueprint.width else None

    def texts(self, sentence: Sentence) -> list[Text]:
        return plain_texts(sentence)

    def places(self, sentence: Sentence) -> list[tuple[int, int]]:
        count = 1 if self.output else len(sentence.words) + len(sentence.second)
        return [(index, index + 1) for index in range(count)]

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        encoded = self.read(sentences)
        rows = encoded.word_means()
        if self.output:
            rows = self.output(
                torch.stack([words.mean(0) for words in rows.split(encoded.lengths)])
            )
        return self.candidates(sentences, rows)
