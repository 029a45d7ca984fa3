"""An ONNX export answers as the torch model that it was made from."""

import json
import shutil
from copy import copy

import numpy as np
import pytest
import torch
import transformers
from projects import ROOT

import outclass
from outclass.heads.base import Head
from outclass.methods.registry import heads
from outclass.model.export.to_onnx import export_onnx
from outclass.runtime.calibration import Calibration, Curve
from outclass.runtime.errors import InputError
from outclass.runtime.predictor import Predictor
from outclass.runtime.word_tokenizer import WordTokenizer
from outclass.training.model import Model
from outclass.training.onnx_form import NoOnnxFormError
from outclass.training.tracing import head_graph

TRAINED = [
    (baseline, spec.name, corpus)
    for spec in heads.values()
    for baseline, unit, corpus in [("tagger", "token", "ner"), ("classifier", "example", "texts")]
    if unit in spec.units and not (spec.full_batch or spec.derived_from or spec.source)
]
TEXTS = ["Mia Berg left Oslo's [SEP] harbour.", "", "Ада 東京 \u200b 3.5%", "in Oslo with Mia " * 9]
TEXTS.append("From Trieste it is only a short bus ride into Slovenia.")
(FORMAT_1,) = (ROOT / "tests/formats/format-1").glob("results/runs/*/model")


def assert_same_scores(model, folder, sentences, tolerance=2e-3):
    export_onnx(model, folder)
    found, expected = outclass.load(folder).model.score(sentences), model.score(sentences)
    assert found.labels == expected.labels
    np.testing.assert_array_equal(found.where, expected.where)
    np.testing.assert_array_equal(found.decisions, expected.decisions)
    np.testing.assert_allclose(found.probabilities, expected.probabilities, atol=tolerance)
    np.testing.assert_allclose(found.log_odds, expected.log_odds, rtol=1e-2, atol=10 * tolerance)


def assert_same_results(found, expected):
    def parse(results, number):
        return json.loads(json.dumps(results), parse_float=number)

    assert parse(found, float) == parse(expected, lambda text: pytest.approx(float(text), abs=2e-3))


@pytest.mark.parametrize(("baseline", "head", "corpus"), TRAINED)
def test_every_trained_head(baseline, head, corpus, train, samples, tmp_path):
    model = train(baseline, head, corpus)
    assert_same_scores(model, tmp_path / "onnx", samples[corpus].splits["test"][:20])


@pytest.mark.parametrize(
    ("baseline", "head", "corpus", "training"),
    [
        ("word-vectors", "two-stage", "ner", {}),
        ("word-vectors", "softmax", "ner", {"freeze": True, "max_length": 10}),
        ("text-vectors", "prototypes", "texts", {"max_length": 10}),
        ("text-vectors", "prototypes", "categories", {}),
        ("text-vectors", "softmax", "relations", {"freeze": True}),
        ("classifier", "coolu", "terms", {"max_length": 10}),
        ("classifier", "ova-bce", "categories", {}),
    ],
)
def test_every_way_of_pooling(baseline, head, corpus, training, train, samples, tmp_path):
    """A `max_length` of 10 makes most sentences need several windows."""
    model = train(baseline, head, corpus, **training)
    assert_same_scores(model, tmp_path / "onnx", samples[corpus].splits["test"][:20], 5e-3)


@pytest.mark.parametrize("family", ["Roberta", "Albert", "ModernBert"])
def test_other_encoders(family, train, samples, toy_encoder, tmp_path):
    folder = tmp_path / "encoder"
    tokenizer = transformers.AutoTokenizer.from_pretrained(toy_encoder)
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.1,
        pad_token_id=0,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    model = train("tagger", "softmax", encoder=folder, epochs=1)
    assert_same_scores(model, tmp_path / "onnx", sentences := samples["ner"].splits["test"][:10])
    export_onnx(model, tmp_path / "int8", int8=True)
    rounded = outclass.load(tmp_path / "int8").model.score(sentences).probabilities
    assert 0 < np.abs(rounded - model.score(sentences).probabilities).mean() < 5e-3


def test_the_way_of_cutting_words_carries_over(tagger, tmp_path):
    model = copy(tagger)
    model.word_tokenizer = WordTokenizer(("acronyms",), ("ลำปาง",))
    model.save(tmp_path / "saved")
    export_onnx(model, tmp_path / "onnx")
    for name in ("saved", "onnx"):
        words = outclass.load(tmp_path / name).tokenizer("U.S.-ลำปาง's")
        assert [word.text for word in words] == ["U.S.", "-", "ลำปาง", "'s"]


def test_calibration_decoder_threshold_and_top_carry_over(tagger, tmp_path):
    model = copy(tagger)
    model.calibration, model.decoder = Calibration(Curve(0.5, -0.3)), "valid"
    export_onnx(model, tmp_path / "onnx")
    saved, exported = Predictor(model), outclass.load(tmp_path / "onnx")
    scores = sorted({one["score"] for result in saved.predict(TEXTS) for one in result["entities"]})
    assert len(scores) > 1
    for flags in ({}, {"top": 3}, {"threshold": (scores[0] + scores[-1]) / 2}):
        assert_same_results(exported.predict(TEXTS, **flags), saved.predict(TEXTS, **flags))
    assert exported.predict([]) == []
    assert exported.predict(" ") == [{"text": " ", "entities": []}]


def test_a_model_of_format_1(tmp_path):
    export_onnx(Model.load(FORMAT_1).cpu(), tmp_path / "onnx")
    expected = json.loads((ROOT / "tests/formats/format-1/prediction.json").read_text())
    assert expected["entities"]
    assert_same_results(outclass.load(tmp_path / "onnx").predict(expected["text"]), [expected])


def test_int8_is_smaller_close_and_the_same_in_any_batch(tagger, samples, tmp_path):
    for name in ("float32", "int8"):
        export_onnx(tagger, tmp_path / name, int8=name == "int8")
    sizes = [(tmp_path / name / "encoder.onnx").stat().st_size for name in ("float32", "int8")]
    assert sizes[1] < 0.6 * sizes[0]
    model, sentences = outclass.load(tmp_path / "int8").model, samples["ner"].splits["test"]
    together = model.score(sentences).probabilities
    assert 0 < np.abs(together - tagger.score(sentences).probabilities).mean() < 2e-3
    alone = np.vstack([model.score([one]).probabilities for one in sentences])
    np.testing.assert_allclose(alone, together, atol=1e-5)


def test_another_baseline_is_refused_with_what_works(train, tmp_path):
    with pytest.raises(
        InputError, match=r"baseline spanner.*tagger or word-vectors\..*outclass predict"
    ):
        export_onnx(train("spanner", "softmax", epochs=1), tmp_path / "onnx")
    assert not list(tmp_path.iterdir())


def test_a_head_whose_graph_would_answer_otherwise_is_refused(tagger):
    class InNumpy(Head):
        def logits(self, batch):
            return torch.from_numpy(np.sort(batch.features.numpy()))

    with pytest.raises(NoOnnxFormError, match="head"):
        head_graph(InNumpy(tagger.labels))


@pytest.mark.parametrize("pooling", ["cls", "max", "last"])
def test_an_export_keeps_the_encoders_conventions(pooling, train, samples, tmp_path):
    model = train("text-vectors", "prototypes", "texts", pooling=pooling, prompt="the tea: ")
    assert_same_scores(model, tmp_path / "onnx", samples["texts"].splits["test"][:20], 2e-2)


def test_a_damaged_or_newer_export_is_refused(tagger, tmp_path):
    export_onnx(tagger, whole := tmp_path / "whole")
    for name in ("encoder.onnx", "head.onnx", "head.npz", "tokenizer.json", "export.json"):
        folder = shutil.copytree(whole, tmp_path / name)
        (folder / name).write_bytes((whole / name).read_bytes()[:100])
        with pytest.raises(InputError, match="damaged"):
            outclass.load(folder)
    (whole / "export.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="newer outclass"):
        outclass.load(whole)
