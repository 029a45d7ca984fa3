"""Tracing the torch encoder and head into ONNX graphs."""

import warnings
from copy import deepcopy
from io import BytesIO
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from outclass.encoders.loading import quietly
from outclass.encoders.padded import layer_states
from outclass.encoders.transformer import Encoder
from outclass.heads.base import Candidates, Head
from outclass.runtime.onnx_encoder import open_graph
from outclass.training.onnx_form import NoOnnxFormError

_OPSET = 18


class _States(nn.Module):
    """Layers above those that the baseline reads reach no output, and so drop out of the graph."""

    def __init__(self, encoder: Encoder):
        super().__init__()
        self.model, self.layers = deepcopy(encoder.model), encoder.layers
        self.model.set_attn_implementation("eager")

    def forward(self, ids: Tensor, types: Tensor | None = None) -> Tensor:
        inputs = {} if types is None else {"token_type_ids": types}
        return layer_states(self.model, self.layers, input_ids=ids, **inputs)


class _Answers(nn.Module):
    def __init__(self, head: Head):
        super().__init__()
        self.head = deepcopy(head).cpu()

    def forward(self, features: Tensor, where: np.ndarray | None = None) -> tuple[Tensor, ...]:
        batch = Candidates(features, where=where)
        return self.head.scores(batch), self.head.log_odds(batch), self.head.decide(batch)


@torch.no_grad()
def encoder_graph(encoder: Encoder) -> onnx.ModelProto:
    """Build the graph from unpadded ids [windows, length] to states [windows, length, width]."""
    module, names = _States(encoder).eval(), ["input_ids", "token_type_ids"]
    names = names[: 1 + encoder.reads_types]

    def example(windows: int, length: int) -> tuple[Tensor, ...]:
        ids = torch.arange(windows * length).view(windows, length) % 3 + 2
        return (ids, ids % 2)[: len(names)]

    with quietly():
        graph = _trace(
            "encoder", module, example(2, 3), names, ["states"], {0: "windows", 1: "length"}
        )
    other = example(1, min(encoder.window, 140))  # past the reach of a local attention
    _check("encoder", graph, other, [module(*other)])
    return graph


@torch.no_grad()
def head_graph(head: Head) -> onnx.ModelProto:
    """Build the graph from the last layer's rows to scores, log-odds and decisions."""
    module, outputs = _Answers(head).eval(), ["scores", "log_odds", "decisions"]
    rows = torch.randn(12, head.width, generator=torch.Generator().manual_seed(0))
    graph = _trace("head", module, (rows[:5],), ["features"], outputs, {0: "rows"})
    where = np.array([(row // 4, row % 4, row % 4 + 1) for row in range(len(rows))])
    _check("head", graph, (rows,), module(rows, where))
    return graph


def _trace(
    part: str,
    module: nn.Module,
    example: tuple[Tensor, ...],
    inputs: list[str],
    outputs: list[str],
    axes: dict[int, str],
) -> onnx.ModelProto:
    written: Any = BytesIO()  # torch declares a path, and takes a stream too
    torch._C._jit_set_onnx_log_enabled(False)  # a failure would print the whole graph
    try:
        with warnings.catch_warnings(action="ignore"):  # `_check` tells whether they mattered
            if part == "head":
                # Freezing computes what depends on weights alone, such as a Cholesky factor.
                module = torch.jit.freeze(torch.jit.trace(module, example, check_trace=False))
            torch.onnx.export(
                module,
                example,
                written,
                input_names=inputs,
                output_names=outputs,
                dynamic_axes=dict.fromkeys(inputs + outputs, axes),
                opset_version=_OPSET,
                dynamo=False,
            )
    except Exception as error:  # a plug-in or an unusual encoder may raise anything
        reason = str(error).strip().partition("\n")[0][:200].rstrip(".")
        raise NoOnnxFormError(f"its {part} cannot be traced ({reason})") from error
    return onnx.load_from_string(written.getvalue())


def _check(part: str, graph: onnx.ModelProto, inputs: tuple[Tensor, ...], expected: Any) -> None:
    """Try a trace on another input, since it can keep its example's sizes or branches."""
    given = {
        slot.name: value.numpy() for slot, value in zip(graph.graph.input, inputs, strict=False)
    }
    try:
        found = open_graph(graph.SerializeToString()).run(None, given)
        for ours, theirs in zip(found, expected, strict=True):
            np.testing.assert_allclose(ours, theirs.numpy(), rtol=1e-2, atol=1e-2)
    except Exception as error:
        raise NoOnnxFormError(
            f"the graph of its {part} gives other results than the {part} does"
        ) from error
