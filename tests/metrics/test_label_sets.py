import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score
from sklearn.preprocessing import MultiLabelBinarizer

from outclass.datasets.dataset import Dataset
from outclass.metrics.breakdown import breakdown
from outclass.metrics.measures import measure
from outclass.metrics.mistakes import confident_mistakes
from outclass.metrics.official import count
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import NO_LABEL, Annotation, Sentence
from outclass.runtime.tasks import MULTI_LABEL

SETS = st.sets(st.sampled_from("abcO"))


def texts(sets):
    return [Sentence(str(n), ("w",), tuple(map(Annotation, sorted(s)))) for n, s in enumerate(sets)]


@given(st.lists(st.tuples(SETS, SETS), max_size=12))
def test_the_three_scores_equal_scikit_learn(pairs):
    gold, guess = zip(*pairs, ({"a"}, {"b"}), strict=True)
    tables = list(map(MultiLabelBinarizer().fit(gold + guess).transform, (gold, guess)))
    for average in ("micro", "macro"):
        found = count(f"{average}-f1", NO_LABEL, texts(gold), texts(guess)).overall()["f1"]
        assert found == pytest.approx(f1_score(*tables, average=average, zero_division=0))
    more = breakdown(MULTI_LABEL, NO_LABEL, texts(gold), texts(guess))
    assert more["macro_f1"] == pytest.approx(found)
    assert more["exact_match"] == pytest.approx(accuracy_score(*tables))


def test_a_label_that_is_named_as_the_universum_is_no_label():
    found = breakdown(MULTI_LABEL, "O", texts([{"O"}, {"a", "O"}, {"a"}]), texts([{}, {"a"}, {}]))
    assert found["exact_match"] == pytest.approx(2 / 3)
    assert (found["universum_scores"]["recall"], found["universum_scores"]["precision"]) == (1, 0.5)


def test_a_mistake_shows_the_labels_that_the_text_does_have():
    found = confident_mistakes(MULTI_LABEL, texts([{"a", "b"}]), texts([{"a", "c"}]), [[1, 2]])
    assert [(m.describe(m.gold), m.describe(m.predicted)) for m in found] == [
        ("a, b", "c"),
        ("b", "not b"),
    ]


def test_a_run_is_measured_from_the_targets_above_one_half():
    gold = texts([{"a", "b"}, {"a"}, {}, {"c"}])
    rows = np.array([[0.9, 0.6, 0.5], [0.1, 0.4, 0.8], [0.9, 0.45, 0.2], [0.2, 0.1, 0.3]])
    where = np.array([[n, 0, 1] for n in range(4)])
    scores = Scores(Labels((NO_LABEL, "a", "b"), "text"), where, rows, rows.argmax(1))
    dataset = Dataset("d", MULTI_LABEL, "micro-f1", NO_LABEL, {"train": tuple(gold)})
    found = measure(dataset, gold, scores, one_vs_all=True)
    assert found["overall"] == pytest.approx({"f1": 4 / 7, "precision": 2 / 3, "recall": 2 / 4})
    assert found["auc"]["a"]["auc"] == roc_auc_score([1, 1, 0, 0], rows[:, 1])
    kinds = {cell[:3] for cell in found["confusion_matrix"] if cell.kind != "correct"}
    assert kinds == {
        ("a", NO_LABEL, "missed"),
        ("c", NO_LABEL, "missed"),
        (NO_LABEL, "b", "spurious"),
    }
