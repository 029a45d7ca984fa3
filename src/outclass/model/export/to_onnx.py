"""A saved model as ONNX graphs and arrays, which `serving.exported` reads."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor, nn

from outclass import runtime
from outclass.heads.base import Head
from outclass.heads.crf import Crf
from outclass.heads.full_batch import FullBatch
from outclass.model.export.folder import writing
from outclass.model.export.graphs import TraceError, encoder_graph, head_graph
from outclass.model.export.int8 import quantise
from outclass.model.export.support import WITHIN_OUTCLASS, onnx_objection
from outclass.runtime.errors import InputError
from outclass.runtime.shapes import SHAPE_WEIGHT
from outclass.training.model import Model


def export_onnx(model: Model, folder: Path, int8: bool = False) -> None:
    if objection := onnx_objection(model):
        raise InputError(f"this model has no ONNX form: {objection} {WITHIN_OUTCLASS}")
    encoder, (arrays, traced) = model.baseline.encoder, _head_parts(model)
    try:
        graphs = {"head": head_graph(traced)} if traced else {}
        graphs["encoder"] = encoder_graph(encoder)
    except TraceError as error:
        raise InputError(f"this model has no ONNX form: {error}. {WITHIN_OUTCLASS}") from error
    if int8:
        quantise(graphs["encoder"])
    with writing(model, folder, _description(model, int8)) as draft:
        for name, graph in graphs.items():
            (draft / f"{name}.onnx").write_bytes(graph.SerializeToString())
        stored: dict[str, Any] = {name: value.detach().numpy() for name, value in arrays.items()}
        np.savez(draft / "head.npz", **stored)
        encoder.splitter.tokenizer.backend_tokenizer.save(str(draft / "tokenizer.json"))
        _write_example(draft)


def _write_example(folder: Path) -> None:
    """It cuts words, decodes and calibrates with the very code that outclass does."""
    example = Path(__file__).with_name("example.py").read_text("utf-8")
    (folder / "example.py").write_text(example.replace("from outclass.", "from "), "utf-8")
    package = Path(runtime.__file__).parent
    for source in package.rglob("*.py"):  # `copytree` would bring a read-only package's modes.
        (copy := folder / "runtime" / source.relative_to(package)).parent.mkdir(exist_ok=True)
        shutil.copyfile(source, copy)


def _head_parts(model: Model) -> tuple[dict[str, Tensor], Head | None]:
    """The arrays for what NumPy computes, and the head for what a graph can."""
    head = model.head
    if isinstance(head, FullBatch):
        return dict(head.named_buffers()), None
    output = model.baseline.get_submodule("output")
    [last_layer] = (layer for layer in output.modules() if isinstance(layer, nn.Linear))
    if type(head) is Crf:  # its marginals are then scored as any logits are
        return last_layer.state_dict() | head.weights._asdict(), Head(model.labels)
    return last_layer.state_dict(), head


def _description(model: Model, int8: bool) -> dict[str, Any]:
    setup, encoder = model.setup, model.baseline.encoder
    is_full_batch, has_shape = (
        isinstance(model.head, FullBatch),
        setup.baseline.options.get("shape"),
    )
    return {
        "to": "onnx",
        "precision": "int8" if int8 else "float32",
        "task": model.task.name,
        "aspects": model.aspects,
        "labels": model.labels.names,
        "unit": model.labels.unit,
        "decoder": model.decoder,
        "calibration": model.calibration,
        "cutting": model.cutting and asdict(model.cutting),
        "pairs": model.pairs,
        "label_values": model.label_values,
        "reads_plain_form": model.reads_plain_form,
        "baseline": setup.baseline.name,
        "shape_weight": (1 if is_full_batch else SHAPE_WEIGHT) if has_shape else 0,
        "head": setup.head.name,
        "head_options": model.head.options.model_dump(mode="json") if is_full_batch else {},
        "encoder": {
            "width": encoder.width,
            "window": encoder.window,
            "frozen": bool(setup.training.freeze),
            "specials": encoder.splitter.specials._asdict(),
            "conventions": encoder.splitter.conventions._asdict(),
        },
    }
