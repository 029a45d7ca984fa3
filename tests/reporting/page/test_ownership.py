import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from made_up import cell, runs, store

from outclass.files import write_text
from outclass.reporting.own_files import own_files
from outclass.reporting.ownership import RECORD, replacing
from outclass.reporting.page.render import draw_report
from outclass.runtime.errors import InputError

ROOT = Path(__file__).parents[3]
MINE = ["figures/sketch.png", "figures/drafts/a.pdf", "tables/notes.md", "tables/costs.csv"]


def write(report, scope, files):
    with replacing(report, scope) as draft:
        for name, text in files.items():
            write_text(draft / name, text)


def contents(report):
    files = (path for path in report.rglob("[!.]*") if path.is_file())
    return {path.relative_to(report).as_posix(): path.read_bytes() for path in files}


def test_stale_files_go_unless_they_were_edited(tmp_path):
    write(tmp_path, ["*.md"], {"a.md": "1", "b.md": "1", "c.md": "1"})
    (tmp_path / "b.md").write_text("edited")
    write(tmp_path, ["*.md"], {"c.md": "2"})
    assert contents(tmp_path) == {"b.md": b"edited", "c.md": b"2"}
    (tmp_path / "c.md").unlink()


@pytest.mark.parametrize("name", ["edited.md", "new.md", "reserved.csv"])
def test_a_file_in_the_way_is_named_and_nothing_changes(tmp_path, name):
    scope = ["*.md", "reserved.csv"]
    write(tmp_path, scope, {"a.md": "1", "edited.md": "1"})
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name}. Rename or delete"):
        write(tmp_path, scope, dict.fromkeys(["a.md", "edited.md", "new.md"], "2"))
    assert contents(tmp_path) == before


def test_jobs_that_write_at_once_keep_each_others_files(tmp_path):
    names = [f"tables/{number}.csv" for number in range(8)]
    write(tmp_path, names, dict.fromkeys(names, "old"))

    def job(name):
        write(tmp_path, [name], {} if name == names[0] else {name: "new"})

    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(job, names))
    assert contents(tmp_path) == dict.fromkeys(names[1:], b"new")
    write(tmp_path, names, {})
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("recorded", [True, False])
def test_redrawing_keeps_a_users_files_and_drops_stale_ones(tmp_path, recorded):
    draw_report(store(tmp_path, runs(cell("softmax", [0.5, 0.6], study="former"))))
    if not recorded:
        (tmp_path / RECORD).unlink()
    for name in MINE:
        write_text(tmp_path / name, "mine")
    shutil.copy(next(tmp_path.glob("figures/former*.png")), tmp_path / "figures/kept.png")
    edited = next(tmp_path.glob("tables/former*.tex"))
    edited.write_text("mine")
    os.utime(edited, (edited.stat().st_mtime + 3600,) * 2)
    draw_report(store(tmp_path, runs(cell("softmax", [0.5, 0.7]))))
    assert {(tmp_path / name).read_text() for name in MINE} == {"mine"}
    assert (tmp_path / "figures/kept.png").exists()
    assert list(tmp_path.rglob("former*")) == [edited]


def test_every_file_of_a_report_that_the_first_release_drew_is_recognised(tmp_path):
    released = ROOT / "tests/formats/reports-1/drawn"
    report = shutil.copytree(released, tmp_path / "report", copy_function=shutil.copy)
    assert set(own_files(report)) == {report / file for file in contents(report)}


def test_the_workflow_deletes_no_file_of_the_users_and_restores_its_own(project):
    def run():
        return project.command("run", project.file, "--cores", 1)

    project.write().work()
    for name in [*MINE, "index.html"]:
        write_text(project.report / name, "mine")
    assert "index.html. Rename or delete" in run().stderr
    assert (project.report / "index.html").read_text() == "mine"
    (project.report / "index.html").unlink()
    assert run().returncode == 0
    before = contents(project.report)
    (project.report / "tables/summary.csv").unlink()
    assert run().stdout.endswith("Wrote reports/trial/index.html\n")
    assert run().stdout.endswith("Up to date: reports/trial/index.html\n")
    assert contents(project.report) == before
    assert {before[name] for name in MINE} == {b"mine"}
