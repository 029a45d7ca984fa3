"""What the heads that reject below a threshold share."""

import torch
from torch import Tensor

from outclass.heads.base import Candidates
from outclass.runtime.labels import UNIVERSUM, Labels
from outclass.runtime.sentences import NO_UNIVERSUM

COVERAGE = 0.95


def lacks_universum(labels: Labels, unseen: Candidates) -> bool:
    """The task has a Universum and these rows have none, so their F1 would reject nothing."""
    return labels.names[UNIVERSUM] != NO_UNIVERSUM and not (unseen.gold == UNIVERSUM).any()


def lowest_accepted(confidence: Tensor, coverage: float = COVERAGE) -> Tensor:
    """The threshold that the `coverage` share of these rows lie above."""
    return confidence.quantile(1 - coverage) - 1e-4


def top_log_odds(logits: Tensor) -> Tensor:
    """[n]: the logit of the top probability, which does not saturate as that nears 1."""
    top = logits.max(1, keepdim=True)
    is_top = torch.arange(logits.shape[1], device=logits.device) == top.indices
    return top.values[:, 0] - logits.masked_fill(is_top, -1e30).logsumexp(1)


def with_rejection(logits: Tensor, threshold: Tensor) -> Tensor:
    """[n, 1 + targets]. The Universum leads where `top_log_odds` is below the threshold."""
    universum = logits.amax(1) + threshold - top_log_odds(logits)
    return torch.cat([universum[:, None], logits], 1)
