"""Deep ensembles (Lakshminarayanan et al., 2017), from the members' stored scores."""

from collections.abc import Sequence

import numpy as np

from outclass.evaluation.scores import Scores


def average(members: Sequence[Scores]) -> Scores:
    """The mean probabilities decide, except that a unanimous decision stands.

    The two agree for a head that picks its highest score. A CRF does not, and keeps its path.
    """
    first = members[0]
    if any(m.labels != first.labels or not np.array_equal(m.where, first.where) for m in members):
        raise ValueError("the members of an ensemble must score the same candidates")
    mean = np.mean([member.probabilities for member in members], axis=0)
    unanimous = np.all([member.decisions == first.decisions for member in members], axis=0)
    return Scores(
        first.labels, first.where, mean, np.where(unanimous, first.decisions, mean.argmax(1))
    )
