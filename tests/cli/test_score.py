import json

import pytest
import typer
from typer.testing import CliRunner

from outclass.cli.score import score
from outclass.errors import InputError

PERSON = "Mia B-PER\nBerg I-PER\nruns O\n"
RELATIONS = (
    '1\t"<e1>Rain</e1> made <e2>mud</e2>."\nCause(e1,e2)\n\n'
    '2\t"<e1>Mud</e1> from <e2>rain</e2>."\nCause(e2,e1)\n\n'
    '3\t"<e1>Tea</e1> or <e2>milk</e2>?"\nOther\n'
)


def aspects(**polarities):
    marks = (f'<aspectCategory category="{k}" polarity="{v}"/>' for k, v in polarities.items())
    return f"<sentences><sentence><text>Fine.</text>{''.join(marks)}</sentence></sentences>"


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(score)

    def run(gold, predicted, *options):
        (tmp_path / "gold").write_text(gold)
        (tmp_path / "pred").write_text(predicted)
        arguments = [str(tmp_path / "gold"), str(tmp_path / "pred"), *options]
        shown = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
        return json.loads(shown) if "--json" in options else " ".join(shown.split())

    return run


@pytest.mark.parametrize(
    ("options", "mode", "f1"), [((), "lenient", 1), (("--strict",), "strict", 0)]
)
def test_the_mode_and_the_repairs_are_shown(run, options, mode, f1):
    predicted = PERSON.replace("B-", "I-")
    result = run(PERSON, predicted, "--json", *options)
    assert (result["f1"], result["mode"], result["repairs"]) == (f1, mode, 1)
    shown = run(PERSON, predicted, *options)
    assert all(part in shown for part in (f"f1 {f1}.0000", f"mode {mode}", "IOB2 repairs 1"))


def test_predictions_may_use_another_scheme(run):
    result = run(PERSON, PERSON.replace("I-", "E-"), "--json", "--strict")
    assert (result["f1"], result["scheme"], result["repairs"]) == (1, "BIOES", 0)


def test_relations_are_scored_from_answers_in_any_order_or_from_a_whole_file(run):
    answers = run(RELATIONS, "3\tOther\r\n1\tCause(e1,e2)\r\n2\tCause(e1,e2)\r\n", "--json")
    assert (answers["metric"], answers["f1"]) == ("semeval-f1", 0.5)
    assert run(RELATIONS, RELATIONS.replace("(e2,e1)", "(e1,e2)"), "--json") == answers
    key = "1\tCause(e1,e2)\n2\tCause(e2,e1)\n3\tOther\n"
    assert run(key, key.replace("(e2,e1)", "(e1,e2)"), "--json") == answers


def test_aspects_are_matched_by_what_they_are_about(run):
    gold = aspects(food="positive", price="neutral", staff="negative")
    predicted = aspects(staff="negative", price="[red]", food="positive")
    result = run(gold, predicted, "--json")
    assert result["accuracy"] == pytest.approx(2 / 3)
    assert "count as wrong: [red]" in run(gold, predicted)


def test_an_unusual_universum_is_asked_for(run):
    gold = RELATIONS.replace("(e1,e2)", "").replace("(e2,e1)", "").replace("Other", "rest")
    answers = "1 Cause\n2 rest\n3 rest\n"
    with pytest.raises(InputError, match="--universum"):
        run(gold, answers)
    assert run(gold, answers, "--json", "--universum", "rest")["f1"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        (PERSON, PERSON.replace("Berg", "Borg"), "pred:1: word 2 .* is 'Borg', but 'Berg'"),
        (PERSON, "Mia B-PER\nBerg I-PER\n", "word 3 .* is missing, but 'runs'"),
        (PERSON + "\n" + PERSON, PERSON, "sentences is 1, but in the gold file 2"),
        (RELATIONS, "1\tOther\n3\tOther\n", "1 of 3 ids have no prediction, first 2"),
        (RELATIONS, "1\tOther\n9\tOther\n", "pred:2: the gold file has no id 9"),
        (RELATIONS, "1\tOther\n1\tOther\n", "pred:2: id 1 is also at line 1"),
        ("1\tCause\n", "1\tCause(e1,e2)\n", "the gold file's have none"),
        (RELATIONS, "Other\n", "pred:1: expected an id"),
        (aspects(food="neutral"), aspects(price="neutral"), "other arguments or aspects"),
    ],
)
def test_predictions_that_do_not_align_are_refused(run, gold, predicted, message):
    with pytest.raises(InputError, match=message):
        run(gold, predicted)


def test_texts_are_scored_without_the_universum_unless_by_accuracy(run):
    gold = "text,label\na,book\nb,book\nc,oos\nd,oos\n"
    predicted = gold.replace("b,book", "b,oos")
    assert run(gold, predicted, "--json")["f1"] == pytest.approx(2 / 3)
    assert run(gold, predicted, "--json", "--metric", "accuracy")["accuracy"] == 0.75


def test_character_spans_are_compared_even_if_they_cut_words_differently(run):
    gold = '{"text": "Mia at Oslofjord", "label": [[0, 3, "PER"], [7, 11, "LOC"]]}'
    assert run(gold, gold.replace("11", "16"), "--json")["f1"] == 0.5
