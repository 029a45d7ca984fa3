"""The keys under which release bc2cfa5 stored runs, so that its stores are still found.

It hashed a plug-in and every other file byte by byte, hashed any file of the right suffix in an
encoder's folder, and named an encoder that was not pinned by its branch.
"""

from pathlib import Path

from outclass.encoders.pretrained import Pretrained
from outclass.files import cached_sha256, digest
from outclass.harness.runs.kinds import ImportedRun, Run, RunSpec, TrainedRun, members_of
from outclass.methods.setup import Method

_HASHED = ("*.json", "*.txt", "*.model", "*.codes", "model*.safetensors", "pytorch_model*.bin")


class FormerKeys:
    def __init__(self) -> None:
        self._identities: dict[Pretrained, str] = {}

    def of(self, run: Run) -> str:
        spec, setup = run.spec, run.spec.setup
        head, encoder = _method(setup.head), encoder_of(run)
        if isinstance(run, ImportedRun):
            head = head.model_copy(update={"source": cached_sha256(run.predictions)})
        former = {
            "setup": setup.model_copy(update={"baseline": _method(setup.baseline), "head": head}),
            "encoder": self._identity(encoder) if encoder else spec.encoder,
            "members": tuple(map(self.of, members_of(run))) or None,
        }
        if all(getattr(spec, name) == value for name, value in former.items()):
            return run.key
        return RunSpec.model_validate(spec.model_dump() | former).key

    def _identity(self, encoder: Pretrained) -> str:
        if not encoder.folder:
            return f"{encoder.name}@{encoder.branch or encoder.revision}"
        if encoder not in self._identities:
            files = {path for pattern in _HASHED for path in Path(encoder.folder).glob(pattern)}
            content = digest({path.name: cached_sha256(path) for path in files})
            self._identities[encoder] = f"folder@{content}"
        return self._identities[encoder]


def encoder_of(run: Run) -> Pretrained | None:
    if members := members_of(run):
        return encoder_of(members[0])
    return run.encoder if isinstance(run, TrainedRun) else None


def _method(method: Method) -> Method:
    files = {name: cached_sha256(Path(method.options[name])) for name in method.files or ()}
    return method.model_copy(update={"files": files or None, "code": None})
