from itertools import pairwise, product

import numpy as np
import pytest

from outclass.runtime.decoders import decode, redecide
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores, average
from outclass.runtime.sentences import Sentence, Span

TAGS = Labels(("O", "B-A", "I-A", "B-B", "I-B"), "token")


def scores_of(sentences, decisions=None):
    where = [(n, i, i + 1) for n, rows in enumerate(sentences) for i in range(len(rows))]
    rows = np.concatenate(sentences)
    chosen = rows.argmax(1) if decisions is None else np.array(decisions)
    return Scores(TAGS, np.array(where), rows, chosen)


def is_valid(path):
    names = ["O", *(TAGS.names[tag] for tag in path)]
    return all(a in (f"B{b[1:]}", b) for a, b in pairwise(names) if b[0] == "I")


@pytest.mark.parametrize("seed", range(5))
def test_valid_finds_the_best_of_all_valid_sequences(seed):
    generator = np.random.default_rng(seed)
    sentences = [generator.dirichlet([0.5] * 5, size) for size in (1, 4, 3, 1, 4)]
    expected = []
    for rows in sentences:
        paths = filter(is_valid, product(range(5), repeat=len(rows)))
        expected += max(paths, key=lambda path, rows=rows: rows[range(len(rows)), path].prod())
    scores = scores_of(sentences)
    assert redecide(scores, "valid").decisions.tolist() == expected
    assert redecide(scores, "greedy") is scores


def overlapping(log_odds):
    """Two spans that share a word, each with a probability that has rounded to 1."""
    where, sure = np.array([(0, 0, 2), (0, 1, 3)]), np.array([[0, 1]] * 2, np.float32)
    return Scores(Labels(("O", "A"), "span"), where, sure, np.ones(2, int), log_odds=log_odds)


@pytest.mark.parametrize(
    ("scores", "kept"),
    [
        (overlapping(np.array([30, 40])), Span(1, 3)),
        (average([overlapping(np.array(odds)) for odds in ([90, 41], [30, 40])]), Span(1, 3)),
        (overlapping(None), Span(0, 2)),  # as format 1 stored and decoded them
    ],
)
def test_overlapping_spans_are_ranked_by_log_odds(scores, kept):
    (sentence,) = decode([Sentence("1", tuple("abc"), ())], scores)
    assert [entity.spans for entity in sentence.annotations] == [(kept,)]


def test_a_heads_own_rejections_stand():
    sure_of_a, inside = [0.1, 0.9, 0, 0, 0], [0, 0, 0, 0.3, 0.7]
    scores = scores_of([np.array([sure_of_a]), np.array([sure_of_a, inside])], [0, 0, 4])
    assert redecide(scores, "valid").decisions.tolist() == [0, 0, 3]
