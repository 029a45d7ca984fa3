import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from outclass.datasets.storage import encode_sentences
from outclass.formats import read_file
from outclass.metrics.breakdown import breakdown
from outclass.metrics.mistakes import confident_mistakes, matches
from outclass.runtime.sentences import Annotation, Sentence, Span
from outclass.runtime.tasks import NER, TEXT


def entities(*marks):
    found = (Annotation(label, (Span(start, end),)) for label, start, end in marks)
    return Sentence("1", tuple("abcdefghijkl"), tuple(found))


@pytest.mark.parametrize(
    ("gold", "predicted", "kinds"),
    [
        ([("A", 0, 2)], [("A", 2, 3)], "missed spurious"),
        ([("A", 0, 2)], [("B", 0, 2)], "wrong-type"),
        ([("A", 0, 2)], [("B", 1, 3)], "wrong-boundary"),
        ([("A", 0, 2)], [("A", 0, 1), ("A", 1, 2)], "wrong-boundary spurious"),
        ([("A", 0, 1), ("A", 1, 2)], [("A", 0, 2)], "wrong-boundary missed"),
        ([("A", 0, 3)], [("A", 0, 1), ("A", 0, 3)], "correct spurious"),
        ([("A", 0, 3)], [("A", 0, 1), ("B", 0, 3)], "wrong-type spurious"),
    ],
)
def test_the_kinds_of_entity_mistake(gold, predicted, kinds):
    found = matches(NER, entities(*gold), entities(*predicted))
    assert [match.kind for match in found] == kinds.split()


MARKS = st.sets(
    st.builds(
        lambda label, start, length: (label, start, start + length),
        *(st.sampled_from("AB"), st.integers(0, 8), st.integers(1, 4)),
    )
)


@given(MARKS, MARKS)
def test_each_entity_is_counted_once_and_no_overlap_is_left_unpaired(gold, predicted):
    truth, guess = entities(*gold), entities(*predicted)
    found = breakdown(NER, "O", [truth], [guess])
    counts = found["entity_errors"]
    paired = counts["correct"] + counts["wrong_type"] + counts["wrong_boundary"]
    assert counts["correct"] == len(gold & predicted)
    assert (paired + counts["missed"], paired + counts["spurious"]) == (len(gold), len(predicted))
    left = matches(NER, truth, guess)
    missed = [one.gold.spans[0] for one in left if one.kind == "missed"]
    spurious = [one.predicted.spans[0] for one in left if one.kind == "spurious"]
    assert not any(a.overlaps(b) for a in missed for b in spurious)
    inside = {at for _, start, end in gold for at in range(start, end)}
    assert found["universum_scores"]["support"] == 12 - len(inside)


@given(st.lists(st.tuples(*[st.sampled_from("abo")] * 2), min_size=1))
def test_the_matrix_and_the_universum_are_scikit_learns(pairs):
    sides = list(zip(*pairs, strict=True))
    sentences = ([Sentence("1", ("w",), (Annotation(one),)) for one in side] for side in sides)
    found = breakdown(TEXT, "o", *sentences)
    cells = {(cell.gold, cell.predicted): cell.examples for cell in found["confusion_matrix"]}
    dense = [[cells.get((gold, guess), 0) for guess in "abo"] for gold in "abo"]
    assert dense == confusion_matrix(*sides, labels=list("abo")).tolist()
    expected = precision_recall_fscore_support(*sides, labels=["o"], zero_division=0)
    ours = [found["universum_scores"][name] for name in ("precision", "recall", "f1", "support")]
    assert ours == pytest.approx([one[0] for one in expected])


def test_mistakes_are_ordered_by_confidence_with_missed_entities_last():
    gold = entities(("A", 0, 1), ("A", 2, 4), ("B", 5, 6))
    predicted = entities(("B", 2, 4), ("B", 5, 6), ("A", 8, 9))
    found = confident_mistakes(NER, [gold], [predicted], [[-1.0, 9.0, 2.0]])
    assert [(m.describe(m.gold), m.describe(m.predicted), m.confidence) for m in found] == [
        ("O", "A: i", 2.0),
        ("A: c d", "B: c d", -1.0),
        ("A: a", "O", -math.inf),
    ]


def test_a_sentence_knows_its_line_but_that_is_never_stored(tmp_path):
    (tmp_path / "a.csv").write_text('text,label\n"one\ntwo",x\n\nthree,y\n')
    sentences = read_file(tmp_path / "a.csv").sentences
    assert [one.origin for one in sentences] == [(str(tmp_path / "a.csv"), n) for n in (2, 5)]
    assert encode_sentences(sentences[1:]) == (
        b'[{"id":"2","words":["three"],"annotations":[{"label":"y"}]}]'
    )
