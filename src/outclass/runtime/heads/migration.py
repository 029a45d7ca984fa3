"""The arrays of the first `two-stage` and `prototypes`, in the form that today's heads read.

Those heads kept words and texts of their sample, which here become the landmarks. So a migrated
model answers as it did, and still holds them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from . import prototypes, two_stage
from .kernel import exponentials_as_features

Arrays = dict[str, np.ndarray]


def migrated(arrays: Mapping[str, np.ndarray], options: Any) -> Arrays:
    """Bring an earlier format's arrays up to date. Any others are returned as they are."""
    if "duals" in arrays:
        return _prototypes(dict(arrays), options.kernel_share)
    if "boundaries" in arrays and "whiten" in arrays:
        return _two_stage(dict(arrays))
    return dict(arrays)


def _prototypes(old: Arrays, share: float) -> Arrays:
    """Convert the earlier arrays of the prototypes head.

    Its scores blended cosines to `means` with exp(2 (cosines to `examples` − 1)) @ duals.
    """
    landmarks, means = 2 * old.pop("examples"), old.pop("means")
    duals = share / np.e**2 * old.pop("duals")
    weights, constant = exponentials_as_features(landmarks, duals, prototypes.KERNEL)
    weights[: means.shape[1]] += (1 - share) * means.T / prototypes.KERNEL.linear
    bias = np.where(old.pop("seen") > 0, constant, prototypes.NEVER)
    return old | {"landmarks": landmarks, "weights": weights, "bias": bias}


def _two_stage(old: Arrays) -> Arrays:
    """Convert the earlier arrays of the two-stage head.

    Its extras began with 50 exp(cosines to `landmarks` − 1) @ whiten; O's bias was −0.5.
    """
    count, width = old["landmarks"].shape
    vectors, kernel, rest = np.split(old["boundaries"].copy(), [3 * width, 3 * width + count])
    duals = 50 / np.e * old.pop("whiten") @ kernel
    weights, constant = exponentials_as_features(old["landmarks"], duals, two_stage.KERNEL)
    rest[-1] += (constant - old["centre"][:count] @ kernel) / two_stage.BIAS
    rest[-1, 0] += (0.5 + two_stage.OUTSIDE_BIAS) / two_stage.BIAS
    return old | {
        "boundaries": np.vstack([vectors, weights, rest]),
        "centre": np.r_[np.zeros(len(weights), np.float32), old["centre"][count:]],
    }
