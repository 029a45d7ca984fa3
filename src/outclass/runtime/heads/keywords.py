"""The answers of a fitted `keywords` head."""

from typing import Any, NamedTuple

import numpy as np

from ..subwords import starts_of
from .arrays import Answer, ArrayByName, sentence_lengths, sigmoid, unit


class Texts(NamedTuple):
    """Unit vectors of some texts' words, laid end to end, and of the texts themselves."""

    words: np.ndarray
    means: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, where: np.ndarray | None, centre: np.ndarray) -> "Texts":
        words, lengths = unit(unit(rows) - centre), sentence_lengths(where, len(rows))
        return cls(words, unit(np.add.reduceat(words, starts_of(lengths))), lengths)

    def best(self, values: np.ndarray) -> np.ndarray:
        """Reduce [words, labels] to each text's greatest."""
        return np.maximum.reduceat(values, starts_of(self.lengths))


def answer(array: ArrayByName, options: Any, rows: np.ndarray, where: np.ndarray | None) -> Answer:
    """Score each text, and give each word its text's scores."""
    texts = Texts.of(rows, where, array("centre"))
    targets = sigmoid(features(array, texts) @ array("weights"))
    scores = np.c_[1 - targets.max(1), targets]
    decisions = np.where(targets.max(1) >= 0.5, targets.argmax(1) + 1, 0)
    return scores.repeat(texts.lengths, 0), decisions.repeat(texts.lengths)


def features(array: ArrayByName, texts: Texts) -> np.ndarray:
    """Describe each pair of a text and a label as [texts, labels, 7], with a constant last."""
    keywords, name_lengths = array("keywords"), array("name_lengths").astype(int)
    strongest, is_named = texts.best(texts.words @ keywords), name_lengths > 0
    to_name = np.zeros_like(strongest)
    if is_named.any():
        cosines = texts.best(texts.words @ array("names").T)
        to_name[:, is_named] = np.maximum.reduceat(cosines, starts_of(name_lengths[is_named]), 1)
    columns = (
        texts.means @ array("topics"),
        strongest,
        strongest / np.linalg.norm(keywords, axis=0).clip(1e-9),
        to_name,
        is_named,
        np.log(array("shares")),
        1,
    )
    return np.stack(np.broadcast_arrays(*columns), -1, dtype=np.float32)
