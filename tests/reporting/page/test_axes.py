"""Studies with several encoders and decoders."""

import numpy as np
import pytest
from made_up import (
    add_table,
    cell,
    compare,
    grid,
    jackknife,
    robustness_table,
    runs,
    section_of,
    store,
)
from scipy import stats

from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.analysis import compute, summary
from outclass.reporting.page.figures import score_plots
from outclass.reporting.page.findings import findings
from outclass.reporting.page.render import draw_report
from outclass.reporting.stored import read_report
from outclass.reporting.tables import make_table

AXES = [("encoder", "small", "large"), ("decoder", "greedy", "valid")]
SOFTMAX = np.array([0.50, 0.56, 0.47])
GAIN = np.array([0.10, 0.11, 0.09])


def decoded(decoder, rows):
    """The same trained runs under another decoder."""
    return [row | {"decoder": decoder} for row in rows]


@pytest.mark.parametrize(("axis", "first", "second"), AXES)
def test_methods_are_named_ranked_and_compared(tmp_path, axis, first, second):
    table = runs(
        cell("softmax", SOFTMAX, **{axis: first}),
        cell("softmax", SOFTMAX + GAIN, **{axis: second}),
        cell("crf", SOFTMAX + 0.02, **{axis: first}),
        cell("crf", SOFTMAX + 0.05, **{axis: second}),
    )
    across = Contrast("curve", {axis: second}, {axis: first})
    section = section_of(store(tmp_path, table, contrasts=[across]))
    (row,) = section.tables["comparisons"].query("head == 'softmax'").to_dict("records")
    assert (row[axis], row[f"reference_{axis}"]) == (second, first)
    assert row["p"] == pytest.approx(stats.ttest_rel(SOFTMAX + GAIN, SOFTMAX).pvalue)
    (scores,) = summary.views(section)
    assert [(row[0].text, row[1].strong, row[4].text) for row in scores.rows] == [
        (f"softmax ({first})", False, ""),
        (f"softmax ({second})", True, ""),
        (f"crf ({first})", False, "+2.0"),
        (f"crf ({second})", False, "−5.0"),
    ]
    told = findings(section).shown[0]
    assert f"softmax ({second}) scored highest: F1 61.0" in told
    assert f"is significantly better than softmax ({first})" in told


@pytest.mark.parametrize(("axis", "first", "second"), AXES)
def test_each_has_its_own_curve_and_gain(tmp_path, axis, first, second):
    table = runs(*grid(["softmax"], size=["20", "50"], **{axis: [first, second]}))
    section = section_of(store(tmp_path, table))
    (plot,) = score_plots(section)
    names = [text.get_text() for text in plot.figure.legends[0].get_texts()]
    assert names == [f"softmax ({first})", f"softmax ({second})"]
    means = table.groupby(["size", axis], sort=False)["value"].mean()
    assert list(section.tables["size-gains"]["gain"]) == pytest.approx(
        list(means["50"] - means["20"])
    )


@pytest.mark.parametrize(("axis", "first", "second"), AXES)
def test_a_perturbed_gain_is_on_the_reference_with_the_same_setup(axis, first, second):
    means = {("softmax", first): 0.1, ("softmax", second): 0.3, ("crf", second): 0.7}
    table = runs(*(cell(h, [m], test_set="OOV", **{axis: v}) for (h, v), m in means.items()))
    asked = [Contrast("curve", {}, {"head": "softmax", axis: value}) for value in (first, second)]
    made = {"test_set": "OOV", "engine": "builtin", "sentences": 9, "total": 9, "broken": 0}
    sets = make_table("test-sets", [{"study": "curve", "dataset": "notes"} | made])
    found = robustness_table(table, compare(table, asked), sets, "softmax")
    assert list(found["difference"]) == pytest.approx([np.nan, np.nan, 0.4], nan_ok=True)


def test_the_bootstrap_scores_each_side_with_its_own_decoder():
    trained = cell("softmax", [0.5] * 3)
    table = runs(trained, [row | {"value": 0.6} for row in decoded("valid", trained)])
    changes = jackknife(table, lambda run: {"greedy": 15, "valid": 18}[run["decoder"]])
    across = Contrast("curve", {"decoder": "valid"}, {"decoder": "greedy"})
    (row,) = compare(table, [across], "bootstrap", changes).itertuples()
    se = np.sqrt(0.1 * 0.9 / 29 * 3 / 2)
    assert row.ci_high - 0.1 == pytest.approx(stats.t.isf(0.025, 2) * se)


@pytest.mark.parametrize(
    "decoders",
    [
        {"curve": ["valid", "greedy"]},
        {"curve": ["valid", "greedy"], "other": ["greedy"]},
        {"curve": ["valid"]},
    ],
)
def test_a_claim_counts_a_trained_run_once_under_each_decoder(tmp_path, decoders):
    gains = {"greedy": GAIN, "valid": 2 * GAIN}
    rows = [
        row | {"study": study}
        for study, names in decoders.items()
        for name in names
        for row in decoded(name, cell("softmax", SOFTMAX) + cell("ova-auc", SOFTMAX + gains[name]))
    ]
    store(tmp_path, runs(rows), studies={study: {"claims": ["ova-auc"]} for study in decoders})
    found = compute("claims", read_report(tmp_path)).query("id == 'auc-beats-softmax'")
    assert list(found.decoder) == sorted(decoders["curve"])
    for row in found.itertuples():
        assert (row.pairs, row.cells) == (3, 1)
        assert row.ours == pytest.approx(np.mean(gains[row.decoder]))
        assert ("the valid decoder" in row.setting) == (row.decoder == "valid")


def test_the_page_counts_trained_runs_and_names_the_decoders(tmp_path):
    trained = cell("softmax", [0.5, 0.6, None])
    store(tmp_path, runs(trained, decoded("valid", trained)))
    case = trained[0] | {"sentence": 0, "text": "Hi", "gold": "[]", "predicted": "[]", "correct": 1}
    add_table(tmp_path, "disagreements", [case, *decoded("valid", [case])])
    page = draw_report(tmp_path).read_text()
    assert "2 of 3 runs finished" in page
    assert "1 of 3 runs did not finish" in page
    assert ">softmax (valid)</option>" in page


@pytest.mark.parametrize(("decoder", "named"), [("greedy", False), ("valid", True)])
def test_a_studys_only_decoder_is_named_unless_it_is_the_default(tmp_path, decoder, named):
    section = section_of(store(tmp_path, runs(cell("crf", [0.5], decoder=decoder))))
    assert (f"decoder {decoder}" in section.setting()) == named
