"""Words to sub-words, and sub-words to windows that fit the encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .encoder_conventions import Conventions
from .errors import InputError

_KNOWN_WORDS = 50_000  # A stream of text brings new words without end.


class Text(NamedTuple):
    """Holds what the encoder reads: a sentence, and perhaps a second segment."""

    words: tuple[str, ...]
    second: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pieces:
    """A text's sub-words, without the special tokens at its two ends.

    Word i has pieces `starts[i]` up to `ends[i]`; the second segment's words follow the first's.
    """

    ids: np.ndarray
    types: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


class Window(NamedTuple):
    """Pieces `start` to `end` are read together, and `keep` are the ones it speaks for."""

    start: int
    end: int
    keep: range


def windows(length: int, limit: int) -> list[Window]:
    """Windows overlap by half. Each piece is kept from the one where it has most context."""
    starts = [*range(0, length - limit, max(limit // 2, 1)), max(length - limit, 0)]
    handovers = [0, *((left + right + limit) // 2 for left, right in pairwise(starts)), length]
    return [
        Window(start, min(start + limit, length), range(*kept))
        for start, kept in zip(starts, pairwise(handovers), strict=True)
    ]


class Bags(NamedTuple):
    """Each text's vector is the mean or the maximum of the states at so many of the positions."""

    positions: np.ndarray
    counts: np.ndarray
    mode: str = "mean"


class Layout(NamedTuple):
    """The windows of several texts, end to end and each with its special tokens."""

    ids: np.ndarray
    types: np.ndarray
    lengths: list[int]  # These are the windows'.
    kept: np.ndarray  # This has the position that speaks for each of the texts' pieces.
    summaries: Bags
    means: Bags


class Specials(NamedTuple):
    """The ids that a tokenizer puts around and between segments, and for a word without pieces."""

    prefix: list[int]
    separator: list[int]
    suffix: list[int]
    second_type: int
    unknown: int

    @classmethod
    def around(
        cls, ids: list[int], is_special: list[int], types: list[int], unknown: int
    ) -> "Specials":
        """Find them in what a tokenizer makes of a pair of texts."""
        first, *_, last = (position for position, flag in enumerate(is_special) if not flag)
        separator = [ids[position] for position in range(first, last) if is_special[position]]
        return cls(ids[:first], separator, ids[last + 1 :], types[last], unknown)


class WordSplitter:
    """Splits each word alone, so alignment holds for any tokenizer and a word is split once."""

    has_file = True  # This is whether a tokenizer.json can describe it.

    def __init__(self, specials: Specials, conventions: Conventions):
        self.specials, self.conventions = specials, conventions
        prompt = self._encoded([conventions.prompt.rstrip()])[0] if conventions.prompt else []
        self.prefix, self.suffix = specials.prefix + prompt, specials.suffix
        self._known: dict[str, list[int]] = {}

    def ids(self, words: list[str]) -> list[list[int]]:
        raise NotImplementedError

    def file(self) -> str:
        raise NotImplementedError

    def window(self, *limits: int) -> int:
        """Tell how many pieces of text fit into the least of the limits that are above zero."""
        room = int(min(limit for limit in limits if limit > 0)) - len(self.prefix + self.suffix)
        if room < 1:
            raise InputError("the prompt leaves no room for text. Shorten it, or raise max_length.")
        return room

    def frozen_window(self, window: int) -> int:
        """Limit a window to the length that the encoder was trained on, as it will not learn."""
        trained = self.conventions.max_length
        return min(window, max(trained - len(self.prefix + self.suffix), 1)) if trained else window

    def split_all(self, texts: Sequence[Text]) -> list[Pieces]:
        words = dict.fromkeys(chain.from_iterable(chain.from_iterable(texts)))
        if new := [word for word in words if word not in self._known]:
            if len(self._known) > _KNOWN_WORDS:
                self._known = {word: self._known[word] for word in words if word in self._known}
            # The space marks a word's start for byte-level BPE; other tokenizers ignore it.
            for word, ids in zip(new, self._encoded([f" {word}" for word in new]), strict=True):
                self._known[word] = ids or [self.specials.unknown]
        return list(map(self._pieces, texts))

    def _encoded(self, words: list[str]) -> list[list[int]]:
        return self.ids([word.lower() for word in words] if self.conventions.lowers else words)

    def split(self, text: Text) -> Pieces:
        return self.split_all([text])[0]

    def _pieces(self, text: Text) -> Pieces:
        first, second = ([self._known[word] for word in segment] for segment in text)
        separator = self.specials.separator if second else []
        ids = np.fromiter(chain(*first, separator, *second), dtype=np.int64)
        widths = np.array([len(word) for word in first + second])
        ends = widths.cumsum()
        ends[len(first) :] += len(separator)
        types = np.zeros_like(ids)
        types[ends[len(first) - 1] + len(separator) :] = self.specials.second_type
        return Pieces(ids, types, ends - widths, ends)

    def lay_out(self, texts: Sequence[Pieces], limit: int) -> Layout:
        """Arrange texts as the encoder's input, in overlapping windows if over `limit` pieces."""
        prefix, suffix = self.prefix, self.suffix
        ids: list[int] = []
        types: list[int] = []
        kept: list[int] = []
        pooled: list[range] = []
        lengths, counts = [], []
        for text in texts:
            counts.append(len(cuts := windows(len(text.ids), limit)))
            for start, end, keep in cuts:
                opening, shift = len(ids), len(ids) + len(prefix) - start
                ids += [*prefix, *text.ids[start:end].tolist(), *suffix]
                types += [0] * len(prefix) + text.types[start:end].tolist()
                types += types[-1:] * len(suffix)
                kept += range(keep.start + shift, keep.stop + shift)
                lengths.append(len(ids) - opening)
                pooled.append(self.conventions.pooled(range(opening, len(ids)), len(prefix)))
        pooled_counts = np.add.reduceat(list(map(len, pooled)), starts_of(counts))
        mode = "max" if self.conventions.pooling == "max" else "mean"
        means = Bags(np.array(list(chain(*pooled))), pooled_counts, mode)
        if self.specials.prefix:
            summaries = Bags(starts_of(lengths), np.array(counts))
        else:
            summaries = Bags(np.array(kept), np.array([len(text.ids) for text in texts]))
        return Layout(np.array(ids), np.array(types), lengths, np.array(kept), summaries, means)


class Splitter(WordSplitter):
    """Follows a tokenizer of transformers."""

    def __init__(self, tokenizer: Any, conventions: Conventions | None = None):
        self.tokenizer, self.has_file = tokenizer, tokenizer.is_fast
        probe = tokenizer("a", "b", return_token_type_ids=True, return_special_tokens_mask=True)
        parts = probe["input_ids"], probe["special_tokens_mask"], probe["token_type_ids"]
        stand_ins = (tokenizer.unk_token_id, tokenizer.eos_token_id, 0)
        unknown = next(token for token in stand_ins if token is not None)
        super().__init__(Specials.around(*parts, unknown), conventions or Conventions())

    def file(self) -> str:
        return self.tokenizer.backend_tokenizer.to_str()

    def ids(self, words: list[str]) -> list[list[int]]:
        settings = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer(words, **settings)["input_ids"]


def starts_of(counts: ArrayLike) -> np.ndarray:
    """Tell where each of these stretches begins, if they are laid end to end."""
    return np.cumsum(counts) - np.asarray(counts)


def batches(sizes: Sequence[int], limit: int) -> Iterator[slice]:
    """Divide items of these sizes, in order, into batches that end once they reach the limit."""
    start = total = 0
    for end, size in enumerate(sizes, start=1):
        total += size
        if total >= limit or end == len(sizes):
            yield slice(start, end)
            start, total = end, 0
