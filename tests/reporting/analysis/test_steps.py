"""The steps, against the tables that the first release made from the same runs."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from made_up import cell, runs, store

from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.analysis import claims, papers
from outclass.reporting.analysis.about import read_about, read_results, write_about
from outclass.reporting.analysis.migration import parse_variant, upgrade
from outclass.reporting.analysis.steps import COLLECTED, STEPS, analyse
from outclass.reporting.page.facets import read_report
from outclass.reporting.page.ownership import publish_tables
from outclass.reporting.tables import SCHEMAS, make_table, read_table, write_table

ROOT = Path(__file__).parents[3]
ASKED = {
    "curves": [({"head": "ova-auc"}, {"head": "crf"})],
    "one-vs-all": [({"head": "ova-auc-maml"}, {"head": "ova-auc"})],
    "bilstm-crf": [
        ({"head": "ova-auc", "baseline": "tagger"}, {"head": "crf", "baseline": "bilstm-tagger"})
    ],
    "other-heads": [({"head": "coolu"}, {"head": head}) for head in ("oecc", "expected-f1")],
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
    if name == "claims":
        kept = ["id", "recipe", "published", "ours", "ci_low", "ci_high", "pairs", "cells"]
        new, old = new[kept], old[kept]
    new, old = (table.drop(columns=corrected, errors="ignore") for table in (new, old))
    pd.testing.assert_frame_equal(new, old, atol=1e-9, obj=name)


def run_steps(folder):
    """Each step sees its declared inputs and nothing else."""
    for name, step in STEPS.items():
        (alone := folder.parent / name).mkdir()
        for file in ("experiment.json", *(f"{table}.csv" for table in step.inputs)):
            shutil.copy(folder / file, alone)
        analyse(name, alone)
        for table in step.outputs:
            shutil.copy(alone / f"{table}.csv", folder)


@pytest.mark.parametrize("name", ["cpu-low-resource", "cpu-universum"])
def test_the_steps_give_the_released_tables(tmp_path, name):
    released, folder = ROOT / "tests/formats/reports-1" / name / "tables", tmp_path / "work"
    results = upgrade(read_results(released))
    changes = {"format": 2, "contrasts": list(contrasts_of(results.about))}
    write_about(folder, results.about.model_copy(update=changes))
    for table in COLLECTED:
        write_table(folder, table, results.tables[table])
    run_steps(folder)
    publish_tables(folder, tmp_path / "report")
    for path in released.glob("*.csv"):
        old, new = pd.read_csv(path), pd.read_csv(tmp_path / "report/tables" / path.name)
        assert_same(path.stem, new.iloc[:, : old.shape[1]], old)
    for table, stored in read_report(tmp_path / "report").tables.items():
        assert_same(table, stored, results.tables[table])


def test_each_table_is_made_once_and_before_it_is_read():
    made = list(COLLECTED)
    for step in STEPS.values():
        assert set(step.inputs) <= set(made)
        made += step.outputs
    assert sorted(made) == sorted(SCHEMAS)


def test_empty_tables_pass_every_step_and_few_are_published(tmp_path):
    folder = store(tmp_path, runs(), studies={"curve": {"claims": ["ova-auc"]}}) / "tables"
    for table in COLLECTED:
        write_table(folder, table, make_table(table, []))
    run_steps(folder)
    publish_tables(folder, tmp_path / "report")
    assert {path.stem for path in tmp_path.glob("report/tables/*")} == {
        *("experiment", "runs", "summary", "comparisons", "claims", "published", "skipped")
    }


def test_an_alias_gets_no_published_figures(tmp_path):
    for alias in (False, True):
        datasets = {"conll2003": {"task": "ner", "metric": "f1", "alias": alias}}
        store(tmp_path, runs(cell("crf", [0.5], dataset="conll2003")), datasets=datasets)
        analyse("claims", tmp_path / "tables")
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
        ("reporting.analysis.steps, outclass.reporting.page.ownership", "pandas numpy"),
        (
            "reporting.page.page",
            "torch outclass.reporting.analysis.statistics outclass.harness.runs",
        ),
        (
            "reporting.analysis.migration, outclass.reporting.analysis.claims",
            "torch outclass.harness.runs outclass.reporting.page",
        ),
    ],
)
def test_imports_stay_light(module, unwanted):
    code = f"import sys, outclass.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not set(unwanted.split()) & set(loaded.split())
