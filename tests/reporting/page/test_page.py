import re
import shutil

import pytest
from made_up import add_table, cell, grid, runs, store

from outclass.cli.report import report
from outclass.reporting.page.render import draw_report
from outclass.runtime.errors import InputError

AWKWARD = r"<b>$\nope$ ../数据"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    table = runs(
        *grid(["softmax", AWKWARD], size=["20", "all"]),
        cell("crf", [0.5] * 8 + [None] * 2),
        cell("adb", [0, 0], note="predicts only the Universum"),
        cell("softmax", [0.7], study=AWKWARD, dataset=AWKWARD, dev_sentences=120),
    )
    folder = store(tmp_path_factory.mktemp("report"), table, True, notes=["A sample of 9."])
    finished = table[table["status"] == "ok"].to_dict("records")
    extras = {
        "skipped": [{"study": "curve", "what": "crf on spans", "reason": "needs a sequence"}],
        "timings": [
            r | {"train_seconds": 12.34, "predict_seconds": 1, "device": "cpu"} for r in finished
        ],
        "per-label": [r | {"label": "PER", "f1": 0.123, "support": 31} for r in finished],
    }
    for name, rows in extras.items():
        add_table(folder, name, rows)
    draw_report(folder)
    return folder


@pytest.mark.parametrize(
    "expected",
    [
        "23 of 25 runs finished",
        "8 of 10 runs",
        "out of memory",
        "predicts only the Universum",
        "needs a sequence",
        "A sample of 9.",
        "demonstration corpus",
        "encoder small-encoder",
        "120 dev sentences",
        "all the experiment's comparisons of one metric on one test set",
        "PER (31)",
        ">12.3<",
        "The Notes Project",
    ],
)
def test_the_page_says(folder, expected):
    assert expected in (folder / "index.html").read_text()


def test_the_page_is_self_contained_and_escapes_names(folder):
    page = (folder / "index.html").read_text()
    assert re.findall(r'src="([^,]*)', page) == ["data:image/svg+xml;base64"] * 3
    assert "<script" not in page
    assert AWKWARD not in page
    assert r"&lt;b&gt;$\nope$" in page


def test_redrawing_gives_the_same_bytes(folder, tmp_path, monkeypatch):
    def contents(root):
        return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.*")}

    copy = shutil.copytree(folder, tmp_path / "reports" / "copy")
    (copy / "index.html").unlink()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    report()
    assert contents(copy) == contents(folder)
    assert sorted(path.suffix for path in copy.glob("figures/*")) == sorted(
        [".pdf", ".png", ".svg"] * 3
    )


@pytest.mark.parametrize("cells", [[], [cell("softmax", [None]), cell("crf", [None], size="all")]])
def test_a_report_without_scores_is_still_drawn(tmp_path, cells):
    page = draw_report(store(tmp_path, runs(*cells))).read_text()
    assert f"0 of {len(cells)} runs finished" in page


def test_the_command_says_what_is_wrong(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="outclass run"):
        report()
    with pytest.raises(InputError, match="not a report"):
        report(tmp_path)
    copy = shutil.copytree(folder, tmp_path / "reports" / "notes").relative_to(tmp_path)
    with pytest.raises(InputError, match="Did you mean 'reports/notes'"):
        report(copy.with_name("note"))
    for text, message in [('{"format": 4}', "another version"), ("{", "Invalid JSON")]:
        (copy / "tables" / "experiment.json").write_text(text)
        with pytest.raises(InputError, match=message):
            report(copy)
