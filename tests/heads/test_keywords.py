"""`keywords` on made-up word vectors, where one word of a text gives it each label."""

import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from outclass.heads import keywords
from outclass.heads.base import Candidates
from outclass.runtime.labels import Labels
from outclass.runtime.sentences import NO_LABEL, Annotation, Sentence

NAMES = tuple("abcdef")
FILLERS = [f"filler{number}" for number in range(300)]
VECTORS = dict(zip([*NAMES, *FILLERS], np.random.RandomState(0).randn(306, 96), strict=True))


def represent(sentences):
    where = [(n, i, i + 1) for n, s in enumerate(sentences) for i in range(len(s.words))]
    rows = np.array([VECTORS[word] for s in sentences for word in s.words], np.float32)
    return Candidates(torch.tensor(rows), where=np.array(where))


def text(random, labels, fillers=12):
    words = random.permutation([*labels, *random.choice(FILLERS, fillers)])
    return Sentence("1", tuple(words.tolist()), tuple(map(Annotation, labels)))


def draw(seed, count, names=NAMES):
    random = np.random.RandomState(seed)
    return [text(random, [n for n in names if random.rand() < 0.2]) for _ in range(count)]


def solved(sample, named=()):
    head = keywords.Keywords(Labels((NO_LABEL, *NAMES), "text"))
    head.solve(represent, sample, [Sentence(n, (n,), (Annotation(n),)) for n in named])
    return head


def found(head, sentences):
    rows = represent(sentences)
    return head.scores(rows).numpy()[rows.where[:, 1] == 0, 1:] >= 0.5


def truth(sentences):
    return np.array([[name in s.words for name in NAMES] for s in sentences])


def test_it_finds_the_word_that_a_texts_mean_hides():
    sample, test = draw(1, 50), draw(2, 200)
    means = [[np.mean([VECTORS[w] for w in s.words], 0) for s in side] for side in (sample, test)]
    rivals = [LogisticRegression(class_weight="balanced").fit(means[0], y) for y in truth(sample).T]
    theirs = np.transpose([rival.predict(means[1]) for rival in rivals])
    ours = f1_score(truth(test), found(solved(sample), test), average="micro")
    assert ours > max(0.95, f1_score(truth(test), theirs, average="micro") + 0.1)


def test_a_label_without_examples_is_found_by_its_name_or_not_at_all():
    sample, test = draw(1, 50, NAMES[:-1]), draw(2, 200)
    assert f1_score(truth(test)[:, -1], found(solved(sample, NAMES), test)[:, -1]) > 0.9
    assert not found(solved(sample, NAMES[:2]), test)[:, -1].any()


@pytest.mark.parametrize("count", [2, 6])
def test_one_example_of_each_label_is_enough_to_answer(count):
    random = np.random.RandomState(0)
    sample = [text(random, [name], fillers=2) for name in NAMES[:count]]
    assert (found(solved(sample), sample) == truth(sample)).all()


def test_reading_in_parts_changes_nothing(monkeypatch):
    whole = solved(sample := draw(1, 50), NAMES)
    monkeypatch.setattr(keywords, "_PART_WORDS", 40)
    torch.testing.assert_close(
        solved(sample, NAMES).state_dict(), whole.state_dict(), atol=0.01, rtol=0.01
    )


def test_what_it_stores_does_not_grow_with_the_sample():
    small, large = ({k: v.shape for k, v in solved(draw(1, n)).named_buffers()} for n in (9, 90))
    assert small == large
