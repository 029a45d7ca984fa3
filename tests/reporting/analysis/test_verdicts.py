"""Primary claims, readings of a paper, and what a verdict says of the published gain."""

import pandas as pd
import pytest
from made_up import cell, runs, store, update
from made_up_claims import BASE, NOISE, conll, judged, stored
from scipy import stats

from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.analysis.claims.effects import with_effects
from outclass.reporting.page.render import draw_report
from outclass.reporting.tables import read_table

PAPERS_OWN = {"recipe": "published", "encoder": "google-bert/bert-base-cased"}
TUNED = {"recipe": "tuned"}


def test_the_primary_claim_is_judged_alone_and_the_others_together(tmp_path):
    rivals = [conll(head, -0.004) for head in ("softmax", "crf")]
    found = judged(tmp_path, conll("ova-auc"), conll("ova-auc-maml", 0.02), *rivals)
    p = stats.ttest_1samp(0.004 - NOISE, 0).pvalue
    primary, other = found.loc["auc-beats-softmax"], found.loc["auc-beats-crf"]
    assert (primary.role, primary.verdict) == ("primary", "supported")
    assert (other.role, other.verdict) == ("secondary", "inconclusive")
    assert (primary.p_holm, other.p_holm) == pytest.approx((p, 2 * p))


def test_each_reading_of_the_baseline_has_its_own_verdict_in_the_papers_scope(tmp_path):
    folder = stored(
        tmp_path,
        conll("ova-auc", **PAPERS_OWN),
        conll("ova-auc-maml", 0, **PAPERS_OWN),
        conll("softmax", -0.07, **PAPERS_OWN),
        conll("softmax", -0.268, variant="schedule=linear", **PAPERS_OWN),
    )
    update(folder, "claims", "published")
    found = read_table(folder / "tables", "claims").query("verdict != 'not run'")
    assert found[["id", "reading", "scope", "published_gain"]].to_numpy().tolist() == [
        ["auc-beats-softmax", "", "paper", "ruled out"],
        ["auc-beats-softmax", "schedule=linear", "paper", "not ruled out"],
        ["subsets-match-groups", "", "paper", ""],
    ]
    assert list(found.ours[:2]) == pytest.approx([0.07, 0.268])
    assert list(found.candidate_mean[:2]) == pytest.approx([BASE.mean()] * 2)
    assert list(found.reference_mean[:2]) == pytest.approx(BASE.mean() - found.ours[:2])
    page = draw_report(folder)
    assert "gives +26.8, which is outside our interval: our effect is smaller" in page.read_text()
    _, _, _, constant, linear, *_ = page.with_name("README.md").read_text().split("\n\n")
    assert constant.endswith("which falls short of the paper's +26.8.")
    assert linear.endswith("which is in keeping with the paper's +26.8.")


def test_a_primary_verdict_also_tells_how_the_method_does_against_a_tuned_rival(tmp_path):
    rivals = conll("softmax", -0.07, **PAPERS_OWN), conll("softmax", 0.05, **PAPERS_OWN | TUNED)
    sides = [{"head": "ova-auc", "recipe": "published"}, {"head": "softmax"} | TUNED]
    table, studies = (
        runs(conll("ova-auc", **PAPERS_OWN), *rivals),
        {"curve": {"claims": ["ova-auc"]}},
    )
    store(tmp_path, table, contrasts=[Contrast("curve", *sides)], studies=studies)
    update(tmp_path, "comparisons", "claims", "published", "replication")
    readme = draw_report(tmp_path).with_name("README.md").read_text()
    assert "which rules out the paper's +26.8." in readme
    assert (
        "itself scores 51.4 on conll2003 with 20 training sentences (the paper has 30.2)" in readme
    )
    assert "differs from that by −5.0 points" in readme


@pytest.mark.parametrize(
    ("claim", "expects", "published", "interval", "size", "gain"),
    [
        ("any", "higher", 0.7, (-1.9, -0.3), "opposite", "ruled out"),
        ("any", "higher", 0.7, (-1.9, 0.9), "as published", "not ruled out"),
        ("any", "higher", 0.007, (-0.005, 0.0066), "as published", "not ruled out"),
        ("any", "higher", 26.8, (1.2, 13.3), "smaller", "ruled out"),
        ("any", "higher", 0.7, (1.2, 13.3), "larger", "not ruled out"),
        ("any", "lower", -5, (-2, -1), "smaller", "ruled out"),
        ("any", "same", 2.0, (-3.6, -2.1), "opposite", ""),
        ("auc-beats-crf", "higher", 30, (1.2, 13.3), "", ""),
    ],
)
def test_our_effect_against_the_published_one(claim, expects, published, interval, size, gain):
    row = {"id": claim, "expects": expects, "published": published, "ours": sum(interval) / 2}
    row |= {"ci_low": interval[0], "ci_high": interval[1]}
    found = with_effects(pd.DataFrame([row | {"scope": scope} for scope in ("paper", "elsewhere")]))
    assert list(found.effect_size) == [size, size]
    assert list(found.published_gain) == [gain, ""]


def test_a_margin_holds_the_difference_that_the_paper_itself_found(tmp_path):
    row = judged(tmp_path, conll("ova-auc"), conll("ova-auc-maml", 0.016)).loc[
        "subsets-match-groups"
    ]
    assert 0.01475 < row.published < row.margin <= row.published + 0.001
    assert row.verdict == "supported"


def test_a_cell_that_has_only_begun_leaves_the_others_their_interval(tmp_path):
    begun = {"dataset": "conll2003", "size": "50"}
    cells = [cell(head, [BASE[0], *[None] * 4], **begun) for head in ("softmax", "ova-auc")]
    row = judged(tmp_path, conll("softmax"), conll("ova-auc", 0.05), *cells).loc[
        "auc-beats-softmax"
    ]
    assert (row.ours, row.cells, row.verdict) == (pytest.approx(0.05), 1, "supported")


def test_a_corpus_with_its_released_parses_is_the_papers_own(tmp_path):
    setting = {"dataset": "semeval2010-corenlp", "baseline": "a-gcn", "size": "all"}
    setting |= {"recipe": "published", "encoder": "google-bert/bert-base-uncased"}
    cells = cell("softmax", BASE, **setting), cell("coolu", BASE + NOISE, **setting)
    for overrides, scope in ((["coverage", "dimension"], "paper"), (["epochs"], "elsewhere")):
        found = judged(tmp_path, *cells, paper="coolu", overrides=overrides)
        row = found.loc["coolu-beats-softmax"]
        assert (row.scope, row.published) == (scope, pytest.approx(0.8933 - 0.8867))


def test_a_verdict_takes_its_mean_apart_and_says_whether_it_waits_for_runs(tmp_path):
    cells = [
        conll(head, gain, size=size, **PAPERS_OWN)
        for size, lead in (("20", 0.09), ("100", -0.17))
        for head, gain in (("ova-auc", None), ("softmax", -lead), ("crf", -0.3))
    ]
    cells[-1][-1] |= {"status": "missing", "value": None}
    folder = update(stored(tmp_path, *cells), "claims", "published", "replication")
    readme = draw_report(folder).with_name("README.md").read_text()
    assert "differences are +9.0 with 20 sentences and −17.0 with 100 sentences." in readme
    assert "The main verdict on each primary claim has all its runs. 1 of the" in readme
    assert "- Not replicated (paper's setting)." in readme
    assert "- Replicated so far (paper's setting)." in readme
    assert "The evidence so far goes for claim 2, “AUC training beats a CRF" in readme
