"""A BiLSTM over the encoder's words. With the `crf` head it is BiLSTM-CRF (Lample et al., 2016)."""

from collections.abc import Sequence

from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.baselines.recurrent import run_lstm
from outclass.encoders.dropout import Dropout
from outclass.heads.base import Candidates
from outclass.runtime.sentences import Sentence


class BilstmTagger(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.dropout = Dropout(self.options.dropout)
        self.lstm = nn.LSTM(self.encoder.width, self.options.hidden, bidirectional=True)
        self.output = nn.Linear(2 * self.options.hidden, blueprint.width)

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        encoded = self.read(sentences)
        states = run_lstm(self.lstm, self.dropout(encoded.first_pieces()), encoded.lengths)
        return self.candidates(sentences, self.output(self.dropout(states)))
