import json
from pathlib import Path

import pytest
from pydantic import ValidationError

from outclass.datasets.spec import DatasetOptions, describe_dataset, load_dataset
from outclass.formats import read_file
from outclass.formats.overrides import Overrides
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import FILE_BYTES, Parse, Span

INTENTS = "text,label\nbook a room,book\nwho won,out-of-scope\n"
MIA = [(("Mia", "runs"), [("PER", "Mia")])]


@pytest.fixture
def read(tmp_path):
    def read(content, encode="utf-8", **overrides):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "file").write_bytes(text.encode(encode))
        return read_file(tmp_path / "file", Overrides(**overrides).reading)

    return read


def entities(reading):
    return [
        (s.words, [(a.label, " ".join(s.text_of(a.spans[0]))) for a in s.annotations])
        for s in reading.sentences
    ]


def texts(reading):
    return [(" ".join(s.words), *(a.label for a in s.annotations)) for s in reading.sentences]


@pytest.mark.parametrize(
    ("content", "overrides"),
    [
        ("Mia;B-PER\nruns;O\n", {}),
        ("Mia, B-PER\nruns, O\n", {}),
        ('"Mia"\t"B-PER"\n"runs"\t"O"\n', {}),
        ("1,Mia,B-PER\n1,runs,O\n", {}),
        ("Mia PER\nruns O\n", {}),
        ("WORD TAG\nMia B-PER\nruns O\n", {}),
        ("Sentence #,Word,Tag\nSentence: 1,Mia,B-PER\n,runs,O\n", {}),
        ("x Mia B-PER O\ny runs O O\n", {"columns": "word=2,tag=3"}),
        ("a~b\nMia~B-PER\nruns~O\n", {"delimiter": "~", "columns": {"word": "a", "tag": "B"}}),
        ({"data": [{"words": ["Mia", "runs"], "labels": ["U-PER", "O"]}]}, {}),
        ([["Mia runs", {"entities": [[0, 4, "PER"]]}]], {}),
        (
            {
                "text": "Mia runs",
                "entities": [{"start_offset": 0, "end_offset": 3, "label": "PER"}],
            },
            {},
        ),
        ([{"text": "Mia runs", "label": [{"start": 0, "end": 3, "labels": ["PER"]}]}], {}),
    ],
)
def test_entities_are_found_in_many_layouts(read, content, overrides):
    assert entities(read(content, **overrides)) == MIA


@pytest.mark.parametrize(
    "content",
    [
        "My intents\n\n TEXT ; Label \n;\nbook a room;book\n\nwho won;out-of-scope\n",
        "sep=;\n" + INTENTS.replace(",", ";"),
        INTENTS.replace("label", "topic"),
        INTENTS.replace("\n", ",,\n"),
        [{"text": "book a room", "accept": ["book"], "answer": "accept"},
         {"text": "skip me", "accept": [], "answer": "ignore"},
         {"text": "who won", "accept": ["out-of-scope"], "answer": "accept"}],
        [{"data": {"text": text}, "annotations": [{"result": [{"value": {"choices": [label]}}]}]}
         for text, label in [("book a room", "book"), ("who won", "out-of-scope")]],
    ],
)  # fmt: skip
def test_texts_are_found_in_many_layouts(read, content):
    assert texts(read(content)) == [("book a room", "book"), ("who won", "out-of-scope")]


def test_a_table_may_hold_pairs_marked_relations_or_no_header(read):
    (pair,) = read("premise,hypothesis,label\nIt rains,It is wet,yes\n").sentences
    assert (pair.words, pair.second) == (("It", "rains"), ("It", "is", "wet"))
    (relation,) = read("text,label\n<e2>Rain</e2> made <e1>mud</e1>,cause\n").sentences
    assert relation.annotations[0].spans == (Span(2, 3), Span(0, 1))
    assert texts(read("O\tso so\nO\tnot bad\n")) == [("so so", "O"), ("not bad", "O")]


def test_quotation_marks_in_a_tsv_file_without_quoting_are_words(read):
    assert read('word\ttag\n"\tO\n"\tO\nMia\tB-PER\n').sentences[0].words == ('"', '"', "Mia")


def test_the_scheme_and_the_encoding_can_be_stated(read):
    assert read("Mia I-PER\nruns O\n").repairs == 0
    assert read("Mia I-PER\nruns O\n", scheme="bio").repairs == 1
    assert read("Мия B-PER\n", "cp1251", encoding="cp1251").sentences[0].words == ("Мия",)
    assert read("Zoë B-PER\n", "cp1252").details == {"encoding": "cp1252"}


@pytest.mark.parametrize(
    "names", ["O\nB-PER\n", "1 B-PER\n0 O", '{"B-PER": 1, "O": 0}', '{"id2label": ["O", "B-PER"]}']
)
def test_numbers_are_named_by_a_label_file(read, tmp_path, names):
    (tmp_path / "names").write_text(names)
    assert entities(read("Mia 1\nruns 0\n", label_file=tmp_path / "names")) == MIA
    with pytest.raises(InputError, match="file:2: names has no label 3"):
        read("Mia 1\nruns 3\n", label_file=tmp_path / "names")


def test_overlaps_and_spans_within_words_are_resolved_with_warnings(read):
    reading = read(
        {"text": "Radio Oslo Oslofjord", "label": [[6, 10, "LOC"], [0, 10, "ORG"], [11, 15, "LOC"]]}
    )
    assert entities(reading) == [
        (("Radio", "Oslo", "Oslofjord"), [("ORG", "Radio Oslo"), ("LOC", "Oslofjord")])
    ]
    assert ["overlap" in reading.warnings[0], "whole words" in reading.warnings[1]] == [True, True]


def test_offsets_that_count_an_emoji_twice_are_understood(read):
    span = {"start": 3, "end": 6, "text": "Mia", "label": "PER"}
    assert entities(read({"text": "😀 Mia ran", "spans": [span]}))[0][1] == [("PER", "Mia")]


def test_an_abstract_is_split_but_never_within_an_entity(read):
    reading = read(
        "1|t|A title\n1|a|We saw Acme. Inc grow. It fell.\n1\t15\t24\tAcme. Inc\tORG\t-\n"
    )
    assert [len(s.words) for s in reading.sentences] == [2, 7, 3]
    assert entities(reading)[1][1] == [("ORG", "Acme . Inc")]


def test_the_ncbi_originals_have_their_published_mentions(corpora):
    for name, mentions in {"train": 5145, "develop": 787, "test": 960}.items():
        path = corpora / "ncbi-disease" / "pubtator" / f"NCBI{name}set_corpus.txt"
        if not path.exists():
            pytest.skip(f"OUTCLASS_DATA lacks {path.name}")
        sentences = read_file(path).sentences
        assert sum(len(each.annotations) for each in sentences) == mentions
        assert max(len(each.words) for each in sentences) < 250


def test_tacred_has_inclusive_ends_and_heads_from_one(read):
    record = {"token": ["Mia", "Berg", "left"], "relation": "no_relation"}
    record |= {"subj_start": 0, "subj_end": 1, "obj_start": 2, "obj_end": 2}
    record |= {"stanford_head": [2, 3, 0], "stanford_deprel": ["compound", "nsubj", "ROOT"]}
    (sentence,) = read([record]).sentences
    assert sentence.annotations[0].spans == (Span(0, 2), Span(2, 3))
    assert sentence.parse == Parse((1, 2, -1), ("compound", "nsubj", "ROOT"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\nyes, please,book\n", "file:2: this row has 3 cells"),
        ('text,label\n"yes,book\nno,oos\n', "Close each quote"),
        ("text,intent,category\na b,c,d\n", "is the label in 'intent' or 'category'"),
        ("my words,mood\nso so,meh\nvery fine,glad\n", "'mood' a label or a column's name"),
        ("Mia B-PER\nruns 0\nfar O\n", "file:2: '0' is not a tag"),
        ("Mia 1\nruns 0\n\nBo 1\n", "tags are numbers.*--label-file"),
        ({"tokens": ["a", "b"], "tags": ["O"]}, "a tag for each of the 2 words"),
        ({"text": "<e1>a</e1> <e2>b</e2>", "label": ["x", "y"]}, "several labels"),
        ({"text": "a b", "label": [[0, 9, "X"]]}, "not within the text's 3"),
        ({"text": "a b", "spans": [{"start": 0, "end": 1, "label": "X", "text": "b"}]}, "not 'b'"),
        ('{"text": "a", "label": "x"}\n{"text": "b" "label"}', "file:2: the JSON is broken"),
        ('{"text": "a", "label": "x"}\n// one more', "column 1, at '// one more'"),
        ('{"text": "a", "label": "x", "label": "y"}', "same key twice"),
        pytest.param("and O\n" * 10_001, "10,001 words, and the limit", id="long"),
        pytest.param('{"a":' * 101 + "1" + "}" * 101, "100 levels", id="deep"),
        pytest.param('{"a":' * 100_000, "100 levels", id="deeper"),
        pytest.param("<sentences>" * 101, "100 levels", id="deep XML"),
    ],
)
def test_an_ambiguous_or_faulty_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "file").open("wb") as stream:
        stream.truncate(FILE_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 500 MB"):
        read_file(tmp_path / "file")


def test_one_file_is_all_training_data(tmp_path):
    (tmp_path / "a.csv").write_text(INTENTS + "".join(f"room {n},book\n" for n in range(18)))
    info = describe_dataset("a", DatasetOptions(train=tmp_path / "a.csv"))
    assert info.sentences == {"train": 20, "dev": 0, "test": 0}
    assert (info.own, info.task.name, info.metric) == (True, "text", "micro-f1")
    assert info.universum == "out-of-scope"


def test_warnings_reach_the_dataset(tmp_path):
    (tmp_path / "a.csv").write_text(INTENTS + "not done,\nwho won,book\n")
    (tmp_path / "b.csv").write_text("text,label\nbook a room,book\n")
    options = DatasetOptions(train=tmp_path / "a.csv", test=tmp_path / "b.csv")
    assert load_dataset("a", options, Path()).warnings == (
        "train: texts that come again with another label (to give a text all of them, add "
        "--multi-label): 1, the first at line 5",
        "train: sentences with no label were left out: 1",
        "test: sentences that overlap with train, word for word: 1 of 1, the first with id 1",
    )


@pytest.mark.parametrize(
    "keys", [{"encoding": "hex"}, {"delimiter": "ab"}, {"scheme": "x"}, {"columns": "2"}]
)
def test_an_override_that_cannot_work_is_refused(keys):
    with pytest.raises(ValidationError, match=next(iter(keys))):
        DatasetOptions(train="a", **keys)
