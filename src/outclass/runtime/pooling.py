"""From the states of sub-words to those of words, spans and texts, in NumPy or in torch."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .markers import marked_range, marked_texts, plain_ranges, plain_texts
from .sentences import Sentence
from .subwords import Pieces, Text, starts_of

Array = Any  # It is NumPy's or torch's.


class States(NamedTuple):
    """An encoder's outputs for some texts, which are laid end to end.

    `summaries` has each text's [CLS] state, or else its mean. `means` has the text's vector as a
    sentence encoder was trained to give it: the mean over all its tokens, the special ones too,
    unless the encoder's conventions name another pooling.
    """

    pieces: Array  # [pieces, width]
    summaries: Array  # [texts, width]
    means: Array  # [texts, width]


def range_means(rows: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    means = rows[starts]
    for index in np.flatnonzero(counts > 1):
        means[index] = rows[starts[index] : starts[index] + counts[index]].mean(0)
    return means


class Encoded:
    """Word i has the pieces `starts[i]` up to `ends[i]`, and text t has `lengths[t]` words.

    For torch, `indices` makes a tensor on the states' device, and `range_means` has a gradient.
    """

    def __init__(
        self,
        texts: Sequence[Pieces],
        states: States,
        indices: Callable[[np.ndarray], Array] = np.asarray,
        range_means: Callable[[Array, Array, Array], Array] = range_means,
    ):
        (self.pieces, self.summaries, self.means), self._range_means = states, range_means
        self.lengths = [len(text.starts) for text in texts]
        self.offsets: list[int] = starts_of(self.lengths).tolist()  # These are the first words.
        shifts = starts_of([len(text.ids) for text in texts]).repeat(self.lengths)
        self.starts = indices(np.concatenate([text.starts for text in texts]) + shifts)
        self.ends = indices(np.concatenate([text.ends for text in texts]) + shifts)

    def first_pieces(self) -> Array:
        return self.pieces[self.starts]

    def word_means(self) -> Array:
        return self._range_means(self.pieces, self.starts, self.ends - self.starts)

    def mean_of(
        self, ranges: Sequence[tuple[int, int]], texts: Sequence[int] | None = None
    ) -> Array:
        """Return [ranges, width], the mean over the pieces of each half-open range of words.

        `texts` says which text each range is in; by default there is one range for each.
        """
        offsets = np.array(self.offsets)[slice(None) if texts is None else list(texts)]
        first, end = (np.array(ranges) + offsets[:, None]).T
        starts = self.starts[first]
        return self._range_means(self.pieces, starts, self.ends[end - 1] - starts)


class Pooling(NamedTuple):
    """Says what a baseline's encoder reads for a sentence, and its rows' columns and count."""

    texts: Callable[[Sentence], list[Text]]
    columns: Callable[[Encoded, Sequence[Sentence]], list[Array]]
    count: Callable[[Sentence], int] = lambda sentence: len(sentence.annotations)


def subject_columns(encoded: Encoded, sentences: Sequence[Sentence]) -> list[Array]:
    ranges = [marked_range(s, a) for s in sentences for a in s.annotations]
    return [encoded.summaries, encoded.mean_of(ranges)]


def text_columns(encoded: Encoded, sentences: Sequence[Sentence]) -> list[Array]:
    parts = zip(*(plain_ranges(s, a) for s in sentences for a in s.annotations), strict=True)
    return [encoded.means, *map(encoded.mean_of, parts)]


def _whole(sentence: Sentence) -> list[Text]:
    return [Text(sentence.words)]


def _words(sentence: Sentence) -> int:
    return len(sentence.words) + len(sentence.second)


POOLINGS = {
    "tagger": Pooling(_whole, lambda encoded, _: [encoded.first_pieces()], _words),
    "word-vectors": Pooling(_whole, lambda encoded, _: [encoded.word_means()], _words),
    "text-words": Pooling(plain_texts, lambda encoded, _: [encoded.word_means()], _words),
    "classifier": Pooling(marked_texts, subject_columns),
    "text-vectors": Pooling(plain_texts, text_columns),
}
