import json

import pytest
from projects import ROOT
from typer.testing import CliRunner

from outclass.cli.app import app

FILE = ROOT / "examples/requests.jsonl"


def test_a_study_of_texts_with_several_labels(project):
    records = list(map(json.loads, FILE.read_text().splitlines()))
    firsts = project.folder / "firsts.jsonl"
    firsts.write_text("\n".join(json.dumps(r | {"labels": r["labels"][:1]}) for r in records))
    project.write(
        {"requests": {"train": str(FILE), "test": str(FILE), "dev": str(FILE)}},
        baselines=["text-words"],
        heads=["keywords", "softmax", {"name": "ova-bce", "ensemble": 2}],
        sizes=["all"],
        training={"freeze": True},
        robustness="builtin",
        external=[{"name": "firsts", "size": "all", "predictions": [str(firsts)]}],
    ).work()
    runs = project.table("runs").query("metric == 'recall'")
    assert set(runs.status) == {"ok"}
    assert {"typos", "distractor"} <= set(runs.query("head == 'keywords'").test_set)
    labels = [len(record["labels"]) for record in records]
    expected = sum(map(bool, labels)) / sum(labels)
    assert runs.query("head == 'firsts'").value.item() == pytest.approx(expected)
    assert (
        "may have several"
        in project.table("skipped").query("what.str.contains('softmax')").reason.item()
    )
    share = project.table("corpora").universum_share.iloc[0]
    assert share == pytest.approx(labels.count(0) / (sum(labels) + labels.count(0)))


def test_the_plan_counts_the_runs(project, monkeypatch):
    study = {"baselines": ["text-words"], "heads": ["keywords"], "training": {"freeze": True}}
    project.write({"requests": {"train": str(FILE), "test": str(FILE)}}, partitions=3, **study)
    monkeypatch.chdir(project.folder)
    shown = (
        CliRunner()
        .invoke(app, ["plan", project.file.name, "--json"], catch_exceptions=False)
        .stdout
    )
    assert json.loads(shown)["runs"] == 3
