"""Token classification, as in BERT (Devlin et al., 2019)."""

from collections.abc import Sequence

from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.encoders.dropout import Dropout
from outclass.heads.base import Candidates
from outclass.runtime.sentences import Sentence


class Tagger(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.output = nn.Sequential(
            Dropout(self.options.dropout), nn.Linear(self.encoder.width, blueprint.width)
        )

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        texts = [text for sentence in sentences for text in self.texts(sentence)]
        return self.candidates(sentences, self.output(self.encoder.first_pieces(texts)))
