"""Layouts in which a second task, annotator, text or spelling could be lost."""

import json
import tracemalloc

import pytest
from tool_files import RASA, labelled, workbook, write
from writers import lines, table

from outclass.datasets.spec import DatasetOptions, describe_dataset
from outclass.formats import ReadOptions, read_file
from outclass.formats.unlabelled import read_items
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import RELATION, TASKS

NAMES = [("PER", "Mia Lund"), ("LOC", "Oslo")]
TEXT = "Mia Lund left Oslo"


@pytest.fixture
def read(tmp_path):
    def read(content, name="a", **options):
        text = content if isinstance(content, str) else json.dumps(content)
        return read_file(write(tmp_path, {name: text}), ReadOptions(**options))

    return read


def tagged(tags):
    return "".join(f"{w}\t{t}\n" for w, t in zip(TEXT.split(), tags.split(), strict=True)) + "\n"


def result(control, target="text", **value):
    return {"from_name": control, "to_name": target, "value": value}


def task(*annotations, **data):
    return {"data": data or {"text": TEXT}, "annotations": [{"result": a} for a in annotations]}


WEBANNO = (
    "#FORMAT=WebAnno TSV 3.3\n#T_SP=de.tudarmstadt.NamedEntity|identifier|value\n\n"
    f"#Text={TEXT}\n1-1\t0-3\tMia\t*[1]\tPER[1]|FIRST\\_NAME[2]\t\n1-2\t4-8\tLund\t*[1]\tPER[1]\t\n"
    "1-3\t9-13\tleft\t_\t_\t\n1-4\t14-18\tOslo\t*\tLOC\t\n"
)


@pytest.mark.parametrize(
    "content",
    [
        tagged("B_PER I_PER O B_LOC"),
        tagged("PER-B PER-I O LOC-B"),
        tagged("b-PER i-PER o b-LOC"),
        tagged("B-PER I-PER O B-LOC") + tagged("- - O B-LOC") + tagged("B-null I-null O O"),
        f"{TEXT},B-PER I-PER O B-LOC\n",
        f'sentence,word_labels\n{TEXT},"B-PER,I-PER,O,B-LOC"\n',
        {
            "text": TEXT,
            "label": [[0, 3, "B-PER"], [4, 8, "I-PER"], [9, 13, "O"], [14, 18, "B-LOC"]],
        },
        {"tokenized_text": TEXT.split(), "ner": [[0, 1, "PER"], [3, 3, "LOC"]]},
        {"tokens": TEXT.split(), "entities": [[0, 2, "PER"], [3, 4, "LOC"]]},
        WEBANNO,
    ],
)
def test_entities_in_other_spellings_and_layouts(read, content):
    reading = read(content)
    assert labelled(reading) == NAMES
    assert [" ".join(sentence.words) for sentence in reading.sentences] == [TEXT]


def test_spans_of_words_that_fit_two_readings_are_refused(read):
    with pytest.raises(InputError, match="these spans count words"):
        read({"tokens": TEXT.split(), "ner": [[0, 1, "PER"]]})


def test_offsets_may_count_grapheme_clusters(read):
    family = "👨\u200d👩\u200d👧"
    assert labelled(read({"text": f"{family} Mia left", "label": [[2, 5, "X"]]})) == [("X", "Mia")]


def test_the_majority_or_the_ground_truth_decides_and_ties_are_left_out(read):
    def votes(*labels):
        return task(*([result("topic", choices=[label])] for label in labels))

    truth = votes(*"bbc")
    truth["annotations"][2]["ground_truth"] = True
    reading = read([votes(*"baa"), votes(*"ab"), truth])
    assert labelled(reading) == [("a",), ("c",)]
    assert reading.left_out == {"texts on which the annotators disagree": 1}
    prodigy = [{"text": TEXT, "_input_hash": 1, "accept": [label]} for label in "baa"]
    assert labelled(read(lines(prodigy))) == [("a",)]


def test_label_studios_controls_and_their_targets_are_followed(read):
    person = result("a", "title", start=0, end=8, labels=["PER"])
    place = result("b", start=3, end=7, labels=["LOC"])
    reading = read([task([person, place], title=TEXT, text="in Oslo")])
    assert (labelled(reading), len(reading.sentences)) == (NAMES, 2)
    answers = [
        result("topic", "note", taxonomy=[["Trips", "Rail"]]),
        result("mood", "note", choices=["glad"]),
    ]
    tasks = [task(answers, text="not this", note=TEXT, label="imported")]
    with pytest.raises(InputError, match="label in 'topic' or 'mood'"):
        read(tasks)
    reading = read(tasks, columns={"label": "topic"})
    assert (labelled(reading), reading.sentences[0].words[0]) == ([("Trips/Rail",)], "Mia")
    flat = {"text": TEXT, "label": "imported", "id": 1, "topic": "trip", "annotator": 1}
    assert labelled(read([flat | {"annotation_id": 1}])) == [("trip",)]


PERSON, PLACE = {"start": 0, "end": 8}, {"start": 14, "end": 18}
RELATIONS = {
    "prodigy": {
        "text": TEXT,
        "spans": (spans := [PERSON | {"label": "PER"}, PLACE | {"label": "LOC"}]),
        "relations": [
            {"head": 1, "child": 3, "head_span": spans[0], "child_span": spans[1], "label": "left"}
        ],
        "answer": "accept",
    },
    "doccano": {
        "text": TEXT,
        "entities": [
            {"id": 7, "start_offset": 0, "end_offset": 8, "label": "PER"},
            {"id": 0, "start_offset": 14, "end_offset": 18, "label": "LOC"},
        ],
        "relations": [{"id": 1, "from_id": 7, "to_id": 0, "type": "left"}],
    },
    "label-studio": task(
        [
            result("a", **PERSON, labels=["PER"]) | {"id": "p"},
            result("a", **PLACE, labels=["LOC"]) | {"id": "q"},
            {"from_id": "q", "to_id": "p", "direction": "left", "labels": ["left"]},
        ]
    ),
}


@pytest.mark.parametrize("tool", RELATIONS)
def test_relations_are_named_and_can_be_read(read, tmp_path, tool):
    reading = read([RELATIONS[tool]])
    assert (reading.format, labelled(reading)) == (tool, NAMES)
    assert reading.warnings == (
        "there are relations too (to read them instead, add --task relation)",
    )
    pairs = [("left", "Mia Lund", "Oslo"), ("no_relation", "Oslo", "Mia Lund")]
    assert labelled(read([RELATIONS[tool]], task=RELATION)) == pairs
    (batch,) = read_items(tmp_path / "a", ReadOptions(predicting=RELATION))
    assert batch.items[0].content == "<e1>Mia Lund</e1> left <e2>Oslo</e2>"


def test_aspects_in_a_column(read):
    rows = [["hot tea, cold tea", "tea", "bad", 1], ["a bun", "bun", "good", 0]]
    rows.append(["hot tea, cold tea", "hot", "good", 0])
    first, second = read(table([["text", "span", "label", "ordinal"], *rows])).sentences
    assert [(a.label, a.spans[0].start) for a in first.annotations] == [("bad", 4), ("good", 0)]
    assert second.words == ("a", "bun")
    (about,) = read("text,aspect,polarity\nso dear,price,bad\n").sentences[0].annotations
    assert (about.label, about.category) == ("bad", "price")


@pytest.mark.parametrize(
    "content", ["text,tea,bus\na b,1,0\nc d,0,1\ne f,1,0\n", "0,1\na b,tea\nc d,bus\ne f,tea\n"]
)
def test_a_column_for_each_label_and_a_numbered_header(read, content):
    assert labelled(read(content, "a.csv")) == [("tea",), ("bus",), ("tea",)]


def test_a_dash_is_no_label_unless_it_stands_beside_a_plus(read):
    assert labelled(read("text,label\na b,x\nc d,-\n")) == [("x",)]
    assert labelled(read("text,label\na b,+\nc d,-\n")) == [("+",), ("-",)]


def test_a_model_of_pairs_gets_the_second_text_and_another_a_note(tmp_path):
    path, notes = write(tmp_path, {"a.csv": "question,answer\nwho won,we did\n"}), []
    for pairs, second in ((True, "we did"), (False, "")):
        (batch,) = read_items(
            path, ReadOptions(predicting=TASKS["text"], pairs=pairs), notes.append
        )
        assert batch.items[0].content == ("who won", second)
    assert ["the column answer was not read" in note for note in notes] == [True]


def test_a_long_text_is_read_up_to_the_limit(read, tmp_path):
    reading = read(f"text,label\n{'traceback ' * 16_000},bug\nit is slow,speed\n")
    assert [len(sentence.words) for sentence in reading.sentences] == [10_000, 3]
    assert "more than 10,000 words" in reading.warnings[0]
    list(read_items(tmp_path / "a", ReadOptions(predicting=TASKS["text"]), (notes := []).append))
    assert "only that far, as that at line 2" in notes[0]


def test_folders(tmp_path):
    lookup = "nlu:\n- lookup: town\n  examples: |\n    - Oslo\n"
    rasa = write(tmp_path / "rasa", {"a.yml": lookup, "b.yml": RASA}).parent
    assert labelled(read_file(rasa)) == [("trip",), ("weather",)]
    (folder := tmp_path / "classes").mkdir()
    write(folder, {"trip/1.txt": TEXT, "weather/a": "it rains", "trip/.DS_Store": b"\0"})
    assert labelled(read_file(folder)) == [("trip",), ("weather",)]


def test_a_stray_cell_costs_no_memory(tmp_path):
    from openpyxl import load_workbook

    book = load_workbook(path := workbook(tmp_path / "a.xlsx", a=[["text", "label"], ["a b", "x"]]))
    book.active["XFD50000"] = "stray"
    book.save(path)
    tracemalloc.start()
    reading = read_file(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (labelled(reading), reading.left_out) == ([("x",)], {"examples with no text": 1})
    assert peak < 20e6


def described(tmp_path, *labels, **options):
    rows = [[f"text {n}", label] for n, label in enumerate(labels)]
    path = write(tmp_path, {"a.csv": table([["text", "label"], *rows])})
    return describe_dataset("a", DatasetOptions(train=path, **options))


@pytest.mark.parametrize("label", ["NA", "neutral", "none", "O"])
def test_a_name_that_can_mean_something_else_is_no_universum(tmp_path, label):
    assert described(tmp_path, "EU", label).universum == "(none)"


def test_one_line_says_what_was_read_and_guessed(tmp_path):
    assert described(tmp_path, "EU", "Other", "").summary == (
        "2 sentences for the task text, with 2 labels; columns: text=text,label=label; "
        "left out: sentences with no label (1); Universum: Other, guessed from its name"
    )


def test_one_class_and_thousands_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"nothing to tell apart.*--universum other"):
        described(tmp_path, "EU", "EU")
    assert described(tmp_path, "EU", "EU", universum="other").targets == 1
    with pytest.raises(InputError, match="5,001 different labels"):
        described(tmp_path, *range(5001))
