"""Records stand in for runs: in a fresh clone, and when two people's results merge."""

import json
import shutil
import socket
from pathlib import Path

import pandas as pd
import pytest
from projects import LEARNS, Project

from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.encoders.pretrained import DEFAULT_ENCODER
from outclass.formats import read_file
from outclass.harness.runs.records import Records
from outclass.harness.runs.store import Store
from outclass.harness.workflow.schedule import Schedule
from outclass.metrics.official import count
from outclass.runtime.decoders import decode
from outclass.runtime.errors import InputError
from outclass.runtime.scores import Scores

OF_SINGLE_EXAMPLES = {"score-scatter", "disagreements", "perturbation-examples"}


def needs(project):
    plan = project.plan()
    return {plan.runs[key].name: need for key, need in Store().needs(plan.runs.values()).items()}


def tables(folder):
    return {path.stem: path.read_text() for path in folder.glob("*.csv")}


def test_records_alone_rebuild_the_report(project, tmp_path_factory):
    study = {"heads": ["softmax", "ova-auc", "expected-f1"], "partitions": 2, "sizes": [30]}
    study |= {"robustness": {"transformations": ["typos"]}, "decoder": ["greedy", "valid"]}
    training = LEARNS | {"epochs": 8}
    project.write(top={"encoder": DEFAULT_ENCODER}, claims="ova-auc", training=training, **study)
    project.work()

    gold = read_file(PACKAGE_DATA / "sample/ner/test.conll").sentences
    runs = project.table("runs").query("test_set == 'test' and decoder == 'greedy'")
    assert runs.value.max() > 0
    for run in runs.itertuples():
        (scores,) = project.stored(f"*{run.run_key}/scores/test.npz")
        counts = count("entity-f1", "O", gold, decode(gold, Scores.load(scores)))
        assert run.value == pytest.approx(counts.overall()[run.metric], abs=1e-12)

    text = "".join(path.read_text() for path in Path("results/records").rglob("*.json"))
    names = {word for sentence in gold for word in sentence.words if word.istitle()}
    assert not [name for name in names if len(name) > 3 and name in text]
    assert not [private for private in ("/tmp", f'"{socket.gethostname()}"') if private in text]

    clone = Project(tmp_path_factory.mktemp("clone"), None, None)
    shutil.copytree("results/records", clone.folder / "results/records")
    shutil.copy(project.file, clone.file)
    for record in clone.records():  # as a checkout on Windows has them
        record.write_bytes(record.read_bytes().replace(b"\n", b"\r\n"))
    nothing = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(clone.folder / "empty")}
    done = clone.command("run", clone.file, "--hours", 0, **nothing)
    assert done.returncode == 0, done.stderr
    assert clone.stored() == []
    before, after = (
        tables(project.tables),
        tables(clone.folder / "results/experiments/trial/tables"),
    )
    assert {name for name in before if before[name] != after[name]} == OF_SINGLE_EXAMPLES
    assert "are not stored here" in (clone.report / "index.html").read_text()


def test_two_stores_merge_by_copying_and_the_earlier_record_counts(project, tmp_path_factory):
    grid = {"heads": ["softmax", "crf"]}
    project.write(partitions=[0, 2], **grid).work()
    ours = project.table("timings").set_index("run_key").train_seconds
    other = Project(tmp_path_factory.mktemp("other"), project.encoder, project.warm)
    other.write(partitions=[1, 2], **grid).work()
    for record in other.records("*crf*"):  # as a processor with bfloat16 would have left them
        content = json.loads(record.read_text()) | {"precision": "bfloat16"}
        record.unlink()
        Records(record.parents[1]).add("runs", "theirs", content["run"], content)
    shutil.copytree(other.folder / "results/records", "results/records", dirs_exist_ok=True)
    Path("results/records/runs/notes.json").write_text("not a record")

    assert project.write(partitions=3, **grid).work() == []
    assert len(project.stored()) == 4
    merged = project.table("timings").set_index("run_key").train_seconds
    assert len(merged) == 6
    pd.testing.assert_series_equal(merged[ours.index], ours)
    used = project.table("runs").groupby(["head", "partition"]).precision_used.first()
    assert list(used["crf"]) == ["float32", "bfloat16", "float32"]
    assert "mixes two precisions" in (project.tables / "experiment.json").read_text()


def test_a_recorded_run_trains_again_only_when_its_scores_are_needed(project):
    project.write().compute()
    (record,) = project.records()
    content = record.read_text()
    shutil.rmtree("results/records")
    assert list(needs(project).values()) == ["measure"]
    project.compute()
    assert record.read_text() == content

    shutil.rmtree("results/runs")
    assert needs(project) == {}
    project.write(heads=["softmax", "expected-f1"])
    assert list(needs(project).values()) == ["train", "derive"]

    record.write_text(content.replace('"train_sentences":10', '"train_sentences":11'))
    with pytest.raises(InputError, match="changed or cut short"):
        needs(project)


def test_a_diverged_run_is_a_result_and_a_failed_one_is_tried_again(project):
    project.write(heads=[{"name": "crf", "training": {"lr": 1e30}}, "softmax"])
    project.with_fault("""
        from outclass.runtime.scores import Scores

        def fail(scores, path):
            raise KeyError("Private words")

        Scores.save = fail
    """).work()
    shared = [*project.records(kind="failures"), project.tables / "runs.csv"]
    assert not [path for path in shared if "Private" in path.read_text()]
    shutil.rmtree("results/failures")
    assert needs(project) == {"sample-ner-tagger-softmax-n10-p0-s0": "train"}
    statuses = [Store().failure(run).status for run in project.plan().runs.values()]
    assert statuses == ["diverged", "failed"]


def test_an_earlier_divergence_elsewhere_outweighs_a_later_success(project):
    (run,) = project.write().compute()
    Schedule(project.plan()).mark_complete()
    assert Schedule(project.plan()).is_reported
    content = {"status": "diverged", "note": "the loss is not finite"}
    for made, counts in (("2999-01-01", False), ("2001-01-01", True)):
        Records().add("failures", run.name, run.key, content | {"made": made})
        assert (Store().records_of(run).get(run.evaluations[0]) is None) == counts
    assert needs(project) == {}
    assert not Schedule(project.plan()).is_reported


def test_a_record_says_which_samples_an_absent_corpus_can_give(project, corpora, monkeypatch):
    project.write({"crossner-science": {}}, entity_share=[0.3, 0.99])
    with_text = project.plan()
    with_text.write_records()
    monkeypatch.delenv("OUTCLASS_DATA")
    without = project.plan()
    assert without.skipped == with_text.skipped != []
    assert list(without.runs) == list(with_text.runs)


def test_data_gets_its_records_when_it_is_prepared(project):
    def content():
        paths = [*project.records(kind="datasets"), *project.records(kind="test-sets")]
        return [json.loads(path.read_text()) for path in paths]

    schedule = Schedule(project.write(robustness={"transformations": ["typos"]}).plan())
    for path in schedule.preparations:
        schedule.prepare(path)
    dataset, typos = made = content()
    sizes = {row["split"]: row["sentences"] for table, row in dataset["rows"] if table == "corpora"}
    tested = len(read_file(PACKAGE_DATA / "sample/ner/test.conll").sentences)
    assert sizes["test"] == typos["row"]["total"] == tested
    shutil.rmtree("results/records")
    schedule.start().release()
    assert content() == made
