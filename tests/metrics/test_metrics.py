import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from outclass.formats import read_file
from outclass.formats.predictions import read_predictions
from outclass.metrics.official import count, main_metric
from outclass.runtime.sentences import Annotation, Sentence
from outclass.runtime.tags import from_tags

TAGS = st.sampled_from(["O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC", "E-LOC", "S-ORG"])
LABELS = st.sampled_from(["Other", "A(e1,e2)", "A(e2,e1)", "B(e1,e2)"])
LABEL_PAIRS = st.lists(st.tuples(LABELS, LABELS), min_size=1, max_size=20)


def tagged(sequences):
    return [Sentence("1", ("word",) * len(tags), from_tags(tags)) for tags in sequences]


def count_pairs(metric, pairs):
    sides = zip(*pairs, strict=True)
    gold, guess = ([Sentence("1", ("word",), (Annotation(x),)) for x in side] for side in sides)
    return count(metric, "Other", gold, guess)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # seqeval averages over no labels
@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), min_size=1, max_size=6))
def test_entity_f1_equals_seqeval(sentences):
    gold, guess = ([[pair[side] for pair in each] for each in sentences] for side in (0, 1))
    report = classification_report(gold, guess, output_dict=True, zero_division=0)
    for scores in report.values():
        scores["f1"] = scores.pop("f1-score")
    counts = count("entity-f1", "O", tagged(gold), tagged(guess))
    del report["micro avg"]["support"]
    assert counts.overall() == pytest.approx(report["micro avg"])
    by_label = {label: pytest.approx(row) for label, row in report.items() if "avg" not in label}
    assert counts.per_label() == by_label


@given(LABEL_PAIRS)
def test_micro_f1_and_accuracy_equal_scikit_learn(pairs):
    gold, guess = zip(*pairs, strict=True)
    precision, recall, f1, _ = precision_recall_fscore_support(
        gold, guess, labels=["A(e1,e2)", "A(e2,e1)", "B(e1,e2)"], average="micro", zero_division=0
    )
    expected = {"f1": f1, "precision": precision, "recall": recall}
    assert count_pairs("micro-f1", pairs).overall() == pytest.approx(expected)
    accuracy = {main_metric("accuracy"): accuracy_score(gold, guess)}
    assert count_pairs("accuracy", pairs).overall() == pytest.approx(accuracy)


def test_semeval_f1_charges_a_wrong_direction_twice_and_averages_over_gold_relations():
    pairs = [
        ("A(e1,e2)", "A(e1,e2)"),
        ("A(e2,e1)", "A(e1,e2)"),
        ("Other", "A(e2,e1)"),
        ("B(e1,e2)", "B(e1,e2)"),
        ("Other", "C(e1,e2)"),
    ]
    expected = {"precision": (1 / 3 + 1) / 2, "recall": (1 / 2 + 1) / 2, "f1": (2 / 5 + 1) / 2}
    assert count_pairs("semeval-f1", pairs).overall() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "official"),
    [("noisy", 74.32), ("flipped-directions", 69.97), ("one-relation-never-predicted", 88.89)],
)
def test_semeval_f1_equals_the_official_scorer(corpora, name, official):
    answers = corpora.parent / "cases" / "semeval-scoring" / f"{name}.txt"
    if not answers.exists():
        pytest.skip("the officially scored predictions are not beside OUTCLASS_DATA")
    gold = read_file(corpora / "semeval2010-task8" / "TEST_FILE_FULL.TXT")
    counts = count("semeval-f1", "Other", gold.sentences, read_predictions(answers, gold).sentences)
    assert round(100 * counts.overall()["f1"], 2) == official


@pytest.mark.parametrize("metric", ["semeval-f1", "micro-f1", "accuracy"])
@given(pairs=LABEL_PAIRS, data=st.data())
def test_weights_equal_repeating_the_sentences(metric, pairs, data):
    weights = [data.draw(st.integers(0 if index else 1, 3)) for index in range(len(pairs))]
    repeated = [pair for pair, times in zip(pairs, weights, strict=True) for _ in range(times)]
    expected = count_pairs(metric, repeated).overall()
    assert count_pairs(metric, pairs).overall(weights) == pytest.approx(expected)


def test_a_label_that_is_never_predicted_is_scored():
    counts = count("entity-f1", "O", tagged([["B-LOC", "B-PER"]]), tagged([["O", "B-PER"]]))
    assert counts.per_label()["LOC"] == {"precision": 0, "recall": 0, "f1": 0, "support": 1}
    assert counts.overall()["recall"] == 0.5
