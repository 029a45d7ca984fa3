"""Whether the scores of `fit`'s models are the chance of being right, on unseen text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

import outclass
from benchmarks.shared import Figures, corpus, tagged
from outclass.datasets.sampling import fixed_sample, partition
from outclass.metrics.mistakes import matches
from outclass.runtime.calibration import confidences
from outclass.runtime.decoders import decode, redecide
from outclass.runtime.sentences import Sentence

ENTITY_SENTENCES, SAMPLES = 100, 3


def calibration_error(chances: Sequence[float], right: Sequence[bool], bins: int = 10) -> float:
    """The expected calibration error: the mean gap between score and accuracy in equal bins."""
    scores = np.asarray(chances, float)
    places = (scores * bins).astype(int).clip(max=bins - 1)
    return float(np.abs(np.bincount(places, scores - np.asarray(right))).sum() / len(scores))


def errors(model: Any, gold: Sequence[Sentence], vectors: Path) -> dict[str, float]:
    """The calibration error of the head's own scores and of the calibrated ones."""
    model.baseline.encoder.vectors = vectors  # so that all models read the test set once
    scores = redecide(model.score(gold), model.decoder)
    predicted, universum = decode(gold, scores), scores.labels.names[0]
    own, calibrated, right = [], [], []
    for truth, guess, values in zip(gold, predicted, confidences(scores, predicted), strict=True):
        correct = [m.predicted for m in matches(model.task, truth, guess) if m.kind == "correct"]
        for annotation, log_odds in zip(guess.annotations, values, strict=True):
            own.append(1 / (1 + np.exp(-log_odds)))
            calibrated.append(model.calibration.chance(log_odds, annotation.label == universum))
            right.append(annotation in correct)
    return {
        "answers": len(right),
        "right": float(np.mean(right)),
        "error_before": calibration_error(own, right),
        "error": calibration_error(calibrated, right),
    }


def intents(split: str, most: int, vectors: Path) -> dict[str, Any]:
    clinc = corpus("clinc150-10shot")
    pairs = [(" ".join(one.words), one.annotations[0].label) for one in clinc.splits["train"]]
    texts = fixed_sample(clinc.splits[split], most)
    in_scope = [one for one in texts if one.annotations[0].label != clinc.universum]
    plain, rejecting = (outclass.fit(pairs, universum=name) for name in (None, clinc.universum))
    return {
        "in_scope": errors(plain.model, in_scope, vectors),
        "with_out_of_scope": errors(rejecting.model, texts, vectors),
    }


def entities(split: str, most: int, vectors: Path) -> dict[str, Any]:
    conll, found = corpus("conll2003"), {}
    for number in range(SAMPLES):
        sample = tagged(partition(conll.splits["train"], ENTITY_SENTENCES, number))
        model = outclass.fit(sample).model
        found[f"sample {number}"] = errors(model, fixed_sample(conll.splits[split], most), vectors)
    return found


def main(split: Literal["dev", "test"] = "test", most: int = 2000) -> Figures:
    yield "intents", intents(split, most, Path("intents").resolve())
    yield "entities", entities(split, most, Path("entities").resolve())
