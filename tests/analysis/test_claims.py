import numpy as np
import pandas as pd
import pytest
from analysis.made_up import add_table, cell, runs, store
from scipy import stats

from outclass.analysis.claims import claims_table, published_table
from outclass.analysis.claims.observations import published
from outclass.analysis.claims.pairs import estimate, pairs_of
from outclass.analysis.claims.papers import PAPERS, read_figures, read_paper
from outclass.analysis.tables import write_table
from outclass.report.facets import read_report
from outclass.report.page import draw_report

BASE = np.array([0.50, 0.56, 0.47, 0.53, 0.51])
NOISE = np.array([0.002, -0.003, 0.001, 0.003, -0.003])  # sums to nothing


def conll(head, gain=None, **axes):
    return cell(head, BASE if gain is None else BASE + gain + NOISE, dataset="conll2003", **axes)


def stored(folder, *cells, paper="ova-auc", **study):
    table = runs(*cells)
    studies = {name: {"reference": "softmax", "claims": [paper]} | study for name in table["study"]}
    return store(folder, table, studies=studies)


def claims(folder):
    return claims_table(read_report(folder)).set_index("id")


def judged(folder, *cells, **options):
    return claims(stored(folder, *cells, **options))


def test_made_up_results_get_each_of_the_four_verdicts(tmp_path):
    found = judged(
        tmp_path,
        conll("ova-auc"),
        conll("softmax", -0.05),
        conll("crf", 0.05),
        conll("ova-auc-maml", 0.009),
    )["verdict"]
    assert found["auc-beats-softmax"] == "supported"
    assert found["auc-beats-crf"] == "contradicted"
    assert found["subsets-match-groups"] == "inconclusive"
    assert found["auc-under-imbalance"] == "not run"


def test_a_claim_pools_its_own_cells_and_no_others(tmp_path):
    gains = {"20": 0.06, "100": 0.02, "500": -0.3}
    cells = [conll("softmax", size=size) for size in gains]
    cells += [conll("ova-auc", gain, size=size) for size, gain in gains.items()]
    cells += [conll("softmax", entity_share="0.01"), conll("ova-auc", 0.2, entity_share="0.01")]
    cells += [conll("ova-auc", 0.1, variant="ensemble=3"), conll("ova-auc", 0.4, variant="lr=1")]
    found = judged(tmp_path, *cells)
    row = found.loc["auc-beats-softmax"]
    expected = stats.ttest_1samp(0.04 + NOISE, 0).confidence_interval()
    assert [row.ours, row.ci_low, row.ci_high] == pytest.approx([0.04, *expected])
    assert (row.pairs, row.cells) == (10, 2)
    assert row.published == pytest.approx((0.3017 - 0.0338 + 0.6218 - 0.4043) / 2)
    assert found.loc["auc-gain-shrinks", "ours"] == pytest.approx(0.34)
    assert found.loc["auc-under-imbalance", "ours"] == pytest.approx(0.2)
    assert found.loc["ensembles-raise-f1", "ours"] == pytest.approx(0.04)
    assert "members: 3, not 5" in found.loc["ensembles-raise-f1", "setting"]


def test_a_corpus_with_a_larger_gain_is_not_taken_for_an_effect_of_size(tmp_path):
    cells = []
    for dataset, gain, sizes in (("a", 0.2, ["20", "50", "200"]), ("b", 0, ["20", "200", "500"])):
        cells += [cell("softmax", BASE, dataset=dataset, size=size) for size in sizes]
        cells += [cell("ova-auc", BASE + gain, dataset=dataset, size=size) for size in sizes]
    assert judged(tmp_path, *cells).loc["auc-gain-shrinks", "ours"] == pytest.approx(0)


def test_each_recipe_has_its_own_verdict(tmp_path):
    cells = [conll("softmax", recipe=recipe) for recipe in ("tuned", "published")]
    cells += [conll("ova-auc", -0.05), conll("ova-auc", 0.3, recipe="published")]
    found = judged(tmp_path, *cells).loc["auc-beats-softmax"].set_index("recipe")["verdict"]
    assert found.to_dict() == {"published": "supported", "tuned": "contradicted"}


def test_runs_that_two_studies_share_count_once(tmp_path):
    cells = [conll("softmax"), conll("ova-auc", 0.05)]
    again = [[run | {"study": "again"} for run in rows] for rows in cells]
    assert judged(tmp_path, *cells, *again).loc["auc-beats-softmax", "pairs"] == 5


def test_the_setting_says_how_the_runs_differ_from_the_papers(tmp_path):
    failing = cell("ova-auc", [*(BASE + 0.05 + NOISE)[:4], None], dataset="conll2003")
    study = {"overrides": ["epochs"], "test_samples": {"conll2003": 1000}}
    row = judged(tmp_path, conll("softmax"), failing, **study).loc["auc-beats-softmax"]
    assert row.setting.split("; ") == [
        "encoder: small-encoder, not bert-base-cased",
        "corpora: conll2003, not ontonotes5, conll2003, ncbi-disease and s800",
        "training sentences: 20, not 20, 50 and 100",
        "4 runs a cell, not 10",
        "1 unfinished pair left out",
        "the tuned recipe, not the paper's settings",
        "settings changed from the recipe: epochs",
        "a sample of 1,000 test sentences",
    ]


def test_the_universum_must_be_looser_than_the_loosest_target(tmp_path):
    softmax = conll("softmax", baseline="spanner")
    stored(tmp_path, softmax, paper="coolu")
    spreads = {"O": 3, "MISC": 4, "PER": 1, "LOC": 2}
    rows = [
        run | {"label": label, "rmssd": spread + label.count("O") * noise, "msd": 0, "points": 9}
        for run, noise in zip(softmax, NOISE, strict=True)
        for label, spread in spreads.items()
    ]
    found = claims(add_table(tmp_path, "compactness", rows))
    assert found.loc["universum-least-compact", "ours"] == pytest.approx(-1 / 2.5, abs=1e-4)
    assert found.loc["universum-least-compact", "verdict"] == "contradicted"
    assert found.loc["misc-next-least-compact", "verdict"] == "supported"


def test_a_perturbed_set_of_a_few_sentences_does_not_sway_the_verdict(tmp_path):
    cells, sets = [conll("softmax"), conll("coolu", 0)], []
    for name, sentences, gain in (("OOV", 700, 0.03), ("SwapEnt", 7, -0.5)):
        made = {"test_set": name, "engine": "TextFlint 0.1.0"}
        cells += [[run | made for run in one] for one in (conll("softmax"), conll("coolu", gain))]
        sets += [cells[-1][0] | {"sentences": sentences, "total": 1000, "broken": 0}]
    stored(tmp_path, *cells, paper="coolu")
    row = claims(add_table(tmp_path, "test-sets", sets)).loc["coolu-resists-perturbation"]
    assert (row.ours, row.cells) == (pytest.approx(0.03), 1)
    assert "SwapEnt of conll2003 left out, as it has 7 sentences" in row.setting


def test_a_failed_run_is_declared_whatever_the_measure(tmp_path):
    span = {"dataset": "conll2003", "baseline": "spanner"}
    cells = [cell("softmax", BASE, **span), cell("coolu", [*BASE[:4], None], **span)]
    finished = [run for rows in cells for run in rows if run["status"] == "ok"]
    perturbed = [run | {"test_set": "OOV", "engine": "TextFlint 0.1.0"} for run in finished]
    stored(tmp_path, *cells, perturbed, paper="coolu")
    labels = [run | {"label": "PER", "precision": run["value"], "support": 9} for run in finished]
    found = claims(add_table(tmp_path, "per-label", labels))
    for claim in ("coolu-beats-softmax", "coolu-raises-precision", "coolu-resists-perturbation"):
        assert found.loc[claim, "pairs"] == 4
        assert "1 unfinished pair left out" in found.loc[claim, "setting"]


def test_the_setting_says_when_one_side_had_more_labels(tmp_path):
    cells = [conll("coolu"), conll("oecc", 0.02, dev_sentences=3250), conll("softmax", 0.02)]
    setting = judged(tmp_path, *cells, paper="coolu")["setting"]
    assert "dev sentences: 0 for the candidate and 3,250 for its" in setting["coolu-beats-oecc"]
    assert "dev sentences" not in setting["coolu-beats-softmax"]


@pytest.mark.parametrize("name", PAPERS)
def test_each_papers_own_figures_point_the_way_it_claims(name):
    figures = published(read_paper(name), read_figures(name))
    found = {
        claim.expects: mean
        for claim in read_paper(name).claims.values()
        if not np.isnan(mean := estimate(pairs_of(claim, figures)).mean)
        if not {"higher": mean > 0, "lower": mean < 0, "same": abs(mean) < 0.01}[claim.expects]
    }
    assert not found
    assert figures["value"].between(0, 1).all()


def test_the_page_shows_verdicts_and_published_figures(tmp_path):
    stored(tmp_path, conll("softmax"), conll("ova-auc", -0.05))
    report = read_report(tmp_path)
    write_table(tmp_path / "tables", "claims", claims_table(report))
    write_table(tmp_path / "tables", "published", published_table(report.tables["summary"]))
    page = draw_report(tmp_path).read_text()
    assert '<span class="verdict contradicted">contradicted</span>' in page
    assert "Ours: −5.0 points" in page
    assert "Published (Table 2): +26.8, outside our interval." in page
    assert "Unlike the paper: encoder: small-encoder, not bert-base-cased" in page
    assert "8 claims not run" in page
    beside = (tmp_path / "tables" / "curve-conll2003-published.md").read_text()
    assert "| ova-auc | Table 2: bert-base-cased, 20 sentences | 20 | 46.4 |" in beside
    assert "| 30.2<sub>2.7</sub> |" in beside


def test_other_corpora_get_no_published_figures():
    assert published_table(pd.DataFrame({"dataset": ["notes"], "baseline": ["tagger"]})).empty
