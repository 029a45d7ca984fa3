"""A program's data is read as a JSON file of it is, and its places are records."""

import json

import numpy as np
import pandas as pd
import pytest

from outclass.formats import InMemory, ReadOptions, read_file
from outclass.formats.unlabelled import read_passages
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import TEXT

CHOICE = {"from_name": "topic", "to_name": "text", "value": {"choices": ["trip"]}}
ARGUMENTS = {"subj_start": 0, "subj_end": 0, "obj_start": 1, "obj_end": 1}


@pytest.mark.parametrize(
    "record",
    [
        ("to Oslo", "trip"),
        ("to Oslo", {"cats": {"trip": 1, "food": 0}}),
        ("to Oslo", {"entities": [(3, 7, "trip")]}),
        {"data": {"text": "to Oslo"}, "annotations": [{"result": [CHOICE]}]},
        {"text": "to Oslo", "accept": ["trip"], "answer": "accept"},
        {"token": ["to", "Oslo"], "relation": "trip", **ARGUMENTS},
    ],
    ids=["pair", "cats", "entities", "label-studio", "prodigy", "tacred"],
)
def test_each_layout_of_a_file_is_read(tmp_path, record):
    (path := tmp_path / "a.json").write_text(json.dumps([record]))
    (sentence,) = read_file(InMemory([record])).sentences
    assert (sentence.words, sentence.annotations[0].label) == (("to", "Oslo"), "trip")
    assert read_file(path).sentences == (sentence,)


def test_places_are_records_and_numbers_are_remembered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "labels.txt").write_text("not\nfor\nthese\n")
    frame = pd.DataFrame({"text": ["a b", " ", "c d"], "label": np.array([0, 1, 2])})
    reading = read_file(InMemory(frame))
    assert reading.warnings == ("examples with no text were left out: 1, the first at record 2",)
    assert [s.annotations[0].label for s in reading.sentences] == ["0", "2"]
    assert reading.label_values["2"] == 2
    with pytest.raises(InputError, match=r"^record 2: expected an object"):
        read_file(InMemory([("a b", "x"), 7]))


def test_bare_texts_and_pairs_can_be_predicted_on():
    passages = read_passages(InMemory(["a b", None, ("c", "d")]), ReadOptions(predicting=TEXT))
    assert [(p.sentence.id, p.text) for p in passages] == [("1", "a b"), ("3", "c\td")]
    with pytest.raises(InputError, match=r"^record 2: expected a text"):
        read_passages(InMemory(["a b", 7]), ReadOptions(predicting=TEXT))
