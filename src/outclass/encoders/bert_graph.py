"""The ONNX graph of an encoder of the BERT family, written straight from its weights.

States are one row a sub-word, and are arranged by window only for attention. The operators are
standard ones, since ONNX Runtime's fused ones for transformers are slower on a CPU.
"""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from onnx import ModelProto, TensorProto, helper

from outclass.encoders.bert import Bert
from outclass.encoders.graph import OPSET, GraphWriter

_PROBE_LENGTH = 32
_LEAST_GELU = -0.17
Linear = Callable[[str], str]  # From a layer's name to its output, for one input.


def bert_graph(
    bert: Bert, layers: Sequence[range], int8: bool, weights: tuple[Path, str] | None = None
) -> ModelProto:
    """From ids [windows, length], with no padding, to states [windows, length, columns].

    The states are the last layer's, or else the mean of each range of `layers`, side by side.
    `weights` is a safetensors file that holds the weights, and the prefix of their names there.
    The graph then refers to that file, and holds no copy of them.
    """
    axes = ["windows", "length"]
    names = ["input_ids", "token_type_ids"][: 2 if bert.types > 1 else 1]
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, axes) for name in names]
    states = helper.make_tensor_value_info("states", TensorProto.FLOAT, [*axes, "columns"])
    model = helper.make_model(
        helper.make_graph([], bert.model_type, inputs, [states]),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=11,
    )
    depth = max((group[-1] for group in layers), default=bert.depth)
    smoothing = _smoothing(bert, depth) if int8 else None
    _BertWriter(model, bert, smoothing, _references(*weights) if weights else {}).write(
        layers, depth
    )
    return model


class _BertWriter(GraphWriter):
    """`smoothing` is None for a graph in float32, whose weights keep their values."""

    def __init__(
        self,
        model: ModelProto,
        bert: Bert,
        smoothing: dict[str, np.ndarray] | None,
        references: dict[str, TensorProto],
    ):
        super().__init__(model)
        self.bert, self.smoothing, self.references = bert, smoothing, references
        shape = self.add("Shape", "input_ids")
        self.by_window = self.add("Concat", shape, [-1], axis=0)
        self.by_row = self.constant([-1, bert.width])
        self.positions = self.add("Range", 0, self.add("Gather", shape, 1), 1)
        self.attention_bias = [self.relative_bias()] if bert.model_type == "mpnet" else []

    def write(self, layers: Sequence[range], depth: int) -> None:
        add, hidden = self.add, [self.embeddings()]
        for number in range(depth):
            hidden.append(self.feed_forward(number, self.attention(number, hidden[-1])))
        ones = self.constant(np.ones(self.bert.width, np.float32))
        means = [
            add("Mean", *(add("LayerNormalization", hidden[number], ones) for number in group))
            for group in layers
        ]
        states = add("Concat", *means, axis=1) if means else hidden[-1]
        add("Reshape", states, self.by_window, output="states")

    def embeddings(self) -> str:
        add, bert = self.add, self.bert
        if self.smoothing is None:
            rows = add("Gather", self.weight("word_embeddings.weight"), "input_ids")
        else:
            rows = self.lookup(bert["word_embeddings.weight"], "input_ids")
        if bert.types:
            types = "token_type_ids" if bert.types > 1 else 0
            rows = add(
                "Add", rows, add("Gather", self.weight("token_type_embeddings.weight"), types)
            )
        places = add("Add", self.positions, bert.first_position)
        rows = add("Add", rows, add("Gather", self.weight("position_embeddings.weight"), places))
        return self.norm("embeddings.LayerNorm", add("Reshape", rows, self.by_row))

    def attention(self, number: int, rows: str) -> str:
        add, linear = self.add, self.reading(rows, f"{number}.query")
        parts = (linear(f"{number}.{part}") for part in ("query", "key", "value"))
        attended = add(
            "Attention",
            *(add("Reshape", part, self.by_window) for part in parts),
            *self.attention_bias,
            q_num_heads=self.bert.heads,
            kv_num_heads=self.bert.heads,
        )
        mixed = self.linear(f"{number}.attention_output", add("Reshape", attended, self.by_row))
        return self.norm(f"{number}.attention_norm", add("Add", mixed, rows))

    def feed_forward(self, number: int, rows: str) -> str:
        inner = self.add("Gelu", self.linear(f"{number}.up", rows))
        change = self.linear(f"{number}.down", inner, _LEAST_GELU)
        return self.norm(f"{number}.output_norm", self.add("Add", change, rows))

    def relative_bias(self) -> str:
        """[1, heads, length, length]: what MPNet adds to attention, by the distance of two pieces.

        It has 16 buckets for each direction. Eight are exact, and the rest widen up to 128.
        """
        add, reach = self.add, self.bert.positions
        offsets = np.arange(-reach, reach)
        distances = np.abs(offsets)
        widening = 8 + (2 * np.log2(distances.clip(8) / 8)).astype(int)
        buckets = np.where(distances < 8, distances, widening.clip(max=15)) + 16 * (offsets > 0)
        table = self.bert["relative_attention_bias.weight"][buckets].T[None]
        queries = add("Unsqueeze", self.positions, [1])
        return add("Gather", table, add("Add", add("Sub", self.positions, queries), reach), axis=2)

    def linear(self, part: str, rows: str, least: float | None = None) -> str:
        return self.reading(rows, part, least)(part)

    def reading(self, rows: str, first: str, least: float | None = None) -> Linear:
        """The linear layers that read these rows, of which `first` is one, share their integers."""
        if self.smoothing is None:
            return partial(self.float_linear, rows)
        factors = self.smoothing.get(first, np.float32(1))
        quantised = self.quantise(
            self.add("Mul", rows, 1 / factors) if factors.ndim else rows, least
        )

        def linear(part: str) -> str:
            product = self.product(quantised, self.bert[f"{part}.weight"], factors)
            if part.endswith("key"):  # Its bias would raise all of a query's scores alike.
                return product
            # ONNX Runtime would fuse a sum and GELU into a kernel that is slower than the two.
            return self.add("Sub", product, -self.bert[f"{part}.bias"])

        return linear

    def float_linear(self, rows: str, part: str) -> str:
        return self.add("Gemm", rows, *self.weight_and_bias(part), transB=1)

    def norm(self, part: str, rows: str) -> str:
        scale, shift = self.weight_and_bias(part)
        return self.add("LayerNormalization", rows, scale, shift, epsilon=self.bert.epsilon)

    def weight_and_bias(self, part: str) -> tuple[str, str]:
        return self.weight(f"{part}.weight"), self.weight(f"{part}.bias")

    def weight(self, part: str) -> str:
        if reference := self.references.get(self.bert.names[part]):
            self.graph.initializer.append(reference)
            return reference.name
        return self.constant(self.bert[part])


def _references(file: Path, prefix: str) -> dict[str, TensorProto]:
    """The safetensors library does not tell where a tensor lies, but the file's header does."""
    with file.open("rb") as stream:
        header = json.loads(stream.read(int.from_bytes(stream.read(8), "little")))
        data, references = stream.tell(), {}
    for name, entry in header.items():
        if name.startswith(prefix) and entry["dtype"] == "F32":
            start, end = entry["data_offsets"]
            tensor = TensorProto(name=name, dims=entry["shape"], data_type=TensorProto.FLOAT)
            tensor.data_location = TensorProto.EXTERNAL
            place = {"location": file.name, "offset": data + start, "length": end - start}
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            references[name.removeprefix(prefix)] = tensor
    return references


def _smoothing(bert: Bert, depth: int) -> dict[str, np.ndarray]:
    """For each layer that reads normalised states, the factors by which to shrink its inputs.

    A few of their columns are up to 50 times as large as the rest, and would leave those only a
    few steps. So half of that ratio moves into the weights (SmoothQuant; Xiao et al., 2023). They
    are the same columns for any text, and a rough pass over arbitrary sub-words finds them.
    """
    factors = {}

    def linear(part: str, rows: np.ndarray) -> np.ndarray:
        return rows @ bert[f"{part}.weight"].T + bert[f"{part}.bias"]

    def norm(part: str, rows: np.ndarray, reader: str) -> np.ndarray:
        rows = (rows - rows.mean(1, keepdims=True)) / rows.std(1, keepdims=True).clip(1e-9)
        rows = rows * bert[f"{part}.weight"] + bert[f"{part}.bias"]
        sizes = np.sqrt(np.square(rows).mean(0))
        # Powers of two are exact, and do not change with how a processor rounds this pass.
        factors[reader] = np.exp2(np.rint(np.log2((sizes / np.median(sizes)).clip(1)) / 2))
        return rows

    words, length = bert["word_embeddings.weight"], min(_PROBE_LENGTH, bert.positions)
    rows = words[np.arange(length) * len(words) // length]
    rows += bert["position_embeddings.weight"][bert.first_position :][:length]
    rows += bert["token_type_embeddings.weight"][0] if bert.types else 0
    rows = norm("embeddings.LayerNorm", rows, "0.query")
    for n in range(depth):
        attended = linear(f"{n}.value", rows.mean(0))  # Each attends to all alike.
        rows = norm(
            f"{n}.attention_norm", rows + linear(f"{n}.attention_output", attended), f"{n}.up"
        )
        inner = linear(f"{n}.up", rows)
        inner *= (1 + np.tanh(0.851 * inner)) / 2  # This is close to GELU.
        rows = norm(f"{n}.output_norm", rows + linear(f"{n}.down", inner), f"{n + 1}.query")
    return factors
