"""Sentence classification. An aspect term is marked, and a category is a second segment."""

from collections.abc import Sequence

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.encoders.dropout import Dropout
from outclass.heads.base import Candidates
from outclass.runtime.markers import marked_texts
from outclass.runtime.pooling import subject_columns
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text


class Classifier(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.output = nn.Sequential(
            Dropout(self.options.dropout), nn.Linear(2 * self.encoder.width, blueprint.width)
        )

    def texts(self, sentence: Sentence) -> list[Text]:
        return marked_texts(sentence)

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        rows = torch.cat(subject_columns(self.read(sentences), sentences), 1)
        return self.candidates(sentences, self.output(rows))
