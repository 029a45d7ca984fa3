"""What each release stored must open in every later one. Add folders here; never remake them."""

import json
import shutil
from pathlib import Path

import pytest

import outclass
from outclass.reporting.page import draw_report


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def stored(request, project):
    shutil.copytree(request.param, project.folder, dirs_exist_ok=True)
    project.report = project.folder / "reports/kept"
    return project


def test_a_stored_run_is_found_and_gives_its_scores(stored):
    before = stored.table("runs")[["run_key", "metric", "value"]]
    files = {path: path.read_bytes() for path in stored.stored("*/scores/*")}
    stored.work()
    assert stored.table("runs")[before.columns].equals(before)
    assert {path: path.read_bytes() for path in stored.stored("*/scores/*")} == files


def test_a_saved_model_predicts_as_it_did(stored):
    expected = json.loads((stored.folder / "prediction.json").read_text())
    (found,) = outclass.load(stored.stored("*/model")[0]).predict(expected["text"])
    assert found["entities"] == [pytest.approx(one, abs=1e-3) for one in expected["entities"]]
    assert found["entities"]


def test_stored_tables_redraw(stored):
    assert "coolu" in draw_report(stored.report).read_text()
