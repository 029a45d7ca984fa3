"""Curves from confidence to the chance of being right, and what thresholds buy."""

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from outclass.datasets.dataset import Dataset
from outclass.model.cross_validation import CrossValidation
from outclass.runtime.calibration import Curve
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Annotation, Sentence
from outclass.runtime.tasks import TEXT


def overconfident(count, seed):
    """Log-odds that are three times too large and one too high, and which answers are right."""
    random = np.random.default_rng(seed)
    true = random.normal(1, 1.5, count)
    return 3 * true + 1, random.random(count) < 1 / (1 + np.exp(-true))


def test_a_curve_is_the_logistic_regression_of_being_right():
    log_odds, right = overconfident(20_000, 0)
    damped = 4 * np.arcsinh(log_odds / 4)
    oracle = LogisticRegression(C=1e9).fit(damped[:, None], right)
    assert Curve.fit(log_odds, right) == pytest.approx(
        (oracle.coef_.item(), oracle.intercept_.item()), abs=0.01
    )


@pytest.mark.parametrize("scale", [1, 1000], ids=["softmax", "closed boundary"])
def test_three_hundred_answers_calibrate_new_ones(scale):
    (log_odds, right), (fresh, truth) = overconfident(300, 1), overconfident(20_000, 2)
    curve = Curve.fit(scale * log_odds, right)
    assert calibration_error(Curve()(scale * fresh), truth) > 0.09
    assert calibration_error(curve(scale * fresh), truth) < 0.05


@pytest.mark.parametrize("count", [10, 50, 200])
def test_scores_that_are_right_as_they_are_stay_so(count):
    random, moved = np.random.default_rng(0), []
    for _ in range(40):
        own = 1 / (1 + np.exp(-(log_odds := random.normal(1.5, 1.5, count))))
        moved.append(np.abs(Curve.fit(log_odds, random.random(count) < own)(log_odds) - own).mean())
    assert np.mean(moved) < 0.015


def test_copies_of_an_answer_are_no_more_evidence():
    log_odds, right = overconfident(30, 4)
    thrice = Curve.fit(np.tile(log_odds, 3), np.tile(right, 3), 1 / 3)
    assert thrice == pytest.approx(Curve.fit(log_odds, right))


@pytest.mark.parametrize("right", [[True] * 8, [False] * 8, [True] * 4 + [False] * 4, []])
def test_few_answers_prove_no_certainty_and_never_reverse_the_order(right):
    chances = Curve.fit(np.arange(len(right)), right)(np.arange(8))
    assert (np.diff(chances) > 0).all()
    assert chances.max() < 0.999


def calibration_error(chances, right):
    accuracy, confidence = calibration_curve(right, chances, n_bins=10)
    counts = np.histogram(chances, 10, (0, 1))[0]
    return np.average(abs(accuracy - confidence), weights=counts[counts > 0])


def test_a_threshold_trades_answers_for_right_ones():
    truths, decisions = ["a", "a", "a", "other", "other"], np.array([1, 1, 1, 1, 0])
    gold = [Sentence(str(n), (str(n),), (Annotation(label),)) for n, label in enumerate(truths)]
    scores = Scores(
        Labels(("other", "a"), "example"),
        np.array([[n, 0, 1] for n in range(5)]),
        np.eye(2)[decisions],
        decisions,
        log_odds=np.array([5.0, 4, 3, -1, 2]),
    )
    dataset = Dataset("d", TEXT, "accuracy", "other", {"train": tuple(gold)})
    validation = CrossValidation(dataset, [(gold, scores)])
    between = float(validation.calibration.accepted(1))
    assert list(validation.tradeoffs([0, between, 1])) == [(0, 4 / 5, 3 / 4), (between, 3 / 5, 1)]
