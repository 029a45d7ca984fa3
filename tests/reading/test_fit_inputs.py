"""What `fit` takes, as a command and from Python."""

from pathlib import Path

import pandas as pd
import pytest
from writers import lines, table

import outclass
from outclass.cli.fit import fit

DRINKS = ["hot tea", "some coffee please", "a glass of water", "cold milk now"]
TRIPS = ["the night train", "my bus is late", "fly to Oslo", "which ferry leaves"]


def test_several_files_of_any_formats_make_one_model(project, capsys):
    Path("a.csv").write_text(
        table([["note", "Kind", "Team"], *([t, "drink", "x"] for t in DRINKS)])
    )
    Path("b.jsonl").write_text(lines({"text": text, "label": ["trip"]} for text in TRIPS))
    flags = {"encoder": str(project.encoder), "columns": "label=Kind"}
    fit(Path("a.csv"), Path("model"), more=[Path("b.jsonl")], **flags)
    line = capsys.readouterr().out.splitlines()[0]
    assert line.startswith("Read 8 sentences for the task text, with 2 labels; columns: text=note")
    assert "not read: Team" in line
    expected = outclass.load("model").predict([DRINKS[0], TRIPS[0]])
    assert [result["label"] for result in expected] == ["drink", "trip"]
    assert (
        outclass.fit(["a.csv", Path("b.jsonl")], **flags).predict([DRINKS[0], TRIPS[0]]) == expected
    )
    with pytest.raises(outclass.InputError, match="no column 'Knid'"):
        outclass.fit(["b.jsonl", "b.jsonl"], columns="label=Knid")


def test_a_file_that_is_named_as_the_test_file_is_left_out(project, capsys):
    rows = [["text", "label"], *([t, "drink"] for t in DRINKS), *([t, "trip"] for t in TRIPS)]
    Path("train.csv").write_text(table(rows))
    Path("test.csv").write_text("text,label\nmy own words,secret\n")
    fit(Path("test.csv"), Path("model"), more=[Path("train.csv")], encoder=str(project.encoder))
    assert "trained on 8 sentences" in capsys.readouterr().out
    assert outclass.load("model").predict("my own words")[0]["label"] != "secret"


def test_a_question_names_keywords_and_labels_keep_their_type(project):
    frame = pd.DataFrame(zip(DRINKS + TRIPS, [-1, -1, 0, 0, 1, 1, 1, 1], strict=True))
    with pytest.raises(outclass.InputError, match=r"^record 1: .* keep='-1' or leave_out='-1'"):
        outclass.fit(frame, encoder=project.encoder)
    model = outclass.fit(frame, encoder=project.encoder, keep=-1)
    assert [result["label"] for result in model.predict([DRINKS[0], TRIPS[0]])] == [-1, 1]


def test_a_guessed_universum_is_a_warning_and_half_a_character_an_error(project):
    pairs = list(zip(DRINKS + TRIPS, ["drink"] * 4 + ["other"] * 4, strict=True))
    with pytest.warns(UserWarning, match="guessed from its name.*universum='other'"):
        outclass.fit(pairs, encoder=project.encoder)
    with pytest.raises(outclass.InputError, match=r"^record 9: .*half of a character"):
        outclass.fit([*pairs, ("a \ud83d", "drink")], encoder=project.encoder)
