"""The input of `predict`: an item for each row, the same wherever its blocks are cut."""

import csv
import io
import json
import subprocess
import sys
import textwrap
import tracemalloc

import pytest

from outclass.formats import ReadOptions
from outclass.formats.builder import Document
from outclass.formats.unlabelled import read_items
from outclass.runtime.documents import is_wrapped, split_sentences
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import Passage
from outclass.runtime.tasks import NER

PROSE = (
    "Mia Holm left Oslo in the spring, when the ice had gone from the harbour. Nobody in the town "
    "knew why. Dr. Ada Berg said that she had taken the night train, and that was all. "
) * 5


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.txt", note=None, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        batches = read_items(tmp_path / name, ReadOptions(predicting=NER, **options), note)
        return [item[1:] for batch in batches for item in batch.items]

    return read


@pytest.fixture(params=[16, 17, 23, 1 << 20])
def any_blocks(request, monkeypatch):
    monkeypatch.setattr("outclass.formats.text.BLOCK_BYTES", request.param)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_every_line_is_an_item(read, any_blocks, encoding, end):
    lines = ["Mia left", "", "a line that is longer than a block", " ", "Zoë", "", "café"]
    expected = [(number, None, line) for number, line in enumerate(lines, start=1)]
    assert read(end.join(lines).encode(encoding)) == expected
    assert read((end.join(lines) + end).encode(encoding)) == expected


def test_a_given_encoding_and_a_damaged_line(read, any_blocks):
    assert read("ok\nПривет\n".encode("cp1251"), encoding="cp1251")[1] == (2, None, "Привет")
    with pytest.raises(InputError, match=r"a\.txt:12: the file is UTF-8"):
        read("Zoë Noël née\n".encode() + b"plain\n" * 10 + b"caf\xe9\n", encoding="utf-8")


@pytest.mark.parametrize("delimiter", ",;\t")
def test_every_row_is_an_item(read, any_blocks, delimiter):
    texts = ["book a flight", "", 'say "hi", then\n\nleave; now', "stop my order"]
    csv.writer(table := io.StringIO(), delimiter=delimiter).writerows(
        [("id", "text"), *zip(("a", "b", "007", ""), texts, strict=True)]
    )
    expected = list(zip((2, 3, 4, 7), ("a", "b", "007", None), texts, strict=True))
    assert read(table.getvalue(), "a.csv") == read(table.getvalue()) == expected


def test_a_blank_line_is_a_row_only_in_a_single_column(read, any_blocks):
    assert read("id,text\n\n1,a b\n,\n\n", "a.csv") == [(3, "1", "a b"), (4, None, "")]
    assert read("text\n\na b\n", "a.csv") == [(2, None, ""), (3, None, "a b")]


def test_every_record_is_an_item(read, any_blocks):
    records = [{"id": 0, "text": "a b"}, {"text": ""}, {"id": "x", "text": None}]
    lines = "\n\n".join(map(json.dumps, records))
    assert read(lines, "a.jsonl") == [(1, 0, "a b"), (3, None, ""), (5, "x", "")]
    assert read(json.dumps(records), "a.json") == [(1, 0, "a b"), (1, None, ""), (1, "x", "")]
    assert len(read(json.dumps({"data": records}), "a.json")) == 3
    with pytest.raises(InputError, match=r"a\.jsonl:6: expected a text in 'text'"):
        read(lines + '\n{"txt": "a"}', "a.jsonl")


@pytest.mark.parametrize(
    ("name", "content", "columns", "id"),
    [
        ("a.csv", "id,body\n7,book it\n", {}, "7"),
        ("a.csv", "id,body\n7,book it\n", {"text": "2"}, "7"),
        ("a.csv", "Body\nbook it\n", {}, None),
        ("a.csv", "Ticket ID,Anfrage,Tag der Woche\n7,book it,Monday\n", {}, "7"),
        ("a.csv", "user,text,user_id\nmia,book it,7\n", {}, None),
        ("a.tsv", "nr\tAnfrage\n7\tbook it\n", {}, None),
        ("a.txt", "id,body\n7,book it\n", {}, "7"),
        ("a.txt", "key,a,b\n7,no no,book it\n", {"text": "b", "id": "key"}, "7"),
        ("a.jsonl", '\n{"_id": 7, "body": "book it"}\n', {}, 7),
        ("a.json", '[\n{"id": 7, "data": {"body": "book it"}}]', {}, 7),
    ],
)
def test_a_header_is_no_item(read, name, content, columns, id):
    assert read(content, name, columns=columns) == [(2, id, "book it")]


def test_a_telling_name_decides_where_there_is_no_prose(read):
    assert read("id,day,body\n7,Monday,hello\n", "a.csv") == [(2, "7", "hello")]
    assert read("id,day,body\n", "a.csv") == []


def test_a_title_is_no_item(read):
    assert read("Open tickets\n\nid,body\n7,book it\n", "a.csv") == [(4, "7", "book it")]


def test_a_first_row_that_may_be_a_header(read):
    with pytest.raises(InputError, match=r"header, add --columns text=Anfrage, .* text=1"):
        read("Anfrage\nbook it\n", "a.csv")
    assert len(read("Anfrage\nbook it\n", "a.csv", columns={"text": "1"})) == 2
    assert len(read("Anfrage\nbook it\n", "a.csv", columns={"text": "Anfrage"})) == 1
    notes = []
    assert len(read("stop it\nbook it\n", "a.csv", notes.append)) == 2
    assert "was read as data" in notes[0]
    with pytest.raises(InputError, match="--columns text=a or --columns text=b"):
        read("id,a,b\n7,no no,book it\n", "a.csv")


def test_faults_name_their_line_in_any_block(read, any_blocks):
    rows = "id,text\n" + "1,book a flight\n" * 5
    with pytest.raises(InputError, match=r"a\.csv:7: this row has 3 cells"):
        read(rows + "2,yes, please\n", "a.csv")
    with pytest.raises(InputError, match=r"a\.csv:[67]: the table is broken"):
        read(rows + '2,"never closed\n3,fine\n', "a.csv")


def test_given_words_keep_their_id(read):
    ((_, id, content),) = read('{"id": "s1", "tokens": ["U.S.", "wins"]}')
    assert isinstance(content, Passage)
    assert (id, content.sentence.words) == ("s1", ("U.S.", "wins"))


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.txt", "", "line number {}\n"),
        ("a.csv", "id,text\n", '{},"some, text"\n'),
        ("a.jsonl", "", '{{"text": "a {}"}}\n'),
    ],
)
def test_memory_is_flat(tmp_path, monkeypatch, name, header, row):
    monkeypatch.setattr("outclass.formats.text.BLOCK_BYTES", 2048)
    peaks = []
    for count in (500, 5000):
        (path := tmp_path / name).write_text(header + "".join(map(row.format, range(count))))
        tracemalloc.start()
        found = sum(len(batch.items) for batch in read_items(path, ReadOptions(predicting=NER)))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert found == count
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize("width", [40, 72, 100])
def test_wrapped_prose_is_a_document_as_it_stands_in_the_file(read, width):
    text = "\n\n".join([textwrap.fill(PROSE, width)] * 2).replace("\n", "\r\n")
    notes = []
    assert read("\ufeff" + text, note=notes.append) == [(1, None, Document(text))]
    assert "--format raw" in notes[0]
    assert len(read(text, note=notes.append, format="raw")) == text.count("\n") + 1


def test_wrapped_sentences_may_end_in_numbers():
    assert is_wrapped(textwrap.fill("Mia Holm went back to the sea in 1996. " * 50, 72))


@pytest.mark.parametrize(
    "line",
    [
        "Mia Holm left Oslo on day {} of the spring.",
        "Mia Holm left Oslo. She came back on day {}",
        "book a flight from Oslo to Bergen on day {}",
        "my card is lost. please send another by day {}",
        "my card is lost. I need another by day {}",
        PROSE + "{}",
    ],
    ids=range(6),
)
def test_items_of_equal_length_are_not_wrapped_prose(line):
    assert not is_wrapped("\n".join(map(line.format, range(50))))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_a_blank_line_or_punctuation_ends_a_sentence(end):
    text = "A Title\n \nDr. Mia\n  Holm left.\nShe came back".replace("\n", end)
    found = [[text[word.start : word.end] for word in one] for one in split_sentences(text)]
    assert list(map(" ".join, found)) == ["A Title", "Dr . Mia Holm left .", "She came back"]


def test_text_without_punctuation_is_cut_outside_names():
    parts = list(split_sentences("and Mia Maria Holm met Ada Berg " * 500))
    assert sum(map(len, parts)) == 3500
    assert max(map(len, parts)) <= 400
    assert {part[0].text for part in parts} <= {"and", "met"}


def test_a_plain_sentence_needs_no_reader(tmp_path):
    (tmp_path / "a.txt").write_text("Hello, where is my card?\n")
    script = """
import pathlib, sys
from outclass.formats.unlabelled import ReadOptions, read_passages
from outclass.runtime.tasks import NER
(passage,) = read_passages(pathlib.Path("a.txt"), ReadOptions(predicting=NER))
print(*(name for name in sys.modules if "formats.readers" in name or name == "chardet"))
"""
    shown = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (shown.returncode, shown.stdout.strip()) == (0, b"")
