"""A graph that is written from an encoder's weights computes what transformers does."""

import numpy as np
import pytest
import torch
import transformers
from onnx import numpy_helper
from onnx.reference import ReferenceEvaluator
from torch.nn.functional import layer_norm

from outclass.encoders.bert import Bert
from outclass.encoders.bert_graph import bert_graph
from outclass.runtime.onnx_encoder import open_graph

WIDTH = 64
IDS = np.random.default_rng(0).integers(2, 100, (3, 150))  # It is past MPNet's last bucket.


def stock(family="Bert", **settings):
    """It has a task's head, so its weights' names have a prefix. No bias is zero."""
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": 3, "num_attention_heads": 4}
    sizes["hidden_dim" if family == "DistilBert" else "intermediate_size"] = 96
    config = getattr(transformers, f"{family}Config")(vocab_size=100, **sizes, **settings)
    torch.manual_seed(0)
    model = transformers.AutoModelForTokenClassification.from_config(config).requires_grad_(False)
    for name, weights in model.named_parameters():
        weights += (1 if "relative" in name else 0.1) * torch.randn_like(weights)
    return model.eval()


def graph_of(model, layers=(), int8=False):
    return bert_graph(Bert.of(model.config.to_dict(), model.state_dict()), layers, int8)


def inputs_of(graph, ids=IDS):
    return dict(zip((slot.name for slot in graph.graph.input), (ids, ids % 2), strict=False))


def run(graph, ids=IDS):
    return open_graph(graph.SerializeToString()).run(None, inputs_of(graph, ids))[0]


def error(found, expected):
    """It is relative to each column's own spread, as a head standardises them."""
    return np.sqrt(np.mean(((found - expected) / expected.std((0, 1))) ** 2))


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("Bert", {}),
        ("Roberta", {"type_vocab_size": 1}),
        ("XLMRoberta", {"layer_norm_eps": 0.1}),
        ("Camembert", {}),
        ("MPNet", {}),
        ("DistilBert", {}),
    ],
)
def test_every_family_gives_the_stock_models_states(family, settings):
    last = graph_of(model := stock(family, **settings))
    given = {name: torch.from_numpy(ids) for name, ids in inputs_of(last).items()}
    hidden = model(**given, output_hidden_states=True).hidden_states
    np.testing.assert_allclose(run(last), hidden[3], atol=1e-4)
    normal = [layer_norm(states, [WIDTH]) for states in hidden]
    expected = torch.cat([normal[0], (normal[1] + normal[2]) / 2], 2)
    layers = [range(1), range(1, 3)]
    np.testing.assert_allclose(run(graph_of(model, layers)), expected, atol=1e-4)
    assert 0 < error(run(graph_of(model, layers, int8=True)), expected.numpy()) < 0.03


def test_layers_above_those_that_are_read_are_left_out():
    graph = graph_of(stock(), [range(1, 3)], int8=True)
    assert [node.op_type for node in graph.graph.node].count("Attention") == 2


def test_a_huge_column_does_not_cost_the_others_their_precision(monkeypatch):
    model = stock()
    for name, weights in model.named_parameters():
        if name.endswith("LayerNorm.bias"):
            weights[5] = 60
        elif name.endswith(("query.weight", "key.weight", "value.weight", "iate.dense.weight")):
            weights[:, 5] /= 10
    expected, smoothed = run(graph_of(model)), run(graph_of(model, int8=True))
    monkeypatch.setattr("outclass.encoders.bert_graph._smoothing", lambda *_: {})
    assert error(smoothed, expected) < error(run(graph_of(model, int8=True)), expected) / 3


def test_a_window_gets_the_same_bits_in_any_batch():
    graph, ids = graph_of(stock("MPNet"), int8=True), IDS[:, :13]
    alone = [run(graph, window[None])[0] for window in ids]
    np.testing.assert_array_equal(run(graph, ids), alone)


def test_no_two_neighbouring_products_overflow_16_bits():
    """A processor without VNNI adds them so, and would cut the sum off."""
    model = stock()
    model.bert.encoder.layer[0].output.dense.weight[:2] = torch.tensor([[1.0], [-1.0]])
    graph = graph_of(model, int8=True).graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    products = [node for node in graph.node if node.op_type == "MatMulIntegerToFloat"]
    assert len(products) == 18
    for weights in (constants[node.input[1]].astype(int) for node in products):
        for part in (weights.clip(min=0), -weights.clip(max=0)):
            assert 255 * (part[::2] + part[1::2]).max() < 2**15


def test_another_runtime_needs_only_the_standard_operators():
    graph, ids = graph_of(stock(), [range(1, 2)], int8=True), IDS[:2, :9]
    [found] = ReferenceEvaluator(graph).run(None, inputs_of(graph, ids))
    assert error(found, run(graph, ids)) < 0.01


@pytest.mark.parametrize(
    "change",
    [
        {"hidden_act": "relu"},
        {"is_decoder": True},
        {"position_embedding_type": "relative_key"},
        {"model_type": "megatron-bert"},
        {"num_hidden_layers": 4},
        {"intermediate_size": 32},
    ],
    ids=str,
)
def test_an_encoder_that_computes_otherwise_is_not_taken_for_one(change):
    model = stock()
    assert Bert.of(model.config.to_dict() | change, model.state_dict()) is None
