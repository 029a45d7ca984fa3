import pytest

from outclass.formats import ReadOptions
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
