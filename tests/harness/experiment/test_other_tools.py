"""Shots, the samples that other tools are given, and their predictions in a study."""

import csv
import json
import runpy
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest
from projects import ROOT
from seqeval.metrics import f1_score
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

from outclass.cli.samples import samples
from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.formats import read_file
from outclass.harness.experiment.caveats import score_warnings
from outclass.harness.experiment.contrasts import pair_cells
from outclass.harness.runs.inputs import RunData
from outclass.runtime.errors import InputError

TOOL = [{"name": "rival", "predictions": "answers"}]
RELATIONS = {"datasets": {"sample-relations": {}}, "baselines": ["text-vectors"], "sizes": None}
NOTES = {"notes": {"train": str(PACKAGE_DATA / "sample/ner/train.conll")}}


def index(project, **flags):
    samples(project.file, out=Path("samples"), **flags)
    with Path("samples/index.csv").open() as stream:
        return list(csv.DictReader(stream))


def records(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def answer_with_gold(project):
    Path("answers").mkdir()
    for row in (rows := index(project)):
        shutil.copy(f"samples/{row['test']}", f"answers/{row['name']}.jsonl")
    return rows


def test_shots_are_shared_by_all_heads_and_a_rare_label_is_named(project):
    plan = project.write(**RELATIONS, heads=["softmax", "coolu"], shots=[3, 22]).plan()
    ours, theirs = (RunData(plan.load("sample-relations"), e.run.spec).sample for e in plan.entries)
    assert ours == theirs
    assert list(Counter(s.annotations[0].label for s in ours).values()) == [3] * 7
    assert {cell.size for cell in plan.cells} == {"3-shot"}
    (skipped,) = plan.skipped
    assert "22 shots of sample-relations: the label 'Born-In(e2,e1)' has only 21" in str(skipped)
    assert project.write(**RELATIONS, shots=22, hide=["Born-In", "Works-For"]).plan().runs
    with pytest.raises(InputError, match=r"(?s)nothing can run.*and 5 more have under 23"):
        project.write(**RELATIONS, shots=23).plan()
    with pytest.raises(InputError, match="'shots' and 'sizes'"):
        project.write(shots=2).plan()


@pytest.mark.parametrize(
    "study",
    [
        {"shots": [2], "sizes": None, "test_size": 9, "hide": "LOC"},
        {"datasets": NOTES, "folds": 2, "tuning": {"dev_size": 7}},
        {"entity_share": [0.2], "sizes": [20]},
        {"datasets": {"sample-aspects": {}}, "baselines": ["classifier"]},
        RELATIONS | {"shots": [2], "evaluate_on": "dev"},
    ],
)
def test_the_files_hold_what_outclass_trains_on_and_scores(project, study):
    def content(sentences):
        return [(sentence.words, sentence.annotations) for sentence in sentences]

    rows, plan = index(project.write(partitions=2, **study)), project.plan()
    for row, entry in zip(rows, plan.entries, strict=True):
        data = RunData(plan.load(entry.cell.dataset), entry.run.spec)
        parts = {"train": data.sample, "test": data.gold(entry.evaluations[0])}
        if "tuning" in study:
            parts["dev"] = data.sentences(entry.run.dev)
        for part, sentences in parts.items():
            assert content(read_file(Path("samples", row[part])).sentences) == content(sentences)
        assert (row["size"], int(row["sentences"])) == (entry.cell.size, len(data.sample))


def test_only_untouched_samples_are_replaced_and_only_when_asked(project):
    (row,) = index(project.write())
    with pytest.raises(InputError, match="--overwrite"):
        index(project)
    assert len(index(project.write(partitions=2), overwrite=True)) == 2
    for path in (Path("samples/test/mine.txt"), Path("samples", row["train"])):
        path.write_text("mine")
        with pytest.raises(InputError, match="Name a new folder"):
            index(project, overwrite=True)
        assert path.read_text() == "mine"
        path.unlink()


def test_scikit_learn_is_the_reference_and_a_side_of_a_claim(project, monkeypatch):
    claim = "{statement: It wins, candidate: softmax, reference: rival, where: {baseline: tagger}}"
    Path("claims.yaml").write_text(f"claims: {{wins: {claim}}}")
    study = {"sizes": [10, 30], "partitions": 3, "test_size": 40, "claims": "claims.yaml"}
    rows = index(project.write(external=TOOL, reference="rival", **study))
    monkeypatch.setattr(sys, "argv", ["", "samples", "answers"])
    runpy.run_path(ROOT / "examples/sklearn_tool.py")
    project.compute()

    def tags(path):
        return [record["ner_tags"] for record in records(path)]

    runs = project.table("runs").query("metric == 'f1'")
    scores = runs.pivot(index=["size", "partition"], columns="head", values="value")
    expected = [
        f1_score(tags(f"samples/{r['test']}"), tags(f"answers/{r['name']}.jsonl")) for r in rows
    ]
    assert scores.rival.tolist() == pytest.approx(expected)
    assert max(expected) > 0.2
    gains = (scores.softmax - scores.rival).groupby("size").mean()
    compared = project.table("comparisons").query("metric == 'f1'")
    assert compared[["head", "reference", "n"]].values.tolist() == [["softmax", "rival", 3]] * 2
    assert compared.difference.tolist() == pytest.approx(gains.tolist())
    (verdict,) = project.table("claims").itertuples()
    assert (verdict.ours, verdict.pairs) == (pytest.approx(gains.mean()), 6)


def test_a_tool_answers_each_fold_and_is_a_side_of_compare(project):
    study = {"heads": ["softmax", "crf"], "folds": 2, "compare": [["crf", "rival"]]}
    answer_with_gold(project.write(NOTES, external=TOOL, **study))
    plan = project.plan()
    pairs = {(first.head, second.head) for first, second in pair_cells(plan.cells, plan.contrasts)}
    assert pairs == {("crf", "rival"), ("crf", "softmax"), ("rival", "softmax")}
    project.write(NOTES, external=TOOL, folds=2).compute()
    assert set(project.table("runs").query("head == 'rival'").value) == {1}


def test_missing_stale_doubled_and_mismatched_predictions_are_named(project):
    first, second = answer_with_gold(project.write(external=TOOL, partitions=2))
    file = Path(f"answers/{second['name']}.jsonl")
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(InputError, match=rf"{file.name}: the number of sentences is 69, .* 70"):
        score_warnings(project.plan())
    shutil.copy(file, twin := file.with_suffix(".conll"))
    with pytest.raises(InputError, match="Keep one"):
        project.plan()
    file.unlink()
    twin.unlink()
    with pytest.raises(InputError, match=rf"for 1 of 2 samples, such as {second['name']}\. Write"):
        project.plan()
    with pytest.raises(InputError, match=f"{first['name']}.jsonl was made for other data"):
        project.write(external=TOOL, partitions=2, test_size=9).plan()


@pytest.mark.parametrize(
    ("measure", "message"), [("score", "for each partition"), ("auc", "only a score")]
)
def test_a_claim_that_a_tool_cannot_serve_is_refused(project, measure, message):
    claim = f"{{statement: It wins, candidate: softmax, reference: rival, measure: {measure}}}"
    Path("claims.yaml").write_text(f"claims: {{wins: {claim}}}")
    tool = {"name": "rival", "predictions": str(PACKAGE_DATA / "sample/ner/test.conll")}
    with pytest.raises(InputError, match=message):
        project.write(external=[tool], partitions=2, claims="claims.yaml").plan()


def test_a_study_of_several_labels_has_shots_ensembles_typos_and_a_tool(project, monkeypatch):
    words = {"card": "bank card", "loan": "student loan", "fee": "monthly fee"}
    sets = [[], ["card"], ["loan"], ["fee"], ["card", "fee"], ["card", "loan"]]
    for split, count in (("train", 36), ("test", 12)):
        rows = (
            {"text": f"about {' and '.join(map(words.get, own))} {split} {n}", "labels": own}
            for n, own in enumerate(sets * (count // 6))
        )
        Path(f"{split}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    topics = {"topics": {"train": "train.jsonl", "test": "test.jsonl", "multi_label": True}}
    study = {"baselines": ["text-vectors"], "heads": ["ova-bce"], "sizes": None, "shots": [3]}
    study |= {"ensemble": 2, "robustness": {"transformations": ["typos"]}, "external": TOOL}
    (row,) = index(project.write(topics, **study))
    gold = [record["labels"] for record in records(f"samples/{row['test']}")]
    monkeypatch.setattr(sys, "argv", ["", "samples", "answers"])
    runpy.run_path(ROOT / "examples/sklearn_tool.py")
    guesses = records(f"answers/{row['name']}.jsonl")
    guesses[4]["labels"] = ["card"]  # It lacks a label, so that the score is not perfect.
    Path(f"answers/{row['name']}.jsonl").write_text("".join(json.dumps(g) + "\n" for g in guesses))
    project.compute()

    runs = project.table("runs").query("metric == 'f1'")
    assert (set(runs.status), set(runs.test_set), len(runs)) == ({"ok"}, {"test", "typos"}, 5)
    binarise = MultiLabelBinarizer().fit(gold).transform
    expected = metrics.f1_score(
        binarise(gold), binarise(g["labels"] for g in guesses), average="micro"
    )
    assert 0.5 < expected < 1
    assert runs.query("head == 'rival'").value.tolist() == [pytest.approx(expected)]
