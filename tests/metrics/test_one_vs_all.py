import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from outclass.metrics.confusion import confusion_counts
from outclass.metrics.measures import label_aucs
from outclass.reporting.analysis import confusion_areas
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores, average

TAGS = Labels(("O", "B-X", "I-X"), "token")


def scores_of(rows, decisions=None):
    rows = np.array(rows, dtype=np.float32)
    decisions = rows.argmax(1) if decisions is None else np.array(decisions)
    return Scores(TAGS, np.zeros((len(rows), 3), int), rows, decisions)


def test_the_counts_of_table_3_give_the_papers_probabilities():
    # For B, I and O: wrong and right in the confusion area, then wrong and right outside it.
    table = {1: (69, 70, 288, 5213), 2: (53, 43, 148, 2214), 0: (86, 167, 461, 37564)}
    rows, gold = [], []
    for label, counts in table.items():
        right, wrong = np.eye(3)[label], np.eye(3)[label - 1]
        kinds = (0.4 * wrong, 0.9 * right + 0.6 * wrong, 0.9 * wrong, 0.9 * right)
        rows += [kind for kind, count in zip(kinds, counts, strict=True) for _ in range(count)]
        gold += [label] * sum(counts)
    counts = confusion_counts(scores_of(rows), np.array(gold))
    assert {name: n for name, n in counts["I"].items() if n} == {
        "none_incorrect": 53,
        "several_correct": 43,
        "one_incorrect": 148,
        "one_correct": 2214,
    }
    found = confusion_areas.compute(pd.DataFrame([counts["all"]])).filter(regex="^p_")
    assert found.iloc[0].round(4).tolist() == [
        0.0105,
        0.5738,
        0.9805,
    ]


def test_auc_equals_scikit_learn_with_ties():
    generator = np.random.default_rng(0)
    scores, gold = scores_of(generator.random((300, 3)).round(1)), generator.integers(0, 2, 300)
    found = label_aucs(scores, gold)
    assert list(found) == ["O", "B-X"]
    for index, values in enumerate(found.values()):
        assert values["auc"] == pytest.approx(
            roc_auc_score(gold == index, scores.probabilities[:, index])
        )


def test_an_ensemble_of_one_equals_its_member_even_off_the_highest_score():
    member = scores_of([[0.5, 0.4, 0.1], [0.2, 0.1, 0.7]], decisions=[1, 2])
    alone = average([member])
    np.testing.assert_array_equal(alone.probabilities, member.probabilities)
    np.testing.assert_array_equal(alone.decisions, member.decisions)


def test_an_ensemble_averages_and_does_not_vote():
    ensemble = average([scores_of([row]) for row in ([0.5, 0.4, 0], [0.5, 0.4, 0], [0.2, 1, 0])])
    np.testing.assert_allclose(ensemble.probabilities, [[0.4, 0.6, 0]], rtol=1e-6)
    assert ensemble.decisions.tolist() == [1]
