"""The analysis, against the tables that the first release made from the same runs."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from made_up import cell, runs, store, update

from outclass.harness.experiment.cell import parse_variant
from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting import analysis, papers
from outclass.reporting.about import read_about, write_about
from outclass.reporting.analysis import analyse, claims
from outclass.reporting.ownership import publish_tables
from outclass.reporting.page.render import draw_report
from outclass.reporting.schemas import COLLECTED, STATISTICS, statistic, table_names
from outclass.reporting.stored import read_report
from outclass.reporting.tables import make_table, read_table, write_table

ROOT = Path(__file__).parents[3]
ASKED = {
    "curves": [({"head": "ova-auc"}, {"head": "crf"})],
    "one-vs-all": [({"head": "ova-auc-maml"}, {"head": "ova-auc"})],
    "bilstm-crf": [
        ({"head": "ova-auc", "baseline": "tagger"}, {"head": "crf", "baseline": "bilstm-tagger"})
    ],
    "other-heads": [({"head": "coolu"}, {"head": head}) for head in ("oecc", "expected-f1")],
}
REWORDED = {
    "Probably for aspect terms: the release reads no categories.": (
        "The figures for SCAPT are probably for aspect terms, as its released code reads no "
        "aspect categories, and ours are for categories."
    ),
    "The error exceeds the mean, so one of them is misprinted.": (
        "For softmax on 50 sentences of s800, the published error exceeds the mean, so one of "
        "them may be misprinted."
    ),
}


def contrasts_of(about):
    """Those that the committed experiments ask for, in the order that their plans have."""
    for name, study in about.studies.items():
        yield from (Contrast(name, *sides) for sides in ASKED.get(name, ()))
        yield Contrast(name, {}, {"head": study.reference})
        yield Contrast(name, {"variant": "ensemble=3"}, {"variant": ""})


def assert_same(name, new, old):
    """Holm's families and the rules for verdicts were corrected after that release."""
    corrected = ["family", "family_size", "p_holm", "interval_covers"]
    if name == "published":
        new, old = new.replace({"note": REWORDED}), old.replace({"note": REWORDED})
    if name == "claims":
        kept = ["id", "recipe", "published", "ours", "ci_low", "ci_high", "pairs", "cells"]
        new, old = new[kept], old[kept]
    new, old = (table.drop(columns=corrected, errors="ignore") for table in (new, old))
    pd.testing.assert_frame_equal(new, old, atol=1e-9, obj=name)


@pytest.mark.parametrize("name", ["cpu-low-resource", "cpu-universum"])
def test_the_analysis_gives_the_released_tables(tmp_path, name):
    released, folder = ROOT / "tests/formats/reports-1" / name / "tables", tmp_path / "work"
    results = read_report(released.parent)
    changes = {"format": 2, "contrasts": list(contrasts_of(results.about))}
    write_about(folder, results.about.model_copy(update=changes))
    for table in COLLECTED:
        write_table(folder, table, results.tables[table])
    analyse(folder)
    publish_tables(folder, tmp_path / "report")
    for path in released.glob("*.csv"):
        old, new = pd.read_csv(path), pd.read_csv(folder / path.name)
        assert list(new)[:7] == list(old)[:7]
        assert_same(path.stem, new[list(old)], old)
    for table, stored in read_report(tmp_path / "report").tables.items():
        assert_same(table, stored, results.tables[table])


def test_each_table_is_made_once_and_before_it_is_read():
    names = table_names()
    assert len(set(names)) == len(names)
    for name in STATISTICS:
        assert set(statistic(name).SOURCES) <= {"about", *names[: names.index(name)]}


TOY = """
from outclass.reporting.schemas import CELL
from outclass.reporting.views import View

COLUMNS = CELL | {"worst": float}
SOURCES = ["runs"]


def compute(runs):
    return runs.groupby(list(CELL), as_index=False).agg(worst=("value", "min"))


def views(section):
    rows = section.tables["worst-run"].itertuples()
    rows = [[section.method(row), f"{row.worst:.3f}"] for row in rows]
    yield View("The worst run", ["Head", "Score"], rows, export="worst")
"""


def test_a_new_statistic_is_one_file_and_one_line(tmp_path, monkeypatch, request):
    (tmp_path / "worst_run.py").write_text(TOY)
    monkeypatch.setattr(analysis, "__path__", [*analysis.__path__, str(tmp_path)])
    STATISTICS.append("worst-run")
    request.addfinalizer(STATISTICS.pop)

    folder = store(tmp_path, runs(cell("softmax", [0.5, 0.375]), cell("crf", [0.625, 0.7])))
    for name in set(COLLECTED) - {"runs"}:
        write_table(folder / "tables", name, make_table(name, []))
    analyse(folder / "tables")
    publish_tables(folder / "tables", report := tmp_path / "report")
    assert list(read_table(report / "tables", "worst-run").worst) == [0.625, 0.375]
    assert ">0.375<" in draw_report(report).read_text()
    assert "crf & 0.625" in (report / "tables/curve-notes-worst.tex").read_text()


def test_empty_tables_pass_the_analysis_and_few_are_published(tmp_path):
    folder = store(tmp_path, runs(), studies={"curve": {"claims": ["ova-auc"]}}) / "tables"
    for table in COLLECTED:
        write_table(folder, table, make_table(table, []))
    analyse(folder)
    publish_tables(folder, tmp_path / "report")
    assert {path.stem for path in tmp_path.glob("report/tables/*")} == {
        "experiment",
        "runs",
        "summary",
        "comparisons",
    }


def test_an_alias_gets_no_published_figures(tmp_path):
    for alias in (False, True):
        datasets = {"conll2003": {"task": "ner", "metric": "f1", "alias": alias}}
        store(tmp_path, runs(cell("crf", [0.5], dataset="conll2003")), datasets=datasets)
        update(tmp_path, "claims", "published")
        assert read_table(tmp_path / "tables", "published").empty == alias


def test_released_names_of_variants_give_typed_settings_that_come_back(tmp_path):
    name = "width=7, rate=1e-05, tied=true, file=a, b.txt, code=007"
    settings = {"width": 7, "rate": 1e-05, "tied": True, "file": "a, b.txt", "code": "007"}
    assert parse_variant("") == {}
    about = read_about(store(tmp_path, runs(cell("crf", [0.5], variant=name))) / "tables")
    assert repr(about.variants) == repr({name: settings})


def test_every_paper_is_listed():
    files = Path(papers.__file__).parent.glob("*.yaml")
    assert sorted(claims.PAPERS) == sorted(path.stem for path in files)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("reporting.schemas, outclass.reporting.ownership", "pandas scipy"),
        ("reporting.page.render", "torch outclass.harness.runs"),
        ("reporting.stored", "torch outclass.harness.runs matplotlib"),
    ],
)
def test_imports_stay_light(module, unwanted):
    code = f"import sys, outclass.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not set(unwanted.split()) & set(loaded.split())
