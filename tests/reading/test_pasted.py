"""What comes along when data is pasted or summed up is no example."""

import json

import pytest
from tool_files import write

from outclass.formats import ReadOptions, read_file
from outclass.formats.unlabelled import read_items
from outclass.runtime.tasks import TEXT

ROWS = [("book a flight", "0"), ("where is my parcel", "1"), ("fly me home", "0"), ("lost it", "1")]
BODY = "".join(f"{text},{label}\n" for text, label in ROWS)
FILES = {
    "header.csv": "text,label\n" + BODY,
    "bare.csv": BODY,
    "a.jsonl": "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in ROWS),
    "a.txt": "".join(f"__label__{label} {text}\n" for text, label in ROWS),
}


def examples(reading):
    return [(" ".join(s.words), a.label) for s in reading.sentences for a in s.annotations]


def texts(path, **options):
    batches = read_items(path, ReadOptions(predicting=TEXT, **options))
    return [item.content[0] for batch in batches for item in batch.items]


@pytest.mark.parametrize("name", FILES)
def test_a_code_fence_and_the_words_around_it_are_no_data(tmp_path, name):
    path = write(tmp_path, {name: f"```text\n{FILES[name]}```\n"})
    assert (examples(read_file(path)), len(read_file(path).sentences)) == (ROWS, len(ROWS))
    assert texts(path) == [text for text, _ in ROWS]
    reading = read_file(write(tmp_path, {name: f"Sure, here\n```\n{FILES[name]}```\nBye, 1\n"}))
    assert examples(reading) == ROWS
    assert reading.left_out == {"lines outside the Markdown code fence": 2}
    assert reading.lines[-1] == 2 + FILES[name].count("\n")


def test_a_code_fence_in_a_cell_is_text(tmp_path):
    text = "it fails\n```\nimport a lot of things that take up most of this small file\n```\nwhy"
    path = write(tmp_path, {"a.csv": f'text,label\n"{text}",bug\nnice work,praise\n'})
    assert texts(path) == [text, "nice work"]
    assert read_file(path).sentences[0].words.count("`") == 6


@pytest.mark.parametrize("totals", ["Total,2", "Grand Total:,2\n,", "SUM,50.0%"])
def test_a_row_of_totals_is_left_out(tmp_path, totals):
    reading = read_file(write(tmp_path, {"a.csv": f"text,label\n{BODY}{totals}\n"}))
    assert (examples(reading), reading.left_out) == (ROWS, {"rows of totals": 1})


@pytest.mark.parametrize("last", [("total", "1"), ("total", "billing"), ("total loss", "2")])
def test_a_last_example_may_look_like_totals(tmp_path, last):
    path = write(tmp_path, {"a.csv": f"text,label\n{BODY}{','.join(last)}\n"})
    assert examples(read_file(path)) == [*ROWS, last]


@pytest.mark.parametrize("rule", ["|---|---|", "|:--- | :---:|"])
def test_the_rule_of_a_markdown_table_is_no_example(tmp_path, rule):
    rows = "".join(f"| {text} | {label} |\n" for text, label in ROWS)
    reading = read_file(write(tmp_path, {"a.md": f"| text | label |\n{rule}\n{rows}"}))
    assert (examples(reading), len(reading.sentences)) == (ROWS, len(ROWS))


def test_a_title_above_a_table_with_no_header_is_no_example(tmp_path):
    path = write(tmp_path, {"a.csv": "Tickets of May,\nfly me home,trip\nfly to Oslo,trip\n"})
    assert examples(read_file(path)) == [("fly me home", "trip"), ("fly to Oslo", "trip")]


@pytest.mark.parametrize("form", [".18e", ".0E"])
def test_whole_numbers_with_an_exponent_are_the_same_labels(tmp_path, form):
    rows = "".join(f"{text},{int(label):{form}}\n" for text, label in ROWS)
    assert examples(read_file(write(tmp_path, {"a.csv": "text,label\n" + rows}))) == ROWS


def test_a_term_is_in_its_text_whatever_the_spaces(tmp_path):
    content = "text,aspect,label\nthe\xa0green\xa0tea was cold,green tea,bad\n"
    reading = read_file(write(tmp_path, {"a.csv": content}))
    (sentence,) = reading.sentences
    assert sentence.text_of(sentence.annotations[0].spans[0]) == ("green", "tea")


def test_the_labels_of_a_tsv_with_no_header_are_no_part_of_the_texts_to_predict_on(tmp_path):
    path = write(tmp_path, {"a.tsv": BODY.replace(",", "\t")})
    assert texts(path, pairs=False) == [text for text, _ in ROWS]
