"""What the training loop needs from an architecture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor, nn

from outclass.encoders.transformer import Encoder
from outclass.heads.base import Candidates
from outclass.runtime.labels import Labels
from outclass.runtime.pooling import Encoded
from outclass.runtime.scores import gold_labels
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text


@dataclass(frozen=True)
class Blueprint:
    """Everything that a baseline is built from."""

    encoder: Encoder
    labels: Labels
    width: int  # of the last layer, as the head asks
    options: Any
    facts: dict[str, Any]  # what `describe_sample` found


@dataclass(frozen=True)
class Pretraining:
    """A stage of the baseline's own, before the head's phases."""

    loss: nn.Module  # from a batch of sentences; holds whatever the stage trains
    sentences: Sequence[Sentence]
    epochs: int
    lr: float | None  # the encoder's; None follows the run's


class Baseline(nn.Module):
    """A subclass builds its layers from the blueprint and gives `forward`."""

    def __init__(self, blueprint: Blueprint):
        super().__init__()
        self.encoder = blueprint.encoder
        self.labels = blueprint.labels
        self.options = blueprint.options
        self.facts = blueprint.facts

    @classmethod
    def describe_sample(cls, sentences: Sequence[Sentence], options: Any) -> dict[str, Any]:
        """Return, as JSON, what shapes the layers, such as the training sample's vocabulary."""
        return {}

    def load_resources(self) -> None:
        """Read the files that the options name. A saved model has their content in its weights."""

    def pretraining(self, sample: Sequence[Sentence]) -> Pretraining | None:
        return None

    def texts(self, sentence: Sentence) -> list[Text]:
        """What the encoder reads for this sentence."""
        return [Text(sentence.words)]

    def places(self, sentence: Sentence) -> list[tuple[int, int]]:
        """The candidates' half-open ranges, in the order of their rows."""
        count = len(sentence.words if self.labels.unit == "token" else sentence.annotations)
        return [(index, index + 1) for index in range(count)]

    def forward(self, sentences: Sequence[Sentence]) -> Candidates:
        raise NotImplementedError

    def read(self, sentences: Sequence[Sentence]) -> Encoded:
        return self.encoder([text for sentence in sentences for text in self.texts(sentence)])

    def candidates(self, sentences: Sequence[Sentence], features: Tensor) -> Candidates:
        """Attach places and labels to the rows. Heads always compute in float32."""
        places = [(i, *place) for i, s in enumerate(sentences) for place in self.places(s)]
        where = np.array(places, dtype=np.int64).reshape(-1, 3)
        labels = self.encoder.indices(gold_labels(sentences, where, self.labels))
        return Candidates(features.float(), labels, where)
