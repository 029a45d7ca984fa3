"""`threshold` and `top` for every task, on scores that are written out here."""

import json
from pathlib import Path

import numpy as np
import pytest

from outclass.cli.predict import predict
from outclass.model.pipeline import Pipeline
from outclass.runtime.calibration import Calibration, Curve
from outclass.runtime.errors import InputError
from outclass.runtime.labels import Labels
from outclass.runtime.model import Scorer
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import NO_UNIVERSUM
from outclass.runtime.tasks import TASKS

LABELS = Labels(("other", "tea", "bus"))
EXAMPLES = {
    ("text", None): ("a b", None),
    ("relation", None): ("<e1>a</e1> <e2>b</e2>", "relations"),
    ("aspect", "terms"): ("a <aspect>b</aspect>", "aspects"),
    ("aspect", "categories"): ("a b\tfood", "aspects"),
}


def predictor(rows, labels=LABELS, task="text", aspects=None, places=((0, 1),), **changes):
    """Gives every sentence these rows of scores, for candidates at these places."""
    decisions = changes.pop("decisions", np.argmax(rows, 1))

    def score(sentences):
        count = len(sentences)
        where = np.array([(number, *place) for number in range(count) for place in places])
        probabilities = np.tile(np.array(rows, np.float32), (count, 1))
        return Scores(labels, where, probabilities, np.tile(decisions, count))

    model = Scorer()
    vars(model).update(task=TASKS[task], aspects=aspects, score=score, **changes)
    return Pipeline(model)


def test_labels_that_were_numbers_come_back_as_numbers():
    model = predictor(
        [[0.1, 0.6, 0.3]], Labels(("0", "1", "2")), label_values={"0": 0, "1": 1, "2": 2}
    )
    (answer,), (withheld,) = model.predict("a", top=3), model.predict("a", threshold=0.7)
    assert (answer["label"], listed(answer)) == (1, [(1, 0.6), (2, 0.3), (0, 0.1)])
    assert withheld["label"] == 0


def listed(answer):
    return [(one["label"], one["score"]) for one in answer["top"]]


@pytest.mark.parametrize(("task", "aspects"), EXAMPLES)
def test_a_doubtful_label_becomes_the_universum(tmp_path, monkeypatch, capsys, task, aspects):
    model, (item, key) = (
        predictor([[0.1, 0.3, 0.6]], LABELS, task, aspects),
        EXAMPLES[task, aspects],
    )
    monkeypatch.setattr(Pipeline, "open", lambda *_: model)
    (tmp_path / "new.txt").write_text(item)

    def answer(**flags):
        predict(Path("model"), tmp_path / "new.txt", Path("-"), **flags)
        result = json.loads(capsys.readouterr().out)
        assert [result] == [{"line": 1} | one for one in model.predict(item, **flags)]
        return result[key][0] if key else result

    plain = answer()
    assert (plain["label"], plain["score"], "top" in plain) == ("bus", 0.6, False)
    assert answer(threshold=0) == answer(threshold=0.6) == plain
    assert answer(threshold=0.61) == plain | {"label": "other"}
    assert listed(answer(top=1)) == [("bus", 0.6)]
    assert listed(answer(top=9, threshold=1)) == [("bus", 0.6), ("tea", 0.3), ("other", 0.1)]


def test_each_aspect_is_judged_alone():
    rows, places = [[0.05, 0.9, 0.05], [0.2, 0.3, 0.5]], [(0, 1), (1, 2)]
    model = predictor(rows, LABELS, "aspect", "terms", places)
    (result,) = model.predict("<aspect>a</aspect> <aspect>b</aspect>", threshold=0.8)
    found = [(one["text"], one["label"]) for one in result["aspects"]]
    assert found == [("a", "tea"), ("b", "other")]


def test_without_a_universum_a_doubtful_label_is_null():
    model = predictor([[0, 0.3, 0.7]], Labels((NO_UNIVERSUM, "tea", "bus")))
    doubtful, blank = model.predict(["a", " "], threshold=0.8, top=3)
    assert (doubtful["label"], listed(doubtful)) == (None, [("bus", 0.7), ("tea", 0.3)])
    assert blank == {"text": " ", "label": None, "score": None, "top": []}


@pytest.mark.parametrize(
    ("labels", "places", "rows"),
    [
        (
            Labels(("O", "B-LOC", "I-LOC", "B-PER", "I-PER"), "token"),
            [(0, 1), (1, 2), (2, 3)],
            [[0, 0.1, 0, 0.9, 0], [0.1, 0.1, 0.1, 0, 0.7], [0.3, 0.5, 0, 0.1, 0.1]],
        ),
        (
            Labels(("O", "LOC", "PER"), "span"),
            [(0, 2), (1, 3), (2, 3)],
            [[0.05, 0.15, 0.8], [0.2, 0.6, 0.2], [0.3, 0.5, 0.2]],
        ),
    ],
    ids=["token", "span"],
)
def test_a_doubtful_entity_is_left_out(labels, places, rows):
    def entities(**flags):
        (result,) = predictor(rows, labels, "ner", None, places).predict("Mia Holm Oslo", **flags)
        return {one["text"]: listed(one) for one in result["entities"]}

    sure = {"Mia Holm": [("PER", 0.8), ("LOC", 0.15)]}
    assert entities(top=3) == sure | {"Oslo": [("LOC", 0.5), ("PER", 0.2)]}
    assert entities(top=3, threshold=0.6) == sure
    assert entities(top=3, threshold=0.9) == {}


def test_one_vs_all_scores_are_listed_as_they_are():
    (result,) = predictor([[0.01, 0.04, 0.2]]).predict("a", threshold=0.5, top=3)
    assert result["label"] == "other"
    assert listed(result) == [("bus", 0.2), ("tea", 0.04), ("other", 0.01)]


def test_an_answer_against_the_highest_score_still_leads():
    (result,) = predictor([[0.5, 0.4, 0.1]], decisions=[1]).predict("a", top=3)
    assert listed(result) == [("tea", 0.4), ("other", 0.4), ("bus", 0.1)]


def test_both_follow_the_calibrated_score():
    three_in_four = Curve(slope=0, intercept=np.log(3))
    model = predictor([[0.01, 0.04, 0.95]], calibration=Calibration(three_in_four))
    (result,) = model.predict("a", threshold=0.8, top=3)
    assert result["label"] == "other"
    assert listed(result) == [("bus", 0.75), ("tea", 0.2), ("other", 0.05)]


@pytest.mark.parametrize(
    "flags", [{"threshold": 80}, {"threshold": -0.1}, {"threshold": np.nan}, {"top": 0}]
)
def test_values_out_of_range_are_refused_before_the_model_is_opened(flags):
    with pytest.raises(InputError, match=next(iter(flags))):
        predict(Path("absent"), Path("absent.txt"), **flags)
