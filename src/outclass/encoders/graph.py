"""Writing an ONNX graph node by node, with products in 8-bit integers.

ONNX Runtime's own quantiser gives a whole batch one scale. The few very large values in a
transformer's states then cost every other sub-word its precision, and an answer depends on the
texts beside it. Here each sub-word's vector has a scale of its own, as each output's weights do.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper, parser

OPSET = 23
_LARGEST, _ZERO = 127, 128
_BLOCK = 128  # This many rows of weights are rounded at a time, so that they stay in the cache.
_CONTRIBUTED = "com.microsoft"
# ONNX Runtime has a kernel of this name. Any other runtime follows the definition.
_PRODUCT = """
<domain: "com.microsoft", opset_import: ["": %d]>
MatMulIntegerToFloat (rows, weights, row_scales, weight_scales, zero) => (product) {
    sums = MatMulInteger(rows, weights, zero)
    floats = Cast<to = 1>(sums)
    scaled = Mul(floats, weight_scales)
    product = Mul(scaled, row_scales)
}
"""


class Quantised(NamedTuple):
    """The names of a matrix of integers, and of the scale of each of its rows."""

    integers: str
    scales: str


class GraphWriter:
    """Adds to a model's graph. A value is known by its name, which each method returns."""

    def __init__(self, model: ModelProto):
        self.model, self.graph = model, model.graph

    def add(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """An input that is not a name becomes a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = output or f"{operator}:{len(self.graph.node)}"
        self.graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: Any) -> str:
        name = f"constant:{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def quantise(self, rows: str, least: float | None = None) -> Quantised:
        """`least` is a value below zero that no entry falls short of, if one is known."""
        add, last = self.add, self.constant([-1])
        low = add("Neg", add("ReduceMin", rows, last)) if least is None else np.float32(-least)
        largest = add("Max", add("ReduceMax", rows, last), low, np.float32(1e-20))
        scales = add("Div", largest, np.float32(_LARGEST))
        flat = add("Reshape", scales, last)
        zeros = add("Expand", np.uint8(_ZERO), add("Shape", flat))
        return Quantised(add("QuantizeLinear", rows, flat, zeros, axis=0), scales)

    def product(self, rows: Quantised, weights: np.ndarray, factors: Any = 1) -> str:
        """Multiply by weights [outputs, inputs], each input's column times its factor."""
        if not self.model.functions:
            self.model.opset_import.append(helper.make_opsetid(_CONTRIBUTED, 1))
            opset = self.model.opset_import[0].version
            self.model.functions.append(parser.parse_function(_PRODUCT % opset))
        integers, scales = _rounded(weights, factors, _pair_peaks)
        inputs = rows.integers, integers.T, rows.scales, scales, np.uint8(_ZERO)
        return self.add("MatMulIntegerToFloat", *inputs, domain=_CONTRIBUTED)

    def lookup(self, table: np.ndarray, ids: str, output: str = "") -> str:
        integers, scales = _rounded(table, 1, _peaks)
        rows = self.add("Cast", self.add("Gather", integers, ids), to=TensorProto.FLOAT)
        return self.add("Mul", rows, self.add("Gather", scales[:, None], ids), output=output)


def quantised(traced: ModelProto) -> ModelProto:
    """Any traced encoder, with its linear layers and its tables in 8-bit integers."""
    graph = traced.graph
    empty = helper.make_graph([], graph.name, graph.input, graph.output)
    model = helper.make_model(empty, opset_imports=traced.opset_import, ir_version=10)
    writer, rounded = GraphWriter(model), dict[str, Quantised]()
    matrices = {
        tensor.name: tensor
        for tensor in graph.initializer
        if len(tensor.dims) == 2 and tensor.data_type == TensorProto.FLOAT
    }
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            states, weights = node.input[0], numpy_helper.to_array(matrices[node.input[1]])
            if states not in rounded:  # Queries, keys and values share an input.
                rounded[states] = writer.quantise(writer.add("Flatten", states, axis=-1))
            shape = writer.add("Concat", writer.add("Shape", states, end=-1), [-1], axis=0)
            product = writer.product(rounded[states], weights.T)
            writer.add("Reshape", product, shape, output=node.output[0])
        elif node.op_type == "Gather" and node.input[0] in matrices and _takes_rows(node):
            table = numpy_helper.to_array(matrices[node.input[0]])
            writer.lookup(table, node.input[1], node.output[0])
        else:
            model.graph.node.append(node)
    used = {name for node in model.graph.node for name in node.input}
    model.graph.initializer.extend(tensor for tensor in graph.initializer if tensor.name in used)
    return model


def _takes_rows(gather: Any) -> bool:
    return not any(axis.i for axis in gather.attribute)


def _rounded(
    matrix: np.ndarray, factors: Any, peaks: Callable[[np.ndarray], np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The integers, and the scale of each row."""
    integers, scales = np.empty(matrix.shape, np.int8), np.empty(len(matrix), np.float32)
    for start in range(0, len(matrix), _BLOCK):
        rows = slice(start, start + _BLOCK)
        block = matrix[rows] * factors
        scales[rows] = peaks(block).clip(1e-20) / _LARGEST
        block /= scales[rows, None]
        integers[rows] = np.rint(block, out=block)
    return integers, scales


def _peaks(rows: np.ndarray) -> np.ndarray:
    return np.maximum(rows.max(1), -rows.min(1))


def _pair_peaks(rows: np.ndarray) -> np.ndarray:
    """Without VNNI, an x86 processor adds two neighbours' products, each up to 255 times its
    weight, in 16 bits. They fit as long as the sum of the two weights is within 8 bits too."""
    return np.maximum(_peaks(rows), _peaks(rows[:, :-1:2] + rows[:, 1::2]))
