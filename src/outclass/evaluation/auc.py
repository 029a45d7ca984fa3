"""Each label's area under the ROC curve."""

import numpy as np

from outclass.evaluation.scores import Scores


def label_aucs(scores: Scores, gold: np.ndarray) -> dict[str, dict[str, float]]:
    """How often a positive outscores a negative; ties count half. Needs one of each."""
    found = {}
    for index, name in enumerate(scores.labels.names):
        column = scores.probabilities[:, index]
        positives, negatives = column[gold == index], np.sort(column[gold != index])
        if len(positives) and len(negatives):
            below = negatives.searchsorted(positives) + negatives.searchsorted(positives, "right")
            found[name] = {
                "auc": float(below.mean() / 2 / len(negatives)),
                "support": len(positives),
            }
    return found
