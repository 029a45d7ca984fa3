import numpy as np
import pytest
from made_up import (
    AGAINST_SOFTMAX,
    add_table,
    cell,
    compare,
    robustness_table,
    runs,
    section_of,
    store,
)
from scipy import stats

from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.page.figures.dots import robustness_plots
from outclass.reporting.page.findings import findings
from outclass.reporting.page.render import draw_report
from outclass.reporting.tables import make_table, write_table

WHERE = {"study": "curve", "dataset": "notes"}
CLEAN = {"softmax": [0.8, 0.7, 0.9], "comauc": [0.7, 0.8, 0.9]}
PERTURBED = {
    "OOV": {"softmax": [0.5, 0.45, 0.55], "comauc": [0.7, 0.66, 0.74]},
    "AppendIrr": {"softmax": [0.82, 0.71, 0.93], "comauc": [0.7, 0.8, None]},
}


def made(test_set, engine, sentences, stand_ins=""):
    sizes = {"sentences": sentences, "total": 200, "broken": 3, "changed_share": sentences / 200}
    source = {"engine": engine, "stand_ins": stand_ins, "resources": ""}
    return WHERE | {"test_set": test_set} | sizes | source


def sets(engine="TextFlint 0.1.0"):
    rows = [made("OOV", engine, 50, "names from the corpus"), made("AppendIrr", "builtin", 197)]
    return make_table("test-sets", [*rows, made("SwapEnt", "builtin", 0), made("tweets", "", 200)])


def perturbed(head, values, clean, **axes):
    rows = cell(head, values, **axes)
    return [row | {"clean_value": value} for row, value in zip(rows, clean, strict=True)]


RUNS = runs(
    *(cell(head, CLEAN[head], test_set=name) for name in ("test", "tweets") for head in CLEAN),
    *(
        perturbed(head, values, CLEAN[head], test_set=name)
        for name, heads in PERTURBED.items()
        for head, values in heads.items()
    ),
)


def stored(folder, test_sets):
    store(folder, RUNS)
    table = robustness_table(RUNS, compare(RUNS, AGAINST_SOFTMAX), test_sets)
    write_table(folder / "tables", "test-sets", test_sets)
    write_table(folder / "tables", "robustness", table)
    example = {"test_set": "OOV", "before": "Ann met Bo .", "after": "<b>Zed</b> Li met Bo ."}
    return add_table(folder, "perturbation-examples", [WHERE | example])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return draw_report(stored(tmp_path_factory.mktemp("report"), sets())).parent


def test_drops_and_gains_agree_with_scipy():
    table = robustness_table(RUNS, compare(RUNS, AGAINST_SOFTMAX), sets())
    rows = {(row.test_set, row.head): row for row in table.itertuples()}
    assert set(rows) == {(name, head) for name in PERTURBED for head in CLEAN}
    for name, scores in PERTURBED.items():
        row, paired = rows[name, "softmax"], stats.ttest_rel(CLEAN["softmax"], scores["softmax"])
        assert (row.ci_low, row.ci_high) == pytest.approx(tuple(paired.confidence_interval()))
        assert row.drop == pytest.approx(0.8 - np.mean(scores["softmax"]))
        assert row.reference == ""
        assert np.isnan(row.p_holm)
    row = rows["OOV", "comauc"]
    assert (row.clean, row.perturbed, row.difference) == pytest.approx((0.8, 0.7, 0.2))
    assert row.p == pytest.approx(stats.ttest_rel(*PERTURBED["OOV"].values()).pvalue)
    assert (row.reference, row.sentences, row.changed_share) == ("softmax", 50, 0.25)
    unfinished = rows["AppendIrr", "comauc"]
    assert (unfinished.n, unfinished.clean) == (2, pytest.approx(0.75))


def test_seeds_of_one_partition_are_one_unit():
    table = runs(perturbed("softmax", [0.5, 0.7, 0.6, 0.64], [0.8] * 4, seeds=2, test_set="OOV"))
    (row,) = robustness_table(table, compare(table, []), sets()).itertuples()
    assert row.ci_high == pytest.approx(
        stats.ttest_1samp([0.2, 0.18], 0).confidence_interval().high
    )


def test_other_comparisons_do_not_displace_the_reference_head():
    means = {"softmax": 0.5, "crf": 0.6, "comauc": 0.8}
    table = runs(*(perturbed(head, [mean], [0.9], test_set="OOV") for head, mean in means.items()))
    comparisons = compare(table, [Contrast("curve", {}, {"head": "crf"}), *AGAINST_SOFTMAX])
    found = robustness_table(table, comparisons, sets(), "softmax")
    assert list(found["reference"]) == ["", "softmax", "softmax"]
    assert list(found["difference"]) == pytest.approx([np.nan, 0.1, 0.3], nan_ok=True)


def test_the_users_own_sets_give_no_rows():
    assert robustness_table(RUNS, compare(RUNS, []), sets().query("engine == ''")).empty


def test_one_export_holds_all_perturbed_sets(folder):
    plain = {
        f"{name}-f1-{kind}" for name in ("test", "tweets") for kind in ("scores", "comparisons")
    }
    stems = {path.stem.removeprefix("curve-notes-") for path in folder.glob("tables/*.tex")}
    assert stems == plain | {"robustness", "main"}
    text = (folder / "tables" / "curve-notes-robustness.md").read_text()
    assert (
        "| OOV | TextFlint 0.1.0 (stand-ins) | comauc | 20 | 25.0 | 3 | 80.0 | 70.0 | 10.0 "
        "| −11.7 to 31.7 | +20.0 | < 0.001 |"
    ).replace("<", r"\<") in text
    assert "| AppendIrr | builtin | comauc | 20 | 98.5 | 3 | 75.0 | 75.0 (2 of 3 runs) |" in text
    assert "| SwapEnt | builtin | changed no sentence |  | 0.0 | 3 |" in text
    assert "OOV: engine TextFlint 0.1.0, with stand-ins (names from the corpus)." in text


def test_examples_mark_changed_words_and_are_escaped(folder):
    page = (folder / "index.html").read_text()
    assert "<td><mark>Ann</mark> met Bo .</td>" in page
    assert "<td><mark>&lt;b&gt;Zed&lt;/b&gt;</mark> <mark>Li</mark> met Bo .</td>" in page


def test_findings_name_the_largest_drop(folder):
    section = section_of(folder)
    assert findings(section).shown[1:] == [
        "With 20 training sentences, the largest drop in F1 came from the transformation OOV "
        "(engine TextFlint 0.1.0, with substitute resources): softmax fell from 80.0 to 50.0 on "
        "the 50 test sentences that it changed (30.0 points; 95% interval 17.6 to 42.4).",
        "Of the 2 comparisons on perturbed sentences, the method is significantly better than its "
        "reference in 1 and the difference is not significant after correction in 1.",
        "No test sentence was changed by SwapEnt, so there was nothing to score there.",
    ]


def test_a_drop_on_a_handful_of_sentences_is_not_the_headline(tmp_path):
    few = make_table("test-sets", [made("OOV", "builtin", 5), made("AppendIrr", "builtin", 197)])
    stored(tmp_path, few)
    section = section_of(tmp_path)
    headline, remark = findings(section).shown[1:3]
    assert "OOV" not in headline
    assert remark == "The transformation OOV changed only 5 sentences, too few to judge its effect."


def test_the_figure_joins_clean_to_perturbed(folder):
    (plot,) = robustness_plots(section_of(folder))
    first = plot.figure.axes[0]
    assert first.get_title() == "OOV\n25.0% changed\nTextFlint 0.1.0, with\nstand-ins"
    joins = [line.get_xdata() for line in first.lines if len(line.get_xdata()) == 2]
    np.testing.assert_allclose(joins, [[80, 50], [80, 70]])
    assert "names from the corpus" in plot.caption


def test_builtin_results_never_carry_textflints_name(tmp_path):
    page = draw_report(stored(tmp_path, sets("builtin"))).read_text()
    assert "OOV: engine builtin" in page
    assert "textflint" not in page.lower()
