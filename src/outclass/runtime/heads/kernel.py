"""Random features that stand in for a kernel, so that a head needs to keep none of its examples.

The inner product of two directions' features is a weighted sum of their cosine, its square and a
constant. The cosine is exact, and the square is estimated at random directions, the landmarks.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

# The standard deviation of a direction's product with a landmark. It is small, so that what is
# left of the product's exponential after its linear part is nearly its square.
_SPREAD = 0.3
_VARIANCE = np.exp(_SPREAD**2) * (np.expm1(_SPREAD**2) - _SPREAD**2)  # of what is left


class Scales(NamedTuple):
    """The lengths of the two kinds of feature, which set their weights under one penalty."""

    linear: float
    curved: float


@lru_cache(maxsize=2)
def random_landmarks(count: int, width: int) -> np.ndarray:
    """[count, width], the same for every sample."""
    return np.random.RandomState(0).normal(0, _SPREAD, (count, width)).astype(np.float32)


def kernel_features(directions: np.ndarray, landmarks: np.ndarray, scales: Scales) -> np.ndarray:
    """[n, width + landmarks] for rows of length one."""
    products = directions @ landmarks.T
    features = np.empty((len(directions), sum(landmarks.shape)), np.float32)
    linear, curved = np.split(features, [directions.shape[1]], axis=1)
    linear[:] = scales.linear * directions
    np.exp(products, out=curved)
    curved -= 1
    curved -= products
    curved *= _curved_scale(landmarks, scales)
    return features


def exponentials_as_features(
    landmarks: np.ndarray, weights: np.ndarray, scales: Scales
) -> tuple[np.ndarray, np.ndarray]:
    """Find the features' weights and constant that give exp(directions @ landmarks.T) @ weights."""
    linear = landmarks.T @ weights / scales.linear
    return np.vstack([linear, weights / _curved_scale(landmarks, scales)]), weights.sum(0)


def _curved_scale(landmarks: np.ndarray, scales: Scales) -> float:
    return scales.curved / float(_VARIANCE * max(len(landmarks), 1)) ** 0.5
