"""Exports mean what their tools mean."""

import json

import pytest

from outclass.datasets.conventions import choose_universum
from outclass.formats import ReadOptions, read_file
from outclass.formats.predictions import read_gold, read_predictions
from outclass.formats.unlabelled import read_items
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import NER, TEXT

LINES = "Née 🎉 here\r\nand 🍜🍜 there\r\nso Ingrid Holm left Narvik for Turku today"
NAMES = ["Ingrid Holm", "Narvik", "Turku"]


@pytest.fixture
def save(tmp_path):
    def save(content, name="file"):
        lines = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_text(lines, "utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def read(save):
    return lambda content, **options: read_file(save(content), ReadOptions(**options))


def marked(reading):
    return [" ".join(s.text_of(a.spans[0])) for s in reading.sentences for a in s.annotations]


def labels(reading):
    return [" ".join(a.label for a in s.annotations) for s in reading.sentences]


def table(*cells, column="label"):
    return f"text,{column}\n" + "".join(f"text {n},{cell}\n" for n, cell in enumerate(cells))


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize("quoted", [False, True])
@pytest.mark.parametrize(
    ("count", "shift", "cause"),
    [
        (len, (0, 0), None),
        (utf16, (0, 0), "emoji as two characters (UTF-16)"),
        (lambda text: len(text.replace("\r\n", "\n")), (0, 0), "CRLF line end as one"),
        (lambda text: utf16(text.replace("\r\n", "\n")), (0, 0), "two characters and a CRLF"),
        (lambda text: len(text.encode()), (0, 0), "bytes"),
        (len, (0, -1), "include their end"),
        (len, (1, 0), "count from 1 and include"),
    ],
)
def test_offsets_are_read_as_they_were_counted(read, count, shift, cause, quoted):
    spans = [
        {"start": start + shift[0], "end": start + len(name) + shift[1], "label": "X"}
        | ({"text": name} if quoted else {})
        for name in NAMES
        for start in [count(LINES[: LINES.index(name)])]
    ]
    reading = read([{"text": LINES, "spans": spans}])
    assert marked(reading) == NAMES
    if cause and not quoted:
        (warning,) = reading.warnings
        assert cause in warning
        assert "line 1: read 'Ingrid Holm', not" in warning
    else:
        assert not reading.warnings


def test_the_other_texts_settle_one_that_fits_two_countings(read):
    either = {"text": "a\r\nb\r\nc\r\nto Al or", "label": [[9, 11, "X"]]}
    (warning,) = read([either]).warnings
    assert "equally well if offsets count a CRLF" in warning
    assert "read 'to', not 'Al'" in warning
    clear = {"text": "a\r\nring Ingrid", "label": [[7, 13, "X"]]}
    assert marked(read([either, clear])) == ["Al", "Ingrid"]


def test_a_name_before_its_ending_is_not_taken_for_an_inclusive_end(read):
    korean = [{"text": f"{city}에 갔다", "label": [[0, 2, "X"]]} for city in ["서울", "부산"] * 3]
    for records in (korean, [{"text": "Annas Hund", "label": [[0, 4, "X"]]}]):
        assert not any("moved" in warning for warning in read(records).warnings)


def test_a_separator_may_be_part_of_a_name(read):
    assert not read(table("C#", "C")).warnings
    assert not read(table("FOOD#PRICE", "FOOD#TASTE")).warnings
    assert labels(read(table("['tea']", "[]"))) == ["tea", ""]


def test_minus_one_is_what_the_file_or_the_user_says(read, save):
    with pytest.raises(InputError, match="--keep=-1 or --leave-out=-1"):
        read(table(1, -1, 0))
    assert labels(read(table(1, -1, 0), keep=("-1",))) == ["1", "-1", "0"]
    assert labels(reading := read(table(1, -1, 0), leave_out=("-1",))) == ["1", "", "0"]
    assert "read as no label" in reading.warnings[0]
    assert labels(read(table(1, -1))) == ["1", "-1"]
    assert labels(read(table(1, -1, 0, column="polarity"))) == ["1", "-1", "0"]
    save("bad\ngood", "labels.txt")
    assert labels(read(table(1, -1, 0))) == ["good", "", "bad"]
    save("-1 bad\n0 fair\n1 good", "labels.txt")
    assert labels(read(table(1, -1, 0))) == ["good", "bad", "fair"]


def test_predictions_are_scored_only_where_gold_has_a_label(save):
    gold = read_gold(save(table(1, -1, 0, 0)), ReadOptions(leave_out=("-1",)))
    predicted = read_predictions(save(table(1.0, 0.0, 0.0, -1.0), "predicted"), gold)
    assert labels(predicted) == ["1", "", "0", "-1"]


def test_a_whole_number_has_one_spelling(read):
    assert labels(read(table("1", "1.0", "0.00", "01", "1.5"))) == ["1", "1", "0", "01", "1.5"]
    assert labels(read([{"text": "a", "label": n} for n in (2.0, float("nan"))])) == ["2", ""]
    assert choose_universum(TEXT, {"0", "1"}, "0.0") == "0"


@pytest.mark.parametrize(
    "content",
    [
        [{"data": {"body": "s3://notes/a.txt"}, "annotations": [{"result": []}]}],
        [{"text": "/data/local-files/?d=a b.txt", "label": "x", "annotation_id": 1}],
        "text,label\n/data/upload/1/a.txt,x\n",
        "-DOCSTART- -X- O\n/data/upload/1/a.txt -X- _ O\n",
    ],
)
def test_a_path_in_place_of_the_text_is_refused(read, content):
    with pytest.raises(InputError, match="the path of a text, not the text"):
        read(content)


def test_label_studios_flat_exports_give_each_annotated_task_once(read):
    def row(task, annotation, *names):
        spans = [{"start": 0, "end": 3, "labels": [name]} for name in names]
        fields = {"text": f"Mia {task}", "id": task, "annotation_id": annotation}
        return fields | ({"label": spans} if spans else {})

    agreeing = [row(4, 12, "PER"), row(4, 13, "PER")]
    as_json = read([row(1, 10, "ORG"), row(1, 9, "PER"), row(2, None), row(3, 11), *agreeing])
    assert labels(as_json) == ["", "PER"]
    rows = "10,1,b,x y\n9,1,a,x y\n,2,,y z\n11,3,a,z z\n12,3,b,z z\n13,3,b,z z\n"
    assert labels(as_csv := read("annotation_id,id,label,text\n" + rows)) == ["b"]
    left_out = {"tasks with no annotation": 1, "texts on which the annotators disagree": 1}
    assert as_json.left_out == as_csv.left_out == left_out


def test_prodigys_rejections_are_the_negative_class(read):
    def tasks(*answers):
        return [dict(zip(("text", "label", "answer"), a.split(), strict=True)) for a in answers]

    assert labels(read(tasks("a TEA accept", "b TEA reject", "c TEA ignore"))) == ["TEA", "other"]
    two = tasks("a TEA reject", "a BUS accept", "b TEA reject", "b BUS reject", "c TEA reject")
    assert labels(read(two)) == ["BUS", "other", ""]


def test_prodigys_passes_are_joined_but_one_span_is_no_labelled_sentence(read):
    def tasks(**more):
        return [
            {"text": "Mia met Ola", "_input_hash": 1, "answer": "accept", **more}
            | {"spans": [{"start": at, "end": at + 3, "label": "PER"}]}
            for at in (0, 8, 0)
        ]

    assert labels(read(tasks(_view_id="ner_manual"))) == ["PER PER"]
    for binary in (tasks(_view_id="ner")[:1], tasks(meta={"score": 0.5})[:1], tasks()):
        with pytest.raises(InputError, match=r"ner\.teach"):
            read(binary)


@pytest.mark.parametrize("form", ["{}", '{{"classes": [{{"name": "PER"}}],\n"annotations": {}}}'])
def test_a_skipped_task_is_left_out(read, save, form):
    content = form.format('[null,\n["Mia left", {"entities": [[0, 3, "PER"]]}]]')
    assert marked(reading := read(content)) == ["Mia"]
    assert (reading.lines, len(reading.warnings)) == ((content.count("\n") + 1,), 1)
    (batch,) = read_items(save(content, "a.json"), ReadOptions(predicting=NER))
    assert [item.content for item in batch.items] == ["", "Mia left"]


@pytest.mark.parametrize(
    "content",
    [table(1, 2, column="id"), table(0, 1, column=""), table(*"abcdefgh", column="author")],
)
def test_a_table_without_labels_is_refused(read, content):
    with pytest.raises(InputError, match="no label column"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        'text,label\n"Fine tea,drink\na cup of 3",drink\n',
        'text,label\n"Fine tea,drink\nthe bus,travel\na cup of 3",cup\n',
        'id;text;label\n1;"Fine tea;a\n2;a cup of 3";b\n',
    ],
)
def test_stray_quotes_do_not_swallow_rows(read, content):
    with pytest.raises(InputError, match=r"file:2: a quote opens on this line and closes on line"):
        read(content)


def test_a_text_may_run_over_several_lines(read):
    assert labels(read('text,label\n"Hi,\nwell, so\nbye",a\n"Yes, do\nit",b\n')) == ["a", "b"]


def test_values_as_a_spreadsheet_or_pandas_saves_them(read):
    assert labels(read(table("caf\u00e9", "cafe\u0301", "\uff11"))) == ["café", "café", "1"]
    records = [{"text": "Mia left", "label": [[0.0, "3", "PER"]]}, {"text": None, "label": []}]
    assert marked(reading := read(records)) == ["Mia"]
    assert "no text" in reading.warnings[0]
