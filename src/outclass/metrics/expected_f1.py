"""Labels the whole test set for the greatest expected F1, by ML^E (Ye et al., 2012)."""

from dataclasses import replace

import numpy as np

from outclass.runtime.labels import UNIVERSUM
from outclass.runtime.scores import Scores

_STEP = 0.25


def expected_f1(q: np.ndarray) -> np.ndarray:
    """Give E[F1] of choosing the first k = 0, 1, ... n of independent items with probabilities q.

    Writing 1/m as the integral of exp(−m·u) turns the expectation into one integral over u:
    2·t^(k+1) · Π(1 − q + q·t) · Σ_(i≤k) q/(1 − q + q·t), with t = exp(−u). The trapezoid rule in
    log u gives it to rounding error, in linear time where the published recursion is quadratic.
    """
    q = q.astype(np.float64)
    exponents, total = np.arange(2, len(q) + 2), np.zeros(len(q))
    for u in np.exp(np.arange(-40, 4, _STEP)):
        factors = 1 - q + q * np.exp(-u)
        total += u * np.exp(np.log(factors).sum() - exponents * u) * np.cumsum(q / factors)
    return np.concatenate([[np.prod(1 - q)], 2 * _STEP * total])


def relabel(scores: Scores) -> Scores:
    """Each target takes its best top k. A row that several take goes to the most probable."""
    claims = np.zeros_like(scores.probabilities)
    for label in range(1, len(scores.labels)):
        column = scores.probabilities[:, label]
        order = np.argsort(-column, kind="stable")
        chosen = order[: expected_f1(column[order]).argmax()]
        claims[chosen, label] = column[chosen]
    decisions = np.where(claims.any(1), claims.argmax(1), UNIVERSUM)
    return replace(scores.with_decisions(decisions), extras={})
