"""A biaffine span scorer (Yu et al., 2020) with boundary smoothing (Zhu and Li, 2022)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.baselines.recurrent import run_lstm
from outclass.encoders.dropout import Dropout
from outclass.heads.base import Candidates
from outclass.runtime.labels import UNIVERSUM, Labels
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import starts_of

_LSTM, _AFFINE, _WIDTH = 100, 150, 25
_first_and_last = lru_cache(128)(np.triu_indices)


def smoothed_targets(sentence: Sentence, labels: Labels, epsilon: float, reach: int) -> np.ndarray:
    """[spans, labels], for the spans in the order of `places`."""
    count = len(sentence.words)
    targets = np.zeros((count, count, len(labels)), dtype=np.float32)  # by first and last word
    moves = range(-reach, reach + 1)
    for entity in sentence.annotations:
        if entity.label not in labels.names:
            continue
        label, (span,) = labels.names.index(entity.label), entity.spans
        gold = (span.start, span.end - 1)
        targets[(*gold, label)] += 1 - epsilon
        for left, right in ((a, b) for a in moves for b in moves if 0 < abs(a) + abs(b) <= reach):
            first, last = gold[0] + left, gold[1] + right
            receiver = (first, last) if 0 <= first <= last < count else gold
            targets[(*receiver, label)] += epsilon / (4 * (abs(left) + abs(right)) * reach)
    spans = targets[_first_and_last(count)]
    spans /= np.maximum(spans.sum(1, keepdims=True), 1)
    spans[:, UNIVERSUM] = np.maximum(1 - spans.sum(1), 0)
    return spans


class BoundarySmoothing(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        options, channels = self.options, blueprint.width
        self.word_dropout = Dropout(options.word_dropout)
        self.lstm = nn.LSTM(self.encoder.width, _LSTM, bidirectional=True)
        self.starts, self.ends = (
            nn.Sequential(
                Dropout(options.lstm_dropout),
                nn.Linear(2 * _LSTM, _AFFINE),
                nn.ReLU(),
                Dropout(options.dropout),
            )
            for _ in range(2)
        )
        self.widths = nn.Embedding(self.facts["widths"], _WIDTH)
        self.bilinear = nn.Parameter(nn.init.orthogonal_(torch.empty(channels, _AFFINE, _AFFINE)))
        self.linear = nn.Parameter(nn.init.orthogonal_(torch.empty(channels, 2 * _AFFINE + _WIDTH)))
        self.bias = nn.Parameter(torch.zeros(channels))

    @classmethod
    def describe_sample(cls, sentences: Sequence[Sentence], options: Any) -> dict[str, Any]:
        lengths = [len(entity.spans[0]) for s in sentences for entity in s.annotations]
        return {"widths": int(np.ceil(np.percentile(lengths or [1], 97.5))) + 1}

    def places(self, sentence: Sentence) -> list[tuple[int, int]]:
        count = len(sentence.words)
        return [(start, end) for start in range(count) for end in range(start + 1, count + 1)]

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        encoded = self.read(sentences)
        states = run_lstm(self.lstm, self.word_dropout(encoded.word_means()), encoded.lengths)
        found = self.candidates(sentences, self.score(states, encoded.lengths))
        if not self.training:
            return found
        epsilon, reach = self.options.epsilon, self.options.reach
        targets = np.concatenate(
            [smoothed_targets(s, self.labels, epsilon, reach) for s in sentences]
        )
        # The loss is summed over a sentence's spans, and averaged over sentences.
        weights = found.features.new_full((len(targets),), len(targets) / len(sentences))
        return replace(found, soft_targets=torch.from_numpy(targets).to(weights), weights=weights)

    def score(self, states: Tensor, lengths: list[int]) -> Tensor:
        """[spans, channels]: sᵀ·U·e + W·[s; e; width] + b."""
        starts, ends = self.starts(states), self.ends(states)
        on_start, on_end, on_width = self.linear.split([_AFFINE, _AFFINE, _WIDTH], 1)
        # What does not depend on both words is computed once for each word.
        projected = torch.einsum("wi,cij->wcj", starts, self.bilinear) + on_end
        own = starts @ on_start.T + self.bias
        by_width = self.widths.weight @ on_width.T
        # A sentence's square has a row for each last word and first word, in that order.
        squares = [
            (right @ left.flatten(0, 1).T).view(-1, len(self.bias))
            for left, right in zip(projected.split(lengths), ends.split(lengths), strict=True)
        ]
        places = []
        for length, word, row in zip(
            lengths, starts_of(lengths), starts_of(np.square(lengths)), strict=True
        ):
            first, last = _first_and_last(length)
            places.append(np.stack([row + last * length + first, word + first, last - first]))
        pairs, firsts, widths = self.encoder.indices(np.concatenate(places, 1))
        return (
            torch.cat(squares).index_select(0, pairs)
            + own.index_select(0, firsts)
            + by_width.float().index_select(0, widths.clamp(max=len(by_width) - 1))
        )
