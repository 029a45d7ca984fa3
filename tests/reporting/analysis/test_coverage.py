"""Do the 95% intervals cover the truth, with three runs and a test set that is itself a sample?

Each of two heads gets a sentence right with a chance that depends on the sentence, on how the
sentence suits that head, and on the run. The truth is the mean over all runs and all sentences.
"""

import numpy as np
import pytest

from outclass.metrics.intervals import critical_t, student_interval
from outclass.metrics.jackknife import PARTS, PartCounts
from outclass.metrics.official import count
from outclass.reporting.estimation.pooling import Term, pool
from outclass.reporting.estimation.significance import two_level_se
from outclass.runtime.sentences import Annotation, Sentence, Span

RUNS, SENTENCES, CELLS, TRIALS = 3, 600, 3, 800
LEVEL, GAIN = 0.5, 0.02
# How far the sentence and the run move a head's chance, at most.
WORLDS = {"sentences": (0.4, 0.005), "both": (0.3, 0.04), "runs": (0.05, 0.1), "luck": (0, 0)}


def experiments(world):
    """Whether each answer is right [head, cell, run, sentence], and each head's mean there."""
    rng, (by_sentence, by_run) = np.random.default_rng(0), WORLDS[world]
    for _ in range(TRIALS):
        chance = np.reshape([LEVEL + GAIN, LEVEL], (2, 1, 1, 1))
        chance = chance + by_sentence * rng.choice([-1, 1], (2, 1, 1, SENTENCES))
        luck = rng.normal(0, by_run / 2, (2, 1, RUNS, 1))
        right = rng.random((2, CELLS, RUNS, SENTENCES)) < chance + luck
        yield right.astype(float), chance.mean(axis=(1, 2, 3))


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


@pytest.mark.parametrize("world", WORLDS)
def test_coverage(world):
    rng = np.random.default_rng(1)
    kept = (rng.integers(PARTS, size=(SENTENCES, 1)) != np.arange(PARTS)).astype(float)
    found = []
    for right, on_this_set in experiments(world):
        ahead = right[0] - right[1]
        gains = ahead.mean(axis=-1)
        changes = ahead @ kept / kept.sum(axis=0) - gains[..., None]
        terms = [
            Term(1 / CELLS, "corpus", dict(enumerate(gain)), 0, dict(enumerate(change)))
            for gain, change in zip(gains, changes, strict=True)
        ]
        margin = critical_t(RUNS) * two_level_se(gains[0], changes[0]) * (RUNS / (RUNS - 1)) ** 0.5
        found.append(
            {
                "verdict": covers(pool(terms).interval, GAIN),
                "bootstrap": abs(gains[0].mean() - GAIN) <= margin,
                "t": covers(pool([terms[0]._replace(weight=1)]).interval, GAIN),
                "summary": covers(student_interval(right[0, 0].mean(axis=-1)), on_this_set[0]),
                "t, runs alone": covers(student_interval(gains[0]), GAIN),
                "verdict, runs alone": covers(
                    pool([term._replace(jackknife=None) for term in terms]).interval, GAIN
                ),
            }
        )
    shares = {name: np.mean([trial[name] for trial in found]) for name in found[0]}
    print(f"\n{world}:", *(f"{name} {share:.1%};" for name, share in shares.items()))
    assert min(shares[name] for name in ("verdict", "bootstrap", "t", "summary")) >= 0.92
    assert shares["verdict"] < 0.995
    if world == "sentences":
        assert shares["verdict, runs alone"] < 0.85


def test_the_jackknife_gives_the_binomial_error_and_ignores_the_order():
    def labelled(names):
        return [
            Sentence(f"s{number}", ("word",), (Annotation(name, (Span(0, 1),)),))
            for number, name in enumerate(names)
        ]

    def changes(gold, predicted):
        return PartCounts.of(count("accuracy", "other", gold, predicted), gold).jackknife("other")

    rng, gold, variances = np.random.default_rng(0), labelled(["a"] * 400), []
    for _ in range(25):
        predicted = labelled(rng.choice(["a", "other"], 400, p=[0.8, 0.2]))
        found = changes(gold, predicted)
        variances.append((PARTS - 1) * np.var(found["score"]))
    assert np.mean(variances) == pytest.approx(0.8 * 0.2 / 400, rel=0.15)
    assert found["precision"] == [0] * PARTS  # every "a" that is predicted is right
    assert changes(gold[::-1], predicted[::-1]) == found
