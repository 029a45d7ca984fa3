import json
import runpy
import shutil

import pytest
import torch
from safetensors.torch import load_file, save, save_file
from transformers import CanineConfig, CanineModel, CanineTokenizer, T5Config, T5EncoderModel
from transformers.utils import logging

from outclass.encoders import loading
from outclass.encoders.loading import (
    blank_encoder,
    frozen_encoder,
    pretrained_encoder,
    save_architecture,
)
from outclass.encoders.pretrained import fetch, identify
from outclass.methods.training import Training
from outclass.runtime.encoder_conventions import Conventions
from outclass.runtime.errors import InputError


@pytest.fixture
def folder(toy_encoder, tmp_path):
    return shutil.copytree(toy_encoder, tmp_path / "encoder")


def as_first_bert(folder, words):
    """BioBERT's layout: no model type, no tokenizer settings, and pickled weights."""
    config = json.loads((folder / "config.json").read_text())
    weights = load_file(folder / "model.safetensors")
    shutil.rmtree(folder)
    folder.mkdir()
    del config["model_type"], config["architectures"]
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text(f"[PAD] [UNK] [CLS] [SEP] [MASK] {words}".replace(" ", "\n"))
    torch.save({f"bert.{k}": v for k, v in weights.items()}, folder / "pytorch_model.bin")
    return weights


@pytest.mark.parametrize(("words", "piece"), [("a b oslo Oslo", "Oslo"), ("a b oslo", "oslo")])
def test_an_early_bert_loads_in_the_case_of_its_vocabulary(folder, tmp_path, words, piece):
    weights = as_first_bert(folder, words)
    encoder = pretrained_encoder(fetch(identify(str(folder))), 512, None)
    torch.testing.assert_close(dict(encoder.model.state_dict()), weights)
    save_architecture(encoder, tmp_path / "saved")
    for loaded in (encoder, blank_encoder(tmp_path / "saved", Training(), Conventions())):
        assert loaded.splitter.tokenizer.tokenize("Oslo") == [piece]


def test_a_tokenizer_that_says_to_lower_case_is_obeyed(folder):
    as_first_bert(folder, "a b oslo Oslo")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": true}')
    assert pretrained_encoder(folder, 512, None).splitter.tokenizer.tokenize("Oslo") == ["oslo"]


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def edit_weights(folder, change):
    weights = load_file(file := folder / "model.safetensors")
    save_file(change({name: value.clone() for name, value in weights.items()}), file)


def test_weights_under_other_names_are_refused(folder):
    edit_weights(folder, lambda old: {k.replace(".layer.", ".block."): v for k, v in old.items()})
    with pytest.raises(InputError, match=r"lacks 16 .* encoder\.layer\.0\.attention"):
        frozen_encoder(folder, 512)


@pytest.mark.parametrize("change", [{"num_hidden_layers": 2}, {"intermediate_size": 48}])
def test_weights_that_do_not_fit_the_configuration_are_refused(folder, change):
    edit(folder / "config.json", **change)
    with pytest.raises(InputError, match=r"such as encoder\.layer\."):
        pretrained_encoder(folder, 512, None)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_file_that_was_cut_off_is_refused(folder, name):
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(InputError, match="damaged"):
        pretrained_encoder(folder, 512, None)


def test_an_unused_pooler_or_decoder_may_be_absent(folder):
    edit_weights(folder, lambda old: {k: v for k, v in old.items() if "pooler" not in k})
    assert pretrained_encoder(folder, 512, None).width == 32
    stock = T5EncoderModel(T5Config(vocab_size=50, d_model=8, d_ff=8, num_layers=1, num_heads=1))
    stock.save_pretrained(folder)
    loaded = pretrained_encoder(folder, 512, None).model
    torch.testing.assert_close(loaded.state_dict(), stock.encoder.state_dict())


def test_a_folder_that_is_written_over_is_read_again_and_earlier_models_stay(folder):
    before = {k: v.clone() for k, v in load_file(folder / "model.safetensors").items()}
    first = frozen_encoder(folder, 512)
    after = {name: value + 1 for name, value in before.items()}
    with (folder / "model.safetensors").open("r+b") as stream:
        stream.write(save(after, {"format": "pt"}))
    torch.testing.assert_close(dict(frozen_encoder(folder, 512).model.state_dict()), after)
    torch.testing.assert_close(dict(first.model.state_dict()), before)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("config.json", {"auto_map": {"AutoConfig": "own.Config"}, "model_type": "own"}),
        ("config.json", {"auto_map": {"AutoModel": "own.Model"}}),
        ("tokenizer_config.json", {"auto_map": {"AutoTokenizer": ["own.Tokenizer", None]}}),
    ],
)
def test_an_encoder_with_code_of_its_own_is_refused_unasked(folder, monkeypatch, name, changes):
    monkeypatch.setattr("builtins.input", lambda question: pytest.fail(question))
    edit(folder / name, **changes)
    with pytest.raises(InputError, match="code of its own"):
        frozen_encoder(folder, 512)
    if "model_type" in changes:
        with pytest.raises(InputError, match="code of its own"):
            blank_encoder(folder, Training(), Conventions())


def test_loading_is_silent_and_leaves_the_hosts_logging_alone(folder, caplog, capsys, monkeypatch):
    monkeypatch.setattr(logging, "_tqdm_active", True)
    monkeypatch.setattr(logging.get_logger(), "handlers", [caplog.handler])
    edit_weights(folder, lambda old: {k: v for k, v in old.items() if "pooler" not in k})
    with caplog.at_level("INFO", "transformers"):
        runpy.run_path(loading.__file__)["frozen_encoder"](folder, 512)  # as if first imported
        assert logging.get_verbosity() == logging.INFO
    assert logging.is_progress_bar_enabled()
    assert logging.set_tqdm_hook(None) is None
    assert (caplog.text, capsys.readouterr().err) == ("", "")


def test_training_asks_the_hub_for_no_kernel(folder):
    assert not pretrained_encoder(folder, 512, None).train().model.use_kernels


@pytest.mark.parametrize("lost", ["tokenizer.json", "tokenizer*"])
def test_an_encoder_without_a_vocabulary_is_refused(folder, monkeypatch, lost):
    for path in list(folder.glob(lost)):
        path.unlink()
    with pytest.raises(InputError, match="no vocabulary"):
        identify(str(folder))
    with pytest.raises(InputError, match="vocabulary is missing"):
        pretrained_encoder(folder, 512, None)
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: folder)
    with pytest.raises(InputError, match="no vocabulary"):
        fetch(identify("someone/encoder"))


def test_an_encoder_of_characters_needs_no_vocabulary(tmp_path):
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    CanineModel(CanineConfig(intermediate_size=16, **shape)).save_pretrained(tmp_path)
    CanineTokenizer().save_pretrained(tmp_path)
    encoder = pretrained_encoder(fetch(identify(str(tmp_path))), 512, None)
    assert encoder.splitter.tokenizer.tokenize("ab") == ["a", "b"]
