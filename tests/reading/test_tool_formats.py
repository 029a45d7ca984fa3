"""brat, CoNLL-U, spaCy, Rasa, fastText and parallel files."""

import json

import pytest
from tool_files import ANNOTATIONS, CASES, RASA, TEXTS, TOOLS, WORDS, conllu, labelled, write

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.formats import ReadOptions, read_file
from outclass.model.spec import holds_examples
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import RELATION, TASKS

FOUND = {"ner": [("PER", "Mia Lund"), ("LOC", "Oslo")], "text": [("trip",), ("weather",)]}


@pytest.mark.parametrize(("tool", "task"), CASES)
def test_every_tool_gives_the_same_examples(tmp_path, tool, task):
    format, _, writer = TOOLS[tool]
    reading = read_file(writer(tmp_path), ReadOptions(task=TASKS[task], unannotated="negative"))
    assert (reading.format, reading.task.name, labelled(reading)) == (format, task, FOUND[task])
    assert [list(one.words) for one in reading.sentences] == WORDS


@pytest.mark.parametrize(
    ("tool", "task", "other"),
    [
        ("brat", "ner", "relation"),
        ("rasa", "text", "ner"),
        ("parallel", "text", "ner"),
        ("spacy json", "ner", "text"),
    ],
)
def test_a_file_with_two_tasks_names_the_one_not_read(tmp_path, tool, task, other):
    reading = read_file(path := TOOLS[tool][2](tmp_path))
    assert reading.task.name == task
    assert any(f"--task {other}" in warning for warning in reading.warnings)
    dataset = load_dataset("a", DatasetOptions(train=path, test=path, task=other), tmp_path)
    assert (dataset.task.name, dataset.splits["test"]) == (other, dataset.splits["train"])


@pytest.mark.parametrize(
    ("saved", "start"),
    [
        ("Hi\nMia", 3),
        ("Hi\r\nMia", 4),
        ("Hi\r\nMia", 3),
        ("Hi\nMia", 4),
        ("\ufeffHi\nMia", 4),
        ("He\u0301\nMia", 3),
    ],
)
def test_brat_offsets_are_counted_as_their_quotes_show(tmp_path, saved, start):
    path = write(tmp_path, {"a.txt": saved, "a.ann": f"T1\tPER {start} {start + 3}\tMia\r\n"})
    assert labelled(read_file(path)) == [("PER", "Mia")]


def test_brat_fragments_are_joined_only_across_white_space(tmp_path):
    marks = "T1\tORG 0 4;5 10\tAcme Tools\nT2\tPART 17 21;32 36\tleft hand\nA1\tNegated T2\n"
    write(tmp_path, {"a.txt": "Acme\nTools scans left and right hand", "a.ann": marks})
    reading = read_file(tmp_path)
    assert labelled(reading) == [("ORG", "Acme Tools"), ("PART", "left"), ("PART", "hand")]
    assert reading.warnings == (
        "entities with gaps were read as an entity for each part: 1, the first at line 2 of a.ann",
    )
    assert reading.sentences[0].origin.file == str(tmp_path / "a.ann")


def test_every_pair_of_a_brat_sentence_is_an_example(tmp_path):
    marks = (
        "T1\tPER 10 13\tMia\nT2\tGo 14 18\tleft\nT3\tPER 20 23\tShe\nE1\tGo:T2 Who:T1\n"
        "R1\tDoes Arg2:E1 Arg1:T1\n*\tSame T3 T1\n"
    )
    write(tmp_path, {"a.txt": "It rains. Mia left. She ran. So.", "a.ann": marks})
    reading = read_file(tmp_path, ReadOptions(task=RELATION))
    assert labelled(reading) == [("Does", "Mia", "left"), ("no_relation", "left", "Mia")]
    assert {one.words for one in reading.sentences} == {("Mia", "left", ".")}
    assert "one sentence were left out: 2, the first at line 6 of a.ann" in reading.warnings[-1]


@pytest.mark.parametrize(
    "misc",
    [
        ("name=B-PER|SpaceAfter=No", "name=I-PER", "name=O", "name=B-LOC"),
        ("NE=B-PER", "NE=L-PER", "_", "NE=U-LOC"),
        ("B-PER", "SpaceAfter=No|I-PER", "O", "B-LOC"),
        ("NE=PER_1-first_2", "NE=PER_1", "_", "NE=LOC_3"),
        ("Entity=(PER", "Entity=PER)", "_", "Entity=(LOC)"),
        ("Entity=(e1-PER-2(e2-name-1)", "Entity=e1)", "_", "Entity=(e3-LOC-1)"),
        ("Entity=(PER-1-new", "Entity=1)", "_", "Entity=(LOC-2-new)"),
        ("Entity=(PER-1", "Entity=PER-1)", "_", "Entity=(LOC-2)"),
    ],
)
def test_conllu_entities_in_each_notation(tmp_path, misc):
    first, second, third, last = misc
    rows = [("1-2", "MiaLund", "_"), (1, "Mia", first), (2, "Lund", second), ("2.1", "is", "_")]
    text = conllu(*rows, (3, "left", third), (4, "Oslo", last))
    reading = read_file(write(tmp_path, {"a.txt": text}))
    assert labelled(reading) == FOUND["ner"]
    assert reading.sentences[0].words == ("Mia", "Lund", "left", "Oslo")


def test_a_multiword_token_shares_its_tag_and_any_key_can_be_named(tmp_path):
    text = conllu(("1-2", "ab", "Kind=S-ORG"), (1, "a", "_"), (2, "b", "_"), (3, "c", "Kind=O"))
    reading = read_file(write(tmp_path, {"a.conllu": text}), ReadOptions(columns={"tag": "Kind"}))
    assert (labelled(reading), reading.repairs) == ([("ORG", "a b")], 0)


def test_ten_columns_with_a_column_of_tags_are_a_column_file(tmp_path):
    path = write(tmp_path, {"a.conllu": conllu((1, "Mia", "B-PER"), (2, "left", "O"))})
    assert (read_file(path).format, labelled(read_file(path))) == ("columns", [("PER", "Mia")])


def test_categories_that_are_all_false_mean_other(tmp_path):
    examples = [
        [text, {"cats": {"SPAM": value}}] for text, value in zip(TEXTS, (1, 0), strict=True)
    ]
    reading = read_file(write(tmp_path, {"a.json": json.dumps(examples)}))
    assert labelled(reading) == [("SPAM",), ("other",)]


def test_a_python_list_may_have_comments_and_named_labels(tmp_path):
    script = 'KIND = "PER"\nDATA = [  # two\n  ("Mia left", {"entities": [(0, 3, KIND)]}),\n]\n'
    reading = read_file(write(tmp_path, {"a.py": script}))
    assert (labelled(reading), reading.lines) == ([("PER", "Mia")], (3,))


def test_a_rasa_folder_is_read_as_its_files_with_examples(tmp_path):
    write(tmp_path, {"a.yml": RASA, "more/b.yaml": RASA, "rules.yml": "rules: []", "c.yml": ""})
    assert labelled(read_file(tmp_path)) == FOUND["text"] * 2


def test_rasa_examples_know_their_lines_and_are_no_experiment(tmp_path):
    assert read_file(path := write(tmp_path, {"nlu.yaml": RASA})).lines == (5, 11)
    assert holds_examples(path)
    assert not holds_examples(
        write(tmp_path, {"a.yaml": "name: a\ndatasets:\n  nlu:\n    train: b"})
    )


@pytest.mark.parametrize(
    ("names", "labels", "found"),
    [
        (("train_text.txt", "train_labels.txt"), "trip\nweather", FOUND["text"]),
        (("sentences.txt", "labels.txt"), "1\n0", [("1",), ("0",)]),
        (("text_dev.txt", "labels_dev.txt"), "B-PER I-PER O B-LOC O\nO O", FOUND["ner"]),
    ],
)
def test_parallel_files_with_other_names(tmp_path, names, labels, found):
    files = dict(zip(names, ("\n".join(map(" ".join, WORDS)), labels), strict=True))
    assert labelled(read_file(write(tmp_path, files))) == found


BOMB = "n0: &n0 [z]\n" + "".join(f"n{n + 1}: &n{n + 1} [*n{n}, *n{n}]\n" for n in range(40))
ONE_WORD = (1, "Mia", "SpaceAfter=No")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.ann": ANNOTATIONS}, "a.ann: its text is missing"),
        ({"a.ann": "\nT1\tPER 2 5\tMia", "a.txt": TEXTS[0]}, "a.ann:2: .*'Mia'.*was edited"),
        ({"a.ann": "T1\tPER\tMia", "a.txt": TEXTS[0]}, "a.ann:1: expected an id"),
        ({"a.txt": conllu(ONE_WORD)}, "no entities in its MISC column.*SpaceAfter.*parses"),
        ({"a.conllu": conllu((1, "Mia", "Entity=(PER"))}, ":1: the bracket .* has no partner"),
        ({"a.conllu": conllu(ONE_WORD, ONE_WORD)}, ":2: expected word 2"),
        (
            {"a.py": 'DATA = [("x", {"entities": []}),\n("y", open("z", "w"))]'},
            ":2: expected plain",
        ),
        ({"a.yml": RASA.replace('"entity"', '"kind"')}, ":5: .*names no entity type"),
        ({"a.json": '[["x", {"cats": {"a": NaN}}]]'}, ":1: .*from 0 to 1"),
        ({"a.yml": BOMB + RASA}, "expands beyond the limit"),
        ({"a.yml": RASA + "#" * 10_000_000}, "the limit for YAML"),
        ({"domain.yml": "intents:\n- trip\n"}, "no nlu key"),
        ({"label": "trip\n", "seq.in": TEXTS[0]}, "the labels of seq.in. Name that file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_refused_with_its_place(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_file(write(tmp_path, files))
