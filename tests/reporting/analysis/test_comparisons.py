import numpy as np
import pytest
from made_up import AGAINST_SOFTMAX, cell, compare, grid, jackknife, runs, summarise
from scipy import stats

from outclass.harness.experiment.contrasts import Contrast
from outclass.runtime.errors import InputError

SOFTMAX = [0.50, 0.52, 0.41, 0.45, 0.58, 0.55]
COOLU = [0.55, 0.54, 0.47, 0.52, 0.59, 0.60]


def only(table):
    (row,) = table.itertuples()
    return row


def test_seeds_are_averaged_within_a_partition():
    row = only(summarise(runs(cell("crf", [0.5, 0.6, 0.4, None, 0.5, 0.52], seeds=2))))
    units = [0.55, 0.4, 0.51]
    assert (row.n, row.planned, row.units) == (5, 6, 3)
    assert row.mean == pytest.approx(np.mean(units))
    expected = stats.ttest_1samp(units, 0).confidence_interval()
    assert (row.ci_low, row.ci_high) == pytest.approx(tuple(expected))


def test_seeds_are_the_units_of_a_single_partition():
    table = runs(cell("softmax", SOFTMAX, seeds=6), cell("coolu", COOLU, seeds=6))
    assert list(summarise(table).units) == [6, 6]
    assert only(compare(table, AGAINST_SOFTMAX)).p == pytest.approx(
        stats.ttest_rel(COOLU, SOFTMAX)[1]
    )


def test_failures_do_not_make_seeds_count_as_samples():
    table = runs(
        cell("softmax", SOFTMAX[:4], seeds=2), cell("crf", [0.5, 0.6, None, None], seeds=2)
    )
    assert np.isnan(summarise(table).ci_low[1])
    assert np.isnan(only(compare(table, AGAINST_SOFTMAX)).p)


def test_a_cell_without_a_finished_run_keeps_its_rows():
    table = runs(cell("softmax", SOFTMAX[:2]), cell("crf", [None, None]))
    assert list(summarise(table).n) == [2, 0]
    row = only(compare(table, AGAINST_SOFTMAX))
    assert (row.n, row.planned) == (0, 2)
    assert np.isnan([row.difference, row.p_holm]).all()


def test_intervals_stay_within_possible_scores():
    row = only(summarise(runs(cell("crf", [0.1, 0.9]))))
    assert (row.ci_low, row.ci_high) == (0, 1)


def test_pairs_match_on_partition_whatever_the_order():
    table = runs(cell("softmax", [None, *SOFTMAX[1:]]), cell("coolu", [*COOLU[:5], None])[::-1])
    row, expected = only(compare(table, AGAINST_SOFTMAX)), stats.ttest_rel(COOLU[1:5], SOFTMAX[1:5])
    assert (row.head, row.reference, row.n, row.planned) == ("coolu", "softmax", 4, 6)
    assert row.p == pytest.approx(expected.pvalue)
    assert (row.ci_low, row.ci_high) == pytest.approx(tuple(expected.confidence_interval()))
    assert only(compare(table, AGAINST_SOFTMAX, "sign-flip")).p == 2 / 2**4


def test_a_family_spans_sizes_but_not_metrics():
    table = runs(*grid(["softmax", "crf"], size=["20", "50"], metric=["f1", "recall"]))
    families = compare(table, AGAINST_SOFTMAX).groupby("family")
    assert list(families.groups) == ["notes/f1/test", "notes/recall/test"]
    for _, family in families:
        assert family.p_holm.min() == pytest.approx(2 * family.p.min())


@pytest.mark.parametrize(
    "studies",
    [
        {"renamed": ["crf", "coolu"]},
        {"a": ["crf"], "b": ["coolu"]},
        {"a": ["crf", "coolu"], "again": ["coolu"]},
    ],
)
def test_the_correction_ignores_how_studies_are_named_or_split(studies):
    scores = {"softmax": SOFTMAX, "coolu": COOLU, "crf": np.add(SOFTMAX, [0.03, 0.01, 0] * 2)}
    rows = [
        run | {"study": study}
        for study, heads in studies.items()
        for head in ("softmax", *heads)
        for run in cell(head, scores[head])
    ]
    found = compare(runs(rows), [Contrast(study, {}, {"head": "softmax"}) for study in studies])
    raw = [stats.ttest_rel(scores[head], SOFTMAX).pvalue for head in ("coolu", "crf")]
    expected = {"coolu": 2 * raw[0], "crf": raw[1]}
    assert list(found.p_holm) == pytest.approx([expected[head] for head in found["head"]])
    assert set(found.family_size) == {2}


def test_variants_meet_their_like_or_else_all():
    table = runs(
        *grid(["softmax"], variant=["lr=1", "lr=2"]), *grid(["coolu"], variant=["lr=1", "d=4"])
    )
    found = compare(table, AGAINST_SOFTMAX)
    assert list(zip(found.variant, found.reference_variant, strict=True)) == [
        ("lr=1", "lr=1"),
        ("d=4", "lr=1"),
        ("d=4", "lr=2"),
    ]
    sweep = Contrast("curve", {"head": "coolu"}, {"head": "coolu", "variant": "lr=1"})
    assert only(compare(table, [sweep])).variant == "d=4"


def test_only_named_axes_are_crossed_and_no_pair_repeats():
    table = runs(*grid(["softmax", "coolu"], baseline=["tamm", "a-gcn"], recipe=["a", "b"]))
    ours, theirs = {"head": "coolu", "baseline": "tamm"}, {"head": "softmax", "baseline": "a-gcn"}
    across = [Contrast("curve", ours, theirs), Contrast("curve", theirs, ours)]
    found = compare(table, [*AGAINST_SOFTMAX, *across, *AGAINST_SOFTMAX])
    assert set(found["head"]) == {"coolu"}
    assert (found.recipe == found.reference_recipe).all()
    assert list(found.baseline == found.reference_baseline) == [True] * 4 + [False] * 2


@pytest.mark.parametrize("test", ["t", "bootstrap"])
def test_a_lead_that_rests_on_two_sentences_is_in_doubt(test):
    right = {"softmax": [15, 15, 15, 15, 15], "coolu": [17, 17, 17, 17, 16]}
    table = runs(*(cell(head, np.array(counts) / 30) for head, counts in right.items()))
    changes = jackknife(table, lambda run: 30 * run["value"] - 0.5)
    plain, both = (only(compare(table, AGAINST_SOFTMAX, test, j)) for j in (None, changes))
    assert plain.difference == both.difference == pytest.approx(0.06)
    assert plain.p < 0.001 < 0.05 < both.p
    assert both.ci_low < 0 < plain.ci_low
    assert (plain.interval_covers, both.interval_covers) == ("runs", "runs and test sentences")


def test_nothing_to_aggregate_gives_empty_tables():
    assert "ci_low" in summarise(runs())
    assert "p_holm" in compare(runs(cell("softmax", SOFTMAX)), AGAINST_SOFTMAX)


def test_bad_requests_are_refused():
    with pytest.raises(InputError, match="twice"):
        compare(runs(cell("crf", [0.1]), cell("crf", [0.2])), [])
    with pytest.raises(InputError, match="Did you mean 'sign-flip'"):
        compare(runs(), [], "signflip")
    with pytest.raises(InputError, match="Did you mean 'head'"):
        Contrast("curve", {"heads": "crf"}, {})


def test_every_cell_and_metric_has_a_summary_and_a_comparison():
    axes = {"size": list(map(str, range(20, 30))), "metric": ["f1", "precision", "recall"]}
    table = runs(*grid(["softmax", *"abcdefghi"], partitions=5, **axes))
    assert (len(summarise(table)), len(compare(table, AGAINST_SOFTMAX))) == (300, 270)
