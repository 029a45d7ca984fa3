"""A model as the graphs and arrays that `runtime.onnx_model` answers with."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from torch import Tensor, nn

from outclass.encoders.bert import SUMMARY, Bert
from outclass.encoders.int8 import Int8Encoder
from outclass.encoders.transformer import Encoder
from outclass.heads.base import Head
from outclass.heads.crf import Crf
from outclass.heads.full_batch import FullBatch
from outclass.methods.registry import baseline_spec
from outclass.runtime.errors import InputError
from outclass.runtime.onnx_encoder import GRAPH, TOKENIZER
from outclass.runtime.onnx_model import FULL_BATCH, HEAD_ARRAYS, HEAD_GRAPH
from outclass.runtime.pooling import POOLINGS
from outclass.runtime.shapes import SHAPE_WEIGHT

if TYPE_CHECKING:
    from outclass.training.model import Model

WITHIN_OUTCLASS = "`outclass predict` and `outclass.load` run it as it is."
_MOST_BYTES = 2e9  # One ONNX file holds no more.


class NoOnnxFormError(InputError):
    def __init__(self, reason: str):
        super().__init__(f"this model has no ONNX form: {reason}. {WITHIN_OUTCLASS}")


def onnx_objection(model: "Model") -> str | None:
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
    if not encoder.splitter.has_file:
        return "the tokenizers library cannot run its tokenizer. Fit one with another --encoder"
    if sum(weights.nbytes for weights in encoder.parameters()) > _MOST_BYTES:
        return "its encoder is over the 2 GB that an ONNX file holds. Fit a smaller --encoder"
    return None


def saves_onnx_form(model: "Model") -> bool:
    """Tell whether to save the model's ONNX form with it.

    It is saved where it takes little time and room, and replaces no plug-in.
    """
    if onnx_objection(model) or model.setup.head.source or model.setup.baseline.source:
        return False
    encoder = model.baseline.encoder
    return isinstance(encoder, Int8Encoder) or _as_bert(encoder) is not None


def _as_bert(encoder: Encoder) -> Bert | None:
    return Bert.of(encoder.config.to_dict(), encoder.model.state_dict())


def write_encoder(
    model: "Model", folder: Path, int8: bool = False, weights: tuple[Path, str] | None = None
) -> dict[str, Any]:
    """Write the graph and the tokenizer, and return their part of the description.

    `weights` is as for `bert_graph`.
    """
    encoder = model.baseline.encoder
    if isinstance(encoder, Int8Encoder):
        graph, int8 = encoder.graph.content, True
    else:
        graph = _graph_of(encoder, int8, weights).SerializeToString()
    (folder / GRAPH).write_bytes(graph)
    (folder / TOKENIZER).write_bytes(encoder.splitter.file().encode())
    settings = {
        "config": {name: getattr(encoder.config, name) for name in SUMMARY},
        "window": encoder.window,
        "frozen": bool(model.setup.training.freeze),
        "specials": encoder.splitter.specials._asdict(),
        "conventions": encoder.splitter.conventions._asdict(),
    }
    return {"precision": "int8" if int8 else "float32", "encoder": settings}


def _graph_of(encoder: Encoder, int8: bool, weights: tuple[Path, str] | None) -> Any:
    # onnx takes most of a second to import, and a default model's graph is ready without it.
    from outclass.encoders.bert_graph import bert_graph
    from outclass.encoders.graph import quantised
    from outclass.training.tracing import encoder_graph

    if bert := _as_bert(encoder):
        return bert_graph(bert, [encoder.layers] if encoder.layers else [], int8, weights)
    return quantised(encoder_graph(encoder)) if int8 else encoder_graph(encoder)


def write_head(model: "Model", folder: Path) -> dict[str, Any]:
    """Write all that is above the encoder, and return its part of the description."""
    setup, (tensors, traced) = model.setup, _head_parts(model)
    if traced:
        from outclass.training.tracing import head_graph

        (folder / HEAD_GRAPH).write_bytes(head_graph(traced).SerializeToString())
    arrays: dict[str, Any] = {name: value.numpy(force=True) for name, value in tensors.items()}
    np.savez(folder / HEAD_ARRAYS, **arrays)
    shape_weight = SHAPE_WEIGHT if traced else 1
    return {
        "unit": model.labels.unit,
        "baseline": setup.baseline.name,
        "shape_weight": shape_weight if setup.baseline.options.get("shape") else 0,
        "head": setup.head.name,
        "head_options": {} if traced else model.head.options.model_dump(mode="json"),
    }


def _head_parts(model: "Model") -> tuple[dict[str, Tensor], Head | None]:
    """Return the arrays for what NumPy computes, and the head for what a graph can."""
    head = model.head
    if isinstance(head, FullBatch):
        return dict(head.named_buffers()), None
    output = model.baseline.get_submodule("output")
    [last_layer] = (layer for layer in output.modules() if isinstance(layer, nn.Linear))
    if type(head) is Crf:  # Its marginals are then scored as any logits are.
        return last_layer.state_dict() | head.weights._asdict(), Head(model.labels)
    return last_layer.state_dict(), head
