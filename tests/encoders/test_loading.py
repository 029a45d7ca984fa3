import json
import shutil

import pytest
import torch
from safetensors.torch import load_file
from transformers import CanineConfig, CanineModel, CanineTokenizer

from outclass.encoders.loading import blank_encoder, pretrained_encoder, save_architecture
from outclass.errors import InputError
from outclass.runs.pretrained import fetch, identify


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
    for loaded in (encoder, blank_encoder(tmp_path / "saved", 512)):
        assert loaded.splitter.tokenizer.tokenize("Oslo") == [piece]


def test_a_tokenizer_that_says_to_lower_case_is_obeyed(folder):
    as_first_bert(folder, "a b oslo Oslo")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": true}')
    assert pretrained_encoder(folder, 512, None).splitter.tokenizer.tokenize("Oslo") == ["oslo"]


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
