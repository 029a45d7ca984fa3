"""Defines the base of every model, whether torch or ONNX Runtime computes its scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from .bloom_filter import BloomFilter
from .calibration import Calibration
from .labels import Labels
from .scores import Scores
from .sentences import AspectLayer, DecoderName, Sentence
from .subwords import Text
from .tasks import Task
from .word_tokenizer import WordTokenizer

Ranges = Sequence[tuple[int, int]]


class Scorer:
    """A subclass computes the scores. The attributes say how to read text and answer it."""

    task: Task
    labels: Labels
    aspects: AspectLayer | None = None
    decoder: DecoderName = "greedy"
    calibration: Calibration | None = None
    word_tokenizer: WordTokenizer | None = None
    training_texts: BloomFilter | None = None
    pairs: bool | None = None  # This is whether it learnt from pairs of texts, if that is known.
    label_values: Mapping[str, Any] = {}  # These labels were given as numbers or truth values.
    normalises_unicode = True
    words_at_once = 10_000  # The candidates of this many words may be in memory together.

    def score(self, sentences: Sequence[Sentence]) -> Scores:
        raise NotImplementedError

    def embed(self, texts: Sequence[Text], ranges: Ranges, owners: Sequence[int]) -> np.ndarray:
        """Average the encoder's states over each range of words, in the text that owns it."""
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        """Write a new folder that opens without a network."""
        raise NotImplementedError

    def description(self) -> dict[str, Any]:
        return {
            "task": self.task.name,
            "labels": self.labels.names,
            "aspects": self.aspects,
            "decoder": self.decoder,
            "calibration": self.calibration,
            "cutting": self.word_tokenizer and asdict(self.word_tokenizer),
            "seen": self.training_texts and self.training_texts.stored(),
            "pairs": self.pairs,
            "label_values": self.label_values,
            "reads_plain_form": self.normalises_unicode,
        }

    def restore(self, stored: Mapping[str, Any]) -> None:
        """Read a description. What an earlier format lacks is set as that format behaved."""
        self.aspects, self.pairs = stored.get("aspects"), stored.get("pairs")
        self.decoder = stored.get("decoder", "greedy")
        self.calibration = Calibration.read(stored.get("calibration"))
        self.word_tokenizer = WordTokenizer.read(stored.get("cutting"))
        self.training_texts = BloomFilter.read(stored.get("seen"))
        self.label_values = stored.get("label_values", {})
        self.normalises_unicode = stored.get("reads_plain_form", False)


def joined(parts: Sequence[Scores], numbers: Iterable[np.ndarray]) -> Scores:
    """Join the scores of parts of some sentences. `numbers` says which sentences each part had."""
    for part, own in zip(parts, numbers, strict=True):
        part.where[:, 0] = own[part.where[:, 0]]
    columns = zip(
        *((p.where, p.probabilities, p.decisions, p.log_odds) for p in parts), strict=True
    )
    where, probabilities, decisions, log_odds = map(np.concatenate, columns)
    rows = np.argsort(where[:, 0], kind="stable")
    return Scores(
        parts[0].labels, where[rows], probabilities[rows], decisions[rows], log_odds[rows]
    )
