import numpy as np
import pytest
from made_up import add_table, cell, runs, section_of, shown, store
from scipy import stats

from outclass.reporting.analysis import comparisons, label_summary, rejection_summary, summary
from outclass.reporting.page import corpora
from outclass.reporting.page.exports import markdown
from outclass.reporting.page.figures import score_plots
from outclass.reporting.page.figures.bars import compactness_bars
from outclass.reporting.page.figures.boundaries import boundary_pictures
from outclass.reporting.page.figures.curves import sweep_curves
from outclass.reporting.page.findings import findings
from outclass.reporting.stored import read_report


def lines(grid):
    return [" | ".join(entry.text for entry in row) for row in grid.rows]


def test_universum_shares_of_spans_and_entities(tmp_path):
    split = {"dataset": "notes", "split": "train"}
    sizes = {"sentences": 9, "tokens": 99, "labels": 4, "span_universum_share": 0.97}
    add_table(store(tmp_path, runs(cell("softmax", [0.5]))), "corpora", [split | sizes])
    counts = {"O": 80, "B-MISC": 1, "I-MISC": 11, "B-PER": 7}
    rows = [split | {"label": label, "count": count} for label, count in counts.items()]
    grid, _ = corpora.views(read_report(add_table(tmp_path, "label-distribution", rows)))
    assert grid.header[-2:] == ["Universum spans (%)", "MISC entities (%)"]
    assert lines(grid) == ["notes | train | 9 | 99 | 4 | 97.0 | 12.5"]


def test_one_size_puts_each_gain_beside_its_score(tmp_path):
    low, high, comauc = [0.4, 0.5, 0.6], [0.7, 0.71, 0.75], [0.5, 0.61, 0.72]
    table = runs(
        *(cell("softmax", low, baseline="a"), cell("comauc", comauc, baseline="a")),
        *(cell("softmax", high, baseline="b"), cell("comauc", comauc, baseline="b")),
    )
    (grid,) = shown(summary.views, store(tmp_path, table))
    smaller, larger = (stats.ttest_rel(comauc, softmax).pvalue for softmax in (low, high))
    assert lines(grid) == [
        "softmax (a) | 50.0 | 25.2 to 74.8 |  |  | ",
        f"comauc (a) | 61.0 | 33.7 to 88.3 | softmax | +11.0 | {2 * smaller:.3f}",
        "softmax (b) | 72.0 | 65.4 to 78.6 |  |  | ",
        f"comauc (b) | 61.0 | 33.7 to 88.3 | softmax | −11.0 | {larger:.3f}",
    ]
    assert shown(comparisons.views, tmp_path)[0].folded


def test_a_substitute_is_named_beside_its_baselines_numbers(tmp_path):
    table = runs(cell("softmax", [0.5]), cell("softmax", [0.5], dataset="memos", baseline="other"))
    store(tmp_path, table, studies={"curve": {"substitutes": {"tagger": "a stand-in"}}})
    exports = [
        markdown(*summary.views(section), section) for section in read_report(tmp_path).sections
    ]
    titles = [
        plot.figure.get_suptitle().replace("\n", " ") for plot in shown(score_plots, tmp_path)
    ]
    for texts in (exports, titles):
        assert ["in tagger, a stand-in" in text for text in texts] == [True, False]


def test_classes_are_averaged_at_the_largest_size(tmp_path):
    first, second = cell("comauc", [0.5, 0.6], size="100")
    scores = [(first, "PER", 0.9, 0.5), (second, "PER", 0.7, 0.3), (first, "LOC", 0.2, 0.1)]
    scores.append((first | {"size": "20"}, "PER", 0, 0))
    rows = [
        run | {"label": label, "precision": p, "recall": r, "f1": p * r, "support": 4}
        for run, label, p, r in scores
    ]
    add_table(store(tmp_path, runs([first, second])), "per-label", rows)
    assert lines(shown(label_summary.views, tmp_path)[0]) == [
        "LOC | comauc | 4 | 20.0 | 10.0 | 2.0",
        "PER | comauc | 4 | 80.0 | 40.0 | 33.0",
    ]


def test_rejection_has_its_interval_over_partitions(tmp_path):
    done = cell("comauc", [0.5] * 6, seeds=2)
    rows = [
        run | {"unseen": 100, "unseen_rejected": n, "known": 200, "known_rejected": 10}
        for run, n in zip(done, [30, 50, 50, 50, 55, 65], strict=True)
    ]
    add_table(store(tmp_path, runs(done), studies={"curve": {"hidden": ["LOC"]}}), "unseen", rows)
    assert lines(*shown(rejection_summary.views, tmp_path)) == [
        "comauc | 20 | 6 | 100 | 50.0 | 25.2 to 74.8 | 200 | 5.0 | 5.0 to 5.0"
    ]
    assert findings(section_of(tmp_path)).shown[-1] == (
        "Training had no example of LOC, so a method should reject those test examples, that is, "
        "call them Universum. With 20 training sentences, comauc rejected 50.0% "
        "(95% interval 25.2 to 74.8) of them, and wrongly rejected 5.0% of the others."
    )


def test_compactness_is_the_reference_heads_at_the_largest_size(tmp_path):
    drawn = cell("softmax", [0.4, 0.5, 0.6], size="100")
    others = cell("softmax", [0.9]) + cell("comauc", [0.9], size="100")
    rows = [
        run | {"label": label, "rmssd": scale * run["value"], "msd": 7 * scale, "points": 9}
        for run in others + drawn
        for label, scale in [("LOC", 1), ("O", 10)]
    ]
    add_table(store(tmp_path, runs(others, drawn)), "compactness", rows)
    ((rmssd, msd),) = (plot.figure.axes for plot in shown(compactness_bars, tmp_path))
    assert [text.get_text() for text in rmssd.texts] == ["O (Universum)", "LOC"]
    widths = [bar.get_width() for bar in [*rmssd.patches, *msd.patches]]
    assert widths == pytest.approx([5, 0.5, 70, 7])
    assert rmssd.collections[0].get_segments()[0][:, 0] == pytest.approx([2.516, 7.484], abs=1e-3)


@pytest.mark.parametrize(("prefix", "figures"), [("B-", 0), ("relation ", 1)])
def test_only_taggers_can_have_too_many_labels(tmp_path, prefix, figures):
    (run,) = cell("softmax", [0.5])
    rows = [run | {"label": f"{prefix}{n}", "rmssd": 1, "msd": 1, "points": 9} for n in range(13)]
    add_table(store(tmp_path, runs([run])), "compactness", rows)
    assert len(shown(compactness_bars, tmp_path)) == figures


def test_a_sweep_is_drawn_in_numeric_order_beside_the_reference(tmp_path):
    means = {"width=10, tied=true": 0.6, "width=2, tied=true": 0.7, "rate=1e-05": 0.1}
    swept = [cell("comauc", [mean], variant=variant) for variant, mean in means.items()]
    (plot,) = shown(sweep_curves, store(tmp_path, runs(cell("softmax", [0.4, 0.6]), *swept)))
    ((curve, reference),) = (panel.lines for panel in plot.figure.axes)
    assert curve.get_xydata() == pytest.approx(np.array([[2, 70], [10, 60]]))
    assert reference.get_ydata() == pytest.approx([50, 50])
    assert plot.figure.axes[0].get_xlabel() == "width"


def test_a_closed_region_is_outlined_all_round_and_an_open_one_is_not(tmp_path):
    (softmax,), (comauc,) = cell("softmax", [0.5]), cell("comauc", [0.5])
    maps = [(softmax, ["OOXX"] * 4), (comauc, ["OOOO", "OXXO", "OOOO", "OOOO"])]
    boxes = [
        run | {"label": label, "left": x, "right": x + 1, "bottom": y, "top": y + 1}
        for run, rows in maps
        for y, row in enumerate(rows)
        for x, label in enumerate(row)
    ]
    add_table(store(tmp_path, runs([softmax, comauc])), "boundary-regions", boxes)
    add_table(tmp_path, "boundary-points", [comauc | {"label": "X", "x": 2, "y": 1.5}])
    (plot,) = shown(boundary_pictures, tmp_path)
    panels = plot.figure.axes
    outlines = [panel.collections[1].get_paths()[0].get_extents().extents for panel in panels]
    assert np.array(outlines) == pytest.approx(np.array([[2, -0.5, 2, 4.5], [1, 1, 3, 2]]))
    points = [[xy for line in p.lines for xy in line.get_xydata().tolist()] for p in panels]
    assert points == [[], [[2, 1.5]]]
