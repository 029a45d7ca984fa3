import pytest
from made_up import add_table, cell, runs, section_of, store

from outclass.reporting.analysis import universum_summary
from outclass.reporting.page.figures.matrix import confusion_matrices
from outclass.reporting.page.findings import findings


@pytest.fixture
def folder(tmp_path):
    intents = {"notes": {"task": "text", "metric": "f1", "universum": "oos"}}
    table = runs(cell("softmax", [0.96, 0.98, 0.97]), cell("adb", [0.9, 0.91, 0.92]))
    return store(tmp_path, table, datasets=intents)


def test_the_best_score_is_told_with_how_little_of_the_universum_it_rejects(folder):
    scores = [(0.4, 10), (0.5, 10), (0, 0)]  # the last fold has no Universum to reject
    rows = [
        run | {"recall": recall, "precision": 1, "f1": 0.6, "support": support, "predicted": 4}
        for run, (recall, support) in zip(cell("softmax", [0] * 3), scores, strict=True)
    ]
    section = section_of(add_table(folder, "universum", rows))
    (grid,) = universum_summary.views(section)
    assert "It recognised only 45.0% of the Universum (“oos”)." in findings(section).shown[0]
    assert [entry.text for entry in grid.rows[0][:5]] == ["softmax", "20", "97.0", "10", "45.0"]


def test_a_matrix_of_hundreds_of_labels_keeps_the_universum_and_the_most_confused(folder):
    cells = [(f"l{n}", f"l{n}", "correct", 30) for n in range(300)]
    cells += [("oos", f"l{n}", "wrong-label", 1) for n in range(100)]
    cells += [("oos", "oos", "correct", 50), ("l250", "l260", "wrong-label", 9)]
    rows = [
        cell(head, [0])[0] | dict(zip(["gold", "predicted", "kind", "examples"], one, strict=True))
        for head in ("adb", "softmax")
        for one in cells
    ]
    add_table(folder, "confusion-matrix", [row | {"n": 3} for row in rows])
    (plot,) = confusion_matrices(section_of(folder))
    panel = plot.figure.axes[0]
    names = [tick.get_text() for tick in panel.get_xticklabels()]
    assert names[-2:] == ["oos (Universum)", "any of 286 more"]
    assert "(softmax," in plot.caption
    counts = {text.get_position(): text.get_text() for text in panel.texts}
    assert counts[names.index("l260"), names.index("l250")] == "9"
    assert (counts[14, 14], counts[15, 14]) == ("50", "88")
