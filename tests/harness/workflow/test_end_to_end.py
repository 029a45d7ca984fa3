"""The real workflow, through Snakemake and its processes."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from projects import LEARNS, ROOT
from scipy import stats

from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.encoders.pretrained import DEFAULT_ENCODER


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """The folder that holds the built package, as pip would leave it."""
    site = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", site]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    shutil.unpack_archive(next(site.glob("*.whl")), site, "zip")
    return site


def test_run_writes_a_report_whose_numbers_agree_and_then_rests(project, wheel):
    own = {split: str(PACKAGE_DATA / f"sample/ner/{split}.conll") for split in ("train", "test")}
    project.write(
        {"my_data": own},
        heads=["softmax", "ova-auc"],
        sizes=[40],
        partitions=3,
        training=LEARNS,
    )
    first = project.command("run", project.file, "--cores", 1)
    assert first.returncode == 0, first.stderr
    assert "jobs" not in first.stderr + first.stdout
    assert "Select jobs" in Path("results/logs/trial/snakemake.log").read_text()
    assert (project.report / "index.html").is_file()
    assert {path.suffix for path in (project.report / "figures").glob("[!.]*")} == {".png", ".pdf"}

    runs = (
        project.table("runs")
        .query("metric == 'f1'")
        .pivot(index="partition", columns="head", values="value")
    )
    summary = project.table("summary").query("metric == 'f1'").set_index("head")
    comparison = project.table("comparisons").query("metric == 'f1'").iloc[0]
    assert runs.mean().min() > 0
    assert summary["mean"].to_dict() == pytest.approx(runs.mean().to_dict())
    # The test sentences' noise comes on top of what the paired t-test sees.
    assert comparison.p >= stats.ttest_rel(runs["ova-auc"], runs["softmax"]).pvalue - 1e-9
    assert comparison.interval_covers == "runs and test sentences"
    planned = json.loads(project.command("plan", project.file, "--json").stdout)
    assert (planned["runs"], planned["done"], planned["pace"]) == (6, 6, "measured")

    # Plain Snakemake agrees that all is done, and does not merge in the default grid.
    assert "Nothing to be done" in project.snakemake("--configfile", project.file).stderr
    assert project.snakemake("--configfile", project.file, "--report", "own.zip").returncode == 0
    packed = {Path(name).name for name in ZipFile(project.folder / "own.zip").namelist()}
    figures = {path.name for path in (project.report / "figures").glob("*.png")}
    assert {"index.html", "summary.csv", *figures} <= packed

    # The installed package, in an interpreter with another hash seed, makes a lost run the same.
    table = (project.report / "tables/runs.csv").read_bytes()
    scores = project.stored("*/scores/test.npz")
    contents, times = (
        [path.read_bytes() for path in scores],
        [path.stat().st_mtime for path in scores],
    )
    project.forget(project.stored()[-1])
    shutil.rmtree(project.report)
    shutil.rmtree("results/datasets")  # so that it reads the corpus too
    again = project.command("run", project.file, PYTHONHASHSEED="2", PYTHONPATH=str(wheel))
    assert again.returncode == 0, again.stderr
    assert str(wheel) in Path("results/logs/trial/snakemake.log").read_text()
    assert [path.read_bytes() for path in scores] == contents
    assert [path.stat().st_mtime for path in scores[:-1]] == times[:-1]
    assert (project.report / "tables/runs.csv").read_bytes() == table


def test_a_diverging_run_is_reported_and_stops_nothing_else(project):
    project.write(heads=[{"name": "crf", "training": {"lr": 1e30}}, "softmax"])
    result = project.command("run", project.file, "--cores", 1)
    assert result.returncode == 1
    assert "runs that did not finish: 1" in result.stderr
    assert project.table("runs").groupby("head").status.first().to_dict() == {
        "crf": "diverged",
        "softmax": "ok",
    }
    assert "try a lower lr" in (project.report / "index.html").read_text()


def test_an_encoder_that_cannot_be_had_says_how_to_name_a_folder(project):
    project.write(top={"encoder": DEFAULT_ENCODER})
    empty = str(project.folder / "cache")
    result = project.command("run", project.file, HF_HUB_OFFLINE="1", HF_HUB_CACHE=empty)
    assert result.returncode == 2
    assert "encoder: ./models/my-encoder" in result.stderr
    assert "Traceback" not in result.stderr


def test_planning_and_listing_import_no_torch(project):
    for command in ("plan", "list"):
        result = project.command(command, "--json", PYTHONPROFILEIMPORTTIME="1")
        assert json.loads(result.stdout)
        assert not {"torch", "transformers"} & set(result.stderr.split())


def test_the_wheel_plans_the_sample_from_an_empty_folder(project, wheel):
    planned = project.command("plan", "--json", PYTHONPATH=str(wheel))
    assert json.loads(planned.stdout)["name"] == "sample"
