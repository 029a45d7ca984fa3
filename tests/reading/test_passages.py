import json
import sys
from types import SimpleNamespace

import pytest
from writers import NUMBERED, table
from writers import SPAN_WRITERS as WRITERS

from outclass.formats import FORMATS, ReadOptions, read_file
from outclass.formats.detection import Format
from outclass.formats.unlabelled import read_passages
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import request
from outclass.runtime.sentences import PLACEHOLDER, Annotation, Span
from outclass.runtime.tasks import ASPECT, NER, RELATION, TASKS, TEXT
from outclass.runtime.words import tokenize


def passage(*arguments, **keywords):
    return next(iter(request(*arguments, **keywords).passages), None)


@pytest.fixture
def read(tmp_path):
    def read(content, task="ner", name="file.txt", aspects=None, format=None):
        (tmp_path / name).write_text(content)
        found = read_passages(
            tmp_path / name,
            ReadOptions(format, aspects, predicting=TASKS[task], tokenizer=tokenize),
        )
        for each in found:
            assert tuple(each.text[start:end] for start, end in each.offsets) == each.sentence.words
        return found

    return read


def test_markers_leave_the_text_and_become_spans():
    found = passage("<e2>Rain</e2>  made <e1>deep mud</e1>.", RELATION, None)
    assert found.text == "Rain  made deep mud."
    assert found.offsets == ((0, 4), (6, 10), (11, 15), (16, 19), (19, 20))
    assert found.sentence.annotations == (Annotation(PLACEHOLDER, (Span(2, 4), Span(0, 1))),)
    terms = passage("good <aspect>tea</aspect>, cold <aspect>tea</aspect>", ASPECT, "terms")
    assert [each.spans for each in terms.sentence.annotations] == [(Span(1, 2),), (Span(4, 5),)]


def test_a_tab_parts_a_pair_only_for_a_model_of_pairs():
    assert passage("a\tb", TEXT, pairs=False).sentence.words == ("a", "b")
    assert passage("a\tb\tc", TEXT).sentence.words == ("a", "b", "c")
    assert passage("\u200b ", TEXT) is None


def test_a_pair_is_a_tuple_or_has_a_tab():
    assert passage(("a b", "c"), TEXT, None) == passage("a b\tc", TEXT, None)
    assert passage("a b\tc", TEXT, None).sentence.second == ("c",)
    assert passage("a b\tfood", ASPECT, "categories").sentence.annotations[0].category == "food"
    assert passage(" \t", NER, None) is passage(" \t", TEXT, None) is None


@pytest.mark.parametrize(
    ("item", "task", "aspects", "message"),
    [
        ("<e1>a</e1> b", "relation", None, "once each"),
        ("<aspect> </aspect> b", "aspect", "terms", "put a word"),
        ("tea", "aspect", "terms", "mark each term"),
        ("tea", "aspect", "categories", "name the aspect category"),
        ("a\tb\tc", "aspect", "categories", "several tabs"),
        ("a \ud83d", "ner", None, "half of a character"),
        ("\tb", "text", None, "is blank"),
        (("a", "b"), "ner", None, "expected a text"),
        (None, "text", None, "expected a text or a pair"),
        pytest.param(
            "<aspect>a</aspect> " * 10_001, "aspect", "terms", "limit is 10,000", id="long"
        ),
    ],
)
def test_a_faulty_item_is_refused(item, task, aspects, message):
    with pytest.raises(InputError, match=message):
        passage(item, TASKS[task], aspects)


@pytest.mark.parametrize(
    "prose",
    [
        "Plan B\nType O\n",
        "Take B-12\nType O\n",
        "Well, fine\nYes, please\n",
        "text\nme later\n",
        "Review, comment, then merge\nDone\n",
        '[1] is cited\n{"so" it goes}\n',
        "<b>Hi</b> there\n",
    ],
)
def test_prose_is_never_a_data_file(read, prose):
    assert [each.text for each in read(prose)] == prose.splitlines()


@pytest.mark.parametrize("task", ["ner", "text"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Text\n"Mia  runs, fast"\n'),
        ("a.csv", "text\nMia  runs, fast\n"),
        ("a.tsv", "id\ttext\n1\tMia  runs, fast\n"),
        ("a.txt", "text;label\nMia  runs, fast;x\n"),
        ("a.txt", '{"text": "Mia  runs, fast"}\n'),
        ("a.jsonl", '{"text": "Mia  runs, fast", "label": [[0, 3, "PER"]]}\n'),
        ("a.json", '[{"data": {"body": "Mia  runs, fast"}}]'),
        ("a.txt", "1|t|Mia  runs, fast\n"),
    ],
)
def test_data_files_keep_their_text_and_need_no_labels(read, task, name, content):
    assert [each.text for each in read(content, task, name)] == ["Mia  runs, fast"]


def test_words_that_are_given_are_kept(read):
    assert read("U.S. B-LOC\nwins O\n")[0].sentence.words == ("U.S.", "wins")
    assert read("U.S.\nwins\n", name="a.conll")[0].sentence.words == ("U.S.", "wins")
    assert read('{"tokens": ["U.S.", "wins"]}')[0].sentence.words == ("U.S.", "wins")
    assert len(read("U.S. B-LOC\nwins O\n", format="raw")) == 2


def test_examples_come_from_files_without_labels(read):
    (relation,) = read('8\t"<e1>Rain</e1> made <e2>mud</e2>."\n', "relation")
    assert (relation.text, relation.sentence.id) == ("Rain made mud.", "8")
    (about,) = read("text,category\nFine tea,food\n", "aspect", "a.csv", "categories")
    assert about.sentence.annotations == (Annotation(PLACEHOLDER, category="food"),)
    with pytest.raises(InputError, match=r"file\.txt:2: .*once each"):
        read("<e1>a</e1> <e2>b</e2>\nplain\n", "relation")


CONLL = "Mia {B}\nHolm {I}\nleft O\n. O\n\nShe O\nmet O\nAda {B}\nin O\nthe O\nspring O\n"
ROWS = [("book a flight", "travel"), ("who won", "sport"), ("find a hotel", "travel")] * 2
MARKED = "<e1>Rain</e1> made <e2>mud</e2>"
LABELLED = {
    "underscores": CONLL.format(B="B_PER", I="I_PER"),
    "suffixes": CONLL.format(B="PER-B", I="PER-I"),
    "lower case": CONLL.format(B="b-PER", I="i-PER").replace(" O", " o"),
    "bare types": CONLL.format(B="PER", I="PER"),
    "short, with bare types": "Mia PER\nleft O\n\nOslo LOC\n",
    "numbers": CONLL.format(B=1, I=2).replace(" O", " 0"),
    "an unknown tag": CONLL.format(B="B-PER", I="I-PER") + "\nBo ?\n",
    "only entities": "Mia B-PER\nHolm I-PER\n\n" * 5,
    "bars": table([("text", "label"), *ROWS], "|"),
    "a title": table([["Open tickets"], [], ("text", "label"), *ROWS]),
    "a declared delimiter": "sep=;\n" + table([("text", "label"), *ROWS], ";"),
    "Markdown": "| text | label |\n|---|---|\n" + "".join(f"| {a} | {b} |\n" for a, b in ROWS),
    "flags": table([("text", "a", "b"), *((text, 1, n % 2) for n, (text, _) in enumerate(ROWS))]),
    "no header": table(ROWS),
    "no header, with tabs": table((row[::-1] for row in ROWS), "\t"),
    "pairs in JSON": json.dumps(ROWS),
    "fastText with tabs": "".join(f"__label__{label}\t{text}\n" for text, label in ROWS),
    "SemEval with spaces": f'1 "{MARKED}"\ncause\n',
    "SemEval without quotes": f"1\t{MARKED}\ncause\n",
    **{name: write([[(["Mia"], "PER"), (["left"], None)]] * 6) for name, write in WRITERS.items()},
}


@pytest.mark.parametrize("name", LABELLED)
def test_a_model_is_asked_about_the_words_that_it_learnt_from(tmp_path, name):
    (path := tmp_path / "test.txt").write_text(LABELLED[name])
    (tmp_path / "labels.txt").write_text("\n".join(NUMBERED))
    learnt = read_file(path)
    options = ReadOptions(predicting=learnt.task, aspects=learnt.aspects, pairs=False)
    asked = [found.sentence.words for found in read_passages(path, options)]
    left_out = [("Bo",)] * bool(learnt.left_out)
    assert asked == [sentence.words for sentence in learnt.sentences] + left_out


def test_a_ragged_line_is_refused_as_it_is_for_training(read):
    with pytest.raises(InputError, match=r"file\.txt:12: 'New York B-LOC' has 3 columns"):
        read(CONLL.format(B="B-PER", I="I-PER") + "New York B-LOC\n")


@pytest.mark.parametrize(
    "line", ["hi, {}", "news | {}", "it cost 1,000", "go to room 0", "Vitamin B-12"]
)
@pytest.mark.parametrize("task", ["ner", "text"])
def test_lines_that_end_alike_are_prose(tmp_path, task, line):
    lines = [f"{n} {line.format(name)}" for n, name in enumerate(["Mia", "Ada"] * 6)]
    (path := tmp_path / "a.txt").write_text("\n".join(lines))
    found = read_passages(path, ReadOptions(predicting=TASKS[task], pairs=False))
    assert [each.text for each in found] == lines


def test_a_marked_line_may_start_with_a_number(read):
    assert len(read(f"3 {MARKED}\n4 {MARKED}\n", "relation")) == 2


def test_a_format_needs_only_to_be_listed(read, monkeypatch):
    module = SimpleNamespace(read=lambda text, builder: builder.add_text(text.removeprefix("@@")))
    monkeypatch.setitem(sys.modules, "outclass.formats.readers.ats", module)
    monkeypatch.setitem(FORMATS, "ats", Format("ats", r"\A@@"))
    assert [each.text for each in read("@@who won", "text")] == ["who won"]
