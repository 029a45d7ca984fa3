"""An encoder that ONNX Runtime computes, and its tokenizer."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from .cores import in_threads
from .encoder_conventions import Conventions
from .pooling import States, range_means
from .subwords import Pieces, Specials, WordSplitter, starts_of

GRAPH, TOKENIZER = "encoder.onnx", "tokenizer.json"
_BATCH_PIECES = 512  # Small batches stay in the cache.


def open_graph(graph: Path | bytes, weights: Mapping[str, Any] | None = None) -> Any:
    """Open a graph. `weights` has the content of the files that it refers to, by their names.

    Each call uses one thread. Several calls at once use the cores better than one wide call.
    """
    # ONNX Runtime sends usage data to its maker unless this is set before it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # The calling program may have started it already.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    for name, content in (weights or {}).items():
        options.add_external_initializers_from_files_in_memory([name], [content], [len(content)])
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class FileSplitter(WordSplitter):
    """Follows a tokenizer.json, but never pads or truncates, and reads [SEP] as text."""

    def __init__(self, file: str, specials: Specials, conventions: Conventions):
        self._file, tokenizer = file, Tokenizer.from_str(file)
        self._encode: Any
        # Installed alone, tokenizers is at version 1. Beside transformers, it is at 0.23.
        if hasattr(tokenizer, "compile"):
            encode = tokenizer.compile().encode_batch
            self._encode = partial(
                encode, encode_special_tokens=True, padding=None, truncation=None
            )
        else:
            tokenizer.no_padding()
            tokenizer.no_truncation()
            tokenizer.encode_special_tokens = True
            self._encode = tokenizer.encode_batch_fast
        super().__init__(specials, conventions)

    @classmethod
    def saved(cls, folder: Path, settings: Mapping[str, Any]) -> "FileSplitter":
        conventions = Conventions(**settings.get("conventions", {}))
        file = (folder / TOKENIZER).read_text("utf-8")
        return cls(file, Specials(**settings["specials"]), conventions)

    def ids(self, words: list[str]) -> list[list[int]]:
        return [word.ids for word in self._encode(words, add_special_tokens=False)]

    def file(self) -> str:
        return self._file


class OnnxEncoder(NamedTuple):
    graph: Any
    splitter: WordSplitter
    window: int
    frozen: bool

    def states(self, texts: Sequence[Pieces], threads: int) -> States:
        layout = self.splitter.lay_out(texts, self.window)
        states = self._read(layout.ids, layout.types, layout.lengths, threads)

        def pool(positions: np.ndarray, counts: np.ndarray, mode: str) -> np.ndarray:
            if mode == "max":
                return np.maximum.reduceat(states[positions], starts_of(counts))
            return range_means(states[positions], starts_of(counts), counts)

        found = states[layout.kept], pool(*layout.summaries), pool(*layout.means)
        return States(*(map(_as_stored, found) if self.frozen else found))

    def _read(
        self, ids: np.ndarray, types: np.ndarray, lengths: list[int], threads: int
    ) -> np.ndarray:
        """Encode windows of one length together, so that none is padded or affects another."""
        given, openings = {"input_ids": ids, "token_type_ids": types}, starts_of(lengths)
        names = [slot.name for slot in self.graph.get_inputs()]
        batches = [
            openings[windows, None] + np.arange(lengths[windows[0]])
            for windows in equal_batches(lengths, threads)
        ]

        def read(batch: np.ndarray) -> np.ndarray:
            [states] = self.graph.run(None, {name: given[name][batch] for name in names})
            return states.reshape(batch.size, -1)

        states = np.concatenate(in_threads(read, batches, threads))
        return states[np.argsort(np.concatenate(batches, axis=None))]


def equal_batches(sizes: Sequence[int], threads: int) -> list[np.ndarray]:
    """Group the numbers of items that have one size, above zero, with the largest batch first."""
    limit, given, batches = min(_BATCH_PIECES, sum(sizes) / threads), np.array(sizes), []
    for size in set(sizes) - {0}:
        alike = np.flatnonzero(given == size)
        batches += np.array_split(alike, min(max(round(len(alike) * size / limit), 1), len(alike)))
    return sorted(batches, key=lambda batch: -given[batch].sum())


def _as_stored(states: np.ndarray) -> np.ndarray:
    """Normalise states and round them to half precision, as a frozen encoder's head learnt them."""
    states -= states.mean(1, keepdims=True)
    states /= np.sqrt(np.square(states).mean(1, keepdims=True) + 1e-5)
    return states.astype(np.float16).astype(np.float32)
