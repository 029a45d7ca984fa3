"""An encoder that ONNX Runtime computes."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from .encoder_conventions import Conventions
from .pooling import Encoded, States, range_means
from .subwords import Pieces, Specials, Text, WordSplitter, starts_of

_BATCH_PIECES = 256  # Small batches stay in the cache.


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

    def encode(self, texts: Sequence[Text]) -> Encoded:
        pieces = self._splitter.split_all(texts)
        return Encoded(pieces, self.states(pieces))

    def states(self, texts: Sequence[Pieces]) -> States:
        layout = self._splitter.lay_out(texts, self._window)
        states = self._read(layout.ids, layout.types, layout.lengths)

        def pool(positions: np.ndarray, counts: np.ndarray, mode: str) -> np.ndarray:
            if mode == "max":
                return np.maximum.reduceat(states[positions], starts_of(counts))
            return range_means(states[positions], starts_of(counts), counts)

        found = states[layout.kept], pool(*layout.summaries), pool(*layout.means)
        return States(*(map(_as_stored, found) if self._frozen else found))

    def _read(self, ids: np.ndarray, types: np.ndarray, lengths: list[int]) -> np.ndarray:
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
