"""A frozen `softmax` beside scikit-learn's logistic regression on the same vectors."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.shared import Figures, corpus, encoder_folder
from outclass.datasets.sampling import fixed_sample, partition
from outclass.heads.base import Candidates
from outclass.methods.setup import resolve
from outclass.runtime.labels import UNIVERSUM
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Sentence
from outclass.training.model import Model
from outclass.training.steps import fit, quality

SETTINGS = (
    ("wnut17", "tagger", 100),
    ("wnut17", "word-vectors", 100),
    ("ncbi-disease", "tagger", 100),
    ("semeval2010-task8", "text-vectors", 200),
    ("mams-atsa", "text-vectors", 200),
    ("banking77", "text-vectors", 500),
)
CS, SAMPLES, SCORED = (0.001, 0.01, 0.1, 1, 10, 100), 3, 500


def vectors_of(model: Model, sentences: Sequence[Sentence]) -> Candidates:
    layer = model.baseline.get_submodule("output")
    with layer.register_forward_hook(lambda _, inputs, output: inputs[0]):
        return model.represent(sentences)


def scores_of(model: Model, rows: Candidates, regression: LogisticRegression) -> Scores:
    assert rows.where is not None
    probabilities = np.zeros((len(rows.where), len(model.labels)))
    probabilities[:, regression.classes_] = regression.predict_proba(rows.features.numpy())
    return Scores(model.labels, rows.where, probabilities, probabilities.argmax(1))


def compare(name: str, baseline: str, size: int, vectors: Path) -> dict[str, float]:
    """Mean test scores. C is chosen on dev data, which `softmax` does not see."""
    dataset, found = corpus(name), []
    dev, test = (fixed_sample(dataset.splits[split], SCORED) for split in ("dev", "test"))
    setup = resolve(baseline, "softmax", size, training={"freeze": True})
    for number in range(SAMPLES):
        sample = partition(dataset.splits["train"], size, number)
        encoder = encoder_folder()
        model = fit(setup, encoder, dataset, sample, 0, vectors=vectors).model
        train, on_dev, on_test = map(partial(vectors_of, model), (sample, dev, test))
        tried = [
            LogisticRegression(C=c, max_iter=1000).fit(train.features.numpy(), train.gold.numpy())
            for c in CS
        ]
        qualities = [quality(dataset, dev, scores_of(model, on_dev, each)) for each in tried]
        own, other = model.score(test), scores_of(model, on_test, tried[int(np.argmax(qualities))])
        claimed = (own.decisions[on_test.gold.numpy() == UNIVERSUM] != UNIVERSUM).tolist()
        found.append(
            [
                quality(dataset, test, own),
                quality(dataset, test, other),
                sum(claimed) / max(len(claimed), 1),
            ]
        )
    names = ("softmax", "scikit_learn", "universum_claimed")
    return dict(zip(names, np.mean(found, 0).tolist(), strict=True))


def main() -> Figures:
    for name, baseline, size in SETTINGS:
        yield f"{name}, {baseline}, {size}", compare(name, baseline, size, Path("vectors/encoder"))
