"""A model's ONNX form, with the code that runs it."""

import shutil
from pathlib import Path

from outclass import runtime
from outclass.model.export.folder import write_card
from outclass.runtime.manifest import EXPORT
from outclass.training.model import Model
from outclass.training.onnx_form import NoOnnxFormError, onnx_objection, write_encoder, write_head
from outclass.training.writing import writing


def export_onnx(model: Model, folder: Path, int8: bool = False) -> None:
    if objection := onnx_objection(model):
        raise NoOnnxFormError(objection)
    # An export is for sharing, so it must not tell its training texts.
    description = model.description() | {"to": "onnx", "seen": None}
    with writing(folder / EXPORT, description) as draft:
        description |= write_head(model, draft) | write_encoder(model, draft, int8)
        write_card(model, draft, description)
        _write_example(draft)


def _write_example(folder: Path) -> None:
    """Write the example program, and copy the runtime that outclass itself answers with."""
    example = Path(__file__).with_name("example.py").read_text("utf-8")
    (folder / "example.py").write_text(example.replace("from outclass.", "from "), "utf-8")
    package = Path(runtime.__file__).parent
    for source in package.rglob("*.py"):  # `copytree` would bring a read-only package's modes.
        copy = folder / "runtime" / source.relative_to(package)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
