"""Excel, Parquet and .spacy files, and the formats that are refused."""

import gzip
import pickle
import zipfile
import zlib

import pytest
from tool_files import TEXTS, TOOLS, docbin, labelled, parquet, workbook, write

from outclass.formats import ReadOptions, read_file, unpacking
from outclass.formats.unlabelled import read_items
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import TEXT

PREDICTING = ReadOptions(predicting=TEXT)


def items(path):
    return [item[1:] for batch in read_items(path, PREDICTING) for item in batch.items]


def test_a_sheet_is_read_as_it_is_shown(tmp_path):
    table = [
        ["Tickets"],
        [],
        ["id", "text", "label"],
        [7, "a_x000D_\nb", 1.0],
        [8, 2024, True],
        [9],
    ]
    path = workbook(tmp_path / "a.xlsx", notes=[["read me"]], data=[[None, *row] for row in table])
    reading = read_file(path)
    assert [one.words for one in reading.sentences] == [("a", "b"), ("2024",)]
    assert (labelled(reading), reading.lines) == ([("1",), ("TRUE",)], (4, 5))
    assert reading.warnings[0].endswith("one was read (for another, move it first): 'data'")
    assert items(path) == [(4, "7", ("a\nb", "")), (5, "8", ("2024", "")), (6, "9", "")]


def test_a_merged_cell_counts_for_each_of_its_rows(tmp_path):
    from openpyxl import load_workbook

    table = [["text", "label"], ["hi", "greet"], [], ["hello"], ["bye", "leave"], ["unlabelled"]]
    book = load_workbook(path := workbook(tmp_path / "a.xlsx", data=table))
    book.active.merge_cells("B2:B4")
    book.save(path)
    reading = read_file(path)
    assert labelled(reading) == [("greet",), ("greet",), ("leave",)]
    assert reading.lines == (2, 4, 5, 6)


def test_each_split_reads_the_sheet_of_its_name(tmp_path):
    sheets = {name: [["text", "label"], ["some text", name]] for name in ("Test", "Train")}
    path = workbook(tmp_path / "a.xlsx", **sheets)
    found = [labelled(read_file(path, ReadOptions(split=split))) for split in ("train", "test")]
    assert found == [[("Train",)], [("Test",)]]


@pytest.mark.parametrize(
    ("labels", "features", "name"),
    [([1, -1], {"label": {"names": ["no", "yes"]}}, "yes"), ([1.0, float("nan")], None, "1")],
)
def test_a_parquet_row_may_lack_its_label(tmp_path, labels, features, name):
    path = parquet(tmp_path / "a.parquet", {"id": [4, 5], "text": TEXTS, "label": labels}, features)
    assert labelled(read_file(path)) == [(name,)]
    assert items(path) == [(1, 4, (TEXTS[0], "")), (2, 5, (TEXTS[1], ""))]


def test_span_groups_stand_in_for_entities(tmp_path):
    def move(doc):
        doc.spans["sc"], doc.ents, doc.cats = doc.ents, [], {}

    assert labelled(read_file(docbin(tmp_path / "a.spacy", move)))[1] == ("LOC", "Oslo")


def _zip_of_zeros(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(200_000))
    return path


def _far_cell(path):
    return workbook(path, one=[["x"]] * 20 + [{"XFD": "y"}])


LONG = "word " * 400
BOMBS = {
    "zeros.xlsx": _zip_of_zeros,
    "wide.xlsx": _far_cell,
    "texts.parquet": lambda path: parquet(path, {"text": [LONG] * 100}),
    "lists.parquet": lambda path: parquet(path, {"tokens": [[LONG] * 100]}),
    "numbers.parquet": lambda path: parquet(path, {"label": [0] * 20_000}),
    "zeros.spacy": lambda path: write(path.parent, {path.name: zlib.compress(bytes(200_000))}),
}


@pytest.mark.parametrize("name", BOMBS)
def test_the_limit_is_on_the_unpacked_size(tmp_path, monkeypatch, name):
    monkeypatch.setattr(unpacking, "FILE_BYTES", 100_000)
    path = BOMBS[name](tmp_path / name)
    assert path.stat().st_size < 10_000
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_file(path)


@pytest.mark.parametrize("tool", ["xlsx", "parquet texts", "docbin"])
def test_a_file_that_was_cut_short_is_refused(tmp_path, tool):
    path = TOOLS[tool][2](tmp_path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match=r"damaged.*download it again"):
        read_file(path)


def test_a_missing_library_is_named_with_its_command(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install pyarrow"):
        read_file(TOOLS["parquet texts"][2](tmp_path))


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as .xlsx"),
        ("a.docx", b"PK\x03\x04\0", "Word document. Save it as plain text"),
        ("a.txt", b"%PDF-1.7\n", "PDF"),
        ("a.zip", b"PK\x03\x04\0", "Unpack it"),
        ("a.csv.gz", gzip.compress(b"text,label"), "gunzip"),
        ("a.bin", pickle.dumps([1]), "pickle.*Load it in Python"),
        ("a.arrow", b"\xff\xff\xff\xff\x10\x01\0\0", "to_parquet"),
        ("a.db", b"SQLite format 3\0", "db-out"),
        ("a.tsv", " # webanno.custom.Name | value\n\n1-1\t0-3\tMia\tPER\n", "CoNLL 2002"),
        ("a.xmi", '<?xml version="1.0"?>\n<xmi:XMI xmi:version="2.0"/>', "UIMA XMI"),
        ("a.md", "## intent:trip\n- Mia left\n", "rasa data convert"),
        ("a.json", '[{"id": 0, "paragraphs": [{"raw": null}]}]', "spacy convert"),
        ("a.json", '{"trip": ["Mia left"], "call": ["ring me"]}', "If the names are labels"),
        ("a.json", '{"intents": [{"tag": "trip", "patterns": ["Mia left"]}]}', "row for each text"),
        ("a.parquet", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_another_format_is_refused_with_advice_that_fits(tmp_path, name, content, advice):
    path = write(tmp_path, {name: content})
    for read in (read_file, items):
        with pytest.raises(InputError, match=advice):
            read(path)


def test_folders_of_splits_are_no_labels(tmp_path):
    for label in ("train", "test"):
        (tmp_path / label).mkdir()
        (tmp_path / label / "1.txt").write_text("Mia left")
    with pytest.raises(InputError, match="splits, and not labels"):
        read_file(tmp_path)
