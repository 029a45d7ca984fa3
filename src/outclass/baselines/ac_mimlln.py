"""AC-MIMLLN (Li et al., 2020): a category's sentiment is that of the words which signal it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from outclass.baselines.base import Baseline, Blueprint
from outclass.baselines.recurrent import run_lstm
from outclass.encoders.dropout import Dropout
from outclass.encoders.vectors import read_vectors
from outclass.heads.base import Candidates
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text

_HIDDEN = 300


class Analysis(NamedTuple):
    attention: Tensor  # [sentences, categories, words], the detector's
    presence: Tensor  # [sentences, categories], logits
    sentiments: Tensor  # [sentences, words, width]


class AcMimlln(Baseline):
    vectors: Tensor | None

    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        # Number 0 is for the words and categories that are not known.
        self.words = {word: n for n, word in enumerate(self.facts.get("words", ()), start=1)}
        self.categories = {name: n for n, name in enumerate(self.facts["categories"], start=1)}
        width = self.facts.get("width") or self.encoder.model.get_input_embeddings().embedding_dim
        self.register_buffer(
            "vectors", torch.zeros(len(self.words) + 1, width) if self.words else None
        )
        self.encoder.requires_grad_(False)

        count, dropout = len(self.categories) + 1, self.options.dropout
        self.detector = nn.LSTM(width, _HIDDEN)
        self.category_views = nn.Linear(_HIDDEN, count * _HIDDEN)
        self.queries = nn.Parameter(torch.randn(count, _HIDDEN) / _HIDDEN**0.5)
        self.presence = nn.Linear(_HIDDEN, count)
        self.dropout = Dropout(dropout)
        self.reader = nn.LSTM(width, _HIDDEN // 2, 3, dropout=dropout, bidirectional=True)
        self.output = nn.Sequential(
            Dropout(dropout),
            nn.Linear(_HIDDEN, _HIDDEN),
            nn.ReLU(),
            nn.Linear(_HIDDEN, blueprint.width),
        )

    @classmethod
    def describe_sample(cls, sentences: Sequence[Sentence], options: Any) -> dict[str, Any]:
        categories = {aspect.category or "" for s in sentences for aspect in s.annotations}
        facts: dict[str, Any] = {"categories": sorted(categories)}
        if options.vectors:
            words, vectors = read_vectors(options.vectors, options.vocabulary)
            facts |= {"words": words, "width": vectors.shape[1]}
        return facts

    def load_resources(self) -> None:
        if self.vectors is not None:
            _, vectors = read_vectors(self.options.vectors, self.options.vocabulary)
            self.vectors[1:] = torch.from_numpy(vectors)

    def embed(self, sentences: Sequence[Sentence]) -> Tensor:
        words = tuple(word.lower() for sentence in sentences for word in sentence.words)
        if self.vectors is None:
            return self.encoder.static_vectors(Text(words))
        return self.vectors[self.encoder.indices([self.words.get(word, 0) for word in words])]

    def analyse(self, sentences: Sequence[Sentence]) -> Analysis:
        lengths, vectors = [len(sentence.words) for sentence in sentences], self.embed(sentences)

        def padded(rows: Tensor, value: float = 0.0) -> Tensor:
            return pad_sequence(list(rows.float().split(lengths)), True, value)

        signals = run_lstm(self.detector, vectors, lengths)
        views = self.category_views(signals).tanh().view(len(signals), -1, _HIDDEN)
        attention = padded((views * self.queries).sum(2), -torch.inf).softmax(1).transpose(1, 2)
        presence = (attention @ padded(signals) * self.presence.weight).sum(2) + self.presence.bias
        sentiments = self.output(run_lstm(self.reader, self.dropout(vectors), lengths))
        return Analysis(attention, presence.float(), padded(sentiments))

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        attention, presence, sentiments = self.analyse(sentences)
        asked = [
            (number, self.categories.get(aspect.category or "", 0))
            for number, sentence in enumerate(sentences)
            for aspect in sentence.annotations
        ]
        sentence, category = self.encoder.indices(asked).T
        found = self.candidates(sentences, (attention @ sentiments)[sentence, category])
        mentioned = torch.zeros_like(presence)
        mentioned[sentence, category] = 1
        detection = nn.functional.binary_cross_entropy_with_logits(
            presence, mentioned, reduction="none"
        )
        # Both losses are sums, over the categories, of each category's own mean.
        weights = len(asked) / category.bincount()[category]
        return replace(found, weights=weights, auxiliary_loss=detection[:, 1:].mean(0).sum())
