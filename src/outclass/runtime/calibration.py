"""From a head's confidence to the chance that its answer is right (Platt, 1999). NumPy only."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .decoders import present
from .heads.arrays import sigmoid
from .scores import Scores, logit
from .sentences import Annotation, Sentence

_LINEAR_UP_TO = 4.0  # log-odds; those of a closed boundary run into the thousands
_OWN_SCORES = np.array([1.06, 0])  # the curve that undoes that damping, and so corrects nothing
# A few answers say little, hence a pull, whose strengths were chosen on dev data.
# A few answers say little, hence a pull, whose strengths were chosen on dev data.
_FIRM, _LOOSE = 60.0, 0.2  # how hard a curve is pulled towards that one
_CONVINCING = 10.0  # the likelihood-ratio statistic that halves the pull; chance gives about 2


class Curve(NamedTuple):
    """A logistic regression of being right on the log-odds. It never changes their order."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, log_odds: ArrayLike) -> np.ndarray:
        return sigmoid(_design(log_odds) @ np.array(self))

    @classmethod
    def fit(cls, log_odds: ArrayLike, right: ArrayLike, weights: ArrayLike = 1) -> "Curve":
        """Fit a curve that keeps to the head's scores, except as far as they are shown wrong.

        Platt's targets stop short of 0 and 1, so a few right answers do not prove certainty.
        """
        design, is_right = _design(log_odds), np.asarray(right, bool)
        shares = np.broadcast_to(np.asarray(weights, float), is_right.shape)
        hits, misses = shares[is_right].sum(), shares[~is_right].sum()
        targets = np.where(is_right, (hits + 1) / (hits + 2), 1 / (misses + 2))

        def deviance(curve: np.ndarray) -> float:
            return float(2 * shares @ np.logaddexp(0, np.where(is_right, -1, 1) * (design @ curve)))

        evidence = deviance(_OWN_SCORES) - deviance(_regress(design, targets, shares, _LOOSE))
        pull = _LOOSE + _FIRM / (1 + (max(evidence, 0) / _CONVINCING) ** 4)
        found = _regress(design, targets, shares, pull)
        if found[0] <= 0:  # the head's confidence says nothing, so all get about the same score
            rate = targets.mean()
            found = np.array([1e-3, np.log(rate / (1 - rate))])
        return cls(*found.tolist())


class Calibration(NamedTuple):
    """Naming a target and rejecting go wrong in different ways, so each has its own curve."""

    accepted: Curve = Curve()
    rejected: Curve = Curve()

    @classmethod
    def read(cls, stored: Sequence[Sequence[float]] | None) -> "Calibration | None":
        """Read a calibration as JSON keeps it. Models of format 1 have none."""
        return cls(*(Curve(*curve) for curve in stored)) if stored else None

    def chance(self, log_odds: float, is_universum: bool) -> float:
        return float((self.rejected if is_universum else self.accepted)(log_odds))


def rows_behind(scores: Scores, predicted: Sequence[Sentence]) -> list[list[np.ndarray]]:
    """Find the rows that decided each annotation of each sentence: one, or an entity's words."""
    groups = scores.rows_by_sentence(len(predicted))
    return [
        [_rows(scores, rows, *numbered) for numbered in enumerate(sentence.annotations)]
        for sentence, rows in zip(predicted, groups, strict=True)
    ]


def confidences(scores: Scores, predicted: Sequence[Sentence]) -> list[list[float]]:
    """Compute each annotation's log-odds. A tagged entity is as doubtful as its weakest word."""
    if scores.labels.multi_label:
        return [logit(row[present(row)]).tolist() for row in scores.probabilities]
    log_odds = scores.decision_log_odds()
    return [[float(log_odds[r].min()) for r in rows] for rows in rows_behind(scores, predicted)]


def _rows(scores: Scores, rows: np.ndarray, number: int, annotation: Annotation) -> np.ndarray:
    if scores.labels.unit == "example":
        return rows[number : number + 1]
    span, (starts, ends) = annotation.spans[0], scores.where[rows, 1:].T
    within = (span.start <= starts) & (ends <= span.end)
    return rows[within & (ends - starts == (len(span) if scores.labels.unit == "span" else 1))]


def _regress(
    design: np.ndarray, targets: np.ndarray, weights: np.ndarray, pull: float
) -> np.ndarray:
    weighted, found = design.T * weights, _OWN_SCORES
    # This bound on the curvature makes every step go downhill.
    step = np.linalg.inv(weighted @ design / 4 + pull * np.eye(2))
    for _ in range(2000):
        change = step @ (
            weighted @ (sigmoid(design @ found) - targets) + pull * (found - _OWN_SCORES)
        )
        found = found - change
        if np.abs(change).max() < 1e-7:
            break
    return found


def _design(log_odds: ArrayLike) -> np.ndarray:
    damped = _LINEAR_UP_TO * np.arcsinh(np.asarray(log_odds, float) / _LINEAR_UP_TO)
    return np.stack([damped, np.ones_like(damped)], -1)
