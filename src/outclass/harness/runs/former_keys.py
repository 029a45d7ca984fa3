"""Computes the keys under which release bc2cfa5 stored runs, so that its stores are still found.

It hashed a plug-in and every other file byte by byte, hashed any file of the right suffix in an
encoder's folder, and named an encoder that was not pinned by its branch.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from outclass.encoders.pretrained import Pretrained
from outclass.files import cached_sha256, digest, read_json
from outclass.harness.runs.kinds import ImportedRun, Run, RunSpec, TrainedRun
from outclass.methods.setup import Method

_HASHED = ("*.json", "*.txt", "*.model", "*.codes", "model*.safetensors", "pytorch_model*.bin")


class FormerKeys:
    def __init__(self, folders: Mapping[str, Path]):
        self._folders, self._identity = folders, cache(_identity)

    def folder(self, run: Run) -> Path | None:
        """Find the folder in which that release stored the run.

        A former key could stand for several computations, which the folder tells apart.
        """
        if not self._folders or not (folder := self._folders.get(former := self.of(run))):
            return None
        try:
            key = RunSpec(**read_json(folder / "spec.json")).key
            used = read_json(folder / "provenance.json").get("encoder")
        except (OSError, ValueError):
            return None
        is_moved = (encoder := _encoder(run)) and encoder.branch and used != encoder.identity
        return folder if key in (run.key, former) and not is_moved else None

    def of(self, run: Run) -> str:
        spec, setup = run.spec, run.spec.setup
        head, encoder = _method(setup.head), _encoder(run)
        if isinstance(run, ImportedRun):
            head = head.model_copy(update={"source": cached_sha256(run.predictions)})
        former = {
            "setup": setup.model_copy(update={"baseline": _method(setup.baseline), "head": head}),
            "encoder": self._identity(encoder) if encoder else spec.encoder,
            "members": tuple(map(self.of, run.members)) or None,
        }
        if all(getattr(spec, name) == value for name, value in former.items()):
            return run.key
        return RunSpec.model_validate(spec.model_dump() | former).key


def _identity(encoder: Pretrained) -> str:
    if not encoder.folder:
        return f"{encoder.name}@{encoder.branch or encoder.revision}"
    files = {path for pattern in _HASHED for path in Path(encoder.folder).glob(pattern)}
    return f"folder@{digest({path.name: cached_sha256(path) for path in files})}"


def _encoder(run: Run) -> Pretrained | None:
    first = run.with_members[0]
    return first.encoder if isinstance(first, TrainedRun) else None


def _method(method: Method) -> Method:
    files = {name: cached_sha256(Path(method.options[name])) for name in method.files or ()}
    return method.model_copy(update={"files": files or None, "code": None})
