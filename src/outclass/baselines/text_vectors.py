"""Each example as the mean of its text over the encoder's upper layers, and those of its spans."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint
from outclass.baselines.markers import category_range, category_words
from outclass.data.records import Annotation, Sentence
from outclass.encoders.pieces import Text
from outclass.heads.base import Candidates


class TextVectors(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.encoder.read_layers(self.options.lowest_layer, self.options.highest_layer)
        width = self.encoder.width * (1 + self.facts["parts"])
        self.output = nn.Linear(width, blueprint.width) if blueprint.width else nn.Identity()

    @classmethod
    def describe_sample(cls, sentences: Sequence[Sentence], options: Any) -> dict[str, Any]:
        return {"parts": len(_parts(sentences[0], sentences[0].annotations[0]))}

    def texts(self, sentence: Sentence) -> list[Text]:
        # No markers: an encoder that does not learn cannot know what they mean.
        seconds = (category_words(one) or sentence.second for one in sentence.annotations)
        return [Text(sentence.words, second) for second in seconds]

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        encoded = self.read(sentences)
        parts = zip(*(_parts(s, a) for s in sentences for a in s.annotations), strict=True)
        rows = torch.cat([encoded.means, *map(encoded.mean_of, parts)], 1)
        return self.candidates(sentences, self.output(rows))


def _parts(sentence: Sentence, annotation: Annotation) -> list[tuple[int, int]]:
    """The ranges of words that are pooled apart. For a relation, also those from end to end."""
    ranges = [(span.start, span.end) for span in annotation.spans]
    if len(ranges) > 1:
        return [*ranges, (min(start for start, _ in ranges), max(end for _, end in ranges))]
    return ranges or ([category_range(sentence, annotation)] if annotation.category else [])
