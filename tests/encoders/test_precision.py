"""The choice of a path for matrix products. Any processor can emulate bfloat16."""

import numpy as np
import pytest
import torch

from outclass.encoders import precision
from outclass.methods.setup import resolve
from outclass.training.contract import overfit, suitable_datasets
from outclass.training.model import Model
from outclass.training.steps import fit, quality

CPU = torch.device("cpu")
XEON, ZEN3 = {"cpu_name": "Intel Xeon", "avx2": True}, {"cpu_name": "AMD EPYC", "avx2": True}
ZEN4, AMX = ZEN3 | {"avx512_bf16": True}, XEON | {"amx_bf16": True}
ARM = {"cpu_name": "Neoverse", "bf16": True}


@pytest.fixture
def processor(monkeypatch):
    """It pretends to have these capabilities, and to take these seconds where torch takes one."""

    def pretend(capabilities, error=0.0, **given):
        def trial(backend, size):
            if not (seconds := ({"torch": 1, "onednn": 0.5, "bfloat16": 0.3} | given)[backend]):
                raise RuntimeError("could not create a primitive")
            return seconds, torch.ones(1) + error * (backend != "torch")

        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
        monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
        monkeypatch.setattr(precision, "trial", trial)
        precision._beats_torch.cache_clear()

    yield pretend
    precision._beats_torch.cache_clear()


@pytest.mark.parametrize(
    ("capabilities", "trials", "setting", "expected"),
    [
        (XEON, {}, "auto", "torch"),
        (XEON, {}, "bfloat16", "torch"),
        *((native, {}, "auto", "bfloat16") for native in (ZEN4, AMX, ARM)),
        (ZEN3, {}, "auto", "onednn"),
        (ZEN3, {"onednn": 0.9}, "auto", "torch"),
        (ZEN3, {"error": 0.1}, "auto", "torch"),
        (ZEN4, {}, "float32", "torch"),
        (ZEN4, {"bfloat16": 0.55}, "auto", "bfloat16"),  # a close race decides nothing
        (ZEN4, {"bfloat16": 1.1}, "auto", "onednn"),
        (ZEN4, {"bfloat16": 2}, "bfloat16", "bfloat16"),
        (ZEN4, {"bfloat16": None}, "auto", "onednn"),
        (ZEN4, {"bfloat16": None, "onednn": None}, "auto", "torch"),
        (ARM, {"bfloat16": 20}, "auto", "torch"),
    ],
)
def test_a_path_must_exist_work_and_be_quicker(processor, capabilities, trials, setting, expected):
    processor(capabilities, **trials)
    assert precision.choose_backend(CPU, setting, 768) == expected


def test_a_narrow_encoder_keeps_the_usual_path_and_an_exact_one_float32(processor):
    processor(ZEN4)
    assert precision.choose_backend(CPU, "auto", 32) == "torch"
    assert precision.choose_backend(CPU, "auto", 768, exact=True) == "onednn"


@pytest.mark.parametrize(
    ("setting", "exact", "expected"),
    [("auto", False, "bfloat16"), ("auto", True, "torch"), ("bfloat16", True, "bfloat16")],
)
def test_a_gpu_keeps_an_exact_model_in_float32_too(monkeypatch, setting, exact, expected):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    assert precision.choose_backend(torch.device("cuda"), setting, 768, exact) == expected


@pytest.mark.parametrize(
    ("backend", "tolerance"), [("torch", 1e-3), ("onednn", 1e-3), ("bfloat16", 0.5)]
)
def test_a_real_trial_computes_a_linear_layers_products_in_any_mode(backend, tolerance):
    rows, weight, gradient = torch.randn(
        3, 64, 64, generator=torch.Generator().manual_seed(0)
    ).numpy()
    with torch.inference_mode():
        _, found = precision.trial(backend, 64)
    expected = rows @ weight.T + gradient @ weight + gradient.T @ rows
    np.testing.assert_allclose(found, expected, atol=tolerance)


def test_onednn_learns_what_torch_does(processor, toy_encoder, monkeypatch):
    processor(ZEN3)
    monkeypatch.setattr(precision, "_NARROWEST", 0)
    (dataset,) = suitable_datasets("tagger", "softmax")
    sample, found = dataset.splits["train"], {}
    for setting in ("float32", "auto"):
        training = {"epochs": 3, "lr": 1e-3, "dropout": 0, "precision": setting}
        model = fit(
            resolve("tagger", "softmax", 8, training=training), toy_encoder, dataset, sample, 0
        ).model
        found[model.backend] = model.score(sample).probabilities
    np.testing.assert_allclose(found["onednn"], found["torch"], atol=1e-3)
    assert not precision.compiles_shapes()


@pytest.mark.parametrize("head", ["softmax", "coolu"])
def test_bfloat16_learns_and_a_saved_model_answers_in_float32(
    processor, toy_encoder, tmp_path, monkeypatch, head
):
    processor(AMX)
    monkeypatch.setattr(precision, "_NARROWEST", 0)
    (dataset,) = suitable_datasets("tagger", head)
    sample, model = dataset.splits["train"], overfit("tagger", head, dataset, toy_encoder, "auto")
    assert {parameter.dtype for parameter in model.baseline.parameters()} == {torch.float32}
    assert quality(dataset, sample, model.score(sample)) > 0.8

    model.save(tmp_path / "model")
    saved = Model.load(tmp_path / "model")
    assert (model.precision, saved.precision) == ("bfloat16", "float32")
    rounded, exact = model.represent(sample).features, saved.represent(sample).features
    assert not torch.equal(rounded, exact)
    torch.testing.assert_close(rounded, exact, atol=0.03 * float(exact.abs().max()), rtol=0)
