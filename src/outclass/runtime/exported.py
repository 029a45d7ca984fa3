"""A model that was exported to ONNX. It needs only onnxruntime, tokenizers and NumPy."""

from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from .calibration import Calibration
from .cores import choose_threads
from .decoders import DecoderName
from .errors import InputError, require_onnx
from .heads import prototypes, two_stage
from .heads.arrays import sentence_lengths
from .heads.crf import ChainWeights, LinearChain
from .heads.migration import migrated
from .labels import Labels
from .manifest import REMEDY, read_manifest, require_intact
from .onnx_encoder import POOLINGS, OnnxEncoder
from .onnx_graph import open_graph
from .scores import Scores, logit
from .sentences import AspectLayer, Sentence
from .subwords import starts_of
from .tasks import task_named
from .unicode_forms import in_plain_form
from .word_tokenizer import Cutting

FORMAT = 2
DESCRIPTION = "export.json"
# The card and the example are the user's to edit.
_NEEDED = ("encoder.onnx", "tokenizer.json", "head.npz", "head.onnx")
FULL_BATCH = {"two-stage": two_stage.answer, "prototypes": prototypes.answer}


def is_export(folder: Path) -> bool:
    """An annotation tool's export.json may lie in a saved model's folder."""
    return (folder / DESCRIPTION).is_file() and not (folder / "model.json").exists()


class ExportedModel:
    needs_parse = False

    def __init__(self, folder: Path, threads: int | None = None):
        self.folder = folder.absolute()
        self.held: dict[str, bytes] | None = None  # its files, if the folder does not last
        try:
            self._read(read_manifest(folder / DESCRIPTION, FORMAT), choose_threads(threads))
        except InputError:
            raise
        except Exception as error:  # onnxruntime and tokenizers raise nothing narrower
            raise InputError(f"the export is damaged. {REMEDY} ({error})", folder) from error

    def _read(self, stored: dict[str, Any], threads: int) -> None:
        if stored["to"] != "onnx":
            raise InputError(
                f"this export is for {stored['to']}, as its README.md shows. "
                "Name the model that it was made from, or an ONNX export.",
                self.folder,
            )
        require_onnx("onnxruntime")
        self._checksums = {
            name: stored["files"][name] for name in _NEEDED if name in stored["files"]
        }
        require_intact(self.folder, self._checksums, self._checksums)
        self._description = (self.folder / DESCRIPTION).read_bytes()
        self.pairs: bool | None = stored.get("pairs")
        self.label_values: dict[str, Any] = stored.get("label_values", {})
        self.reads_plain_form: bool = stored.get("reads_plain_form", False)
        self.task = task_named(stored["task"])
        self.aspects: AspectLayer | None = stored["aspects"]
        self.decoder: DecoderName = stored["decoder"]
        self.calibration = Calibration.read(stored["calibration"])
        self.cutting = Cutting.read(stored["cutting"])
        self.labels = Labels(stored["labels"], stored["unit"])
        self._pooling, self._shape = POOLINGS[stored["baseline"]], stored["shape_weight"]
        self._head, self._options = stored["head"], SimpleNamespace(**stored["head_options"])
        self._encoder = OnnxEncoder(self.folder, stored["encoder"], threads)
        with np.load(self.folder / "head.npz", allow_pickle=False) as arrays:
            self._arrays = migrated(arrays, self._options)
        if self._head not in FULL_BATCH:
            self._graph = open_graph(self.folder / "head.onnx")

    def save(self, folder: Path) -> None:
        raise InputError("this model is an export. Copy its folder to keep it.", self.folder)

    def files(self) -> dict[str, bytes]:
        """What it needs of its folder, by each file's name."""
        if self.held:
            return self.held
        require_intact(self.folder, self._checksums, self._checksums)
        found = {name: (self.folder / name).read_bytes() for name in self._checksums}
        return found | {DESCRIPTION: self._description}

    def score(self, sentences: Sequence[Sentence]) -> Scores:
        sentences = in_plain_form(sentences) if self.reads_plain_form else sentences
        counts = [len(s.words if self.labels.unit == "token" else s.annotations) for s in sentences]
        places = np.arange(sum(counts)) - starts_of(counts).repeat(counts)
        where = np.c_[np.arange(len(counts)).repeat(counts), places, places + 1].astype(int)
        if not len(where):
            return Scores(self.labels, where, np.zeros((0, len(self.labels))), np.zeros(0, int))
        encoded = self._encoder.encode([text for s in sentences for text in self._pooling.texts(s)])
        rows = np.hstack(self._pooling.columns(encoded, sentences, self._shape))
        scores, log_odds, decisions = self._answer(rows, where)
        chosen = np.nan_to_num(log_odds[np.arange(len(rows)), decisions].astype(np.float32))
        return Scores(self.labels, where, scores.astype(np.float32), decisions, log_odds=chosen)

    def _answer(self, rows: np.ndarray, where: np.ndarray) -> Sequence[np.ndarray]:
        """Scores and log-odds [n, labels], and decisions [n]."""
        arrays = self._arrays
        if solved := FULL_BATCH.get(self._head):
            scores, decisions = solved(arrays.__getitem__, self._options, rows, where)
            return scores, logit(scores), decisions
        features = rows @ arrays["weight"].T + arrays["bias"]
        if self._head != "crf":
            return self._graph.run(None, {"features": features})
        weights = ChainWeights(*(arrays[name] for name in ChainWeights._fields))
        chains = LinearChain(np, features, sentence_lengths(where, len(rows)), weights)
        scores, log_odds, _ = self._graph.run(None, {"features": chains.log_marginals()})
        return scores, log_odds, chains.best_path()
