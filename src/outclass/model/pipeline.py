"""Defines the predictor that `outclass.fit` and `outclass.load` return."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

from outclass.advice import advising, as_keyword
from outclass.destinations import Destination
from outclass.files import read_json, scratch_folder
from outclass.runtime.cores import limit_threads
from outclass.runtime.manifest import EXPORT, MODEL, is_export, names_beside, read_manifest
from outclass.runtime.onnx_model import HEAD_ARRAYS, OnnxModel
from outclass.runtime.predictor import Prediction, Predictor
from outclass.runtime.raw_text import Request

# Before format 3, a model did not list its files.
_MODEL_FILE = re.compile(
    r"weights\.safetensors|plugin-\w+\.py"
    r"|encoder/((config|tokenizer|tokenizer_config|special_tokens_map|added_tokens|vocab)\.json"
    r"|vocab\.txt|merges\.txt|bpe\.codes|chat_template\.jinja|[\w.]+\.model)"
)


class _SingleThreadedBlas:
    """An ONNX model's threads each do their own products, and NumPy's would only get in their way.

    The calling program gets its setting back when the last of its concurrent predictions ends.
    """

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0

    @cached_property
    def _libraries(self) -> Any:
        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = self._libraries.limit(limits=1)
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_SINGLE_THREADED_BLAS = _SingleThreadedBlas()


class Pipeline(Predictor):
    """Labels raw text, records or frames with a trained model, which it can also save."""

    @classmethod
    def open(
        cls, folder: Path, trust_plugins: bool = False, threads: int | None = None
    ) -> "Pipeline":
        """Open a saved model or an export, without torch where that is possible.

        `threads` is for a process that does nothing else, whose settings it changes.
        """
        if threads:
            limit_threads(threads)
        if is_export(folder) or _answers_without_torch(folder):
            return cls(OnnxModel(folder / (EXPORT if is_export(folder) else MODEL), threads))
        from outclass.training.device import tune_process
        from outclass.training.model import Model

        if threads:
            tune_process(threads)
        return cls(Model.load(folder, trust_plugins))

    def predict(
        self,
        texts: str | Iterable[Any],
        threshold: float | None = None,
        top: int | None = None,
        columns: str | Mapping[str, Any] | None = None,
    ) -> list[Prediction]:
        """Label the texts as `Predictor.predict` does. `columns` says where records have them."""
        with advising(as_keyword), self.blas_limited():
            asked = self._requests_of_records(texts, columns) if columns else self._requests(texts)
            return list(self.answer(asked, threshold, top))

    def blas_limited(self) -> AbstractContextManager[None]:
        """Keep NumPy to one thread in a block in which an ONNX model computes."""
        return _SINGLE_THREADED_BLAS if isinstance(self.model, OnnxModel) else nullcontext()

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write a folder that `outclass.load` opens. `overwrite` replaces only a saved model."""
        with advising(as_keyword), model_folder(Path(path), overwrite).draft() as draft:
            self.model.save(draft)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the saved files, so that the model opens on any device and in later releases."""
        with scratch_folder() as scratch:
            self.model.save(folder := scratch / "model")
            files = filter(Path.is_file, folder.rglob("*"))
            return _unpickle, ({f.relative_to(folder).as_posix(): f.read_bytes() for f in files},)

    def _requests_of_records(self, rows: Any, columns: Any = None) -> list[Request]:
        from outclass.formats.overrides import Overrides
        from outclass.formats.unlabelled import requests_of

        return requests_of(rows, Overrides.checked({"columns": columns}).reading.for_model(self))


def _answers_without_torch(folder: Path) -> bool:
    """Tell whether to use the model's ONNX form. One in float32 is left to torch on a GPU."""
    stored = read_manifest(folder / MODEL)
    return HEAD_ARRAYS in stored["files"] and (stored.get("precision") == "int8" or not _has_gpu())


def _has_gpu() -> bool:
    """Ask torch for a GPU, but only where there may be one, as importing is slow."""
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") == ""
    if is_hidden or not any(map(shutil.which, ("nvidia-smi", "rocm-smi"))):
        return False
    import torch

    return torch.cuda.is_available()


def _unpickle(files: dict[str, bytes]) -> Pipeline:
    with scratch_folder() as folder:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        # Whoever opens a pickle already runs the code that it names.
        return Pipeline.open(folder, trust_plugins=True)


def model_folder(out: Path, overwrite: bool) -> Destination:
    return Destination.folder(out, "the model", overwrite, _is_model)


def _is_model(folder: Path) -> bool:
    """Tell whether the folder holds only a saved model. A damaged one counts, to be replaceable."""
    with suppress(OSError, ValueError, TypeError):
        stored = read_json(folder / MODEL)
        if {"format", "setup"} <= set(stored):
            is_ours = stored["files"].__contains__ if "files" in stored else _MODEL_FILE.fullmatch
            return all(map(is_ours, names_beside(folder / MODEL)))
    return False
