"""The order in which sentences are worth labelling."""

import numpy as np
import pytest

from outclass.model.selection import Uncertainty, greedy_order, similarities
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores


def doubts(sentences, values):
    return Uncertainty(np.array([[number, 0, 1] for number in sentences]), np.array(values, float))


@pytest.mark.parametrize("seed", range(5))
def test_the_order_is_that_of_measuring_every_sentence_at_every_step(seed):
    random = np.random.default_rng(seed)
    owners, costs = np.sort(random.integers(15, size=40)), random.integers(1, 30, 15)
    values, alike = random.random(40), similarities(random.normal(size=(40, 6)))

    def settled(chosen):
        return values @ alike[np.isin(owners, chosen)].max(0, initial=0)

    expected = []
    while left := set(owners.tolist()) - set(expected):
        gain = {n: (settled([*expected, n]) - settled(expected)) / costs[n] for n in left}
        expected.append(max(gain, key=gain.get))
    assert list(greedy_order(doubts(owners, values), alike, costs)) == expected


def test_a_near_copy_waits_behind_something_different_and_less_doubtful():
    vectors = np.array([[1, 0, 0], [1, 0.01, 0], [0, 1, 0], [0, 0, 1]])
    order = list(greedy_order(doubts(range(4), [1, 0.9, 0.2, 0.3]), similarities(vectors), [5] * 4))
    assert order == [0, 3, 2, 1]


def test_doubt_is_greatest_at_a_tie_and_still_ranks_scores_that_round_to_one():
    probabilities = np.array([[0.5, 0.5], [1 / 65, 64 / 65], [0, 1], [0, 1]], np.float32)
    log_odds = np.array([0, np.log(64), 200, 3000])
    where = doubts(range(4), []).where
    scores = Scores(Labels(("a", "b")), where, probabilities, np.ones(4, int), log_odds=log_odds)
    tie, likely, sure, surer = Uncertainty.of(scores).values
    assert (tie, likely) == pytest.approx((1, 2 / (1 + 64 ** (1 / 3))), abs=0.01)
    assert likely > sure > surer > 0


def test_the_shortlist_does_not_grow_with_the_pool_but_has_enough_sentences():
    one_long = doubts([0] * 5000 + list(range(1, 5001)), np.linspace(1, 0, 10_000))
    listed = one_long.shortlist(4)
    assert len(listed.values) == 2003
    assert set(listed.where[:, 0]) == {0, 1, 2, 3}
