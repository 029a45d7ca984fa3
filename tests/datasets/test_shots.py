from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from outclass.datasets.shots import draw_shots
from outclass.runtime.sentences import Annotation, Sentence


def sentences_with(labels):
    return [Sentence(str(n), ("a",), tuple(map(Annotation, own))) for n, own in enumerate(labels)]


def counts(sentences):
    return Counter(a.label for sentence in sentences for a in sentence.annotations)


def test_single_labels_get_exactly_that_many_and_samples_are_nested_and_fixed():
    pool = sentences_with("aab" * 10 + "c" * 5)
    two, five = (draw_shots(pool, shots, partition=0) for shots in (2, 5))
    assert (counts(two), counts(five)) == (dict.fromkeys("abc", 2), dict.fromkeys("abc", 5))
    assert set(two) < set(five)
    assert set(two) != set(draw_shots(pool, 2, partition=1))
    assert [sentence.id for sentence in two] == ["23", "32", "21", "13", "14", "31"]


def test_the_rarest_label_is_served_first_and_what_comes_with_it_counts():
    pool = sentences_with(["a"] * 20 + ["aar"] * 2)
    assert all(counts(draw_shots(pool, 2, n)) == {"r": 2, "a": 4} for n in range(10))


@given(st.lists(st.text("abcd", max_size=4), max_size=40), st.integers(1, 4), st.integers(0, 9))
def test_every_label_gets_its_shots_from_no_more_sentences_than_that_takes(labels, shots, number):
    whole, drawn = counts(pool := sentences_with(labels)), draw_shots(pool, shots, number)
    assert all(counts(drawn)[label] >= min(shots, count) for label, count in whole.items())
    assert len(set(drawn)) == len(drawn) <= shots * len(whole)
    assert all(sentence.annotations for sentence in drawn)
