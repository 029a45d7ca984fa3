"""SpanNER (Fu et al., 2021): every span of up to four words is a candidate."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.data.labels import UNIVERSUM
from outclass.data.records import Sentence
from outclass.encoders.dropout import Dropout
from outclass.encoders.linear import replace_linear
from outclass.heads.base import Candidates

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
        replace_linear(self.output)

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
        parts = [
            encoded.pieces.index_select(0, first),
            encoded.pieces.index_select(0, last),
            self.piece_widths((last - first).clamp(max=_WIDTH_BUCKETS - 1)),
            self.word_lengths(end - start - 1).relu(),
            (seen[end] - seen[start]).float() @ self.cases.weight,
        ]
        found = self.candidates(sentences, self.output(torch.cat(parts, 1)))
        weights = torch.where(found.gold == UNIVERSUM, self.options.universum_weight, 1.0)
        return replace(found, weights=weights)
