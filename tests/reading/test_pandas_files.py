"""Frames as pandas saves them."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from tool_files import labelled

from outclass.formats import ReadOptions, read_file
from outclass.formats.unlabelled import read_items
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import NER

TOKENS = [["Mia", "Lund", "'s", "off"], ["Oslo"], ["a", '"', "1", "2"]]
TAGS = [["B-PER", "I-PER", "O", "O"], ["B-LOC"], ["O"] * 4]
TEXTS = ["Mia Lund's off", "Oslo", 'a " 1 2']
SPANS = [[(0, 8, "PER")], [(0, 4, "LOC")], []]
AS_LABEL_STUDIO = [
    json.dumps([{"start": start, "end": end, "labels": [label]} for start, end, label in spans])
    for spans in SPANS
]
FRAMES = {
    "lists": {"tokens": TOKENS, "ner_tags": TAGS},
    "arrays": {"tokens": list(map(np.array, TOKENS)), "ner_tags": list(map(np.array, TAGS))},
    "tuples": {"text": TEXTS, "entities": SPANS},
    "label studio": {"id": [1, 2, 3], "annotation_id": 7, "text": TEXTS, "label": AS_LABEL_STUDIO},
}


def saved(folder, columns, suffix):
    path, frame = folder / f"a.{suffix}", pd.DataFrame(columns)
    if suffix == "lists.json":
        path.write_text(json.dumps(frame.to_dict("list")))
    else:
        {"csv": frame.to_csv, "xlsx": frame.to_excel, "json": frame.to_json}[suffix](path)
    return path


@pytest.mark.parametrize(
    ("kind", "suffix"),
    [
        *((kind, "csv") for kind in FRAMES),
        *product(["lists", "tuples"], ["json", "lists.json"]),
        ("lists", "xlsx"),
    ],
)
def test_entities_are_read_to_train_and_to_predict(tmp_path, kind, suffix):
    reading = read_file(path := saved(tmp_path, FRAMES[kind], suffix))
    assert [list(one.words) for one in reading.sentences] == TOKENS
    assert labelled(reading) == [("PER", "Mia Lund"), ("LOC", "Oslo")]
    assert reading.warnings == ()
    batches = read_items(path, ReadOptions(predicting=NER))
    found = [item.content for batch in batches for item in batch.items]
    assert found == TEXTS or [list(one.sentence.words) for one in found] == TOKENS


def test_spans_are_found_below_a_title(tmp_path):
    path = saved(tmp_path, FRAMES["tuples"], "csv")
    path.write_text(f"Our names\n\n{path.read_text()}")
    assert labelled(read_file(path)) == [("PER", "Mia Lund"), ("LOC", "Oslo")]


def test_a_list_that_was_cut_short_is_refused_with_its_line(tmp_path):
    path = saved(tmp_path, {"tokens": [*TOKENS[:2], "['a', ..., 'b']"], "tags": TAGS}, "csv")
    with pytest.raises(InputError, match=r"a\.csv:4: .* is not a whole list"):
        read_file(path)


def test_brackets_alone_make_no_list(tmp_path):
    columns = {"text": ["[1, 2]", "call me"], "label": ["[spam]", "[very urgent]"]}
    assert labelled(read_file(saved(tmp_path, columns, "csv"))) == [("[spam]",), ("[very urgent]",)]


def test_lists_of_texts_and_labels_are_columns_but_words_and_tags_are_one_sentence(tmp_path):
    path = saved(tmp_path, {"text": ["call me", "ring Mia"], "label": ["a", "b"]}, "lists.json")
    assert labelled(read_file(path)) == [("a",), ("b",)]
    path = saved(tmp_path, {"text": TOKENS[0], "label": TAGS[0]}, "lists.json")
    assert labelled(read_file(path)) == [("PER", "Mia Lund")]
