import json

import pytest
import typer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.preprocessing import MultiLabelBinarizer
from typer.testing import CliRunner

from outclass.cli.score import score
from outclass.runtime.errors import InputError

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


def results(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def place(start, end, label=None):
    return {"start": start, "end": end} | ({"label": label, "score": 0.9} if label else {})


def test_nested_spans_count_on_both_sides(run):
    flat = '{"text": "Ann left Kiel Port Trust", "labels": [[0, 3, "PER"], [9, 24, "ORG"]]}'
    nested = flat.replace("]]", '], [9, 13, "LOC"], [14, 18, "PER"]]')
    assert [run(flat, nested, "--json")[name] for name in ("precision", "recall")] == [0.5, 1]
    assert [run(nested, flat, "--json")[name] for name in ("precision", "recall")] == [1, 0.5]


def test_the_universum_is_named_and_can_be_none(run):
    gold = "text,label\na,NA\nb,EU\nc,NA\nd,SA\n"
    predicted = gold.replace("EU", "SA")
    assert run(gold, predicted, "--json")["accuracy"] == 0.75
    gold, predicted = gold.replace("NA", "oos"), predicted.replace("NA", "oos")
    assert "universum oos, by its name. If that is wrong, add --universum" in run(gold, predicted)
    for name in ("none", "(none)"):
        result = run(gold, predicted, "--json", "--universum", name)
        assert (result["universum"], result["accuracy"]) == (None, 0.75)


def test_a_high_f1_does_not_hide_an_accepted_universum(run):
    gold = "text,label\n" + "a,book\n" * 40 + "b,oos\nc,oos\nd,oos\n"
    predicted = gold.replace("b,oos", "b,book").replace("c,oos", "c,book")
    shown = run(gold, predicted)
    assert "f1 0.9756" in shown
    assert "oos (Universum) 1.0000 0.3333 0.5000 3" in shown
    assert "1 book 40 . 2 oos 2 1" in shown
    assert "only 33.3% of the Universum (oos)" in shown
    assert list(run(gold, predicted, "--json")["per_label"]) == ["book"]


def test_of_many_labels_the_most_frequent_mistakes_are_listed(run):
    gold = "text,label\n" + "".join(f"a{n},l{n // 2}\n" for n in range(2000))
    shown = run(gold, gold.replace(",l7\n", ",l9\n"))
    assert shown.endswith("count l7 l9 wrong label 2")


def test_entities_from_predict_are_matched_by_their_characters(run):
    gold = "U.S. B-LOC\nfans O\nof O\nAC B-ORG\nMilan I-ORG\n\nOslo-based O\nMia B-PER\n"
    predicted = results(
        {"text": "U.S. fans of AC Milan", "entities": [place(0, 4, "LOC"), place(16, 21, "ORG")]},
        {"text": "", "line": 6, "entities": []},
        {"text": "Oslo-based  Mia", "entities": [place(0, 4, "LOC"), place(12, 15, "ORG")]},
    )
    result = run(gold, predicted, "--json", "--columns", "word=1,tag=2")
    assert result["entity_errors"] == {
        "correct": 1,
        "missed": 0,
        "spurious": 1,
        "wrong_type": 1,
        "wrong_boundary": 1,
    }
    assert (result["precision"], result["recall"]) == (1 / 4, 1 / 3)


def test_texts_from_predict_may_be_blank_unlabelled_or_unanswered(run):
    gold = "body,topic\nbook it,book\n,\nnot sure,\nsing,oos\npay up,pay\n"
    answers = {"book it": "book", "": None, "not sure": "pay", "sing": None, "pay up": None}
    predicted = results(*({"text": k, "label": v, "score": None} for k, v in answers.items()))
    result = run(gold, predicted, "--json", "--columns", "text=body,label=topic")
    assert (result["precision"], result["recall"]) == (1, 0.5)
    assert [result["universum_scores"][name] for name in ("precision", "recall")] == [0.5, 1]
    with pytest.raises(InputError, match=r"no prediction for the gold sentence at line 5, 'sing'"):
        run(gold, predicted.replace("sing", "song"), "--columns", "text=body,label=topic")


def test_relations_and_aspects_from_predict(run):
    def relation(text, label, first, second):
        found = {"label": label, "score": 0.5, "arguments": [place(*first), place(*second)]}
        return {"text": text, "relations": [found]}

    predicted = results(
        relation("Rain made mud.", "Cause(e1,e2)", (0, 4), (10, 13)),
        relation("Mud from rain.", "Cause(e1,e2)", (0, 3), (9, 13)),
        relation("Tea or milk?", "Other", (0, 3), (7, 11)),
    )
    assert run(RELATIONS, predicted, "--json")["f1"] == 0.5
    with pytest.raises(InputError, match="pred:3: expected a start and an end"):
        run(RELATIONS, predicted.replace("11", "99"))
    with pytest.raises(InputError, match="task is relation, but gold's is ner"):
        run(PERSON, predicted)
    found = [{"label": "positive", "score": 0.5, "category": name} for name in ("staff", "food")]
    gold = aspects(food="positive", staff="negative")
    assert run(gold, results({"text": "Fine.", "aspects": found}), "--json")["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("gold", "record", "options"),
    [
        ({"text": "a", "label": 1}, {}, ()),
        ({"text": "a", "text2": "b", "label": "x"}, {}, ()),
        ({"text": "<e1>a</e1> <e2>b</e2>", "label": "x"}, {}, ()),
        ({"text": "a", "tag": "x"}, {"label": "y"}, ("--columns", "label=tag")),
    ],
)
def test_another_tools_scores_do_not_pass_for_those_of_predict(run, gold, record, options):
    predicted = results(gold | record | {"score": 0.5})
    assert run(results(gold), predicted, "--json", "--universum", "none", *options)["accuracy"] == 1


SETS = {
    "gold": [["card"], ["card", "fee"], [], ["post"], ["fee", "post"], [], ["card"]],
    "predicted": [["card"], ["fee"], ["post"], [], ["fee", "post"], [], ["card", "new"]],
}


def label_sets(side, record=lambda labels: {"labels": labels}):
    records = ({"text": f"text {n}"} | record(labels) for n, labels in enumerate(SETS[side]))
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    "predicted",
    [
        label_sets("predicted"),
        label_sets("predicted", lambda own: {"labels": [{"label": n, "score": 0.9} for n in own]}),
        label_sets("predicted", lambda own: {"label": "|".join(own)}),
        label_sets("predicted", lambda own: {n: n in own for n in ("card", "fee", "new", "post")}),
        label_sets("predicted", lambda own: {"label": ["card"], "predicted": own}),
        "\n".join(label_sets("predicted").split("\n")[::-1]),
    ],
    ids=["lists", "predict", "cells", "flags", "beside gold", "reversed"],
)
def test_several_labels_are_scored_as_by_scikit_learn(run, predicted):
    encode = MultiLabelBinarizer().fit(SETS["gold"] + SETS["predicted"]).transform
    sides = encode(SETS["gold"]), encode(SETS["predicted"])
    result = run(label_sets("gold"), predicted, "--json")
    assert (result["task"], result["metric"]) == ("multi-label", "micro-f1")
    assert result["f1"] == pytest.approx(f1_score(*sides, average="micro"))
    assert result["macro_f1"] == pytest.approx(f1_score(*sides, average="macro"))
    assert result["exact_match"] == pytest.approx(accuracy_score(*sides))


def test_no_label_may_be_predicted_or_named(run):
    for nothing in ({"labels": []}, {"predicted": []}, {"label": ""}):
        result = run(label_sets("gold"), label_sets("gold", lambda _, n=nothing: n), "--json")
        assert (result["f1"], result["exact_match"]) == (0, pytest.approx(2 / 7))
    named = label_sets("gold", lambda own: {"labels": own or ["other"]})
    shown = run(named, label_sets("gold"), "--universum", "other")
    assert "f1 1.0000" in shown
    assert "exact match 1.0000" in shown


IDS, TRUE, GUESSED = ["T-9", "T-2", "T-5", "T-1"], list("abab"), list("abbb")


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def studio(name, text, label):
    result = [{"from_name": "about", "to_name": "text", "value": {"choices": [label]}}]
    return {"id": name, "data": {"text": text}, "annotations": [{"result": result}]}


EXAMPLES = [(name, f"about {name}", label) for name, label in zip(IDS, TRUE, strict=True)]
GOLD_WITH_IDS = {
    "csv": "ticket_id,text,label\n" + "".join(",".join(row) + "\n" for row in EXAMPLES),
    "json": json_lines({"id": n, "text": t, "label": a} for n, t, a in EXAMPLES),
    "studio": json_lines(studio(*row) for row in EXAMPLES),
    "prodigy": json_lines(
        {"id": n, "text": t, "accept": [a], "answer": "accept"} for n, t, a in EXAMPLES
    ),
    "relations": json_lines(
        {"id": n, "text": f"<e1>a</e1> {t} <e2>b</e2>", "label": a} for n, t, a in EXAMPLES
    ),
}


@pytest.mark.parametrize("gold", GOLD_WITH_IDS)
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{}\t{}\n"),
        ("id,label\n", "{},{}\n"),
        ("ID\tprediction\tscore\n", "{}\t{}\t0.5\n"),
        ("", '{{"id": "{}", "label": "{}"}}\n'),
    ],
)
def test_predictions_may_have_only_ids_and_labels(run, gold, header, row):
    predicted = header + "".join(
        row.format(*pair) for pair in sorted(zip(IDS, GUESSED, strict=True))
    )
    result = run(GOLD_WITH_IDS[gold], predicted, "--json", "--universum", "none")
    assert result["accuracy"] == accuracy_score(TRUE, GUESSED)


@pytest.mark.parametrize(
    "predicted",
    [
        "3\t\n2\tb,a\n1\tb\n",
        "id,a,b\n3,0,0\n2,1,1\n1,0,1\n",
        json_lines({"id": n, "labels": own} for n, own in [(3, []), (2, ["a", "b"]), (1, ["b"])]),
    ],
)
def test_ids_may_have_several_labels_or_none(run, predicted):
    gold = json_lines({"text": f"a text {n}", "labels": list(n)} for n in ("ab", "a", "b"))
    expected = f1_score([[1, 1], [1, 0], [0, 1]], [[0, 1], [1, 1], [0, 0]], average="micro")
    assert run(gold, predicted, "--json")["f1"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("names", "predicted", "message"),
    [
        ("12", "1,a\n", "ids have no prediction, first 2"),
        ("12", "0,a\n1,b\n", "pred:2: the gold file has no id 0"),
        ("12", "1,a\n2,a\n1,b\n", "pred:4: id 1 has two predictions"),
        ("11", "1,a\n", "the gold file has id 1 twice"),
    ],
)
def test_ids_must_match(run, names, predicted, message):
    with pytest.raises(InputError, match=message):
        run("id,text,label\n{},one text,a\n{},another,b\n".format(*names), f"id,label\n{predicted}")


def test_texts_that_look_like_ids_are_texts(run):
    gold = "text,label\nA12,a\nB7,b\nC3,a\n"
    assert run(gold, "A12\ta\nB7\ta\nC3\ta\n", "--json")["accuracy"] == pytest.approx(2 / 3)
