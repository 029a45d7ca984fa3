import pytest
from made_up import cell, compare, grid, runs, section_of, store
from scipy import stats

from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.analysis import summary
from outclass.reporting.page.advice import advise
from outclass.reporting.page.figures import score_plots
from outclass.reporting.page.findings import findings

TOOL = {"baseline": "external", "recipe": ""}
CONTRAST = Contrast("curve", {"head": "spacy", **TOOL}, {"head": "softmax"})
SOFTMAX = [0.50, 0.52, 0.48]


def tool(**axes):
    return cell("spacy", [0.6], **TOOL, encoder="", train_sentences=0, **axes)


def study_of(folder, *cells):
    return section_of(store(folder, runs(*cells), contrasts=[CONTRAST]))


def texts(section):
    return [[entry.text for entry in row] for row in next(summary.views(section)).rows]


def test_one_set_of_predictions_meets_every_run():
    (row,) = compare(runs(cell("softmax", SOFTMAX), tool()), [CONTRAST]).itertuples()
    expected = (3, 0.1, stats.ttest_1samp(SOFTMAX, 0.6).pvalue)
    assert (row.n, row.difference, row.p) == pytest.approx(expected)


def test_baselines_keep_to_their_own_encoder_where_they_can():
    table = runs(*grid(["softmax"], baseline=["tagger", "spanner"], encoder="ab"), tool())
    candidates = [{"baseline": "spanner"}, CONTRAST.candidate]
    found = compare(table, [Contrast("curve", one, {"baseline": "tagger"}) for one in candidates])
    assert found[["baseline", "encoder", "reference_encoder"]].to_numpy().tolist() == [
        ["spanner", "a", "a"],
        ["spanner", "b", "b"],
        ["external", "", "a"],
        ["external", "", "b"],
    ]


def test_a_tool_joins_the_ranking_and_the_table(tmp_path):
    section = study_of(tmp_path, cell("softmax", SOFTMAX), tool())
    assert texts(section)[1] == ["spacy (external)", "60.0", "–", "softmax", "+10.0", "0.013"]
    told = findings(section).shown[0]
    assert "spacy (external) scored highest: F1 60.0 (1 run). It leads softmax by 10.0" in told


def test_a_tool_of_another_size_leaves_a_study_of_one_size_as_it_is(tmp_path):
    section = study_of(tmp_path, cell("softmax", SOFTMAX), tool(size="5000"))
    name = "spacy (external), trained on 5000 sentences"
    assert texts(section) == [["softmax", "50.0", "45.0 to 55.0"], [name, "60.0", "–"]]
    (plot,) = score_plots(section)
    assert plot.figure.axes[0].texts[1].get_text().split() == name.split()
    _, alone = findings(section).shown
    assert "spacy (external) scored F1 60.0 (1 run). No other method was trained on" in alone


@pytest.mark.parametrize("size", ["20", "all", "5000"])
def test_a_tool_is_a_level_among_the_curves(tmp_path, size):
    section = study_of(tmp_path, *grid(["softmax"], size=["20", "50"]), tool(size=size))
    (plot,) = score_plots(section)
    assert [60, 60] in [list(line.get_ydata()) for line in plot.figure.axes[0].lines]
    legend = [text.get_text() for text in plot.figure.legends[0].get_texts()]
    assert legend == ["softmax", "spacy (external)"]
    assert "from 20 to 50 training sentences, softmax" in findings(section).shown[-1]


def test_the_first_screen_says_when_a_tool_beats_the_best_head(tmp_path):
    section = study_of(tmp_path, cell("softmax", SOFTMAX), cell("crf", [0.1, 0.2, 0.3]), tool())
    (winner, leads), _ = advise(section)
    assert "softmax had the highest score of 2 methods that outclass trained" in winner
    assert "It leads crf by 30.0 points" in leads
    assert "It trails spacy (external) by 10.0 points" in leads
