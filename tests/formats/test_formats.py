"""What each release stored must open in every later one. Add folders here; never remake them."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import outclass
from outclass.harness.experiment.grid import read_plan
from outclass.harness.workflow.schedule import Schedule
from outclass.model.pipeline import Pipeline
from outclass.reporting.analysis import analyse
from outclass.reporting.collection.collect import collect
from outclass.reporting.page.render import draw_report
from outclass.reporting.tables import read_table
from outclass.training.model import Model

# Earlier releases left test-set noise out of intervals, and the first let Holm's families follow
# studies. The sentences in `claim` and `setting` are for people, and have been reworded.
CORRECTED = {
    "claims": ["claim", "setting", "ci_low", "ci_high"],
    "comparisons": ["family", "p_holm", "p", "ci_low", "ci_high"],
    "robustness": ["p", "p_holm"],
    "size-gains": ["ci_low", "ci_high"],
}


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def stored(request, project):
    shutil.copytree(request.param, project.folder, dirs_exist_ok=True)
    project.report = project.folder / "reports/kept"
    return project


RAISED = {"coolu"}  # of the heads stored here, those whose version has risen since


def test_stored_runs_give_the_same_tables_and_only_raised_heads_train_again(stored):
    before = {path.stem: stored.table(path.stem) for path in stored.report.glob("tables/*.csv")}
    files = {path: path.read_bytes() for path in stored.stored("*/*/*.npz")}
    files |= {path: path.read_bytes() for path in stored.stored("*/provenance.json")}
    if "disagreements" in before and "quotes" not in stored.file.read_text():  # once the default
        stored.file.write_text(stored.file.read_text() + "quotes: true\n")
    done = stored.command("run", stored.file)
    assert done.returncode == 0, done.stderr
    jobs = stored.folder.glob("results/logs/kept/train/*/*/*")
    trained = {head for job in jobs for head in job.name.split("+")}
    assert trained == RAISED & set(before["runs"]["head"])
    assert {path: path.read_bytes() for path in files} == files
    for name, table in before.items():
        if table.empty:  # Such a table is no longer written.
            assert read_table(stored.report / "tables", name).empty
            continue
        assert set(table) <= set(stored.table(name))
        if trained and name == "timings":
            continue
        kept = table.columns.difference(CORRECTED.get(name, []))
        # A plug-in's key is now made from its statements, though its runs are still found.
        if trained or "plugins" in stored.file.read_text():
            kept = kept.drop("run_key", errors="ignore")
        now = stored.table(name)
        if name == "jackknife":  # it has gained rows for other measures
            now = now[now["measure"].isin(table["measure"])].reset_index(drop=True)
        pd.testing.assert_frame_equal(now[kept], table[kept], obj=name)

    # They have the later measures too, which must agree with the precision and recall they stored.
    ratios = stored.table("runs").query("test_set == 'test'").drop_duplicates(["run_key", "metric"])
    ratios = ratios.pivot(index="run_key", columns="metric", values="value")
    errors = stored.table("entity-errors").drop_duplicates("run_key").set_index("run_key")
    assert set(errors.index) == set(ratios.index) == set(stored.table("universum").run_key)
    paired = errors.correct + errors.wrong_type + errors.wrong_boundary
    for metric, unpaired in (("precision", errors.spurious), ("recall", errors.missed)):
        found = errors.correct / (paired + unpaired).clip(lower=1)
        assert found.to_dict() == pytest.approx(ratios[metric].to_dict())
    assert "Kinds of mistake" in (stored.report / "index.html").read_text()


def test_a_saved_model_predicts_as_it_did(project):
    stored = shutil.copytree(Path(__file__).with_name("format-1"), project.folder / "kept")
    expected = json.loads((stored / "prediction.json").read_text())
    (found,) = outclass.load(next(stored.glob("results/runs/*/model"))).predict(expected["text"])
    assert found["entities"] == [pytest.approx(one, abs=1e-3) for one in expected["entities"]]
    assert found["entities"]


@pytest.mark.parametrize("name", ["entities", "intents", "intents-onnx", "tagger", "tagger-onnx"])
def test_a_calibrated_model_or_its_export_predicts_as_it_did(name):
    """The exports are kept without their copy of outclass's code, which `load` never runs."""
    stored = Path(__file__).with_name("format-2")
    model = outclass.load(stored / "models" / name)
    for expected in json.loads((stored / "predictions.json").read_text())[name]:
        (found,) = model.predict([expected["text"]])
        answers = [result.get("entities", [result]) for result in (found, expected)]
        assert answers[0] == [pytest.approx(one, abs=1e-3) for one in answers[1]] != []


@pytest.mark.parametrize("name", ["entities", "entities-onnx", "numbers", "numbers-onnx"])
def test_a_model_with_checksums_or_its_export_predicts_as_it_did(name):
    """`numbers` has labels that are integers, a prompt and max pooling."""
    stored = Path(__file__).with_name("models-3")
    model = outclass.load(stored / name)
    for expected in json.loads((stored / "predictions.json").read_text("utf-8"))[name]:
        (found,) = model.predict([expected["text"]])
        answers = [result.get("entities", [result]) for result in (found, expected)]
        assert answers[0] == [pytest.approx(answer, abs=1e-3) for answer in answers[1]] != []


@pytest.mark.parametrize("name", ["entities", "entities-onnx", "tagger"])
def test_a_model_with_a_graph_or_its_export_predicts_as_it_did(name):
    """`entities` is in 8-bit integers. The graph of `tagger` refers to torch's weights."""
    stored = Path(__file__).with_name("models-4")
    models = [outclass.load(stored / name)]
    if not name.endswith("onnx"):
        models.append(Pipeline(Model.load(stored / name)))
    expected = json.loads((stored / "predictions.json").read_text())[name]
    for model in models:
        (found,) = model.predict(expected["text"])
        assert found["entities"] == [pytest.approx(e, abs=1e-3) for e in expected["entities"]] != []


def test_a_model_of_several_labels_predicts_as_it_did():
    stored = Path(__file__).with_name("labels-4")
    expected = json.loads((stored / "prediction.json").read_text())
    (found,) = outclass.load(stored / "model").predict(expected["text"], top=3)
    for key in ("labels", "top"):
        assert found[key] == [pytest.approx(label, abs=1e-3) for label in expected[key]] != []


def test_stored_tables_redraw(stored):
    page = draw_report(stored.report).read_text()
    assert all(head in page for head in stored.table("summary")["head"])


def test_records_of_format_1_give_the_tables_of_format_3_that_they_gave(tmp_path, monkeypatch):
    for name in ("format-1-grid", "records-1"):  # the first has the data and the encoder
        shutil.copytree(Path(__file__).with_name(name), tmp_path / name)
    monkeypatch.chdir(tmp_path / "records-1")
    schedule = Schedule(read_plan(Path("experiment.yaml")))
    assert schedule.remaining.needs == {}
    schedule.fetch_inputs()
    collect(schedule)
    analyse(schedule.tables)
    stored = Path("reports/kept")
    for path in stored.glob("tables/*.csv"):
        if path.stem != "score-scatter":  # it needs the scores
            before, now = (
                read_table(folder, path.stem) for folder in (path.parent, schedule.tables)
            )
            pd.testing.assert_frame_equal(now, before, obj=path.stem)
    assert set(read_table(schedule.tables, "runs").status) == {"ok", "diverged"}
    assert "ova-auc" in draw_report(stored).read_text()
