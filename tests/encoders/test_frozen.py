"""A frozen encoder gives the stock model's vectors, computes them once, and never changes."""

import numpy as np
import pytest
import torch
from torch.nn.functional import layer_norm
from transformers import AutoModel, AutoTokenizer

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.encoders import cache
from outclass.encoders.cache import VectorCache
from outclass.encoders.frozen import FrozenEncoder
from outclass.encoders.loading import frozen_encoder, pretrained_encoder
from outclass.encoders.precision import computing
from outclass.encoders.toy import write_toy_encoder
from outclass.methods.registry import baselines, heads
from outclass.methods.setup import resolve
from outclass.runtime.subwords import Pieces, Text
from outclass.training.contract import check_model, suitable_datasets
from outclass.training.steps import fit

IN_TORCH = {"freeze": True, "precision": "float32"}
TEXTS = [Text(("the", "tea", "was", "cold")), Text(("it", "left"))]


def test_layer_means_equal_the_stock_models(tmp_path):
    folder = write_toy_encoder(tmp_path / "deep", layers=4)
    encoder = frozen_encoder(folder, 512, tmp_path / "vectors/deep")
    encoder.read_layers(0.5, 0.75)
    found = encoder.train()(TEXTS)
    inputs = AutoTokenizer.from_pretrained(folder)("the tea was cold", return_tensors="pt")
    hidden = AutoModel.from_pretrained(folder)(**inputs, output_hidden_states=True).hidden_states
    states = (layer_norm(hidden[2][0], [32]) + layer_norm(hidden[3][0], [32])) / 2
    close = {"atol": 3e-3, "rtol": 0}
    torch.testing.assert_close(found.pieces[:4], layer_norm(states[1:-1], [32]), **close)
    torch.testing.assert_close(found.means[0], layer_norm(states.mean(0), [32]), **close)


def test_heads_and_sizes_share_one_pass_and_the_weights_stay(toy_encoder, tmp_path, monkeypatch):
    read, compute = [], FrozenEncoder._compute
    monkeypatch.setattr(
        FrozenEncoder, "_compute", lambda self, texts: read.extend(texts) or compute(self, texts)
    )
    dataset = load_dataset("sample-ner", DatasetOptions(), tmp_path)
    before = {
        k: v.clone() for k, v in pretrained_encoder(toy_encoder, 512, None).state_dict().items()
    }
    for head, size in (("softmax", 20), ("crf", 10), ("two-stage", 30)):
        setup = resolve("word-vectors", head, size, training=IN_TORCH | {"epochs": 2})
        sample = dataset.splits["train"][:size]
        model = fit(setup, toy_encoder, dataset, sample, 0, vectors=tmp_path / "v/toy").model
        model.score(dataset.splits["dev"])
        torch.testing.assert_close(model.baseline.encoder.state_dict(), before, atol=0, rtol=0)
    assert len(read) == 30 + len(dataset.splits["dev"])
    assert all(p.requires_grad for p in pretrained_encoder(toy_encoder, 512, None).parameters())


def test_scoring_in_parts_equals_scoring_at_once(toy_encoder, tmp_path, monkeypatch):
    dataset = load_dataset("sample-ner", DatasetOptions(), tmp_path)
    setup, dev = resolve("word-vectors", "two-stage", 20), dataset.splits["dev"]
    model = fit(setup, toy_encoder, dataset, dev[:20], 0, vectors=tmp_path / "v/toy").model
    whole = model.score(dev)
    monkeypatch.setattr("outclass.training.model._FROZEN_SENTENCES", 7)
    for name in ("where", "probabilities", "decisions"):
        torch.testing.assert_close(
            vars(model.score(dev))[name], vars(whole)[name], atol=1e-4, rtol=0
        )


PAIRS = [
    (name, "softmax")
    for name, baseline in baselines.items()
    if baseline.source is None and suitable_datasets(name, "softmax")
]
PAIRS += [
    (baseline, name)
    for name, head in heads.items()
    for baseline in ("word-vectors", "text-vectors", "text-words")
    if not (head.derived_from or head.source) and suitable_datasets(baseline, name)
]


@pytest.mark.parametrize(("baseline", "head"), dict.fromkeys(PAIRS))
def test_every_method_runs_frozen(toy_encoder, tmp_path, baseline, head):
    dataset = suitable_datasets(baseline, head)[0]
    setup = resolve(baseline, head, 8, training={"freeze": True, "epochs": 2})
    sample = dataset.splits["train"] * 2
    model = fit(setup, toy_encoder, dataset, sample, 0, vectors=tmp_path / "v/toy").model
    check_model(model, dataset, tmp_path)


def test_frozen_states_are_the_same_under_bfloat16(toy_encoder):
    encoder = frozen_encoder(toy_encoder, 512, None)
    with computing(encoder.device, "bfloat16"):
        rounded = encoder(TEXTS).word_means()
    assert rounded.equal(encoder(TEXTS).word_means())


def texts(*bounds):
    return [Pieces(*np.full((4, 1), number)) for number in range(*bounds)]


def numbered(texts):
    return [torch.full((500,), float(text.ids[0])) for text in texts]


def test_another_job_reads_what_one_computed_and_mends_a_damaged_file(tmp_path):
    wanted = texts(200)
    VectorCache(tmp_path / "a").fill(wanted, numbered)
    other = VectorCache(tmp_path / "a")
    assert other.read(wanted[50:], compute=None)[-1][0] == 199
    for file in tmp_path.glob("a/*.safetensors"):
        file.unlink()
        file.write_bytes(b"cut short")
    mended = VectorCache(tmp_path / "a")
    assert mended.read(wanted, numbered)[7][0] == 7


def test_vectors_that_were_zeroed_are_computed_again(tmp_path):
    wanted = texts(1, 100)
    VectorCache(tmp_path / "a").fill(wanted, numbered)
    (file,) = tmp_path.glob("a/*.safetensors")
    file.write_bytes(file.read_bytes()[:-2000] + bytes(2000))
    for compute in (numbered, None):
        torch.testing.assert_close(
            VectorCache(tmp_path / "a").read(wanted, compute), numbered(wanted)
        )


def test_making_room_spares_what_the_cache_did_not_write(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 1)
    theirs = [tmp_path / "a/model.safetensors", tmp_path / "mine/vectors.safetensors"]
    for file in theirs:
        file.parent.mkdir()
        file.write_text("mine")
    VectorCache(tmp_path / "a").fill(texts(300), numbered)
    assert [file.read_text() for file in theirs] == ["mine", "mine"]
    assert len(list(tmp_path.glob("a/*.safetensors"))) == 2


def test_the_disk_limit_covers_all_encoders_and_loses_no_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 600_000)
    wanted = texts(500)
    for name in "ab":
        found = VectorCache(tmp_path / name).read(wanted, numbered)
        assert [int(vector[0]) for vector in found] == list(range(500))
        assert sum(file.stat().st_size for file in tmp_path.glob("*/*")) <= 600_000
