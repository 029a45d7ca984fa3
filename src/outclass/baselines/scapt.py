"""SCAPT (Li et al., 2021). Without its pre-training, its authors call this model BERTAsp."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import nn

from outclass.baselines.base import Baseline, Blueprint, Pretraining
from outclass.baselines.scapt_pretraining import ScaptLosses
from outclass.encoders.dropout import Dropout
from outclass.formats import read_file
from outclass.heads.base import Candidates
from outclass.runtime.markers import category_range, category_words
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text

_PROJECTION = 256
_SMOOTHING = 0.01


class Scapt(Baseline):
    def __init__(self, blueprint: Blueprint):
        super().__init__(blueprint)
        self.sentiment = nn.Linear(self.encoder.width, _PROJECTION)
        self.aspect = nn.Linear(self.encoder.width, _PROJECTION)
        self.output = nn.Sequential(
            Dropout(self.options.dropout), nn.Linear(2 * _PROJECTION, blueprint.width)
        )

    def texts(self, sentence: Sentence) -> list[Text]:
        """Terms share one reading of the sentence alone; each category is a second segment."""
        return list(
            dict.fromkeys(Text(sentence.words, category_words(a)) for a in sentence.annotations)
        )

    def pretraining(self, sample: Sequence[Sentence]) -> Pretraining | None:
        options = self.options
        if not options.pretraining_epochs:
            return None
        corpus = read_file(options.corpus).sentences if options.corpus else sample
        losses = ScaptLosses(
            self.encoder, self.sentiment, self.labels.names[0], options.decoder_layers
        )
        return Pretraining(losses, corpus, options.pretraining_epochs, options.pretraining_lr)

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        encoded, owners, ranges, before = self.read(sentences), [], [], 0
        for sentence in sentences:
            texts = self.texts(sentence)
            for aspect in sentence.annotations:
                owners.append(before + texts.index(Text(sentence.words, category_words(aspect))))
                term = [(span.start, span.end) for span in aspect.spans]
                ranges.append(term[0] if term else category_range(sentence, aspect))
            before += len(texts)
        parts = [
            self.sentiment(encoded.summaries[owners]),
            self.aspect(encoded.mean_of(ranges, owners)),
        ]
        found = self.candidates(sentences, self.output(torch.cat(parts, 1)))
        if not self.training:
            return found
        gold, others = found.targets(len(self.labels)), len(self.labels) - 1
        return replace(
            found, soft_targets=gold * (1 - _SMOOTHING) + (1 - gold) * _SMOOTHING / others
        )
