"""A paper's figures beside ours, in the table and in the README."""

import numpy as np
import pytest
from made_up import add_table, cell, runs, store, update
from scipy import stats

from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.page.render import draw_report
from outclass.reporting.papers import read_paper
from outclass.reporting.tables import read_table

SPANNER = {"dataset": "conll2003", "baseline": "spanner", "size": "all", "recipe": "published"}
BERT = {"encoder": "google-bert/bert-base-uncased"}
SCORES = [0.90, 0.91, 0.93]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    softmax = cell("softmax", SCORES, **SPANNER, **BERT)
    waiting = [run | {"status": "missing"} for run in cell("coolu", [None] * 3, **SPANNER, **BERT)]
    small = cell("softmax", [0.8] * 3, **SPANNER) + cell("oecc", [0.7, 0.8, None], **SPANNER)
    tuned = cell("expected-f1", SCORES, **SPANNER | {"recipe": "tuned"})
    folder, studies = tmp_path_factory.mktemp("report"), {"curve": {"claims": ["coolu"]}}
    store(folder, runs(softmax, waiting, small, tuned), studies=studies, file="my test.yaml")
    labels = [
        run | {"label": "PER", "precision": run["value"] - 0.1, "support": 9} for run in softmax
    ]
    return update(add_table(folder, "per-label", labels), "claims", "replication")


def test_each_figure_has_one_row_with_our_closest_runs(folder):
    table = read_table(folder / "tables", "replication")
    assert list(table.published) == list(read_paper("coolu").figures.value)
    done = {(row.head, row.label): row for row in table.query("n > 0").itertuples()}
    assert {key: row.scope for key, row in done.items()} == {
        ("softmax", ""): "paper",
        ("oecc", ""): "near",
        ("softmax", "PER"): "paper",
    }
    interval = np.array(stats.ttest_1samp(SCORES, 0).confidence_interval())
    for label, shift in (("", 0), ("PER", 0.1)):
        row = done["softmax", label]
        assert [row.ci_low, row.ci_high] == pytest.approx(interval - shift)


def test_a_partial_readme_says_what_was_run_and_what_the_rest_needs(folder):
    readme = draw_report(folder).with_name("README.md").read_text()
    headings = [line[4:].partition(":")[0] for line in readme.splitlines() if line[:4] == "### "]
    assert headings == list(read_paper("coolu").items)
    for expected in (
        "These findings are provisional, as 3 of the experiment's 15 runs have yet to be made.",
        "Its runs are not in yet, so we have no verdict.",
        "| softmax | 92.1<sub>0.2</sub> | 91.3 | 87.5 to 95.1 | 3 | paper's setting | <code>",
        "| 75.0 | 11.5 to 100.0 | 2 of 3 | similar setting (small-encoder) | the same |",
        "| spanner | coolu | 93.5 | only time, as its runs are planned |",
        "    outclass plan 'my test.yaml'",
        "- <code>curve</code> lacks 3 runs.",
        "| ac-mimlln | softmax | 76.1 | a GPU and GloVe vectors |",
    ):
        assert expected in readme


def test_a_large_gap_is_explained_only_by_runs_that_close_it(tmp_path):
    setting = {"dataset": "conll2003", "recipe": "published"}
    setting |= {"encoder": "google-bert/bert-base-cased"}
    cells = (
        cell("softmax", [0.21, 0.22, 0.23], **setting),  # The paper has 3.38.
        cell("softmax", [0.02, 0.03, 0.04], **setting, variant="schedule=linear"),
        cell("ova-auc", [0.15, 0.25, 0.35], **setting),  # Its interval holds the paper's 30.2.
        cell("ova-auc-maml", [0.39, 0.40, 0.41], **setting),  # The paper has 32.1.
    )
    store(tmp_path, runs(*cells), studies={"curve": {"claims": ["ova-auc"]}})
    readme = draw_report(update(tmp_path, "claims", "replication")).with_name("README.md")
    measured, inferred, untested = readme.read_text().split("**Large gaps.**")[1].split("\n")[2:5]
    assert "+18.6 points with a constant learning rate, and −0.4 points with a learning" in measured
    assert inferred.startswith("- Inferred: the paper's cross-entropy probably had a falling")
    assert untested == (
        "- We have tested no explanation of +7.9 points for ova-auc-maml on conll2003 "
        "with 20 training sentences."
    )
    assert "| **40.0** |" in readme.read_text()
    assert "| 25.0 |" in readme.read_text()


@pytest.mark.parametrize(
    ("gain", "noise", "outcome"),
    [
        (0.3, 0.01, "more than closes the gap"),
        (0.15, 0.2, "may be chance"),
        (0.15, 0.01, "closes most of the gap"),
        (0.05, 0.01, "leaves most of the gap"),
        (-0.05, 0.01, "widens the gap"),
    ],
)
def test_a_probe_explains_a_gap_only_if_it_closes_most_of_it(tmp_path, gain, noise, outcome):
    setting = {"dataset": "conll2003", "recipe": "published"}
    setting |= {"encoder": "google-bert/bert-base-cased"}
    scores = np.array([0.09, 0.10, 0.11])  # The paper has 30.2.
    plain, probe = cell("ova-auc", scores, **setting), {"variant": "proximal=0.0"}
    probed = cell("ova-auc", scores + gain + np.array([-noise, 0, noise]), **setting, **probe)
    rival = cell("softmax", [0.03, 0.05, 0.04], **setting)
    contrasts = [Contrast("curve", probe, {"variant": ""})]
    studies = {"curve": {"claims": ["ova-auc"]}}
    store(tmp_path, runs(plain, probed, rival), contrasts=contrasts, studies=studies)
    update(tmp_path, "comparisons", "claims", "replication")
    readme = draw_report(tmp_path).with_name("README.md").read_text()
    assert "the published figure is −20.2 points. Our optimiser, PESG, follows" in readme
    assert f"the score changes by {100 * gain:+.1f} points".replace("-", "−") in readme
    assert f"3 pairs of runs), which {outcome}" in readme
    assert "tested no explanation" not in readme
    opening = readme.partition("\n## ")[0]
    assert "rival scores 4.0 on conll2003 with 20 training sentences (the paper has 3.4)" in opening
    assert ("Without that pull" in opening) == ("closes" in outcome)


def test_the_opening_gives_the_note_on_a_figure_that_ours_is_far_from(tmp_path):
    setting = {"dataset": "mams-acsa", "baseline": "scapt", "size": "all", "recipe": "published"}
    cells = cell("softmax", [0.7, 0.71, 0.72], **setting), cell("coolu", [0.6] * 3, **setting)
    store(tmp_path, runs(*cells), studies={"curve": {"claims": ["coolu"]}})
    readme = draw_report(update(tmp_path, "claims", "replication")).with_name("README.md")
    assert "SCAPT are probably for aspect terms" in readme.read_text().partition("\n## ")[0]


@pytest.mark.parametrize("name", ["ova-auc", "coolu"])
def test_every_claim_and_figure_has_its_place_in_the_paper(name):
    paper = read_paper(name)
    assert {*paper.figures.source, *(c.source for c in paper.claims.values())} == set(paper.items)
