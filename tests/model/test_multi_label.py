"""Several labels for a text, from records to answers, an export and suggestions."""

from itertools import combinations

import pytest

import outclass
from outclass.datasets.options import DatasetOptions
from outclass.datasets.spec import describe_dataset
from outclass.methods.registry import baseline_spec, heads
from outclass.model.export.to_onnx import export_onnx
from outclass.model.suggest import suggest
from outclass.runtime.raw_text import request
from outclass.runtime.tasks import MULTI_LABEL
from outclass.training.model import Model

WORDS = {"bus": 3, "tea": 10, "rain": 7}
SETS = [labels for size in range(3) for labels in combinations(WORDS, size)]
RECORDS = [
    {"text": " ".join([start, *words, end]), "labels": [WORDS[word] for word in words]}
    for start, end in [("we saw", "today"), ("is it", "or not"), ("no more", "for Mia"), ("a", "b")]
    for words in SETS
]
TEXTS = ["we saw tea rain for Mia", "no more today", " "]


@pytest.fixture(scope="module")
def model(toy_encoder):
    return outclass.fit(RECORDS, encoder=toy_encoder)


def test_a_text_gets_its_labels_as_they_were_given_or_none(model):
    both, none, blank = model.predict(TEXTS)
    assert model.task == "multi-label"
    assert {found["label"] for found in both["labels"]} == {7, 10}
    assert both["labels"][0]["score"] >= both["labels"][1]["score"] > 0.5
    assert (none, blank) == ({"text": TEXTS[1], "labels": []}, {"text": " ", "labels": []})


def test_a_threshold_withholds_labels_and_top_lists_those_not_given(model):
    both, none, blank = model.predict(TEXTS, top=3)
    assert both["top"][:2] == both["labels"]
    assert (both["top"][2]["label"], len(none["top"]), blank["top"]) == (3, 3, [])
    assert len(model.predict(TEXTS[0], top=1)[0]["labels"]) == 2
    least = both["labels"][1]["score"]
    assert model.predict(TEXTS[0], threshold=least)[0]["labels"] == both["labels"]
    above = [found for found in both["labels"] if found["score"] > least]
    assert model.predict(TEXTS[0], threshold=min(least + 1e-5, 1))[0]["labels"] == above


@pytest.mark.parametrize("method", [{}, {"head": "ova-auc"}, {"baseline": "classifier"}], ids=str)
def test_a_saved_model_and_its_export_answer_alike(model, toy_encoder, tmp_path, method):
    model = outclass.fit(RECORDS[:7], encoder=toy_encoder, **method) if method else model
    model.save(tmp_path / "model")
    export_onnx(Model.load(tmp_path / "model"), tmp_path / "onnx")
    ours, theirs = (
        [{found["label"]: found["score"] for found in r["top"]} for r in m.predict(TEXTS, top=3)]
        for m in (model, outclass.load(tmp_path / "onnx"))
    )
    assert theirs == [pytest.approx(scores, abs=0.01) for scores in ours]


def test_suggestions_carry_the_models_labels(model):
    chosen = suggest(model.model, [request(text, MULTI_LABEL).passages[0] for text in TEXTS[:2]], 2)
    labels = {item.text: [a.label for a in item.sentence.annotations] for item in chosen}
    assert labels == {TEXTS[0]: ["10", "7"], TEXTS[1]: []}


def test_a_head_that_chooses_one_label_is_skipped_with_a_reason():
    info, baseline = (
        describe_dataset("nlupp-banking", DatasetOptions()),
        baseline_spec("text-words"),
    )
    reasons = {name: spec.objection(baseline, info) for name, spec in heads.items()}
    assert {name for name in heads if not reasons[name]} == {
        "keywords", "ova-bce", "ova-auc", "ova-auc-maml"
    }  # fmt: skip
    assert "may have several" in reasons["softmax"]
