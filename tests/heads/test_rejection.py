"""The heads that coolu is compared with."""

from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from outclass.heads import Adb, AdbOptions, Candidates, Coolu, CooluOptions, Oecc, OeccOptions
from outclass.heads.max_softmax import MaxSoftmax
from outclass.methods.registry import head_spec
from outclass.methods.setup import Method
from outclass.metrics.expected_f1 import expected_f1, relabel
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores

LABELS = Labels(("other", "a", "b"))


def test_oecc_has_no_universum_logit_and_its_penalties_vanish_at_their_aims():
    head = Oecc(LABELS, OeccOptions(distance="l1"))
    head.accuracy.fill_(0.8)
    assert head.width == 2
    ideal = Candidates(torch.tensor([[0.8, 0.2], [0.5, 0.5]]).log(), torch.tensor([1, 0]))
    assert head.loss(ideal).item() == pytest.approx(-np.log(0.8))
    off = Candidates(
        torch.tensor([[0.6, 0.4], [0.9, 0.1], [0.3, 0.7]]).log(), torch.tensor([1, 0, 0])
    )
    penalties = 0.1 * 0.2**2 + 0.05 * (0.8 + 0.4) / 2
    assert head.loss(off).item() == pytest.approx(-np.log(0.6) + 64 * penalties)
    head.threshold.fill_(0.65)
    assert head.decide(off).tolist() == [0, 1, 2]


def test_tuned_oecc_corrects_a_confident_mistake_on_the_universum_from_the_first_epoch():
    rows = torch.tensor([[30.0, -30.0]], requires_grad=True)
    phase = Oecc(LABELS).phases()[0]
    phase.losses[0](Candidates(rows, torch.tensor([0]))).backward()
    assert rows.grad[0].tolist() == pytest.approx([64 * 0.05 / 2, -64 * 0.05 / 2])


@pytest.mark.parametrize("kind", [Oecc, MaxSoftmax])
def test_the_universums_score_falls_and_the_log_odds_rise_with_confidence(kind):
    head = kind(LABELS)
    head.threshold.fill_(0.9)
    batch = Candidates(torch.tensor([[lead, 0] for lead in (0.1, 1, 5, 30, 40)]))
    assert (head.scores(batch)[:, 0].diff() < 0).all()
    assert (head.log_odds(batch)[:, 1].diff() > 0.5).all()


def test_an_oecc_model_saved_by_version_1_keeps_its_scores():
    saved = Method(name="oecc", version=1, options={"exposure": 0.7})
    head = Oecc(LABELS, saved.typed(head_spec("oecc")))
    scores = head.scores(Candidates(torch.tensor([[0.8, 0.2]]).log()))
    assert scores[0].tolist() == pytest.approx([0.75 / 1.75, 0.8 / 1.75, 0.2 / 1.75])


@pytest.mark.parametrize(
    "head",
    [
        Adb(LABELS, AdbOptions(dimension=2)),
        Coolu(LABELS, CooluOptions(dimension=2)),
        MaxSoftmax(LABELS),
        Oecc(LABELS),
    ],
    ids=lambda head: type(head).__name__,
)
def test_without_an_unseen_universum_the_boundaries_accept_95_percent(head):
    torch.manual_seed(0)
    labels = 1 + torch.arange(400) % 2
    centres = 5 + 4 * torch.eye(2)[labels - 1]
    sample, unseen = (Candidates(centres + torch.randn(400, 2) * s, labels) for s in (0.2, 1))
    for phase in head.phases():
        for hook in filter(None, (phase.start, phase.end)):
            hook(sample)
    head.calibrate(unseen, lambda: (head.decide(unseen) == labels).float().mean().item())
    assert (head.decide(unseen) != 0).sum() == 380


def test_adb_radii_reach_the_median_distance_and_decisions_ignore_rotation():
    torch.manual_seed(0)
    labels = torch.arange(603) % 3
    points = (
        60
        + torch.tensor([0.0, 9, -9])[labels, None]
        + torch.randn(603, 4) * (labels[:, None] + 0.5)
    )
    rotation, decisions = torch.linalg.qr(torch.randn(4, 4)).Q, []
    for turned in (points, (points - 60) @ rotation + 60):
        head = Adb(LABELS, AdbOptions(dimension=4))
        head.draw_spheres(Candidates(turned, labels))
        for label in (1, 2):
            own = turned[labels == label]
            median = (own - own.mean(0)).norm(dim=1).median()
            assert head.radii[label - 1].item() == pytest.approx(median.item(), abs=0.01)
        decisions.append(head.decide(Candidates(turned)))
    assert (decisions[0] != decisions[1]).sum() <= 2  # each class's median lies on its sphere
    assert (decisions[0][labels == 1] == 1).float().mean().item() == pytest.approx(0.5, abs=0.01)


def test_expected_f1_of_the_worked_example():
    assert expected_f1(np.array([0.45, 0.4, 0.1])).round(3).tolist() == [0.297, 0.378, 0.495, 0.424]


@given(st.lists(st.floats(0, 1), min_size=1, max_size=7))
def test_the_best_top_k_equals_exhaustive_search(q):
    q = np.sort(q)[::-1]
    sets = np.array(list(product([0, 1], repeat=len(q))))
    chances = np.where(sets, q, 1 - q).prod(1)
    sizes = sets.sum(1)[:, None] + sets.sum(1)
    exhaustive = np.where(sizes, 2 * sets @ sets.T / np.maximum(sizes, 1), 1) @ chances
    top_k = [2 ** len(q) - 2 ** (len(q) - k) for k in range(len(q) + 1)]
    np.testing.assert_allclose(expected_f1(q), exhaustive[top_k], atol=1e-9)
    assert expected_f1(q).max() == pytest.approx(exhaustive.max())


def test_at_the_size_of_conll_the_cut_falls_at_half_the_best_f1():
    q = np.sort(np.random.default_rng(0).beta(0.02, 0.5, 165_398))[::-1]
    expected = expected_f1(q)
    best = expected.argmax()
    assert expected[best] == pytest.approx(2 * q[:best].sum() / (best + q.sum()), abs=1e-4)
    assert q[best] == pytest.approx(expected[best] / 2, abs=1e-3)


def test_a_row_that_two_classes_take_goes_to_the_more_probable():
    rows = np.array([[0.12, 0.42, 0.46], [0.55, 0.45, 0], [0.6, 0, 0.4], [0.98, 0.01, 0.01]])
    assert relabel(Scores(LABELS, np.zeros((4, 3)), rows, rows.argmax(1))).decisions.tolist() == [
        2,
        1,
        2,
        0,
    ]
