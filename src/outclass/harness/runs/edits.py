"""Refuses a file that was edited after planning, when its content became part of a key."""

from pathlib import Path

from outclass.encoders.pretrained import identify
from outclass.files import text_sha256
from outclass.harness.runs.kinds import ImportedRun, Run, TrainedRun
from outclass.methods.registry import baseline_spec, head_spec
from outclass.runtime.errors import InputError


def require_unedited(what: object, planned: object, found: object) -> None:
    if found != planned:
        raise InputError(f"{what} was edited while the experiment ran. Run the experiment again.")


def require_as_planned(run: Run) -> None:
    """Check what a run is about to read: predictions, plug-ins, options' files and an encoder."""
    baseline, head = run.spec.setup.baseline, run.spec.setup.head
    if isinstance(run, ImportedRun):
        require_unedited(run.predictions, head.source, text_sha256(run.predictions))
        return
    for method, spec in ((baseline, baseline_spec(baseline.name)), (head, head_spec(head.name))):
        code = spec.source.code if spec.source else None
        require_unedited(f"the plug-in of {method.name}", method.code, code)
        for option, checksum in (method.files or {}).items():
            require_unedited(path := Path(method.options[option]), checksum, text_sha256(path))
    if isinstance(run, TrainedRun) and (folder := run.encoder.folder):
        require_unedited(folder, run.encoder.revision, identify(folder).revision)
