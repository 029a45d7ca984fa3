"""The answers of a fitted `prototypes` head."""

from typing import Any

import numpy as np

from outclass.runtime.heads.arrays import Answer, Kept, softmax, unit
from outclass.runtime.heads.kernel import Scales, kernel_features
from outclass.runtime.labels import UNIVERSUM

NEVER = -10.0  # below any likeness
KERNEL = Scales(linear=1.0, curved=1.7)  # chosen on dev data
_SHARPNESS = 30.0  # from likenesses to probabilities
_ROWS = 2048  # whose features are held at once


def answer(kept: Kept, options: Any, rows: np.ndarray, where: np.ndarray | None) -> Answer:
    alike = likeness(kept, rows)
    alike[:, UNIVERSUM] = alike[:, UNIVERSUM].clip(kept("boundary"))
    return softmax(_SHARPNESS * alike), alike.argmax(1)


def likeness(kept: Kept, rows: np.ndarray) -> np.ndarray:
    """[n, labels]"""
    landmarks, weights = kept("landmarks"), kept("weights")
    parts = np.split(unit(rows @ kept("whiten")), range(_ROWS, len(rows), _ROWS))
    found = [kernel_features(part, landmarks, KERNEL) @ weights for part in parts]
    return np.vstack(found) + kept("bias")
