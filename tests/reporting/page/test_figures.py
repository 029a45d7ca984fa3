import numpy as np
import pytest
from made_up import add_table, cell, grid, runs, section_of, store, update

from outclass.reporting.looks import HEADS, distinct_looks
from outclass.reporting.page.figures import score_plots
from outclass.reporting.page.figures.curves import epoch_curves
from outclass.reporting.page.figures.scatter import score_scatters


@pytest.fixture
def figure(tmp_path):
    def draw(kind, *cells):
        section = section_of(store(tmp_path, runs(*cells)))
        (plot,) = kind(section)
        return plot.figure

    return draw


def test_a_curve_shows_means_and_intervals_in_order_of_size(figure):
    everything = cell("crf", [0.79, 0.8, 0.81], size="all", train_sentences=900)
    (panel,) = figure(score_plots, everything, cell("crf", [0.4, 0.5, 0.6])).axes
    (line,) = panel.lines
    assert line.get_xydata() == pytest.approx(np.array([[20, 50], [900, 80]]))
    assert (line.get_color(), line.get_marker()) == HEADS["crf"][:2]
    band = panel.collections[0].get_paths()[0].vertices
    assert sorted(set(band[:, 1].round(1))) == [25.2, 74.8, 77.5, 82.5]


def test_dots_sit_under_their_names(figure):
    (panel,) = figure(score_plots, cell("softmax", [0.3, 0.4]), cell("crf", [0.7])).axes
    names = {text.get_position()[1]: text.get_text() for text in panel.texts}
    dots = [line.get_xydata()[0] for line in panel.lines if line.get_marker() != "None"]
    under = {names[max(top for top in names if top < y)]: x for x, y in dots}
    assert under == pytest.approx({"softmax": 35, "crf": 70})


@pytest.mark.parametrize(("recipe", "is_ours"), [("tuned", True), ("published", False)])
def test_our_variant_is_named_where_it_is_drawn_and_in_no_heading(figure, recipe, is_ours):
    drawn = figure(score_plots, *(cell(h, [0.5], recipe=recipe) for h in ("softmax", "coolu")))
    names = [text.get_text() for text in drawn.axes[0].texts]
    assert names == ["softmax", "coolu (our variant)" if is_ours else "coolu"]
    assert "variant" not in drawn.get_suptitle()


def test_a_long_name_is_wrapped_at_its_hyphens(figure):
    encoders = ("sentence-transformers/all-mpnet-base-v2", "google-bert/bert-base-uncased")
    (panel,) = figure(score_plots, *(cell("crf", [0.5], encoder=name) for name in encoders)).axes
    labels = [text.get_text() for text in panel.texts]
    assert {" ".join(label.replace("-\n", "-").split()) for label in labels} == {
        f"crf ({one})" for one in encoders
    }


@pytest.mark.parametrize(
    "axes",
    [
        {"recipe": ["tuned", "published"]},
        {"baseline": list("abc"), "recipe": ["tuned", "published"]},
        {"variant": [f"dimension={d}" for d in range(7)]},
    ],
)
def test_every_line_is_drawn_and_can_be_told_apart(figure, axes):
    cells = grid(["softmax", "coolu"], size=["20", "50"], **axes)
    panels = figure(score_plots, *cells).axes
    assert sum(len(panel.lines) for panel in panels) == len(cells) / 2
    for panel in panels:
        assert len({line.get_color() for line in panel.lines}) == len(panel.lines)
        in_grey = {(line.get_marker(), line.get_linestyle()) for line in panel.lines}
        assert len(in_grey) == len(panel.lines)


def test_as_many_methods_as_a_panel_holds_look_different_with_and_without_colour():
    usual = dict.fromkeys("abcdefghijkl") | HEADS | {"softmax again": HEADS["softmax"]}
    looks = distinct_looks(usual, {"a": HEADS["crf"].color.lower()})
    assert looks["a"].color == HEADS["crf"].color
    assert looks["softmax"][:2] == HEADS["softmax"][:2]
    assert len({look.color for look in looks.values()}) == len(usual)
    assert len({look[1:] for look in looks.values()}) == len(usual)


def test_the_published_figure_stands_beside_each_reading_and_no_other_recipe(tmp_path):
    setups = [{}, {"variant": "schedule=linear"}, {"recipe": "tuned"}, {"decoder": "valid"}]
    setups = [{"recipe": "published", "dataset": "conll2003"} | setup for setup in setups]
    store(tmp_path, runs(*(cell("softmax", [0.2, 0.3], **setup) for setup in setups)))
    (plot,) = score_plots(section_of(update(tmp_path, "published")))
    dots = [line for line in plot.figure.axes[0].lines if line.get_marker() != "None"]
    hollow = [line.get_xydata()[0] for line in dots if line.get_markerfacecolor() == "none"]
    expected = [[3.4, line.get_ydata()[0]] for line in dots[:2]]
    assert np.array(hollow) == pytest.approx(np.array(expected), abs=0.05)


def test_the_epoch_that_is_kept_has_the_marker(tmp_path):
    (run,) = cell("crf", [0.5])
    rows = [run | {"epoch": n + 1, "dev_value": value} for n, value in enumerate([0.1, 0.4, 0.3])]
    (plot,) = epoch_curves(section_of(add_table(store(tmp_path, runs([run])), "epochs", rows)))
    (line,) = plot.figure.axes[0].lines
    assert line.get_xydata()[line.get_markevery()].tolist() == [[2, 40]]


def test_recipes_and_ensembles_get_rows_of_their_own(figure):
    axes = {"size": ["20", "50"], "recipe": ["tuned", "published"], "variant": ["", "ensemble=5"]}
    panels = figure(score_plots, *grid(list(HEADS)[:7], **axes)).axes
    assert [len(panel.lines) for panel in panels] == [7] * 4


def test_entity_shares_get_bars_in_place_of_curves(tmp_path):
    table = runs(
        cell("crf", [0.4, 0.5, 0.6], entity_share="0.1", entity_share_reached=0.098),
        cell("crf", [0.2], entity_share="0.02", entity_share_reached=0.0205),
        cell("crf", [0.7], entity_share="0.1", size="100"),
    )
    section = section_of(store(tmp_path, table))
    ((small, large),) = (plot.figure.axes for plot in score_plots(section))
    assert [tick.get_text() for tick in small.get_xticklabels()] == ["2%\n(2.05%)", "10%\n(9.80%)"]
    for panel, heights in [(small, {0: 20, 1: 50}), (large, {1: 70})]:
        bars = {round(bar.get_center()[0]): bar.get_height() for bar in panel.patches}
        assert bars == pytest.approx(heights)
    assert small.collections[0].get_segments()[0][:, 1] == pytest.approx([25.2, 74.8], abs=0.05)


def test_the_scatter_has_a_panel_for_each_method(tmp_path):
    (auc,), (bce,) = cell("ova-auc", [0.5]), cell("ova-bce", [0.1])
    scores = [(auc, "B", 0.1, 0.9), (auc, "O", 0.8, 0.2), (bce, "B", 0.3, 0.4)]
    points = [r | {"group": g, "universum_score": x, "target_score": y} for r, g, x, y in scores]
    add_table(store(tmp_path, runs([auc, bce])), "score-scatter", points)
    (plot,) = score_scatters(section_of(tmp_path))
    drawn = {
        panel.get_title(): [line.get_xydata().tolist() for line in panel.lines]
        for panel in plot.figure.axes
    }
    assert drawn == {"ova-auc": [[[0.1, 0.9]], [[0.8, 0.2]]], "ova-bce": [[[0.3, 0.4]]]}


@pytest.mark.parametrize(("universum", "count"), [("other", 1), (None, 0)])
def test_the_scatter_needs_a_universum(tmp_path, universum, count):
    (run,) = cell("ova-auc", [0.5])
    datasets = {run["dataset"]: {"task": "text", "metric": "f1", "universum": universum}}
    point = run | {"group": "target", "universum_score": 0.1, "target_score": 0.9}
    add_table(store(tmp_path, runs([run]), datasets=datasets), "score-scatter", [point])
    assert len(list(score_scatters(section_of(tmp_path)))) == count
