import pytest
from made_up import cell, grid, runs, section_of, store

from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.page.findings import findings
from outclass.reporting.page.render import draw_report

SOFTMAX = cell("softmax", [0.50, 0.52, 0.48])


@pytest.fixture
def told(tmp_path):
    def tell(*cells, **options):
        section = section_of(store(tmp_path, runs(*cells), **options))
        return " ".join(findings(section).shown)

    return tell


def test_a_clear_lead(told):
    assert told(SOFTMAX, cell("crf", [0.60, 0.63, 0.57])) == (
        "With 20 training sentences, crf scored highest: F1 60.0 (95% interval 52.5 to 67.5; "
        "3 runs). It leads softmax by 10.0 points, which is significant after correction "
        "for multiple comparisons (95% interval +7.5 to +12.5; corrected p = 0.003)."
    )


def test_a_winning_reference_meets_the_runner_up(told):
    text = told(SOFTMAX, cell("adb", [0.1, 0.2, 0.1]), cell("crf", [0.50, 0.49, 0.48]))
    assert "It leads crf by 1.0 points, which is not significant after correction" in text
    assert "interval −3.3 to +5.3" in text
    assert "softmax is significantly better than adb." in text


def test_one_run_decides_nothing(told):
    text = told(cell("softmax", [0.2]), cell("crf", [0.9]))
    assert "too few independent runs to test" in text
    assert "interval" not in text


def test_a_lead_that_failures_made_is_exposed(told):
    text = told(cell("softmax", [0.1, 0.6, 0.7]), cell("crf", [None, 0.55, 0.6]))
    assert "2 of 3 runs). It trails softmax by 7.5 points in the 2 of 3 pairs" in text
    assert "1 of 6 runs did not finish" in text


def test_zero_scores_come_with_their_reason(told):
    note = "predicts only the Universum"
    text = told(cell("softmax", [0, 0], note=note), cell("crf", [0, 0], note=note))
    assert "softmax and crf tied for the highest score, F1 0.0" in text
    assert "4 runs of softmax and crf: predicts only the Universum." in text


def test_nothing_finished(told):
    assert "no run finished" in told(cell("softmax", [None]), cell("crf", [None]))


def test_a_long_curve_is_told_by_its_ends(told):
    text = told(*grid(["softmax", "crf"], size=["100", "all", "20", "50"]))
    assert text.count("With ") == 2
    assert text.index("With 20 training") < text.index("With all 2,400 training")


def test_the_winner_is_told_from_each_rival_that_it_met(told):
    cells = [SOFTMAX, cell("crf", [0.60, 0.63, 0.57]), cell("adb", [0.7, 0.4, 0.6])]
    cells.append(cell("comauc", [0.3, 0.7, 0.5]))
    assert "did not ask for a test of crf against adb and comauc." in told(*cells)
    text = told(*cells, contrasts=[Contrast("curve", {}, {"head": h}) for h in ("adb", "crf")])
    assert "It leads adb by 3.3 points, which is not significant" in text
    assert "crf is significantly better than softmax. The lead of crf over comauc is not" in text


def test_each_recipe_has_its_own_ranking(told):
    published = [cell(h, [v] * 3, recipe="published") for h, v in [("softmax", 0.2), ("crf", 0.1)]]
    text = told(SOFTMAX, cell("crf", [0.60, 0.63, 0.57]), *published)
    assert "under the tuned recipe, crf scored highest: F1 60.0" in text
    assert "under the published recipe, softmax scored highest: F1 20.0" in text


@pytest.mark.parametrize(
    ("larger", "folds", "verdict", "gain"),
    [
        (
            [0.60, 0.63, 0.57],
            0,
            "is likely to help",
            "gained 10.0 points (95% interval +7.5 to +12.5",
        ),
        ([0.60, 0.63, 0.57], 3, "is likely to help", "(95% interval +6.1 to +13.9"),
        ([0.60, 0.50, 0.49], 0, "leave open", "gained 3.0 points"),
        ([0.499, 0.52, 0.478], 0, "may not help much", "lost 0.1 points"),
        ([0.70], 0, "is likely to help", "gained 20.0 points (95% interval +10.1 to +29.9"),
        ([0.70, None, None], 0, "Too few runs", "to say whether more data would help"),
    ],
)
def test_more_data_is_judged_by_the_best_heads_last_step(told, larger, folds, verdict, gain):
    curves = {
        "softmax": [[0.1] * 3, [0.50, 0.52, 0.48], larger],
        "crf": [[0.6] * 3] * 2 + [[0.2] * 3],
    }
    text = told(
        *(
            cell(head, values, size=size, folds=folds)
            for head, curve in curves.items()
            for size, values in zip(["10", "20", "100"], curve, strict=True)
        )
    )
    assert "from 20 to 100 training sentences" in text
    assert verdict in text
    assert gain in text


def test_a_large_grid_folds_its_rankings_away_but_not_its_failures(tmp_path):
    shares = [str(share / 100) for share in range(1, 8)]
    lost = cell("adb", [None], entity_share=shares[0])
    table = runs(*grid(["softmax", "crf"], entity_share=shares), lost)
    section = section_of(store(tmp_path, table))
    (tally, failures), folded = findings(section)
    assert tally.startswith("Of the 8 comparisons")
    assert failures.startswith("1 of 43 runs did not finish")
    assert sum("scored highest" in sentence for sentence in folded) == 7
    assert "7 findings on single settings" in draw_report(tmp_path).read_text()
