"""The committed reports, and the experiments behind them."""

import json
import re
import shutil

import pandas as pd
import pytest
from projects import ROOT

from outclass.harness.experiment.grid import read_plan
from outclass.harness.workflow.schedule import Schedule
from outclass.reporting.analysis import analyse, compute
from outclass.reporting.collection.collect import collect
from outclass.reporting.stored import read_report
from outclass.reporting.tables import read_table
from outclass.reporting.text import interval, points

RESULTS = (ROOT / "docs/results.md").read_text()


def tables(name):
    return read_report(ROOT / "reports" / name).tables


def test_a_report_is_redrawn_from_its_tables_alone(project):
    original, copy = ROOT / "reports/none-of-these", project.folder / "reports/copy"
    shutil.copytree(original, copy)
    result = project.command("report", copy, PYTHONPROFILEIMPORTTIME="1", OUTCLASS_DATA="")
    assert result.returncode == 0, result.stderr[-2000:]
    assert not {"torch", "transformers"} & set(result.stderr.split())
    assert not (project.folder / "results").exists()
    assert (copy / "index.html").exists()
    committed, redrawn = ((one / "README.md").read_text().splitlines() for one in (original, copy))
    assert redrawn[:-1] == committed[:-1]  # the last line has the picture's checksum


def test_our_variants_verdict_follows_from_its_runs_and_the_manual_repeats_it():
    report = read_report(ROOT / "reports/coolu-variant")
    stored, columns = report.tables["claims"], ["id", "recipe", "ours", "ci_low", "verdict"]
    pd.testing.assert_frame_equal(compute("claims", report)[columns], stored[columns], atol=1e-5)
    for row in stored.query("verdict != 'not run'").itertuples():
        ours = f"{points(row.ours, signed=True)} ({interval(row, signed=True)})"
        assert f"{ours} in {row.pairs} pairs" in RESULTS, row.id


def test_its_report_quotes_no_corpus_and_every_run_finished():
    found = tables("coolu-variant")
    assert found["disagreements"].empty
    assert set(found["runs"].status) == {"ok"}


def test_the_committed_records_give_the_committed_reproduction(project, monkeypatch):
    monkeypatch.delenv("OUTCLASS_DATA", raising=False)
    records = shutil.copytree(ROOT / "results/records", project.folder / "results/records")
    assert sum(path.stat().st_size for path in records.rglob("*.json")) < 15e6
    schedule = Schedule(read_plan(ROOT / "experiments/reproduction.yaml"), deadline=0)
    assert not schedule.pending
    collect(schedule)
    analyse(schedule.tables)
    committed = tables("reproduction")
    assert (committed["runs"].status == "ok").any()
    for name in ("runs", "summary", "comparisons", "claims"):
        pd.testing.assert_frame_equal(read_table(schedule.tables, name), committed[name], obj=name)
    primary = committed["claims"].query("role == 'primary' and scope == 'paper'")
    found = " ".join((ROOT / "README.md").read_text().split())
    for row in primary.itertuples():
        assert f"{points(row.ours, signed=True)} ({interval(row, signed=True)})" in found


@pytest.mark.parametrize(("name", "minutes"), [("cpu-low-resource", 180), ("quick", 10)])
def test_the_plan_for_two_cores_keeps_to_its_time(project, name, minutes):
    result = project.command("plan", f"experiments/{name}.yaml", "--cores", 2, "--json")
    assert minutes / 3 < json.loads(result.stdout)["estimated_seconds"] / 60 < minutes


def test_the_few_example_figures_in_the_manual_come_from_the_tables():
    text, names = (ROOT / "docs/few-examples.md").read_text(), ["few-examples", "none-of-these"]
    rows = pd.concat(tables(name)[t] for name in names for t in ("summary", "rejection-summary"))
    stored = {f"{100 * value:.1f}" for value in rows[["mean", "ci_low", "ci_high"]].to_numpy().flat}
    published, fine_tuned = {"67.9"}, {"79.3", "76.2"}  # no report is kept of these
    assert set(re.findall(r"\b\d\d\.\d\b", text)) - published - fine_tuned <= stored
    assert {status for name in names for status in tables(name)["runs"].status} == {"ok"}
