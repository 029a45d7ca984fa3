"""Sentence classification. An aspect term is marked, and a category is a second segment."""

from collections.abc import Sequence

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.baselines.markers import category_range, category_words, mark
from outclass.data.records import Annotation, Sentence
from outclass.encoders.dropout import Dropout
from outclass.encoders.pieces import Text
from outclass.heads.base import Candidates


class Classifier(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.output = nn.Sequential(
            Dropout(self.options.dropout), nn.Linear(2 * self.encoder.width, blueprint.width)
        )

    def texts(self, sentence: Sentence) -> list[Text]:
        return [
            Text(mark(sentence, a).words, category_words(a) or sentence.second)
            for a in sentence.annotations
        ]

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        encoded = self.read(sentences)
        aspects = encoded.mean_of([_subject(s, a) for s in sentences for a in s.annotations])
        return self.candidates(sentences, self.output(torch.cat([encoded.summaries, aspects], 1)))


def _subject(sentence: Sentence, annotation: Annotation) -> tuple[int, int]:
    """The words to pool: the aspect's, or else the whole text's."""
    if annotation.spans:
        return annotation.spans[0].start, annotation.spans[0].end + 2  # with its markers
    if annotation.category:
        return category_range(sentence, annotation)
    return 0, len(sentence.words) + len(sentence.second)
