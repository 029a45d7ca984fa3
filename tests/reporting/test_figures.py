import numpy as np
import pytest
from reporting.made_up import cell, grid, runs, store

from outclass.reporting.figures.curves import learning_curves
from outclass.reporting.figures.dots import dot_plots
from outclass.reporting.figures.style import HEADS, look
from outclass.reporting.stored import read_report


@pytest.fixture
def figure(tmp_path):
    def draw(kind, *cells):
        (study,) = read_report(store(tmp_path, runs(*cells))).studies()
        (plot,) = kind(study)
        return plot.figure

    return draw


def test_a_curve_shows_means_and_intervals_in_order_of_size(figure):
    everything = cell("crf", [0.79, 0.8, 0.81], size="all", train_sentences=900)
    (panel,) = figure(learning_curves, everything, cell("crf", [0.4, 0.5, 0.6])).axes
    (line,) = panel.lines
    assert line.get_xydata() == pytest.approx(np.array([[20, 50], [900, 80]]))
    assert (line.get_color(), line.get_marker()) == HEADS["crf"]
    band = panel.collections[0].get_paths()[0].vertices
    assert sorted(set(band[:, 1].round(1))) == [25.2, 74.8, 77.5, 82.5]


def test_dots_sit_beside_their_names(figure):
    (panel,) = figure(dot_plots, cell("softmax", [0.3, 0.4]), cell("coolu", [0.7])).axes
    names = [label.get_text() for label in panel.get_yticklabels()]
    dots = [line.get_xydata()[0] for line in panel.lines if line.get_marker() != "None"]
    assert {names[int(y)]: x for x, y in dots} == pytest.approx({"softmax": 35, "coolu": 70})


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
    panels = figure(learning_curves, *cells).axes
    assert sum(len(panel.lines) for panel in panels) == len(cells) / 2
    for panel in panels:
        looks = {(line.get_color(), line.get_linestyle()) for line in panel.lines}
        assert len(looks) == len(panel.lines)


def test_heads_look_different():
    colours, markers = zip(*HEADS.values(), look("my-head"), strict=True)
    assert len(set(colours)) == len(set(markers)) == len(HEADS) + 1
