"""SpanNER (Fu et al., 2021): every span of up to four words is a candidate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.encoders.dropout import Dropout
from outclass.heads.base import Candidates
from outclass.runtime.labels import UNIVERSUM
from outclass.runtime.sentences import Sentence

_CASES = (str.isupper, str.islower, str.istitle, str.isdigit, lambda word: True)
_WIDTH_BUCKETS = 4


def _case(word: str) -> int:
    return next(number for number, matches in enumerate(_CASES) if matches(word))


class SpanNer(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.piece_widths = nn.Embedding(_WIDTH_BUCKETS, 50)
        self.word_lengths = nn.Embedding(self.options.max_span, 100)
        self.cases = nn.Embedding(len(_CASES), 100)
        size = 2 * self.encoder.width + 250
        self.output = nn.Sequential(
            nn.Linear(size, size),
            nn.GELU(),
            Dropout(self.options.dropout),
            nn.Linear(size, blueprint.width),
        )

    def places(self, sentence: Sentence) -> list[tuple[int, int]]:
        count, longest = len(sentence.words), self.options.max_span
        return [(i, j) for i in range(count) for j in range(i + 1, min(i + longest, count) + 1)]

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        encoded, indices = self.read(sentences), self.encoder.indices
        shifted = zip(sentences, encoded.offsets, strict=True)
        start, end = indices([(i + by, j + by) for s, by in shifted for i, j in self.places(s)]).T
        first, last = encoded.starts[start], encoded.ends[end - 1] - 1
        cases = indices([_case(word) for sentence in sentences for word in sentence.words])
        seen = nn.functional.pad(nn.functional.one_hot(cases, len(_CASES)).cumsum(0), (0, 0, 1, 0))
        parts = [  # each is a table, and every span's row in it
            (encoded.first_pieces(), start),
            (encoded.pieces.index_select(0, encoded.ends - 1), end - 1),
            (self.piece_widths.weight, (last - first).clamp(max=_WIDTH_BUCKETS - 1)),
            (self.word_lengths.weight.relu(), end - start - 1),
        ]
        # The first layer is linear in the parts, and their tables are far shorter than the spans.
        layer: Any = self.output[0]
        sizes = [table.shape[1] for table, _ in parts]
        *blocks, on_cases = layer.weight.split([*sizes, self.cases.embedding_dim], 1)
        hidden = (seen[end] - seen[start]).float() @ (self.cases.weight @ on_cases.T) + layer.bias
        for (table, rows), block in zip(parts, blocks, strict=True):
            hidden = hidden + (table @ block.T).index_select(0, rows)
        found = self.candidates(sentences, self.output[1:](hidden))
        weights = torch.where(found.gold == UNIVERSUM, self.options.universum_weight, 1.0)
        return replace(found, weights=weights)
