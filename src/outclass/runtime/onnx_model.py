"""A model that answers with ONNX Runtime, tokenizers and NumPy alone."""

import mmap
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from .cores import choose_threads, in_threads
from .errors import InputError
from .heads import keywords, prototypes, two_stage
from .heads.arrays import sentence_lengths
from .heads.crf import ChainWeights, LinearChain
from .heads.migration import migrated
from .labels import Labels
from .manifest import opening
from .model import Ranges, Scorer, joined
from .onnx_encoder import GRAPH, FileSplitter, OnnxEncoder, equal_batches, open_graph
from .pooling import POOLINGS, Encoded
from .scores import Scores, logit
from .sentences import Sentence
from .shapes import shapes
from .subwords import Text, starts_of
from .tasks import task_named
from .unicode_forms import normalise_words

HEAD_ARRAYS, HEAD_GRAPH, WEIGHTS = "head.npz", "head.onnx", "weights.safetensors"
FULL_BATCH = {
    "two-stage": two_stage.answer,
    "prototypes": prototypes.answer,
    "keywords": keywords.answer,
}


class OnnxModel(Scorer):
    words_at_once = 50_000  # It holds only their scores, and finds more sentences of each length.

    def __init__(self, manifest: Path, threads: int | None = None):
        folder = manifest.parent
        with opening(manifest) as stored:
            if stored.get("to", "onnx") != "onnx":
                raise InputError(
                    f"this export is for {stored['to']}, as its README.md shows. "
                    "Name the model that it was made from, or an ONNX export.",
                    folder,
                )
            self.task = task_named(stored["task"])
            self.labels = Labels(stored["labels"], stored["unit"])
            self.restore(stored)
            self._pooling, self._shape_weight = POOLINGS[stored["baseline"]], stored["shape_weight"]
            self._head, self._options = stored["head"], SimpleNamespace(**stored["head_options"])
            names = (manifest.name, *stored["files"])
            self._files = {name: _mapped(folder / name) for name in names}
            # A graph in float32 has its weights in the file that torch reads too.
            weights = (
                {WEIGHTS: self._files[WEIGHTS]}
                if stored["precision"] != "int8" and WEIGHTS in names
                else {}
            )
            settings, self._threads = stored["encoder"], choose_threads(threads)
            graph, splitter = (
                open_graph(folder / GRAPH, weights),
                FileSplitter.saved(folder, settings),
            )
            self._encoder = OnnxEncoder(graph, splitter, settings["window"], settings["frozen"])
            with np.load(folder / HEAD_ARRAYS, allow_pickle=False) as arrays:
                self._arrays = migrated(arrays, self._options)
            if self._head not in FULL_BATCH:
                self._graph = open_graph(folder / HEAD_GRAPH)

    def save(self, folder: Path) -> None:
        for name, content in self._files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

    def score(self, sentences: Sequence[Sentence]) -> Scores:
        """Score the sentences. Each thread takes a few of one length all the way."""
        sentences = normalise_words(sentences) if self.normalises_unicode else sentences
        sentences = list(map(self.task.as_input, sentences))
        texts = list(map(self._pooling.texts, sentences))
        split = iter(self._encoder.splitter.split_all(list(chain(*texts))))
        pieces = [list(islice(split, len(group))) for group in texts]
        sizes = [sum(len(text.ids) for text in group) for group in pieces]
        if not (parts := equal_batches(sizes, self._threads)):
            where = np.zeros((0, 3), int)
            return Scores(self.labels, where, np.zeros((0, len(self.labels))), np.zeros(0, int))

        def score_part(numbers: np.ndarray) -> Scores:
            own = [text for number in numbers for text in pieces[number]]
            states = self._encoder.states(own, max(self._threads // len(parts), 1))
            return self._score(Encoded(own, states), [sentences[number] for number in numbers])

        return joined(in_threads(score_part, parts, self._threads), parts)

    def _score(self, encoded: Encoded, sentences: Sequence[Sentence]) -> Scores:
        counts = list(map(self._pooling.count, sentences))
        places = np.arange(sum(counts)) - starts_of(counts).repeat(counts)
        where = np.c_[np.arange(len(counts)).repeat(counts), places, places + 1]
        columns = self._pooling.columns(encoded, sentences)
        if self._shape_weight:
            flags = [row for sentence in sentences for row in shapes(sentence.words)]
            columns.append(self._shape_weight * np.array(flags, np.float32))
        scores, log_odds, decisions = self._answer(np.hstack(columns), where)
        chosen = np.nan_to_num(log_odds[np.arange(len(where)), decisions].astype(np.float32))
        return Scores(self.labels, where, scores.astype(np.float32), decisions, chosen).by_text()

    def embed(self, texts: Sequence[Text], ranges: Ranges, owners: Sequence[int]) -> np.ndarray:
        pieces = self._encoder.splitter.split_all(texts)
        return Encoded(pieces, self._encoder.states(pieces, self._threads)).mean_of(ranges, owners)

    def _answer(self, rows: np.ndarray, where: np.ndarray) -> Sequence[np.ndarray]:
        """Return the scores and the log-odds, each [n, labels], and the decisions [n]."""
        arrays = self._arrays
        if answer := FULL_BATCH.get(self._head):
            scores, decisions = answer(arrays.__getitem__, self._options, rows, where)
            return scores, logit(scores), decisions
        features = rows @ arrays["weight"].T + arrays["bias"]
        if self.labels.multi_label:  # A last layer reads the mean of a text's rows.
            lengths = sentence_lengths(where, len(rows))[:, None]
            sums = np.add.reduceat(features, starts_of(lengths[:, 0]))
            features = (sums / lengths).astype(np.float32).repeat(lengths[:, 0], 0)
        if self._head != "crf":
            return self._graph.run(None, {"features": features})
        weights = ChainWeights(*(arrays[name] for name in ChainWeights._fields))
        chain = LinearChain(np, features, sentence_lengths(where, len(rows)), weights)
        scores, log_odds, _ = self._graph.run(None, {"features": chain.log_marginals()})
        return scores, log_odds, chain.best_path()


def _mapped(file: Path) -> mmap.mmap:
    """Map a file, which then takes no memory and can be read after its folder is removed."""
    with file.open("rb") as stream:
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
