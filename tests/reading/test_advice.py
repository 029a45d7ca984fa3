"""Each flag that a question or a warning offers is tried, and gives the reading that it names."""

import json
import re
import shlex

import pytest
import typer
from tool_files import write
from typer.testing import CliRunner
from writers import lines, table

from outclass.cli.inspect import inspect
from outclass.cli.score import score
from outclass.formats.errors import without_excerpts
from outclass.runtime.errors import InputError

TEXTS = ["pay my bill", "a bus to Ghent", "show my balance", "the night train"]
OTHERS = ["it is due", "it is far", "it is low", "it is late"]
LABELS, TEAMS = ["bank", "trip"] * 2, ["red", "red", "blue", "blue"]
BY_LABEL, BY_TEAM = {"bank": 2, "trip": 2}, {"blue": 2, "red": 2}
BOTH = BY_LABEL | BY_TEAM
_FLAG = re.compile(r"--[a-z-]+[ =](?:'[^']*'|(?:[^\s,.)]|[,.](?=\S))+)")


def csv(header="", **columns):
    return table(
        [header.split(",") if header else list(columns), *zip(*columns.values(), strict=True)]
    )


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(inspect)
    app.command()(score)

    def run(command):
        result = CliRunner().invoke(app, [*shlex.split(command), "--json"], catch_exceptions=False)
        return json.loads(result.stdout)

    return run


def answers(run, command):
    with pytest.raises(InputError) as raised:
        run(command)
    return [run(f"{command} {flag}") for flag in _FLAG.findall(str(raised.value))]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a": csv(text=TEXTS, intent=LABELS, category=TEAMS)}, [BY_LABEL, BY_TEAM, BOTH]),
        ({"a": csv("post,Target,Our view", a=TEXTS, b=TEAMS, c=LABELS)}, [BY_TEAM, BY_LABEL, BOTH]),
        ({"a": csv("text,label,label", a=TEXTS, b=LABELS, c=TEAMS)}, [BY_LABEL, BY_TEAM, BOTH]),
        ({"a": csv("id,text,x=1", a=range(4), b=TEXTS, c=LABELS)}, [BY_LABEL]),
        (
            {"a": csv(text=TEXTS, label=LABELS, v2=["bank"] * 4)},
            [BY_LABEL, {"bank": 4}, {"bank": 4, "trip": 2}],
        ),
        ({"a.csv": csv(Frage=TEXTS, Thema=LABELS)}, [BY_LABEL, BY_LABEL | {"Thema": 1}]),
        (
            {"a": csv(text=TEXTS, label=[-1, 0, 1, 1])},
            [{"1": 2, "-1": 1, "0": 1}, {"1": 2, "0": 1}],
        ),
        (
            {"a": csv(text=TEXTS, label=["N/A", *"xxy"])},
            [{"x": 2, "N/A": 1, "y": 1}, {"x": 2, "y": 1}],
        ),
        (
            {"a": csv(text=TEXTS, label=[1, 2, 2, 2]), "classes.txt": "bank\ntrip\nfood"},
            [{"food": 3, "trip": 1}, {"trip": 3, "bank": 1}],
        ),
        (
            {"a": csv(text=TEXTS, label=[-1, 0, 1, 1]), "labels.txt": "bad\nfair\ngood"},
            [{"fair": 2, "bad": 1}, {"good": 2, "bad": 1, "fair": 1}],
        ),
        ({"a": "Mia B-PER B-WHO\nleft O O\n"}, [{"PER": 1}, {"WHO": 1}]),
        ({"a": lines([{"words": ["Mia"], "a": ["B-X"], "b": ["B-Y"]}])}, [{"X": 1}, {"Y": 1}]),
    ],
)
def test_each_answer_about_the_labels(run, tmp_path, files, expected):
    found = answers(run, f"inspect {write(tmp_path, files).name}")
    assert [result["labels"] for result in found] == expected


def test_each_answer_about_the_text_keeps_the_flags_given_so_far(run, tmp_path):
    write(tmp_path, {"a.csv": csv(claim=TEXTS, proof=OTHERS, team=TEAMS, desk=LABELS)})
    found = answers(run, "inspect a.csv --columns label=team")
    assert [result["tokens"] for result in found] == [13, 12, 25]
    assert [result["labels"] for result in found] == [BY_TEAM] * 3


def test_a_column_that_decides_the_label_gets_a_question(run, tmp_path):
    write(tmp_path, {"a.csv": csv(text=TEXTS[:1] * 4, reply=OTHERS, label=LABELS)})
    assert [result["tokens"] for result in answers(run, "inspect a.csv")] == [24, 12]


@pytest.mark.parametrize(
    ("content", "key", "before", "after"),
    [
        (csv(question=TEXTS, answer=OTHERS, label=LABELS), "tokens", 13, 25),
        (csv(text=TEXTS, label=LABELS, team=TEAMS), "labels", BY_LABEL, BY_TEAM),
        (
            csv(text=TEXTS, label=LABELS, thing=["bill", "bus", "my", "train"]),
            "task",
            "text",
            "aspect",
        ),
        (
            csv(text=TEXTS, label=["?", *"xxy"]),
            "labels",
            {"x": 2, "y": 1},
            {"x": 2, "?": 1, "y": 1},
        ),
        (
            csv(text=TEXTS, label=["UNK", *"xxy"]),
            "labels",
            {"x": 2, "UNK": 1, "y": 1},
            {"x": 2, "y": 1},
        ),
        (
            lines([{"text": "to Oslo", "cats": ["go"], "entities": [[3, 7, "X"]]}]),
            "labels",
            {"X": 1},
            {"go": 1},
        ),
    ],
)
def test_the_flag_in_a_warning_reads_what_was_not_read(run, tmp_path, content, key, before, after):
    write(tmp_path, {"a": content})
    (flag,) = _FLAG.findall(" ".join((result := run("inspect a"))["warnings"]))
    assert (result[key], run(f"inspect a {flag}")[key]) == (before, after)


def test_documents_without_annotations_are_negatives_only_if_the_user_says_so(run, tmp_path):
    write(tmp_path, {"a.txt": "Mia", "a.ann": "T1\tPER 0 3\tMia", "b.txt": "Bo", "b.ann": ""})
    (flag,) = _FLAG.findall(" ".join((result := run("inspect ."))["warnings"]))
    assert (result["sentences"], run(f"inspect . {flag}")["sentences"]) == (1, 2)


def test_a_label_file_written_as_advised_names_the_right_numbers(run, tmp_path):
    write(tmp_path, {"a": csv(text=TEXTS, label=[5, 7, 7, 7]), "labels.txt": "bank\ntrip"})
    with pytest.raises(InputError, match="the number and then the name"):
        run("inspect a")
    write(tmp_path, {"labels.txt": "7 long trip\n5 bank"})
    assert run("inspect a")["labels"] == {"long trip": 3, "bank": 1}


def test_numbers_from_one_are_named_alike_in_every_file(run, tmp_path):
    files = {"a": csv(text=TEXTS, label=[1, 2, 3, 3]), "b": csv(text=TEXTS, label=[1, 2, 2, 2])}
    write(tmp_path, files | {"classes.txt": "bank\ntrip\nfood"})
    train, test = run("inspect a b")["splits"].values()
    assert (train["labels"], train["first_label"]) == ({"food": 2, "bank": 1, "trip": 1}, "1")
    assert test["labels"] == {"trip": 3, "bank": 1}
    assert run("score a b")["accuracy"] == 0.5


@pytest.mark.parametrize("name", ["prediction", "y_pred", "Predicted Label"])
@pytest.mark.parametrize("gold", ["a", "b", "a --columns label=label"])
def test_predictions_beside_the_gold_labels_are_scored(run, tmp_path, name, gold):
    both = csv(f"text,label,{name},pred_score", a=TEXTS, b=LABELS, c=["bank"] * 4, d=[0.5] * 4)
    write(tmp_path, {"a": csv(text=TEXTS, label=LABELS), "b": both})
    assert run(f"score {gold} b")["accuracy"] == 0.5


def test_predictions_under_an_unknown_name_get_a_question(run, tmp_path):
    both = csv(text=TEXTS, label=[0, 1, 0, 1], bert=[0, 0, 0, 1])
    write(tmp_path, {"a": csv(text=TEXTS, label=[0, 1, 0, 1]), "b": both})
    assert [result["accuracy"] for result in answers(run, "score a b")] == [1, 0.75]


def test_sentences_that_gold_leaves_out_are_not_scored(run, tmp_path):
    write(
        tmp_path, {"a": "Bo -\nran O\n\nMia B-X\nran O\n", "b": "Bo B-X\nran O\n\nMia B-X\nran O\n"}
    )
    assert run("score a b")["f1"] == 1


def test_a_warning_can_be_shared_without_the_text_that_it_quotes(run, tmp_path):
    record = {"text": 'Zoë\'s "Secretsen" of Secretø', "label": [[7, 13, "X"]]}
    write(tmp_path, {"a": lines([record]).encode("cp1252")})
    warnings = run("inspect a")["warnings"]
    assert [("Zo" in w or "Secret" in w) for w in warnings] == [True, True]
    shared = " ".join(map(without_excerpts, warnings))
    assert not re.search("Zo|Secret", shared)
    assert shared.endswith("part of a word: 1, the first at line 1")
