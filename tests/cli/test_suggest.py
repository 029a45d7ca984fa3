"""`outclass suggest`."""

import json
from pathlib import Path

import pytest

import outclass
from outclass.cli.fit import fit
from outclass.cli.suggest import suggest
from outclass.formats import read_file
from outclass.methods.registry import baselines, head_spec, heads
from outclass.methods.setup import resolve
from outclass.model import suggest as suggesting
from outclass.runtime.decoders import decode
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import Passage
from outclass.runtime.sentences import fingerprint
from outclass.training import steps
from outclass.training.contract import suitable_datasets

STARTS = {"drink": "some hot tea and coffee", "travel": "the bus and the train"}
CLEAR = [f"{start} {end}" for start in STARTS.values() for end in ("here", "soon", "first")]
MIXED = "hot tea and the train"


@pytest.fixture(scope="module")
def model(tmp_path_factory, toy_encoder):
    folder = tmp_path_factory.mktemp("suggest")
    ends = ("please", "now", "today", "again", "then")
    rows = [f"{start} {end},{label}" for label, start in STARTS.items() for end in ends]
    (folder / "intents.csv").write_text("\n".join(["text,label", *rows]))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr("outclass.model.pipeline.limit_threads", lambda threads: None)
        fit(folder / "intents.csv", folder / "model", encoder=str(toy_encoder))
    return folder / "model"


@pytest.fixture
def pool(project):
    known_and_repeated = ["Some hot tea  and coffee NOW", "", CLEAR[0].upper()]
    (path := Path("pool.txt")).write_text("\n".join([*CLEAR, MIXED, *known_and_repeated]))
    return path


def texts(lines):
    return [json.loads(line)["text"] for line in lines.splitlines()]


def test_the_pools_ids_and_letters_are_kept(model, project, capsys):
    rows = {"T-7": "чай и кофе", "T-9": MIXED}
    Path("pool.csv").write_text("id,text\n" + "".join(f"{k},{v}\n" for k, v in rows.items()))
    suggest(model, Path("pool.csv"), 2)
    printed = capsys.readouterr().out
    assert {row["id"]: row["text"] for row in map(json.loads, printed.splitlines())} == rows
    assert "чай" in printed
    suggest(model, Path("pool.csv"), 2, out := Path("next.json"), "label-studio")
    assert {
        task["data"]["id"]: task["data"]["text"] for task in json.loads(out.read_text())
    } == rows


def test_the_doubtful_text_is_first_and_known_ones_never_come(model, pool, capsys):
    suggest(model, pool, 50, out := Path("next.jsonl"))
    assert "Chose 7 of 7 new items" in capsys.readouterr().err
    first, *others = chosen = texts(out.read_text())
    assert (first, sorted(others)) == (MIXED, sorted(CLEAR))
    predicted = [one["label"] for one in outclass.load(model).predict(chosen)]
    assert [one.annotations[0].label for one in read_file(out).sentences] == predicted


def test_earlier_suggestions_can_be_left_out(model, pool, capsys):
    suggest(model, pool, 3, sent := Path("sent.json"), to="label-studio")
    suggest(model, pool, 50, labelled=[sent])
    earlier = [task["data"]["text"] for task in json.loads(sent.read_text())]
    assert len(earlier) == 3
    assert sorted(earlier + texts(capsys.readouterr().out)) == sorted([*CLEAR, MIXED])


def test_corrected_suggestions_train_a_model_that_does_not_ask_for_them_again(
    model, pool, toy_encoder, capsys, monkeypatch
):
    monkeypatch.setattr("outclass.model.pipeline.limit_threads", lambda threads: None)
    suggest(model, pool, 7, out := Path("next.jsonl"))
    *checked, unread = map(json.loads, out.read_text().splitlines())
    checked[0]["label"] = ["both"]
    out.write_text("\n".join(map(json.dumps, checked)))
    fit(out, better := Path("better"), encoder=str(toy_encoder))
    assert "both" in json.loads((better / "model.json").read_text())["labels"]
    capsys.readouterr()
    suggest(better, pool, 50, labelled=[model.with_name("intents.csv")])
    assert texts(capsys.readouterr().out) == [unread["text"]]


def test_a_released_model_warns_that_it_cannot_tell_its_training_texts(pool, capsys):
    (old,) = (Path(__file__).parents[1] / "formats/format-1/results/runs").glob("*/model")
    suggest(old, pool, 2)
    told = capsys.readouterr()
    assert "--labelled" in told.err
    assert len(texts(told.out)) == 2


def test_refusals_leave_files_as_they_are(model, pool, monkeypatch):
    (mine := Path("mine.jsonl")).write_text("corrected")
    monkeypatch.setattr("outclass.cli.suggest.LARGEST_POOL", 10)
    Path("large.txt").write_text("tea\n" * 11)
    for source, options, message in [
        (pool, {"out": mine}, "add --overwrite"),
        (pool, {"out": mine, "labelled": [mine], "overwrite": True}, "overwrite the input"),
        (pool, {"out": Path("a.jsonl"), "to": "label-studio"}, "ends in .json"),
        (pool, {"to": "labelstudio"}, "Did you mean 'label-studio'"),
        (model.with_name("intents.csv"), {}, "labelled already"),
        (Path("large.txt"), {}, "may have 10 items"),
    ]:
        with pytest.raises(InputError, match=message):
            suggest(model, source, 1, **options)
    assert mine.read_text() == "corrected"


PAIRS = [(name, "softmax") for name in baselines] + [
    (next(baseline for baseline in baselines if suitable_datasets(baseline, name)), name)
    for name in heads
    if name != "softmax" and not head_spec(name).derived_from
]


@pytest.mark.parametrize(("baseline", "head"), PAIRS)
def test_every_method_chooses_alike_in_any_batches(
    baseline, head, toy_encoder, tmp_path, monkeypatch
):
    for dataset in suitable_datasets(baseline, head)[: None if head == "softmax" else 1]:
        sample = dataset.splits["train"]
        setup = resolve(baseline, head, len(sample), training={"epochs": 1})
        model = steps.fit(setup, toy_encoder, dataset, sample, 0).model
        passages = [Passage("", dataset.task.without_labels(one), ()) for one in sample]
        items = suggesting.new_items(passages, fingerprint(sample[0]).__eq__)
        asked = sum(1 if dataset.task.finds else len(one.annotations) for one in sample[1:])
        assert len(items) == asked

        chosen = [one.sentence for one in suggesting.suggest(model, items, 3)]
        assert len(set(chosen)) == 3
        assert chosen == decode(chosen, model.score(chosen))
        with monkeypatch.context() as patch:
            patch.setattr(model, "words_at_once", 20)
            patch.setattr(suggesting, "_ENCODED_WORDS", 20)
            assert [one.sentence for one in suggesting.suggest(model, items, 3)] == chosen
