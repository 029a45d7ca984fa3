"""A plug-in baseline: a tagger that reads the mean of a word's sub-words, not just the first."""

from collections.abc import Sequence

from torch import nn

from outclass.baselines import Baseline, Blueprint, Sentence
from outclass.heads import Candidates
from outclass.methods import BaselineSpec, register


class MeanTagger(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.output = nn.Linear(self.encoder.width, blueprint.width)

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        return self.candidates(sentences, self.output(self.read(sentences).word_means()))


register(
    BaselineSpec(
        name="mean-tagger",
        summary="A tag for each word, from the mean of its sub-words",
        implementation=MeanTagger,
        tasks=("ner",),
        unit="token",
    )
)
