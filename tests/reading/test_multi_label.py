"""Every layout of several labels for a text gives the same sentences."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from outclass.formats import InMemory, read_file
from outclass.formats.overrides import Overrides
from outclass.formats.writing import as_file
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import MULTI_LABEL, TEXT

NAMES = ["card", "fee", "post"]
ROWS = [
    ("where is my card", ["card"]),
    ("why this fee", ["fee"]),
    ("a fee for a new card", ["fee", "card"]),
    ("good morning to you", []),
    ("is the card in the post", ["card", "post"]),
    ("the post is late", ["post"]),
]
EXPECTED = [(text, sorted(labels)) for text, labels in ROWS]


def table(header, cells, delimiter=","):
    rows = [["text", *header], *([text, *cells(labels)] for text, labels in ROWS)]
    csv.writer(written := io.StringIO(), delimiter=delimiter).writerows(rows)
    return written.getvalue()


def lines(record):
    return "".join(json.dumps(record(text, labels)) + "\n" for text, labels in ROWS)


def flags(labels, yes=1, no=0):
    return [yes if name in labels else no for name in NAMES]


def cats(labels):
    return dict(zip(NAMES, flags(labels), strict=True))


def label_studio(text, labels):
    result = [{"from_name": "about", "to_name": "text", "value": {"choices": labels}}]
    return {"data": {"text": text}, "annotations": [{"result": result if labels else []}]}


def flat_choices(labels):
    return {"choices": labels} if len(labels) > 1 else "".join(labels)


def label_studio_min(text, labels):
    about = {"about": flat_choices(labels)} if labels else {}
    return {"text": text, "id": text, **about, "annotator": 1, "annotation_id": 1}


def label_studio_csv(labels):
    cell = flat_choices(labels)
    return [1, 1, "", json.dumps(cell) if len(labels) > 1 else cell]


def prodigy_binary():
    tasks = (
        {"text": text, "label": name, "answer": "accept" if name in labels else "reject"}
        for text, labels in ROWS
        for name in NAMES
    )
    return "\n".join(map(json.dumps, tasks))


LAYOUTS = {
    "lists": lines(lambda text, labels: {"text": text, "labels": labels}),
    "absent": lines(lambda text, labels: {"text": text} | ({"intents": labels} if labels else {})),
    "pairs": json.dumps(ROWS),
    "topics": lines(lambda text, labels: {"id": text[:3], "text": text, "topics": labels}),
    "objects": lines(lambda text, labels: {"text": text, "labels": cats(labels)}),
    "results": lines(
        lambda text, own: {"text": text, "labels": [{"label": n, "score": 0.4} for n in own]}
    ),
    "doccano": lines(lambda text, labels: {"id": 1, "text": text, "label": labels, "Comments": []}),
    "cats": lines(lambda text, labels: {"text": text, "cats": cats(labels)}),
    "true-cats": json.dumps([(text, {"cats": dict.fromkeys(own, 1)}) for text, own in ROWS]),
    "python": f"DATA = {[(text, {'cats': cats(labels)}) for text, labels in ROWS]}",
    "label-studio": lines(label_studio),
    "label-studio-min": lines(label_studio_min),
    "label-studio-csv": table(["annotation_id", "annotator", "id", "topic"], label_studio_csv),
    "choices": table(["topic"], lambda labels: label_studio_csv(labels)[-1:]),
    "prodigy": lines(lambda text, labels: {"text": text, "accept": labels, "answer": "accept"}),
    "prodigy-binary": prodigy_binary(),
    "fasttext": "\n".join(" ".join([*(f"__label__{n}" for n in own), text]) for text, own in ROWS),
    "glued": "\n".join("".join(f"__label__{n}" for n in own) + f" {text}" for text, own in ROWS),
    "flags": table(NAMES, flags),
    "truths": table(NAMES, lambda labels: flags(labels, "TRUE", "FALSE"), ";"),
    "crosses": table(NAMES, lambda labels: flags(labels, "x", ""), "\t"),
    "floats": table(NAMES, lambda labels: flags(labels, 1.0, "")),
    "list-cells": table(["labels"], lambda labels: [labels]),
    "array-cells": table(["labels"], lambda labels: [np.array(labels)]),
    "set-cells": table(["labels"], lambda labels: [set(labels)]),
    "bare-list-cells": table(["labels"], lambda labels: [f"[{', '.join(labels)}]"]),
    **{
        f"joined by {mark!r}": table(["label"], lambda labels, mark=mark: [mark.join(labels)])
        for mark in ("#", ",", ", ", ";", " | ", "\n", "\t")
    },
}
WITH_THE_OPTION = {
    "spaces": table(["tags"], lambda labels: [" ".join(labels)]),
    "plus": table(["intent"], lambda labels: ["+".join(labels)]),
    "and": table(["intent"], lambda labels: [" & ".join(labels)]),
    "series": table(["label 1", "label 2"], lambda labels: [*labels, "", ""][:2]),
    "rows": "text,label\n" + "".join(f"{t},{n}\n" for t, own in ROWS for n in own or [""]),
    "flags and more": table(
        [*NAMES, "team"], lambda labels: [*flags(labels), f"north {len(labels) % 2}"]
    ),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **keys):
        (tmp_path / "file").write_text(content)
        return read_file(tmp_path / "file", Overrides(**keys).reading)

    return read


def found(reading):
    return [(" ".join(s.words), [a.label for a in s.annotations]) for s in reading.sentences]


def labels_of(reading):
    return [labels for _, labels in found(reading)]


def cells(*labels):
    return "text\tlabel\n" + "".join(f"text number {n}\t{c}\n" for n, c in enumerate(labels))


@pytest.mark.parametrize("multi_label", [False, True])
@pytest.mark.parametrize("name", LAYOUTS)
def test_a_file_that_can_mean_nothing_else_needs_no_option(read, name, multi_label):
    reading = read(LAYOUTS[name], multi_label=multi_label)
    assert (reading.task, found(reading)) == (MULTI_LABEL, EXPECTED)
    assert not (multi_label and reading.warnings)


@pytest.mark.parametrize("name", WITH_THE_OPTION)
def test_other_layouts_are_read_with_the_option(read, name):
    assert found(read(WITH_THE_OPTION[name], multi_label=True)) == EXPECTED


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        [(text, set(labels)) for text, labels in ROWS],
        [(text, {"cats": cats(labels)}) for text, labels in ROWS],
        pd.DataFrame([(text, np.array(own)) for text, own in ROWS], columns=["text", "labels"]),
        pd.DataFrame(
            [(text, *flags(own, True, False)) for text, own in ROWS], columns=["text", *NAMES]
        ),
    ],
    ids=["pairs", "sets", "cats", "arrays", "flags"],
)
def test_a_programs_data_is_read_alike(data):
    assert found(read_file(InMemory(data))) == EXPECTED


def test_a_vector_of_flags_numbers_the_labels(read, tmp_path):
    reading = read_file(InMemory([(text, np.array(flags(labels))) for text, labels in ROWS]))
    assert labels_of(reading) == [["0"], ["1"], ["0", "1"], [], ["0", "2"], ["2"]]
    assert reading.label_values == {"0": 0, "1": 1, "2": 2}
    (tmp_path / "labels.txt").write_text("\n".join(NAMES))
    assert found(read(lines(lambda text, own: {"text": text, "label": flags(own)}))) == EXPECTED


def test_a_doubtful_separator_names_the_option(read):
    reading = read(cells("book", "book, cancel"))
    assert (reading.task, labels_of(reading)) == (TEXT, [["book"], ["book, cancel"]])
    assert "(to split them, add --multi-label)" in reading.warnings[0]
    assert labels_of(read(cells("book", "book, cancel"), multi_label=True))[1] == ["book", "cancel"]


def test_a_separator_may_be_part_of_a_name(read):
    mixed = cells("Food, Drink|C#", "Food, Drink", "C#")
    assert labels_of(read(mixed)) == [["C#", "Food, Drink"], ["Food, Drink"], ["C#"]]
    assert read(cells("Food", "Drink", "Food, Drink"), keep=["Food, Drink"]).task == TEXT
    assert labels_of(read(cells("1,0", "0,0", "2,0"))) == [["1"], ["0"], ["2"]]
    assert labels_of(read(cells("1", "2", "1,2", "2,0"))) == [["1"], ["2"], ["1", "2"], ["0", "2"]]
    listed = read_file(InMemory([("a b", ["x, y"]), ("c d", ["x", "y"])]))
    assert labels_of(listed) == [["x, y"], ["x", "y"]]
    assert labels_of(read(cells("lost card", "new pin"), multi_label=True))[0] == ["lost card"]


def test_a_text_that_is_marked_as_unlabelled_is_not_the_universum(read):
    reading = read(cells("a|b", "a", "b", "", "?", "a|skip", "skip"), leave_out=["skip"])
    assert labels_of(reading) == [["a", "b"], ["a"], ["b"], [], ["a"]]
    assert reading.left_out == {"texts that are marked as unlabelled": 2}
    unset = read_file(InMemory([(t, {"cats": cats(own) if own else {}}) for t, own in ROWS]))
    assert unset.left_out == {"texts whose categories were never set": 1}


def test_columns_of_labels_can_be_named(read):
    series = WITH_THE_OPTION["series"]
    with pytest.raises(InputError, match=r"labels of all, --columns 'label=label 1\+label 2'"):
        read(series)
    assert found(read(series, columns="label=label 1+label 2")) == EXPECTED
    assert labels_of(read(LAYOUTS["flags"], columns="label=card+4"))[2:5:2] == [
        ["card"],
        ["card", "post"],
    ]
    with pytest.raises(InputError, match="no column 'pots'"):
        read(LAYOUTS["flags"], columns="label=card+pots")


def test_no_flag_is_dropped_in_silence(read):
    between = read(table(["card", "user_error", "post"], flags))
    assert labels_of(between)[2] == ["card", "user_error"]
    (warning,) = read(table(["card", "fee", "update"], flags)).warnings
    assert "add --columns label=card+fee+update" in warning
    (warning,) = read("text,card,fee\na b,1,0\nc d,0,1\ne f,0,0\n").warnings
    assert "add --multi-label): 1, the first at line 4" in warning
    named = read(table(["card", "fee", "target"], flags))
    assert named.task == TEXT
    assert "add --multi-label" in named.warnings[0]
    with pytest.raises(InputError, match="--multi-label"):
        read(WITH_THE_OPTION["flags and more"])


@pytest.mark.parametrize("name", ["lists", "cats", "flags", "joined by '#'", "prodigy-binary"])
def test_the_task_of_one_label_refuses_several(read, name):
    with pytest.raises(InputError, match=r"file:\d+: this text has several .* add --multi-label"):
        read(LAYOUTS[name], task="text")


def test_annotators_vote_on_whole_sets(read):
    task = label_studio("a b", ["x", "y"])
    for labels in (["y", "x"], ["x"]):
        task["annotations"] += label_studio("a b", labels)["annotations"]
    assert labels_of(read(json.dumps([task]))) == [["x", "y"]]


def test_written_sentences_read_back(read):
    reading = read(LAYOUTS["lists"])
    assert read(as_file(reading.sentences, MULTI_LABEL)[1]).sentences == reading.sentences


def test_tags_that_do_not_fit_their_words_are_no_set_of_labels():
    with pytest.raises(InputError, match="record 1: expected a tag for each of the 3 words"):
        read_file(InMemory([{"tokens": ["a", "b", "c"], "ner_tags": [1, 2, 2, 0]}]))


def test_a_table_of_flags_may_be_untidy(read):
    clean = LAYOUTS["flags"].replace("\r", "")
    assert found(read("Tickets,,,\n,about,,\n" + clean.replace(",0\n", ",NaN\n", 1))) == EXPECTED
    remarks = clean.replace("post\n", "post,remarks\n", 1).replace("1,0\n", "1,0,ok\n")
    assert found(read(remarks)) == EXPECTED
    with pytest.raises(InputError, match="file:2: expected 0 or 1 under 'post', but found 'n/a'"):
        read(clean.replace(",0\n", ",n/a\n", 1))
    with pytest.raises(InputError, match="no text was found"):
        read("card,fee,post\n1,0,0\n0,1,1\n")


@pytest.mark.parametrize("name", ["spaces", "plus", "and"])
def test_a_weak_separator_is_pointed_out(read, name):
    reading = read(WITH_THE_OPTION[name])
    assert reading.task == TEXT
    assert "to split them, add --multi-label): 2, the first at line 4" in reading.warnings[0]


def test_scores_for_every_label_are_not_labels(read):
    scores = [{"label": name, "score": 0.1} for name in NAMES]
    with pytest.raises(InputError, match="file:1: expected"):
        read(lines(lambda text, _: {"text": text, "labels": scores}))
