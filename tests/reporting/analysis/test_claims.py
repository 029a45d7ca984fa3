import numpy as np
import pytest
from made_up import add_table, cell, runs, store, update
from made_up_claims import BASE, NOISE, claims, conll, judged, stored
from scipy import stats
from statsmodels.stats.multitest import multipletests

from outclass.harness.experiment.claims import PAPERS
from outclass.reporting.analysis import compute
from outclass.reporting.analysis.claims.observations import published
from outclass.reporting.analysis.claims.pairs import estimate, pairs_of, weighted
from outclass.reporting.page.render import draw_report
from outclass.reporting.page.verdicts import paper_verdicts
from outclass.reporting.papers import read_paper
from outclass.reporting.schemas import WITHOUT_PART
from outclass.reporting.stored import read_report
from outclass.reporting.tables import write_table


def test_made_up_results_get_each_of_the_four_verdicts(tmp_path):
    found = judged(
        tmp_path,
        conll("ova-auc"),
        conll("softmax", -0.05),
        conll("crf", 0.05),
        conll("ova-auc-maml", 0.02),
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
    assert (
        "models in an ensemble: 3 (the paper has 5)" in found.loc["ensembles-raise-f1", "setting"]
    )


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
        "encoder: small-encoder (the paper has bert-base-cased)",
        "corpora: conll2003 (the paper has ontonotes5, conll2003, ncbi-disease and s800)",
        "training sentences: 20 (the paper has 20, 50 and 100)",
        "4 runs of each method (the paper has 10)",
        "the tuned recipe in place of the paper's training settings",
        "4 of the 5 planned pairs of runs finished",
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
    assert "SwapEnt of conll2003 left out, as it has only 7 sentences" in row.setting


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
        assert "4 of the 5 planned pairs of runs finished" in found.loc[claim, "setting"]


def test_the_setting_says_when_one_side_had_more_labels(tmp_path):
    cells = [conll("coolu"), conll("oecc", 0.02, dev_sentences=3250), conll("softmax", 0.02)]
    setting = judged(tmp_path, *cells, paper="coolu")["setting"]
    assert "dev sentences: 0 for the claimed method and 3,250" in setting["coolu-beats-oecc"]
    assert "dev sentences" not in setting["coolu-beats-softmax"]


@pytest.mark.parametrize("name", PAPERS)
def test_each_papers_own_figures_point_the_way_it_claims(name):
    figures = published(read_paper(name))
    found = {
        claim.expects: mean
        for claim in read_paper(name).claims.values()
        if not np.isnan(mean := estimate(weighted(claim, pairs_of(claim, figures))).mean)
        if not {
            "higher": mean > 0,
            "lower": mean < 0,
            "same": 100 * abs(mean) < (claim.margin_points or 0),
        }[claim.expects]
    }
    assert not found
    assert figures["value"].between(0, 1).all()


def test_the_page_shows_verdicts_and_published_figures(tmp_path):
    stored(tmp_path, conll("softmax"), conll("ova-auc", -0.05))
    update(tmp_path, "claims", "published")
    page = draw_report(tmp_path).read_text()
    assert '<span class="verdict contradicted">reverses here</span>' in page
    assert "We measured −5.0 points" in page
    assert "Table 2 gives +26.8 in its own setting." in page
    assert "Throughout: encoder: small-encoder (the paper has bert-base-cased)" in page
    assert "8 claims that this experiment does not test" in page
    assert "replicated</span>" not in page
    beside = (tmp_path / "tables" / "curve-conll2003-published.md").read_text()
    assert "| ova-auc | Table 2: bert-base-cased, 20 sentences | 20 | 46.4 |" in beside
    assert "| 30.2<sub>2.7</sub> |" in beside


AS_PUBLISHED = {"recipe": "published", "encoder": "google-bert/bert-base-cased"}


def beats_softmax(folder, axes=None, gain=0.05, **study):
    axes = {"dataset": "conll2003"} | AS_PUBLISHED | (axes or {})
    cells = cell("softmax", BASE, **axes), cell("ova-auc", BASE + gain + NOISE, **axes)
    return judged(folder, *cells, **study).loc["auc-beats-softmax"]


@pytest.mark.parametrize(
    ("axes", "study", "scope"),
    [
        ({}, {}, "paper"),
        ({}, {"overrides": ["precision"]}, "paper"),
        ({}, {"test_samples": {"conll2003": 1000}}, "near"),
        ({}, {"substitutes": {"tagger": "something stands in"}}, "near"),
        ({"encoder": "small-encoder"}, {}, "near"),
        ({"dataset": "wnut17"}, {}, "elsewhere"),
        ({"size": "30"}, {}, "elsewhere"),
        ({"recipe": "tuned"}, {}, "elsewhere"),
        ({"decoder": "valid"}, {}, "elsewhere"),
        ({"test_set": "dev"}, {}, "elsewhere"),
        ({}, {"overrides": ["epochs", "precision"]}, "elsewhere"),
        ({}, {"hidden": ["MISC"]}, "elsewhere"),
    ],
)
def test_the_scope_says_how_close_the_runs_are_to_the_papers(tmp_path, axes, study, scope):
    row = beats_softmax(tmp_path, axes, **study)
    assert (row.scope, row.verdict) == (scope, "supported")
    assert "5 runs of each method (the paper has 10)" in row.setting


def test_scopes_and_decoders_are_never_pooled(tmp_path):
    gains = {
        ("paper", "greedy", 0.1): {},
        ("near", "greedy", 0.2): {"encoder": "small-encoder"},
        ("elsewhere", "greedy", 0.3): {"size": "30"},
        ("elsewhere", "valid", -0.1): {"decoder": "valid"},
    }
    cells = []
    for (*_, gain), axes in gains.items():
        cells += [
            conll("crf", **AS_PUBLISHED | axes),
            conll("ova-auc", gain, **AS_PUBLISHED | axes),
        ]
    table = judged(tmp_path, *cells)
    rows = table.loc["auc-beats-crf"]
    assert set(zip(rows.scope, rows.decoder, rows.ours.round(9), strict=True)) == set(gains)
    write_table(tmp_path / "tables", "claims", table.reset_index())
    shown = [result.words for result in next(paper_verdicts(read_report(tmp_path))).results]
    assert shown == ["replicated", "holds here", "holds here", "reverses here"]


def test_a_run_that_two_studies_share_counts_in_its_closest_scope(tmp_path):
    cells = [conll("softmax", **AS_PUBLISHED), conll("ova-auc", 0.05, **AS_PUBLISHED)]
    sampled = [[run | {"study": "a-sample"} for run in rows] for rows in cells]
    studies = {name: {"claims": ["ova-auc"]} for name in ("a-sample", "curve")}
    studies["a-sample"]["test_samples"] = {"conll2003": 100}
    row = claims(store(tmp_path, runs(*sampled, *cells), studies=studies)).loc["auc-beats-softmax"]
    assert (row.scope, row.pairs) == ("paper", 5)


@pytest.mark.parametrize(
    ("gain", "size"), [(0.05, "smaller"), (0.268, "as published"), (0.4, "larger")]
)
def test_an_effects_size_is_judged_apart_from_its_direction(tmp_path, gain, size):
    row = beats_softmax(tmp_path, gain=gain)
    assert (row.verdict, row.effect_size) == ("supported", size)


def test_verdicts_are_corrected_for_the_number_of_claims(tmp_path):
    rivals = conll("crf", -0.004), conll("crf", -0.0039, baseline="bilstm-tagger")
    found = judged(tmp_path, conll("ova-auc"), *rivals)
    found = found.dropna(subset="p")
    expected = [stats.ttest_1samp(gain - NOISE, 0).pvalue for gain in (0.004, 0.0039)]
    assert list(found.p) == pytest.approx(expected)
    assert list(found.p_holm) == pytest.approx(multipletests(expected, method="holm")[1])
    assert (found.ci_low > 0).all()
    assert set(found.verdict) == {"inconclusive"}


def test_a_lead_that_rests_on_one_part_of_the_test_set_is_in_doubt(tmp_path):
    softmax, auc = conll("softmax"), conll("ova-auc", 0.05)
    row = judged(tmp_path, softmax, auc).loc["auc-beats-softmax"]
    assert (row.verdict, row.interval_covers) == ("supported", "runs")
    steady = {"measure": "score"} | dict.fromkeys(WITHOUT_PART, 0)
    changes = [run | steady for run in softmax]
    changes += [run | steady | {"without_7": -0.05} for run in auc]
    row = claims(add_table(tmp_path, "jackknife", changes)).loc["auc-beats-softmax"]
    assert (row.verdict, row.interval_covers) == ("inconclusive", "runs and test sentences")


@pytest.mark.parametrize(
    ("paper", "claim", "effect", "share"),
    [
        ("coolu", "npair-does-nothing", "coolu-beats-softmax", 1 / 2),
        ("ova-auc", "subsets-match-groups", "auc-beats-softmax", 1 / 10),
    ],
)
def test_a_margin_is_a_share_of_the_effect_that_the_paper_claims(paper, claim, effect, share):
    stated = read_paper(paper).claims
    figures = read_paper(paper).figures.query("source == 'Table 2' and variant == ''")
    if baselines := stated[claim].tested_on.get("baseline"):
        figures = figures[figures["baseline"].isin(baselines)]
    means = figures.groupby("head")["value"].mean()
    gain = means[stated[effect].candidate["head"]] - means["softmax"]
    assert stated[claim].margin_points == pytest.approx(100 * share * gain, abs=0.001)


def test_other_corpora_get_no_published_figures(tmp_path):
    assert compute("published", read_report(store(tmp_path, runs(cell("crf", [0.5]))))).empty
