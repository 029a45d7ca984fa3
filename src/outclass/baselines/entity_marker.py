"""Relation classification from the states of the opening markers (Baldini Soares et al., 2019)."""

from collections.abc import Sequence

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.encoders.dropout import Dropout
from outclass.heads.base import Candidates
from outclass.runtime.markers import mark_all
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text


class EntityMarker(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.output = nn.Sequential(
            Dropout(self.options.dropout), nn.Linear(2 * self.encoder.width, blueprint.width)
        )

    def texts(self, sentence: Sentence) -> list[Text]:
        return [Text(marked.words) for marked in mark_all(sentence)]

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        encoded = self.read(sentences)
        spans = [marked.spans for sentence in sentences for marked in mark_all(sentence)]
        openings = [
            encoded.mean_of([(span.start, span.start + 1) for span in argument])
            for argument in zip(*spans, strict=True)
        ]
        return self.candidates(sentences, self.output(torch.cat(openings, 1)))
