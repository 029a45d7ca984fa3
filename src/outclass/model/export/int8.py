"""An encoder's graph with its linear layers in 8-bit integers, and its embeddings in float16.

ONNX Runtime's own quantiser gives a whole batch one scale. The few very large values in a
transformer's states then cost every other sub-word its precision, and an answer depends on the
texts beside it. Here each sub-word's vector has a scale of its own, as each output's weights do.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

# Without VNNI, an x86 processor adds two products of 255 × weight in 16 bits, which must hold them.
WEIGHT_LIMIT = 64
_STATE_LIMIT, _STATE_ZERO = 127, 128
_CONTRIBUTED = "com.microsoft"


def quantise(model: ModelProto) -> None:
    graph, builder = model.graph, _Builder()
    weights = {one.name: one for one in graph.initializer if _is_float_matrix(one)}
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weights:
            builder.product(node, numpy_helper.to_array(weights[node.input[1]]))
        elif node.op_type == "Gather" and node.input[0] in weights:
            builder.lookup(node, numpy_helper.to_array(weights[node.input[0]]))
        else:
            builder.nodes.append(node)
    del graph.node[:]
    graph.node.extend(builder.nodes)
    used = {name for node in graph.node for name in node.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in used:
            del graph.initializer[index]
    graph.initializer.extend(builder.constants)
    model.opset_import.append(helper.make_opsetid(_CONTRIBUTED, 1))


def _is_float_matrix(tensor: TensorProto) -> bool:
    return len(tensor.dims) == 2 and tensor.data_type == TensorProto.FLOAT


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._rounded: dict[str, tuple[str, str]] = {}  # queries, keys and values share an input

    def product(self, node: NodeProto, weights: np.ndarray) -> None:
        if (states := node.input[0]) not in self._rounded:
            self._rounded[states] = self._round(states)
        integers, scales = self._rounded[states]
        steps = np.abs(weights).max(0).clip(1e-20) / WEIGHT_LIMIT
        given = [np.round(weights / steps).astype(np.int8), np.float32(1), steps]
        inputs = [integers, *given, np.uint8(_STATE_ZERO)]
        unscaled = self._add("MatMulIntegerToFloat", inputs, domain=_CONTRIBUTED)
        self._add("Mul", [unscaled, scales], node.output[0])

    def lookup(self, node: NodeProto, table: np.ndarray) -> None:
        axis = {one.name: one.i for one in node.attribute}
        rows = self._add("Gather", [table.astype(np.float16), node.input[1]], None, **axis)
        self._add("Cast", [rows], node.output[0], to=TensorProto.FLOAT)

    def _round(self, states: str) -> tuple[str, str]:
        """The states as integers, and the scale of each row."""
        add = self._add
        high, low = (add(name, [states], axes=[-1]) for name in ("ReduceMax", "ReduceMin"))
        largest = add("Max", [high, add("Neg", [low]), np.float32(1e-20)])
        scales = add("Div", [largest, np.float32(_STATE_LIMIT)])
        flat = add("Reshape", [scales, np.array([-1])])
        zeros = add("Expand", [np.uint8(_STATE_ZERO), add("Shape", [flat])])
        rows = add("QuantizeLinear", [add("Flatten", [states], axis=-1), flat, zeros], axis=0)
        return add("Reshape", [rows, add("Shape", [states])]), scales

    def _add(
        self, operator: str, inputs: Sequence[Any], output: str | None = None, **attributes: Any
    ) -> str:
        """An input is an earlier output's name, or else a constant."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = output or f"int8/{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"int8/constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
