"""Training in bfloat16, which any processor can emulate."""

import numpy as np
import pytest
import torch

from outclass.training import device
from outclass.training.contract import overfit, suitable_datasets
from outclass.training.steps import quality


@pytest.fixture
def processor(monkeypatch):
    def pretend(has_bfloat16):
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_bfloat16})
        device.uses_bfloat16.cache_clear()

    yield pretend
    device.uses_bfloat16.cache_clear()


@pytest.mark.parametrize(
    ("has", "precision", "used"),
    [(True, "bfloat16", True), (True, "auto", False), (False, "bfloat16", False)],
)
def test_a_cpu_takes_it_only_if_asked_and_able(processor, has, precision, used):
    processor(has)
    assert device.uses_bfloat16(torch.device("cpu"), precision) is used


@pytest.mark.parametrize("head", ["softmax", "coolu"])
def test_it_learns_and_stays_near_float32(processor, toy_encoder, tmp_path, head):
    processor(True)
    dataset = suitable_datasets("tagger", head)[0]
    sample = dataset.splits["train"]
    model = overfit("tagger", head, dataset, toy_encoder, precision="bfloat16")
    assert {parameter.dtype for parameter in model.baseline.parameters()} == {torch.float32}
    assert quality(dataset, sample, model.score(sample)) > 0.8

    rounded = model.represent(sample).features
    processor(False)
    exact = model.represent(sample).features
    assert not torch.equal(rounded, exact)
    np.testing.assert_allclose(rounded, exact, atol=0.03 * float(exact.abs().max()))
