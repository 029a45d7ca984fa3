"""What goes into a paper: the main table, the settings, and figures of one column."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import yaml
from made_up import add_table, cell, grid, jackknife, runs, section_of, store
from matplotlib.text import Text
from scipy import stats

from outclass.harness.experiment.contrasts import Contrast
from outclass.harness.workflow.schedule import Schedule
from outclass.reporting.about import read_about
from outclass.reporting.collection.collect import collect
from outclass.reporting.page.exports import export
from outclass.reporting.page.figures import score_plots
from outclass.reporting.page.figures.style import house_style
from outclass.reporting.page.findings import findings
from outclass.reporting.page.main_table import main_table
from outclass.reporting.page.render import draw_report
from outclass.reporting.schemas import CELL
from outclass.reporting.stored import read_report
from outclass.reporting.tables import read_table, write_table
from outclass.runtime.errors import InputError

BASE = np.array([0.50, 0.56, 0.47, 0.53, 0.51])
NOISE = np.array([0.002, -0.003, 0.001, 0.003, -0.003])
TOOL = {"baseline": "external", "recipe": "", "encoder": ""}
LABEL = {"dataset": "notes", "split": "train", "label": "PER", "count": 1, "share": 1}


def main(folder, *cells, **about):
    report = read_report(store(folder, runs(*cells), **about))
    (view,) = main_table(report, folder)
    return export(view, folder, report.about)


def entries(view):
    return {name.text: [f"{e.text}{e.subscript}{e.mark}" for e in row] for name, *row in view.rows}


def test_means_intervals_and_marks_agree_with_scipy(tmp_path):
    gains = {"softmax": 0 * NOISE, "crf": 0.1 + NOISE, "adb": NOISE - 0.1, "ova-auc": NOISE}
    view = main(tmp_path, *(cell(head, BASE + gain) for head, gain in gains.items()))
    marks, numbers = (
        {"crf": "↑", "adb": "↓"},
        pd.read_csv(tmp_path / "main.csv", index_col="method"),
    )
    for head, gain in gains.items():
        low, high = 100 * np.array(stats.ttest_1samp(BASE + gain, 0).confidence_interval())
        expected = f"{(low + high) / 2:.1f}±{(high - low) / 2:.1f}{marks.get(head, '')}"
        assert entries(view)[head] == [expected]
        assert numbers.loc[head, "notes 20 ci_low"] == pytest.approx(low, abs=1e-6)
    assert [row[1].strong for row in view.rows] == [False, True, False, False]
    assert list(numbers["notes 20 mark"].fillna("")) == ["", "better", "worse", ""]
    for fact in ("paired t-test", "3 comparisons", "5 training samples", "encoder small-encoder"):
        assert fact in view.caption
    assert r"\label{tab:made-up-main}" in (tmp_path / "main.tex").read_text()


def test_a_mark_needs_a_lead_over_every_variant_of_the_reference(tmp_path):
    references = [cell("softmax", BASE + gain, variant=f"lr={gain}") for gain in (0, 0.1)]
    view = main(tmp_path, *references, cell("crf", BASE + 0.1 + NOISE))
    assert [row[1].mark for row in view.rows] == [""] * 3


def test_another_tool_can_be_the_reference_and_errors_can_replace_intervals(tmp_path):
    view = main(
        tmp_path,
        cell("svm", BASE, **TOOL),
        cell("crf", BASE + 0.1 + NOISE),
        studies={"curve": {"reference": "svm"}},
        contrasts=[Contrast("curve", {"head": "svm", **TOOL}, {"head": "crf"})],
        appearance={"uncertainty": "error", "names": {"svm": "Linear SVM"}},
    )
    error = 100 * (BASE + NOISE).std() / 5**0.5
    assert entries(view)["crf"] == [f"61.4±{error:.1f}↑"]
    assert "reference Linear SVM" in view.caption
    assert "Linear SVM" in entries(view)


def test_studies_share_rows_unless_they_share_a_corpus_and_dev_scores_stay_out(tmp_path):
    cells = [
        cell("softmax", [0.1, 0.1], study="a", dataset="news"),
        cell("softmax", [0.2, None], study="b", dataset="mail", baseline="spanner"),
        cell("softmax", [0.3, 0.3], study="c", dataset="news"),
        cell("softmax", [0.4, 0.4], study="d", dataset="news", test_set="dev"),
    ]
    view = main(tmp_path / "all", *cells)
    assert (view.groups, view.blocks) == (["", "news", "mail"], ["a, b", "c"])
    assert [[entry.text for entry in row[1:]] for row in view.rows] == [
        ["10.0", "20.0"],
        ["30.0", ""],
    ]
    assert view.rows[0][2].warning == "1/2"
    assert "On mail: baseline spanner." in view.caption
    assert entries(main(tmp_path / "one", *cells, appearance={"studies": "d"})) == {
        "softmax": ["40.0±0.0"]
    }


def test_the_caption_says_each_fact_once_and_where_it_holds(tmp_path):
    view = main(
        tmp_path,
        *(cell("crf", BASE, study="a", dataset=name) for name in ("news", "mail")),
        cell("crf", BASE[:2], study="b", dataset="news", size="all", train_sentences=1200),
        cell("crf", BASE[:2], study="b", dataset="mail", precision_used="int8"),
        cell("crf", BASE, study="a", dataset="chat", baseline="spanner"),
    )
    for sentence in (
        "On news and mail: baseline tagger.",
        "In a: 5 training samples with 1 seed each.",
        "On news in b: “all” is 1,200 sentences.",
        "On mail in b: computed in int8.",
    ):
        assert sentence in view.caption


def test_the_caption_has_the_values_that_were_changed_and_any_unlabelled_text(tmp_path):
    studies = {"curve": {"overrides": ["epochs", "lr", "margin", "unknown"]}}
    store(tmp_path, runs(*grid(["softmax", "ova-auc"])), studies=studies)
    settings = read_table(tmp_path / "tables", "summary")[list(CELL)].assign(
        **{"training.epochs": "3", "training.lr": ["0.1; 0.2", "0.5"], "head.margin": ["", "2"]},
        **{"sample.unlabelled": ["300", ""]},
    )
    write_table(tmp_path / "tables", "settings", settings)
    (view,) = main_table(read_report(tmp_path), tmp_path)
    assert view.caption.endswith(
        "unlabelled sentences 300 for softmax; changed from the recipe: epochs 3, "
        "lr 0.1 or 0.2 for softmax / 0.5 for ova-auc, margin 2 for ova-auc and unknown."
    )


def test_the_caption_says_when_the_test_is_more_than_students(tmp_path):
    table = runs(*grid(["softmax", "crf"]))
    told = "paired t-test, allowing for the choice of test sentences;"
    assert told not in next(main_table(read_report(store(tmp_path, table)), tmp_path)).caption
    parts = jackknife(table, lambda run: round(30 * run["value"]))
    add_table(tmp_path, "jackknife", parts.to_dict("records"))
    assert told in next(main_table(read_report(tmp_path), tmp_path)).caption


def test_the_page_has_only_the_users_names(tmp_path):
    names = {"softmax": "CE", "notes": "Memos", "curve": "Main", "tagger": "Linear"}
    table = runs(cell("softmax", [0.5, 0.6, None], folds=3), cell("crf", BASE[:3], folds=3))
    table.loc[0, "note"] = "It predicts one label"
    corpus = {"task": "ner", "metric": "f1", "demonstration": True}
    store(tmp_path, table, appearance={"names": names}, datasets={"notes": corpus})
    add_table(tmp_path, "label-distribution", [LABEL])
    body = draw_report(tmp_path).read_text().partition("<body>")[2]
    words = re.sub(r"<dl>.*?</dl>|<[^>]*>", " ", body, flags=re.DOTALL)
    assert not re.findall(rf"\b(?:{'|'.join(names)})\b", words)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_narrow_and_wide_tables_with_any_names_compile_in_two_columns(tmp_path):
    names = {"crf": r"=CRF_γ & 5% \input{x} #1", "notes": "@notes $"}
    names["softmax"] = "·±↑↓≤≥≈≠∼∞ℓ∑√∇∈ϵς F₁ x⁴′ Αο"
    main(tmp_path / "narrow", *grid(["softmax", "crf"]), appearance={"names": names})
    wordy = {"name": "long", "appearance": {"names": {"crf": "long name " * 10}}}
    main(tmp_path / "long", *grid(["softmax", "crf"], size=["10", "20", "40"]), **wordy)
    long = (tmp_path / "long/main.tex").read_text()
    assert long.count(r"\begin{tabular}") == 1
    sizes = {"size": [str(20 * n) for n in range(1, 8)], "dataset": ["a", "b"]}
    main(tmp_path / "wide", *grid(["softmax", "crf"], **sizes), name="wide")
    narrow, wide = ((tmp_path / name / "main.tex").read_text() for name in ("narrow", "wide"))
    assert (r"\begin{table}" in narrow, wide.count(r"\begin{tabular}")) == (True, 2)
    assert r"=CRF\_$\gamma$ \& 5\% \textbackslash{}input\{x\} \#1" in narrow
    assert re.findall(r",'([=@])", (tmp_path / "narrow/main.csv").read_text()) == [*"@" * 6, "="]
    preamble = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(preamble + f"Text.\n{narrow}{wide}{long}\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout


def test_a_figure_has_the_users_width_names_and_colours_and_its_text_fits(tmp_path):
    appearance = {
        "width": 3.3,
        "names": {"softmax": "Cross-entropy", "crf (valid)": "Ours", "notes": "Notes 2.0"},
        "colours": {"softmax": "teal", "crf (valid)": "#123456"},
    }
    cells = grid(["softmax", "crf"], size=["5-shot", "10-shot"], decoder=["greedy", "valid"])
    section = section_of(store(tmp_path, runs(*cells), appearance=appearance))
    with house_style():
        ((*_, figure, _),) = score_plots(section)
        box = figure.draw_without_rendering() or figure.get_tightbbox()
    assert 0 <= box.x0 < box.x1 <= figure.get_figwidth() == 3.3
    assert min(text.get_size() for text in figure.findobj(Text) if text.get_text()) >= 7
    names = [text.get_text() for text in figure.legends[0].get_texts()]
    assert names == ["Cross-entropy (greedy)", "Cross-entropy (valid)", "crf (greedy)", "Ours"]
    assert [line.get_color() for line in figure.axes[0].lines][::3] == ["#008080", "#123456"]
    assert figure.get_suptitle().startswith("Notes 2.0")
    assert [tick.get_text() for tick in figure.axes[0].get_xticklabels()] == ["5", "10"]
    assert "from 5 to 10 training examples of each label" in findings(section).shown[-1]


def with_report(project, report):
    content = yaml.safe_load(project.file.read_text())
    project.file.write_text(yaml.safe_dump(content | {"report": report}))
    return project.plan()


def test_the_appearance_changes_no_run_and_the_settings_are_resolved(project):
    heads = ["softmax", {"name": "ova-auc", "margin": 0.5, "training": {"lr": 0.25}}]
    keys = set(project.write(heads=heads, partitions=2, training={"epochs": 3}).plan().runs)
    plan = with_report(project, {"names": {"softmax": "CE"}, "colours": {"ova-auc": "red"}})
    assert set(plan.runs) == keys
    collect(schedule := Schedule(plan))
    assert read_about(schedule.tables).appearance.colours == {"ova-auc": "#ff0000"}
    settings = read_table(schedule.tables, "settings").set_index("head")
    assert list(settings["head.margin"]) == ["", "0.5"]
    assert list(settings.loc["ova-auc", ["training.lr", "training.epochs"]]) == ["0.25", "3"]
    assert set(settings["sample.partition"]) == {"0; 1"}


def test_a_setting_that_only_some_trials_have_is_null_for_the_others(project):
    project.write(heads=["softmax"], tuning={"trials": 2, "dev_size": 5})
    collect(schedule := Schedule(project.plan()))
    (scales,) = read_table(schedule.tables, "settings")["training.lr_scale"]
    assert scales == "null; 2.0"


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ({"names": {"sofmax": "CE"}}, "no 'sofmax'. Did you mean 'softmax'"),
        ({"names": {"softmax": "tagger"}}, "two things would be called 'tagger'"),
        ({"colours": {"softmax": None}}, "its code in quotes"),
        ({"colours": {"softmax": "red; display: none"}}, "a colour's name"),
        ({"studies": ["mian"]}, "Did you mean 'main'"),
        ({"width": 240}, "12"),
    ],
)
def test_a_fault_in_the_appearance_is_refused_before_any_run(project, report, message):
    with pytest.raises(InputError, match=rf"experiment\.yaml:\d+: .*{message}"):
        with_report(project.write(), report)
