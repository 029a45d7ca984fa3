"""A saved model as ONNX graphs and arrays, which `runtime.onnx_model` reads."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor, nn

from outclass import runtime
from outclass.heads.base import Head
from outclass.heads.crf import Crf
from outclass.heads.full_batch import FullBatch
from outclass.methods.registry import baseline_spec
from outclass.model.export.folder import write_card
from outclass.model.export.graphs import NoOnnxFormError, encoder_graph, head_graph
from outclass.model.export.int8 import quantise
from outclass.runtime.manifest import EXPORT
from outclass.runtime.onnx_model import FULL_BATCH
from outclass.runtime.pooling import POOLINGS
from outclass.runtime.shapes import SHAPE_WEIGHT
from outclass.training.model import Model
from outclass.training.writing import writing

_MOST_BYTES = 2e9  # One ONNX file holds no more.


def onnx_objection(model: Model) -> str | None:
    baseline, head = model.setup.baseline.name, model.setup.head.name
    encoder = model.baseline.encoder
    if baseline not in POOLINGS:
        others = [name for name in POOLINGS if baseline_spec(name).suits(model.task)]
        return (
            f"the baseline {baseline} builds its candidates in torch code of its own. "
            f"To export a model, fit one with --baseline {' or '.join(others)}"
        )
    if isinstance(model.head, FullBatch) and head not in FULL_BATCH:
        return f"the head {head} answers with Python code of its own"
    if not encoder.splitter.tokenizer.is_fast:
        return "the tokenizers library cannot run its tokenizer. Fit one with another --encoder"
    if sum(weights.nbytes for weights in encoder.parameters()) > _MOST_BYTES:
        return "its encoder is over the 2 GB that an ONNX file holds. Fit a smaller --encoder"
    return None


def export_onnx(model: Model, folder: Path, int8: bool = False) -> None:
    if objection := onnx_objection(model):
        raise NoOnnxFormError(objection)
    encoder, (arrays, traced) = model.baseline.encoder, _head_parts(model)
    graphs = {"head": head_graph(traced)} if traced else {}
    graphs["encoder"] = encoder_graph(encoder)
    if int8:
        quantise(graphs["encoder"])
    with writing(folder / EXPORT, description := _description(model, int8)) as draft:
        write_card(model, draft, description)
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
    """Return the arrays for what NumPy computes, and the head for what a graph can."""
    head = model.head
    if isinstance(head, FullBatch):
        return dict(head.named_buffers()), None
    output = model.baseline.get_submodule("output")
    [last_layer] = (layer for layer in output.modules() if isinstance(layer, nn.Linear))
    if type(head) is Crf:  # Its marginals are then scored as any logits are.
        return last_layer.state_dict() | head.weights._asdict(), Head(model.labels)
    return last_layer.state_dict(), head


def _description(model: Model, int8: bool) -> dict[str, Any]:
    setup, encoder = model.setup, model.baseline.encoder
    is_full_batch, has_shape = (
        isinstance(model.head, FullBatch),
        setup.baseline.options.get("shape"),
    )
    return model.description() | {
        "to": "onnx",
        "precision": "int8" if int8 else "float32",
        "seen": None,  # An export is for sharing, so it must not tell its training texts.
        "unit": model.labels.unit,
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
