"""CUDA's set-up against mocks, and `outclass check --device` on the device at hand."""

import sys
from unittest.mock import Mock

import pytest
import torch
from typer.testing import CliRunner

from outclass.cli.app import app
from outclass.harness.workflow import launch
from outclass.heads.softmax import Softmax
from outclass.methods.registry import baselines, heads
from outclass.methods.setup import resolve
from outclass.runtime.errors import InputError
from outclass.training import contract, device
from outclass.training.model import Model
from outclass.training.steps import fit


@pytest.fixture
def cards(monkeypatch, tmp_path):
    """Two cards. The mock that it returns makes their tensors."""
    ones = Mock(return_value=torch.ones(8, 8))
    monkeypatch.setattr(torch, "ones", ones)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(launch, "_GPU_DRIVERS", [tmp_path])
    monkeypatch.delenv("OUTCLASS_GPU_JOBS", raising=False)
    device._try_card.cache_clear()
    yield ones
    device._try_card.cache_clear()
    torch.backends.cuda.enable_cudnn_sdp(True)


def test_a_gpu_compiles_neither_attention_nor_operators(cards, monkeypatch):
    native = pytest.importorskip("torch.backends.python_native")
    monkeypatch.setattr(type(native), "available_dsls", ["triton"])
    with native.triton.disabled():  # which restores it afterwards
        native.triton.enable()
        assert device.choose_device().type == "cuda"
        assert not native.triton.enabled
    assert not torch.backends.cuda.cudnn_sdp_enabled()


def test_a_run_gives_each_card_one_job_unless_told_otherwise(cards, monkeypatch):
    assert launch.Launcher().gpu_arguments() == ["--resources", "gpu=2"]
    assert launch.Launcher("local-gpu").gpu_arguments() == []
    monkeypatch.setenv("OUTCLASS_GPU_JOBS", "6")
    assert launch.Launcher().gpu_arguments() == ["--resources", "gpu=6"]
    monkeypatch.setenv("OUTCLASS_GPU_JOBS", "0")
    with pytest.raises(InputError, match="OUTCLASS_GPU_JOBS"):
        launch.Launcher().gpu_arguments()


def test_an_unsupported_card_is_named_before_any_job(cards, project, monkeypatch):
    monkeypatch.setattr(launch.Launcher, "snakemake", snakemake := Mock())
    cards.side_effect = [cards.return_value, RuntimeError("CUDA error: no kernel image\nMore")]
    result = CliRunner().invoke(app, ["run", str(project.write().file)])
    assert isinstance(result.exception, InputError)
    assert "GPU 1 (CUDA error: no kernel image)" in str(result.exception)
    snakemake.assert_not_called()


def test_the_cards_of_a_login_node_do_not_matter(cards, tmp_path):
    (tmp_path / "config.yaml").write_text("executor: cluster-generic\n")
    assert launch.Launcher(str(tmp_path)).gpu_arguments() == []
    cards.assert_not_called()


def test_an_old_driver_is_named_and_leaves_jobs_to_the_cpu(cards, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert launch.Launcher().gpu_arguments() == []
    assert "driver" in capsys.readouterr().err
    assert device.claim_card(tmp_path) is None
    assert "driver" in str(CliRunner().invoke(app, ["check", "--device"]).exception)


def test_without_a_driver_a_run_imports_no_torch(monkeypatch, tmp_path):
    monkeypatch.setattr(launch, "_GPU_DRIVERS", [tmp_path / "absent"])
    monkeypatch.setitem(sys.modules, "outclass.training.device", None)
    assert launch.Launcher().gpu_arguments() == []


def test_the_check_covers_every_method_without_a_parser(monkeypatch):
    def train_briefly(baseline, head, dataset, encoder, precision):
        """The contract test has each of these pairs learn its sample."""
        sentences, training = dataset.splits["train"], {"epochs": 3, "precision": precision}
        setup = resolve(baseline, heads[head].derived_from or head, 8, training=training)
        return fit(setup, encoder, dataset, sentences * 3, seed=0).model

    monkeypatch.setattr(contract, "overfit", train_briefly)
    monkeypatch.setattr("outclass.cli.check._TIMED_EPOCHS", 1)
    monkeypatch.setitem(sys.modules, "spacy", None)
    result = CliRunner().invoke(app, ["check", "--device"])
    assert result.exit_code == 0, result.output
    assert all(f"ok: {head} on " in result.output for head in heads)
    assert all(f" on {baseline}, " in result.output for baseline in baselines)
    assert "sentences a second" in result.output


def test_the_check_fails_if_the_cpu_answers_differently(monkeypatch):
    def cpu(model):
        monkeypatch.setattr(Softmax, "scores", lambda self, batch: (-batch.features).softmax(1))
        return model

    monkeypatch.setattr(Model, "cpu", cpu)
    monkeypatch.setattr(contract, "covering_pairs", lambda: [("tagger", "softmax")])
    result = CliRunner().invoke(app, ["check", "--device"])
    assert result.exit_code == 1
    assert "loaded on the CPU" in result.output
