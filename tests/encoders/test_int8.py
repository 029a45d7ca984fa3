"""Which frozen encoders are read in 8-bit integers, and that they read text as the others do."""

import json
import shutil
from unittest.mock import Mock

import pytest
import torch
from safetensors.torch import load_file, save_file

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.encoders import int8
from outclass.encoders.int8 import Int8Encoder
from outclass.encoders.loading import frozen_encoder
from outclass.methods.setup import resolve
from outclass.methods.training import Training
from outclass.runtime.subwords import Text
from outclass.training.steps import fit

TEXTS = [Text(("The", "[SEP]", "\u200b", "東京", "tea") * 4), Text(("it", "left"), ("Oslo", "x7"))]


@pytest.fixture
def folder(toy_encoder, tmp_path):
    return shutil.copytree(toy_encoder, tmp_path / "encoder")


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize("given", [{}, {"prompt": "the tea: ", "pooling": "max"}], ids=str)
def test_it_gives_nearly_the_states_of_the_torch_encoder(folder, given):
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 14}')
    edit(
        folder / "tokenizer.json",
        truncation={"max_length": 2, "strategy": "LongestFirst", "stride": 0},
    )
    rounded = Int8Encoder.pretrained(folder, Training(**given))
    exact = frozen_encoder(folder, 512, **given)
    assert (rounded.window, rounded.splitter.specials) == (exact.window, exact.splitter.specials)
    for name in ("starts", "ends", "pieces", "summaries", "means"):
        found, expected = (getattr(encoder(TEXTS), name) for encoder in (rounded, exact))
        torch.testing.assert_close(found, expected, atol=0.06, rtol=0)


def test_the_first_berts_names_and_half_precision_are_read(folder):
    expected, file = Int8Encoder.pretrained(folder, Training())(TEXTS), folder / "model.safetensors"
    renamed = {
        f"bert.{name}".replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): w
        for name, w in load_file(file).items()
    }
    save_file({name: weights.bfloat16() for name, weights in renamed.items()}, file)
    found = Int8Encoder.pretrained(folder, Training())(TEXTS)
    assert 0 < (found.pieces - expected.pieces).abs().max() < 0.1


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("config.json", {"hidden_act": "relu"}),
        ("config.json", {"auto_map": {"AutoModel": "mine.Model"}}),
        ("tokenizer_config.json", {"do_lower_case": False}),
        ("tokenizer_config.json", {"strip_accents": False}),
        ("tokenizer.json", {"post_processor": None}),
        ("tokenizer.json", {"model": None}),
    ],
    ids=str,
)
def test_anything_unusual_is_left_to_transformers(folder, name, changes):
    assert Int8Encoder.pretrained(folder, Training())
    edit(folder / name, **changes)
    assert Int8Encoder.pretrained(folder, Training()) is None


def test_a_named_precision_is_kept_and_shares_no_vectors_with_auto(toy_encoder, tmp_path):
    dataset = load_dataset("sample-ner", DatasetOptions(), tmp_path)
    sample = dataset.splits["train"][:8]

    def rows(precision, vectors, baseline="word-vectors", head="two-stage"):
        training = {"precision": precision, "freeze": True, "epochs": 1}
        setup = resolve(baseline, head, 8, training=training)
        model = fit(setup, toy_encoder, dataset, sample, 0, vectors=vectors).model
        return model.precision, model.represent(sample).features

    shared = tmp_path / "vectors/toy"
    (auto, rounded), (named, exact) = rows("auto", shared), rows("float32", shared)
    assert (auto, named) == ("int8", "float32")
    assert 0 < (rounded - exact).abs().max() < 0.1
    assert rounded.equal(rows("auto", None)[1])
    assert rows("auto", shared, "spanner", "softmax")[0] == "float32"


def test_a_hub_encoders_graph_is_cached_until_it_is_damaged(toy_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("OUTCLASS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(int8, "_WORTH_CACHING", 0)
    monkeypatch.setattr(int8, "_write_graph", write := Mock(wraps=int8._write_graph))
    snapshot = shutil.copytree(toy_encoder, tmp_path / "snapshots/commit")

    def graph(folder):
        int8._graph.cache_clear()
        return Int8Encoder.pretrained(folder, Training()).graph.content

    graph(toy_encoder)
    assert not (tmp_path / "cache/graphs").exists()
    first = graph(snapshot)
    assert graph(snapshot) == first
    assert write.call_count == 2
    (file,) = tmp_path.glob("cache/graphs/*/*.onnx")
    file.write_bytes(first[:-1] + b"?")
    assert graph(snapshot) == first == file.read_bytes()
