import json

import pytest
import typer
from typer.testing import CliRunner

from outclass.cli.inspect import inspect
from outclass.runtime.errors import InputError


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(inspect)

    def run(text, *options):
        (tmp_path / "file").write_text(text)
        arguments = [str(tmp_path / "file"), *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return run


def test_json_counts_entities_by_type(run):
    text = "Mia B-PER\nBerg I-PER\nin O\nOslo B-LOC\n\nAda B-PER\n"
    assert json.loads(run(text, "--json")) == {
        "task": "ner",
        "format": "columns",
        "scheme": "IOB2",
        "sentences": 2,
        "tokens": 5,
        "labels": {"PER": 2, "LOC": 1},
        "warnings": [],
    }


def test_the_layer_of_aspects_can_be_chosen(run):
    text = """<sentences><sentence><text>Fine tea.</text>
        <aspectTerm from="5" to="8" polarity="positive"/>
        <aspectCategory category="price" polarity="neutral"/></sentence></sentences>"""
    assert json.loads(run(text, "--json"))["labels"] == {"positive": 1}
    assert json.loads(run(text, "--json", "--aspects", "categories"))["labels"] == {"neutral": 1}


def test_labels_are_printed_as_they_are_written_and_warnings_shown(run):
    shown = run("Mia B-[/bold]:smile:\nin O\nOslo I-[red]\n")
    assert "[/bold]:smile:" in shown
    assert "[red]" in shown
    assert "repaired: 1, the first at line 3" in shown


def test_guesses_are_named_and_can_be_overridden(run):
    text = "body;topic;mood\nso so;tea;neutral\n"
    shown = json.loads(run(text, "--json", "--columns", "text=body,label=3"))
    assert (shown["task"], shown["format"], shown["delimiter"]) == ("text", "csv", "semicolon")
    assert (shown["columns"], shown["labels"]) == ("text=body,label=mood", {"neutral": 1})
    with pytest.raises(InputError, match="--encoding: unknown encoding"):
        run(text, "--encoding", "nonsense")


def test_several_files_are_compared(run, tmp_path):
    (tmp_path / "test").write_text("Mia B-PER\n\nOslo B-LOC\n")
    shown = json.loads(run("Mia B-PER\n", str(tmp_path / "test"), "--json"))
    assert [each["sentences"] for each in shown["splits"].values()] == [1, 2]
    overlap, missing = shown["warnings"]
    assert "overlap with train, word for word: 1 of 2" in overlap
    assert missing.endswith("missing from training are still scored: LOC")
    assert "warning: test:" in run("Mia B-PER\n", str(tmp_path / "test"))


def test_several_labels_are_counted_by_text(run):
    table = 'text,label\nbook it,book\nbook or not,"book, cancel"\nhello there,\nor not,stop\n'
    assert "add --multi-label" in run(table)
    result = json.loads(run(table, "--multi-label", "--json"))
    assert (result["task"], result["no_label"], result["several"]) == ("multi-label", 1, 1)
    assert result["labels"] == {"book": 2, "cancel": 1, "stop": 1}
    assert "book 2 50.0%" in " ".join(run(table, "--multi-label").split())
    with pytest.raises(InputError, match="Remove --multi-label"):
        run("Mia B-PER\nleft O\n", "--multi-label")
