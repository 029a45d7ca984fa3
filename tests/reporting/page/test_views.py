import math

import pytest
from made_up import add_table, cell, runs, shown, store

from outclass.reporting.analysis import auc_summary, confusion_summary, summary, timing_summary
from outclass.reporting.page import corpora
from outclass.reporting.schemas import AREA_COUNTS
from outclass.reporting.stored import read_report

FIRST, SECOND = cell("ova-auc", [0.5, 0.6])


@pytest.fixture
def folder(tmp_path):
    return store(tmp_path, runs([FIRST, SECOND]), demonstration=True)


def texts(grid):
    return [[entry.text for entry in row] for row in grid.rows]


@pytest.mark.parametrize("axis", [{"recipe": "published"}, {"entity_share": "0.1"}, {"size": "9"}])
def test_best_and_second_best_are_marked_among_rivals(tmp_path, axis):
    means = {"softmax": (0.5, 0.3), "crf": (0.7, 0.1), "ova-auc": (0.6, 0.2), "adb": (None, 0.05)}
    cells = [
        cell(head, [mean], **axes)
        for head, both in means.items()
        for mean, axes in zip(both, ({}, axis), strict=True)
    ]
    (grid,) = shown(summary.views, store(tmp_path, runs(*cells)))
    entries = [entry for row in grid.rows for entry in row]
    assert {entry.text for entry in entries if entry.strong} == {"70.0", "30.0"}
    assert {entry.text for entry in entries if entry.underlined} == {"60.0", "20.0"}
    assert [len(rows) for _, rows in grid.parts] == ([4] if "size" in axis else [4, 4])


@pytest.mark.parametrize(("third", "bold"), [(0.1, [True, True, False]), (0.15, [False] * 3)])
def test_ties_share_a_mark_unless_all_are_tied(tmp_path, third, bold):
    table = runs(cell("softmax", [0.1, 0.2]), cell("crf", [0.15] * 2), cell("adb", [third] * 2))
    (grid,) = shown(summary.views, store(tmp_path, table))
    assert [score.strong for _, score, *_ in grid.rows] == bold


def test_the_subscript_is_the_bootstrap_error(tmp_path):
    table = runs(cell("softmax", [0.4, 0.6]), cell("crf", [0.3]))
    (grid,) = shown(summary.views, store(tmp_path, table))
    stored = read_report(tmp_path).tables["summary"]["se"][0]
    assert [score.subscript for _, score, *_ in grid.rows] == [f"{100 * stored:.1f}", ""]


def test_confusion_probabilities_come_from_pooled_counts(folder):
    def area(run, group, *counts):
        return run | {"group": group} | dict(zip(AREA_COUNTS, counts, strict=True))

    areas = [
        area(FIRST, "all", 1, 0, 0, 0, 9, 0),
        area(SECOND, "all", 1, 4, 2, 2, 15, 6),
        area(FIRST, "O", 0, 0, 0, 0, 3, 1),
        area(FIRST | {"test_set": "typos"}, "all", *[99] * 6),
        area(FIRST | {"variant": "ensemble=5"}, "all", 0, 1, 0, 0, 0, 0),
        area(FIRST | {"size": "50"}, "all", *[1] * 6),
    ]
    add_table(folder, "confusion-counts", areas)
    add_table(folder, "score-scatter", [FIRST | {"group": "O"}])
    featured, others = shown(confusion_summary.views, folder)
    assert [" ".join(row) for row in texts(featured)] == [
        "ova-auc 20 2 O 0 0 0 0 3 1 0.0000 – 0.7500",
        "ova-auc 20 2 all 2 4 2 2 24 6 0.2500 0.4000 0.8000",
        "ova-auc (ensemble=5) 20 1 all 0 1 0 0 0 0 1.0000 0.0000 –",
    ]
    assert [row[1] for row in texts(others)] == ["50"]


def test_training_times_are_highest_and_mean(folder):
    seconds = [(FIRST, "100", 1000), (SECOND, "100", 3000), (FIRST, "20", 7)]
    rows = [run | {"size": size, "train_seconds": s, "device": "cpu"} for run, size, s in seconds]
    (grid,) = shown(timing_summary.views, add_table(folder, "timings", rows))
    assert grid.header[2:] == ["20", "100"]
    assert texts(grid) == [["ova-auc", "cpu", "7.0 (7.0)", "3,000.0 (2,000.0)"]]


def test_auc_is_averaged_for_each_label(folder):
    scores = [(FIRST, "B-PER", 0.9), (SECOND, "B-PER", 0.8), (FIRST, "I-PER", math.nan)]
    rows = [run | {"label": label, "auc": auc, "support": 4} for run, label, auc in scores]
    (grid,) = shown(auc_summary.views, add_table(folder, "auc", rows))
    assert texts(grid) == [["ova-auc", "20", "85.0", "–"]]


def test_corpora_and_their_labels(folder):
    train, test = ({"dataset": "notes", "split": split} for split in ("train", "test"))
    sizes = {"sentences": 2400, "tokens": 31000, "labels": 2, "universum_share": 0.75}
    add_table(folder, "corpora", [train | sizes])
    counts = [(train, "O", 3, 0.75), (train, "B-X", 1, 0.25), (test, "O", 2, 1)]
    rows = [split | {"label": label, "count": n, "share": p} for split, label, n, p in counts]
    report = read_report(add_table(folder, "label-distribution", rows))
    sizes, labels = corpora.views(report)
    assert texts(sizes) == [["notes", "train", "2,400", "31,000", "2", "75.0"]]
    assert texts(labels) == [["O", "3", "75.00", "2", "100.00"], ["B-X", "1", "25.00", "0", "0.00"]]
    assert "notes is a demonstration corpus" in sizes.caption
