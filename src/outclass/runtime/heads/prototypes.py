"""The answers of a fitted `prototypes` head."""

from typing import Any

import numpy as np

from ..labels import UNIVERSUM
from .arrays import Answer, ArrayByName, softmax, unit
from .kernel import Scales, kernel_features

NEVER = -10.0  # below any similarity
KERNEL = Scales(linear=1.0, curved=1.7)  # chosen on dev data
_SHARPNESS = 30.0  # from similarities to probabilities
_ROWS = 2048  # whose features are held at once


def answer(array: ArrayByName, options: Any, rows: np.ndarray, where: np.ndarray | None) -> Answer:
    similarities = similarity(array, rows)
    similarities[:, UNIVERSUM] = similarities[:, UNIVERSUM].clip(array("boundary"))
    return softmax(_SHARPNESS * similarities), similarities.argmax(1)


def similarity(array: ArrayByName, rows: np.ndarray) -> np.ndarray:
    """[n, labels]"""
    landmarks, weights = array("landmarks"), array("weights")
    parts = np.split(unit(rows @ array("whiten")), range(_ROWS, len(rows), _ROWS))
    found = [kernel_features(part, landmarks, KERNEL) @ weights for part in parts]
    return np.vstack(found) + array("bias")
