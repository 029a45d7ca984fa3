"""The heads that are fitted at once, against enumeration and scikit-learn."""

import hashlib
from functools import partial
from itertools import pairwise, product

import numpy as np
import pytest
import torch
from scipy.special import logsumexp, softmax
from sklearn.linear_model import LogisticRegression, Ridge

from outclass.heads import two_stage
from outclass.heads.base import Candidates
from outclass.heads.max_softmax import MaxSoftmax
from outclass.heads.prototypes import Prototypes, _kernel_regression
from outclass.heads.two_stage import TwoStage
from outclass.methods.heads import PrototypesOptions, TwoStageOptions
from outclass.runtime.heads.arrays import unit
from outclass.runtime.heads.kernel import Scales, kernel_features, random_landmarks
from outclass.runtime.heads.prototypes import KERNEL
from outclass.runtime.heads.span_chain import forward_backward, likely_spans
from outclass.runtime.labels import Labels, label_words
from outclass.runtime.sentences import NO_UNIVERSUM, Annotation, Sentence

TAGS = Labels(("O", "B-A", "I-A", "B-B", "I-B", "B-C", "I-C"), "token")


def candidates(rows, labels=None, length=None):
    where = None if length is None else np.arange(len(rows))[:, None].repeat(3, 1) // length
    gold = None if labels is None else torch.as_tensor(labels)
    return Candidates(torch.tensor(rows, dtype=torch.float32), gold, where)


def solve(head, sample, names=None, unlabelled=None, length=1):
    """Each sentence gets letters of its own from its rows, so equal rows are copies."""
    known = {}

    def sentences(batch):
        for rows, gold in zip(batch.features.split(length), batch.gold.split(length), strict=True):
            word = hashlib.sha256(rows.numpy().tobytes()).hexdigest()
            known[word] = rows, gold
            labels = gold[gold % 2 == 1] if length > 1 else gold
            yield Sentence(word, (word,) * length, tuple(Annotation(str(k)) for k in labels))

    def represent(chosen):
        rows, gold = map(torch.cat, zip(*(known[s.id] for s in chosen), strict=True))
        asked.append(len(rows))
        return candidates(rows.numpy(), gold, length)

    asked = []
    head.solve(represent, *(list(sentences(b)) if b else [] for b in (sample, names, unlabelled)))
    return asked


def test_span_probabilities_equal_those_of_all_valid_sequences():
    logits, lengths = np.random.default_rng(0).normal(size=(8, 5)), np.array([4, 1, 3])
    expected, log_total, offset = {}, 0, 0
    for rows in np.split(logits, lengths.cumsum()[:-1]):
        paths = [
            path
            for path in map("".join, product("OBIES", repeat=len(rows)))
            if all((a in "BI") == (b in "IE") for a, b in pairwise(f"O{path}O"))
        ]
        sums = [sum(row["OBIES".index(t)] for row, t in zip(rows, p, strict=True)) for p in paths]
        for path, chance in zip(paths, softmax(sums), strict=True):
            starts = [offset + i for i, tag in enumerate(path) if tag in "BS"]
            ends = [offset + i + 1 for i, tag in enumerate(path) if tag in "ES"]
            for span in zip(starts, ends, strict=True):
                expected[span] = expected.get(span, 0) + chance
        log_total, offset = log_total + logsumexp(sums), offset + len(rows)
    chain = forward_backward(logits, lengths)
    spans, chances = likely_spans(chain, floor=1e-9)
    assert dict(zip(map(tuple, spans.tolist()), chances, strict=True)) == pytest.approx(expected)
    assert chain.log_total == pytest.approx(log_total)


def tagged_words(sentences, seed):
    """Sentences of six words whose vectors show their tags. Type C never occurs."""
    generator = np.random.default_rng(seed)
    patterns = np.array([[0, 1, 2, 0, 3, 0], [3, 4, 4, 1, 0, 0], [0, 0, 0, 0, 1, 1]])
    tags = patterns[generator.integers(3, size=sentences)].ravel()
    vectors = 3 * np.eye(12)[tags] + generator.normal(size=(len(tags), 12)) / 2
    return candidates(np.c_[vectors, tags > 0], tags, 6)


def test_two_stage_finds_adjacent_entities_and_no_type_without_examples():
    head, test = TwoStage(TAGS), tagged_words(40, seed=1)
    solve(head, tagged_words(12, seed=0), unlabelled=tagged_words(20, seed=2), length=6)
    assert (head.decide(test) == test.gold).float().mean() > 0.98
    assert head.scores(test)[:, 5:].max() == 0


def test_the_boundaries_gradient_is_that_of_their_loss(monkeypatch):
    def check(loss, start, c):
        generator = np.random.default_rng(0)
        at, direction = generator.normal(size=(2, *start.shape)) / 100
        slope = (loss(at + direction / 100)[0] - loss(at - direction / 100)[0]) * 50
        assert (loss(at)[1] * direction).sum() == pytest.approx(slope, rel=0.01)
        checked.append(start)
        return at

    checked = []
    monkeypatch.setattr(two_stage, "penalised", check)
    solve(TwoStage(TAGS), tagged_words(6, seed=0), length=6)
    assert len(checked) == 2


def test_types_are_a_balanced_logistic_regression():
    generator = np.random.default_rng(0)
    types = np.repeat([0, 1, 2], [20, 8, 4])
    rows = generator.normal(size=(32, 5)) + 1.5 * np.eye(5)[types]
    head = TwoStage(TAGS, TwoStageOptions(type_c=0.5))
    head._fit_types(rows, types, np.ones(32))
    oracle = LogisticRegression(C=0.5, class_weight="balanced").fit(rows, types)
    ours = softmax(rows @ head.array("types") + head.array("type_bias"), 1)
    np.testing.assert_allclose(ours, oracle.predict_proba(rows), atol=0.02)


def test_a_sample_without_entities_finds_none():
    head, rows = TwoStage(TAGS), np.random.default_rng(0).normal(size=(12, 4))
    solve(head, candidates(rows, [0] * 12, 6), length=6)
    assert not head.decide(candidates(rows, length=6)).any()


def test_a_large_sample_is_read_in_blocks_and_loses_nothing(monkeypatch):
    monkeypatch.setattr(two_stage, "_BLOCK_WORDS", 60)
    head, test = TwoStage(TAGS), tagged_words(40, seed=1)
    asked = solve(head, tagged_words(50, seed=0), unlabelled=tagged_words(20, seed=2), length=6)
    assert asked == [60] * 7
    assert (head.decide(test) == test.gold).float().mean() > 0.98


def test_the_random_features_estimate_their_kernel():
    directions = unit(np.random.default_rng(0).normal(size=(6, 4))).astype(np.float32)
    features = kernel_features(directions, random_landmarks(200_000, 4), Scales(2.0, 1.0))
    cosines = directions @ directions.T
    # E[(e^a − 1 − a)(e^b − 1 − b)] for normal a and b with the variance v and the covariance v c.
    v, m = 0.09, np.exp(0.045)
    curved = m**2 * np.exp(v * cosines) - 2 * m + 1 + (1 - 2 * m) * v * cosines
    expected = 4 * cosines + curved / (m**2 * (m**2 - 1 - v))
    np.testing.assert_allclose(features @ features.T, expected, atol=0.05)


def greatest_cosine(head, rows):
    """Between any of these rows and any vector of their width in the head's state."""
    width, arrays = rows.shape[1], [a.numpy() for a in head.state_dict().values() if a.ndim == 2]
    stored = [a for a in arrays if a.shape[1] == width]
    stored += [part.T for a in arrays for part in np.split(a, range(width, len(a), width))]
    return max(np.abs(unit(a) @ unit(rows).T).max() for a in stored if a.shape[1] == width)


def test_two_stage_keeps_no_word():
    rows = np.random.default_rng(0).normal(size=(120, 200))
    head = TwoStage(TAGS)
    solve(head, candidates(rows, [0, 1, 2, 0, 3, 0] * 20, 6), length=6)
    assert greatest_cosine(head, rows) < 0.5


@pytest.mark.parametrize("shots", [4, 30])
def test_prototypes_keeps_no_text_nor_the_space_that_the_texts_span(shots):
    labels = np.tile([1, 2, 3, 4], shots)
    rows = unit(np.random.default_rng(0).normal(size=(len(labels), 200)))
    head = Prototypes(Labels(("other", *"abcd")))
    solve(head, candidates(rows, labels))
    assert greatest_cosine(head, rows) < 0.7
    assert np.linalg.matrix_rank(head.array("whiten") - np.eye(200), 1e-4) <= len(rows) / 20


def test_the_kept_whitening_has_no_direction_of_a_single_odd_text():
    generator, axes = np.random.default_rng(0), np.eye(50)
    rows = axes[0] + generator.normal(size=(100, 50)) * (0.01 + 0.05 * axes[1])
    rows[0] = axes[2]
    head = Prototypes(Labels(("other", "a")))
    solve(head, candidates(rows, [1] * 100))
    shrunk = np.linalg.norm(head.array("whiten") - axes, axis=1)
    assert shrunk[1] > 0.1 > 0.01 > shrunk[2]


def texts(labels, seed, width=24, noise=0.4):
    centres = np.random.default_rng(0).normal(size=(9, width))
    rows = centres[labels] + noise * np.random.default_rng(seed).normal(size=(len(labels), width))
    return candidates(rows, labels)


def joined(*batches):
    return Candidates(*(torch.cat([getattr(b, k) for b in batches]) for k in ("features", "gold")))


def test_copies_change_neither_the_scores_nor_the_boundary():
    sample, test = texts([1, 2] * 6, seed=1), texts([1, 2, 3] * 20, seed=2)
    plain, copied = (Prototypes(Labels(("other", *"ab"))) for _ in range(2))
    solve(plain, sample)
    solve(copied, joined(sample, sample, sample), unlabelled=sample)
    assert copied.array("boundary") == pytest.approx(plain.array("boundary"), abs=1e-4)
    np.testing.assert_allclose(copied.scores(test), plain.scores(test), atol=1e-3)


@pytest.mark.parametrize(("shots", "unlabelled"), [(2, 0), (6, 0), (6, 20)])
def test_few_examples_and_unlabelled_texts_do_not_tighten_the_boundary(shots, unlabelled):
    rejected, labels = [], [1, 2, 3, 4]
    for seed in range(1, 9):
        head, sample = Prototypes(Labels(("other", *"abcd"))), texts(labels * shots, seed, noise=1)
        others = joined(sample, texts(labels * unlabelled, 10 + seed, noise=1))
        solve(head, sample, unlabelled=others if unlabelled else None)
        rejected.append((head.decide(texts(labels * 50, 20, noise=1)) == 0).float().mean())
    assert np.mean(rejected) < 0.08


def test_a_label_with_two_examples_is_found_beside_one_with_hundreds():
    def common(seed):
        return candidates(texts([1, 3, 4, 5] * 100, seed, 64, 1.2).features.numpy(), [1] * 400)

    head = Prototypes(Labels((NO_UNIVERSUM, "common", "rare")))
    solve(head, joined(common(1), texts([2, 2], 2, 64, 1.2)))
    assert (head.decide(texts([2] * 100, 3, 64, 1.2)) == 2).float().mean() > 0.85
    assert (head.decide(common(4)) == 1).float().mean() > 0.95


def test_the_regressions_two_systems_are_both_a_weighted_ridge_regression():
    generator, landmarks = np.random.default_rng(0), random_landmarks(12, 8)
    features = partial(kernel_features, landmarks=landmarks, scales=KERNEL)
    for count in (10, 50):
        directions = unit(generator.normal(size=(count, 8))).astype(np.float32)
        targets, weights = generator.normal(size=(count, 3)), generator.random(count)
        oracle = Ridge(0.5, fit_intercept=False)
        oracle.fit(features(directions), targets, weights)
        found = _kernel_regression(features, directions, targets, weights)
        np.testing.assert_allclose(found, oracle.coef_.T, atol=1e-3)


@pytest.mark.parametrize("coverage", [0.8, 0.95])
def test_the_boundary_keeps_its_share_and_rejects_strangers_it_never_saw(coverage):
    head = Prototypes(Labels(("other", *"abcd")), PrototypesOptions(coverage=coverage))
    solve(head, texts([1, 2, 3, 4] * 60, seed=1))
    known = texts([1, 2, 3, 4] * 500, seed=2)
    assert (head.decide(known) == known.gold).float().mean() == pytest.approx(coverage, abs=0.07)
    assert (head.decide(texts([5, 6, 7, 8] * 50, seed=3)) == 0).float().mean() > 0.95


def test_without_a_universum_nothing_is_rejected_and_a_name_alone_teaches_a_label():
    head = Prototypes(Labels((NO_UNIVERSUM, *"abc")))
    solve(head, texts([1, 2] * 5, seed=1), names=texts([3], seed=2))
    assert head.decide(texts([5, 6, 7, 8] * 10, seed=3)).all()
    assert head.decide(texts([1, 2, 3], seed=4)).tolist() == [1, 2, 3]


def test_max_softmax_accepts_its_share_of_the_targets():
    head, logits = (
        MaxSoftmax(Labels(("other", *"abc"))),
        np.random.default_rng(0).normal(size=(200, 3)),
    )
    batch = candidates(logits, logits.argmax(1) + 1)
    head.calibrate(batch, quality=None)
    least_sure = np.argsort(softmax(logits, 1).max(1))[:10]
    assert set(np.flatnonzero(head.decide(batch) == 0)) == set(least_sure)


@pytest.mark.parametrize(
    ("label", "words"),
    [("card_arrival", "card arrival"), ("BookFlight", "book flight"), ("猫", "猫")]
    + [(code, "") for code in ("7", "LABEL_3", "class-b", "c12", "-")],
)
def test_a_name_is_an_example_unless_it_is_a_code(label, words):
    assert " ".join(label_words(label)) == words
