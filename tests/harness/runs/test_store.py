import json
import shutil

from projects import LEARNS
from scipy import stats

from outclass.harness.runs.store import Store, StoredRun
from outclass.harness.workflow.remaining import Remaining
from outclass.metrics import measures


def test_only_new_cells_run(project):
    assert len(project.write(partitions=2).work()) == 2
    assert project.work() == []
    made = project.write(partitions=2, heads=["softmax", "crf"]).work()
    assert [run.spec.setup.head.name for run in made] == ["crf", "crf"]


def test_a_damaged_run_without_a_record_is_made_again_with_the_same_scores(project):
    project.write(partitions=5).compute()
    runs = project.stored()
    scores = [(run / "scores/test.npz").read_bytes() for run in runs]
    shutil.rmtree(runs[1])
    (runs[2] / "metrics.json").unlink()
    (runs[3] / "contents.json").write_text("{")
    (runs[4] / "scores/test.npz").write_bytes(scores[4][::-1])
    assert Store().needs(project.plan().runs.values()) == {}
    shutil.rmtree("results/records")
    # Their job began with another run the first time.
    assert [run.spec.partition for run in project.compute()] == [0, 1, 2, 3, 4]
    assert [(run / "scores/test.npz").read_bytes() for run in project.stored()] == scores


def test_a_new_measure_or_with_weights_a_new_test_set_never_retrains(project):
    project.write(keep_weights=True).compute()
    stored = StoredRun(project.stored()[0])
    stored.write("metrics", {"test": stored.read("metrics")["test"] | {"version": 1}})
    stored.seal()
    shutil.rmtree("results/records")
    trained = stored.read("provenance")["train_seconds"]
    assert list(Remaining(project.plan(), Store()).needs.values()) == ["measure"]
    project.compute()
    project.write(evaluate_on="dev").compute()
    assert set(project.table("runs").status) == {"ok"}
    assert stored.read("provenance")["train_seconds"] == trained
    metrics = json.loads((project.stored()[0] / "metrics.json").read_text())
    assert {name: one["version"] for name, one in metrics.items()} == dict.fromkeys(
        ("test", "dev"), measures.VERSION
    )


def test_the_report_says_why_f1_is_zero(project):
    (project.folder / "rare.conll").write_text("Mia B-PER\n\n" + "Mia O\nruns O\n\n" * 30)
    files = {"train": "rare.conll", "dev": "rare.conll", "test": "rare.conll"}
    project.write({"rare": files}, sizes=["all"], training={"epochs": 5, "lr": 1e-4}).work(
        page=True
    )
    assert set(project.table("runs").value) == {0}
    assert "predicts only the Universum" in (project.report / "index.html").read_text()


def test_the_test_sentences_widen_the_interval_under_either_test(project):
    for test in ("t", "bootstrap"):
        study = {
            "heads": ["softmax", "crf"],
            "partitions": 3,
            "sizes": [40],
            "training": LEARNS,
        }
        project.write(top={"test": test}, **study).compute()
        row = project.table("comparisons").query("metric == 'f1'").iloc[0]
        runs = project.table("runs").query("metric == 'f1'").groupby("head").value.agg(list)
        low, high = stats.ttest_rel(runs["crf"], runs["softmax"]).confidence_interval()
        assert row.ci_high - row.ci_low > high - low > 0


def test_retraining_for_one_set_keeps_the_others_usable(project):
    for size, heads in ((8, ["softmax"]), (9, ["softmax"]), (8, ["softmax", "expected-f1"])):
        made = project.write(test_size=size, heads=heads).compute()
    assert [run.spec.setup.head.name for run in made] == ["expected-f1"]
    assert set(project.table("runs").status) == {"ok"}


def test_a_kept_model_that_is_damaged_is_trained_again(project):
    project.write(keep_weights=True).compute()
    (weights,) = project.stored("*/model/*.safetensors")
    before = weights.read_bytes()
    weights.write_bytes(before[:100])
    assert len(project.compute()) == 1
    assert weights.read_bytes() == before
    shutil.rmtree("results/runs")  # A clone has only the records, and trains nothing.
    assert project.compute() == []
