"""A sentence encoder reads as its own files say, and gives the vector that it was trained to."""

import json
import shutil

import pytest
import torch
from torch.nn.functional import layer_norm
from transformers import AutoModel, AutoTokenizer

from outclass.encoders.loading import frozen_encoder, pretrained_encoder
from outclass.runtime.encoder_conventions import Conventions
from outclass.runtime.subwords import Text

TEXTS = ["the tea was cold", "it left"]
PROMPTS = "config_sentence_transformers.json"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(json.dumps(content))
    return folder


@pytest.fixture
def folder(toy_encoder, tmp_path):
    return shutil.copytree(toy_encoder, tmp_path / "encoder")


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda rows: rows[0]),
        ({"pooling_mode_mean_tokens": True}, lambda rows: rows.mean(0)),
        ({"pooling_mode": "mean", "include_prompt": False}, lambda rows: rows[3:].mean(0)),
        ({"pooling_mode_max_tokens": True}, lambda rows: rows.amax(0)),
        ({"pooling_mode": "lasttoken"}, lambda rows: rows[-1]),
    ],
)
def test_the_prompt_and_the_pooling_equal_the_stock_models(folder, tmp_path, pooling, pool):
    modules = [{"path": "2_Pooling", "type": "sentence_transformers.models.Pooling"}]
    prompts = {"prompts": {"mine": "hotel: "}, "default_prompt_name": "mine"}
    texts = [Text(tuple(text.split())) for text in TEXTS]
    frozen_encoder(folder, 512, tmp_path / "vectors/toy")(texts)  # must not be taken for these
    write(folder, {"modules.json": modules, "2_Pooling/config.json": pooling, PROMPTS: prompts})
    found = frozen_encoder(folder, 512, tmp_path / "vectors/toy")(texts)

    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    states = [model(**tokenizer(f"hotel: {text}", return_tensors="pt"))[0][0] for text in TEXTS]
    for ours, theirs in (
        (found.means, torch.stack(list(map(pool, states)))),
        (found.pieces, torch.cat([rows[3:-1] for rows in states])),
    ):
        torch.testing.assert_close(ours, layer_norm(theirs, [32]), atol=3e-3, rtol=0)


@pytest.mark.parametrize(
    ("prompts", "expected"),
    [
        ({"query": "query: ", "passage": "passage: "}, "query: "),
        ({"query": "Search for: ", "document": ""}, ""),
        ({"query": "q: ", "document": "d: ", "Classification": "c: "}, "c: "),
    ],
)
def test_without_a_default_the_prompt_is_one_that_suits_any_text(tmp_path, prompts, expected):
    assert Conventions.of(write(tmp_path, {PROMPTS: {"prompts": prompts}})).prompt == expected


def test_e5_gets_the_prompt_that_only_its_card_states(tmp_path):
    assert (
        Conventions.of(tmp_path / "models--intfloat--e5-small-v2/snapshots/a").prompt == "query: "
    )


def test_what_is_given_wins(folder):
    write(folder, {PROMPTS: {"prompts": {"classification": "c: "}}})
    found = frozen_encoder(folder, 512, prompt="", pooling="cls").splitter.conventions
    assert found == Conventions("cls", "")


def test_only_a_frozen_encoder_keeps_to_the_length_that_it_was_trained_on(folder):
    write(folder, {"sentence_bert_config.json": {"max_seq_length": 16}})
    assert [frozen_encoder(folder, limit).window for limit in (512, 10)] == [14, 8]
    assert pretrained_encoder(folder, 512, None).window == 510
