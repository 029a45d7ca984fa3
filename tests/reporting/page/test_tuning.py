from made_up import add_table, cell, runs, section_of, store

from outclass.reporting.analysis import summary, tuning_summary


def test_choices_are_counted_and_their_cost_is_stated(tmp_path):
    made = cell("softmax", [0.5, 0.6, 0.7], dev_sentences=40)
    choices = [("lr_scale=2", 0.4), ("lr_scale=1", 0.9), ("lr_scale=2", 0.5)]
    rows = [
        run | {"trials": 4, "chosen": chosen, "dev_value": value}
        for run, (chosen, value) in zip(made, choices, strict=True)
    ]
    section = section_of(add_table(store(tmp_path, runs(made)), "tuning", rows))
    (grid,) = tuning_summary.views(section)
    assert grid.folded
    assert [[entry.text for entry in row] for row in grid.rows] == [
        ["softmax", "lr_scale=1", "20", "1", "90.0"],
        ["softmax", "lr_scale=2", "20", "2", "45.0"],
    ]
    assert next(summary.views(section)).caption.endswith("from 4 trials on 40 dev sentences.")
    assert section.setting().endswith("tuned by 4 trials on 40 dev sentences")
