"""transformers alone gives an export's tags, or else the export is refused."""

import re
from contextlib import chdir

import pytest
import torch
import transformers
from tokenizers import pre_tokenizers

import outclass
from outclass.model.export.to_transformers import export_transformers
from outclass.runtime.decoders import redecide
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Sentence


def assert_the_card_gives_the_models_tags(model, folder):
    export_transformers(model, folder)
    [example] = re.findall(r"```python\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)
    with chdir(folder):
        exec(example, found := {})
    sentences = [Sentence("1", tuple(found["words"]))]
    decisions = redecide(model.score(sentences), model.decoder).decisions
    assert found["tags"] == [model.labels.names[n] for n in decisions]
    logits = found["model"](**found["pieces"]).logits[0, found["firsts"]]
    expected = model.head.logits(model.represent(sentences))
    torch.testing.assert_close(logits, expected, atol=1e-4, rtol=0)
    return found["tags"]


@pytest.mark.parametrize(
    ("head", "options"), [("softmax", {}), ("softmax", {"dimension": 2}), ("ova-auc", {})]
)
def test_linear_heads(head, options, train, tmp_path):
    assert_the_card_gives_the_models_tags(train("tagger", head, options=options), tmp_path / "out")
    with pytest.raises(InputError, match="is for transformers"):
        outclass.load(tmp_path / "out")


def test_the_card_mends_tags_as_the_decoder_that_fit_chooses_does(train, tmp_path):
    model = train("tagger", "softmax", epochs=1)
    model.baseline.get_submodule("output.1").bias.data[2] += 20  # an I- tag, for the first word too
    greedy = assert_the_card_gives_the_models_tags(model, tmp_path / "greedy")
    model.decoder = "valid"
    assert assert_the_card_gives_the_models_tags(model, tmp_path / "valid") != greedy


def test_byte_level_words_keep_their_space(train, tmp_path):
    pieces = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        "<mask>",
        *sorted(pre_tokenizers.ByteLevel.alphabet()),
    ]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    transformers.RobertaTokenizer(vocabulary, []).save_pretrained(folder := tmp_path / "encoder")
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "intermediate_size": 16}
    config = transformers.RobertaConfig(vocab_size=len(pieces), num_attention_heads=2, **sizes)
    transformers.RobertaModel(config).save_pretrained(folder)
    model = train("tagger", "softmax", encoder=folder, epochs=1)
    assert_the_card_gives_the_models_tags(model, tmp_path / "out")


@pytest.mark.parametrize(
    ("method", "training", "message"),
    [
        (("tagger", "crf"), {}, "crf does not. Use --to onnx"),
        (("tagger", "coolu"), {}, "coolu does not. Use --to onnx"),
        (("tagger", "softmax"), {"freeze": True}, "frozen.*Use --to onnx"),
        (("word-vectors", "two-stage"), {}, "word-vectors.*Use --to onnx"),
        (("classifier", "softmax", "texts"), {}, "mean of words. Use --to onnx"),
        (("spanner", "softmax"), {}, "spanner.*outclass predict"),
    ],
)
def test_refusals_say_why_and_what_works(method, training, message, train, tmp_path):
    with pytest.raises(InputError, match=message):
        export_transformers(train(*method, epochs=2, **training), tmp_path / "out")
    assert not list(tmp_path.iterdir())
