"""An exported encoder, and the rows that each baseline pools from its states."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from .encoder_conventions import Conventions
from .markers import marked_range, marked_texts, plain_ranges, plain_texts
from .sentences import Sentence
from .shapes import shapes
from .subwords import Specials, Text, WordSplitter, starts_of

_BATCH_PIECES = 256  # Small batches stay in the cache.


class Encoded(NamedTuple):
    """This mirrors the torch encoder's. `starts` and `ends` give each word's rows of `pieces`."""

    pieces: np.ndarray
    summaries: np.ndarray
    means: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    first_words: np.ndarray  # of each text

    def mean_of(self, ranges: Sequence[tuple[int, int]]) -> np.ndarray:
        """Average the pieces of one half-open range of words in each text."""
        first, end = (np.array(ranges) + self.first_words[:, None]).T
        return _range_means(self.pieces, self.starts[first], self.ends[end - 1])


def open_graph(graph: Path | bytes) -> Any:
    """Each call uses one thread. Several calls at once use the cores better than one wide call."""
    # ONNX Runtime sends usage data to its maker unless this is set before it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # where the calling program has started it already
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class OnnxEncoder:
    def __init__(self, folder: Path, settings: dict[str, Any], threads: int):
        self._graph = open_graph(folder / "encoder.onnx")
        self._inputs = [given.name for given in self._graph.get_inputs()]
        self._width, self._window = settings["width"], settings["window"]
        self._frozen, self._threads = settings["frozen"], threads
        self._encode = _open_tokenizer(folder / "tokenizer.json")
        conventions = Conventions(**settings.get("conventions", {}))
        self._splitter = WordSplitter(self._ids, Specials(**settings["specials"]), conventions)

    def encode(self, given: Sequence[Text]) -> Encoded:
        self._splitter.learn(given)
        texts = list(map(self._splitter.split, given))
        layout = self._splitter.lay_out(texts, self._window)
        states, openings = self._states(*layout[:3]), starts_of(layout.lengths)
        sizes = [len(text.ids) for text in texts]
        pieces = states[layout.kept]
        positions, counts = self._splitter.pooled(layout)
        if self._splitter.conventions.pooling == "max":
            means = np.maximum.reduceat(states[positions], starts_of(counts))
        else:
            means = _means(states[positions], counts)
        has_summary = bool(self._splitter.specials.prefix)
        summaries = (
            _means(states[openings], layout.counts) if has_summary else _means(pieces, sizes)
        )
        if self._frozen:
            pieces, summaries, means = map(_as_stored, (pieces, summaries, means))
        shifted = list(zip(texts, starts_of(sizes), strict=True))
        return Encoded(
            pieces,
            summaries,
            means,
            np.concatenate([text.starts + shift for text, shift in shifted]),
            np.concatenate([text.ends + shift for text, shift in shifted]),
            starts_of([len(text.starts) for text in texts]),
        )

    def _states(self, ids: np.ndarray, types: np.ndarray, lengths: list[int]) -> np.ndarray:
        """Only windows of one length are read together, so nothing is padded."""
        given, openings = {"input_ids": ids, "token_type_ids": types}, starts_of(lengths)
        states, batches = np.empty((len(ids), self._width), np.float32), []
        for length in set(lengths):
            alike = openings[np.equal(lengths, length), None] + np.arange(length)
            batches += np.array_split(alike, min(-(-alike.size // _BATCH_PIECES), len(alike)))

        def read(batch: np.ndarray) -> None:
            inputs = {name: given[name][batch] for name in self._inputs}
            states[batch] = self._graph.run(None, inputs)[0]

        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(read, sorted(batches, key=np.size, reverse=True)))
        return states

    def _ids(self, words: list[str]) -> list[list[int]]:
        return [word.ids for word in self._encode(words, add_special_tokens=False)]


def _open_tokenizer(file: Path) -> Callable[..., list[Any]]:
    """It reads a word such as [SEP] as text, and neither pads nor truncates."""
    tokenizer = Tokenizer.from_file(str(file))
    # Installed alone, tokenizers is at version 1. Beside transformers, it is at 0.23.
    if hasattr(tokenizer, "compile"):
        encode = tokenizer.compile().encode_batch
        return partial(encode, encode_special_tokens=True, padding=None, truncation=None)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer.encode_batch_fast


def _as_stored(states: np.ndarray) -> np.ndarray:
    """The head of a frozen encoder learnt from normalised states in half precision."""
    centred = states - states.mean(1, keepdims=True)
    spread = np.sqrt(np.square(centred).mean(1, keepdims=True) + 1e-5)
    return (centred / spread).astype(np.float16).astype(np.float32)


def _means(rows: np.ndarray, counts: Any) -> np.ndarray:
    return _range_means(rows, starts_of(counts), np.cumsum(counts))


def _range_means(rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    means = rows[starts]
    for index in np.flatnonzero(ends - starts > 1):
        means[index] = rows[starts[index] : ends[index]].mean(0)
    return means


class Pooling(NamedTuple):
    """What a baseline's encoder reads for a sentence, and the columns of its candidates' rows."""

    texts: Callable[[Sentence], list[Text]]
    columns: Callable[[Encoded, Sequence[Sentence], float], list[np.ndarray]]


def _whole(sentence: Sentence) -> list[Text]:
    return [Text(sentence.words)]


def _first_pieces(encoded: Encoded, sentences: Sequence[Sentence], shape: float) -> list[Any]:
    return [encoded.pieces[encoded.starts]]


def _word_means(encoded: Encoded, sentences: Sequence[Sentence], shape: float) -> list[Any]:
    """`shape` is the weight of the flags for a word's shape, or zero without them."""
    means = _range_means(encoded.pieces, encoded.starts, encoded.ends)
    if not shape:
        return [means]
    return [means, shape * np.array([row for s in sentences for row in shapes(s.words)], "float32")]


def _subjects(encoded: Encoded, sentences: Sequence[Sentence], shape: float) -> list[Any]:
    ranges = [marked_range(s, a) for s in sentences for a in s.annotations]
    return [encoded.summaries, encoded.mean_of(ranges)]


def _text_means(encoded: Encoded, sentences: Sequence[Sentence], shape: float) -> list[Any]:
    parts = zip(*(plain_ranges(s, a) for s in sentences for a in s.annotations), strict=True)
    return [encoded.means, *map(encoded.mean_of, parts)]


POOLINGS = {
    "tagger": Pooling(_whole, _first_pieces),
    "word-vectors": Pooling(_whole, _word_means),
    "classifier": Pooling(marked_texts, _subjects),
    "text-vectors": Pooling(plain_texts, _text_means),
}
