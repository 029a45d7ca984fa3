"""N-pair pre-training (Sohn, 2016), in which the Universum is never pulled together."""

import torch
from torch import Tensor, nn

from outclass.heads.base import Candidates, Phase, cross_entropy
from outclass.methods.heads import CooluOptions
from outclass.runtime.labels import UNIVERSUM

_PENALTY = 0.002


def n_pair_loss(features: Tensor, labels: Tensor) -> Tensor:
    """The mean, over pairs of one target class, of log(1 + Σ exp(f·f⁻ − f·f⁺)).

    Every row of another class is a negative, the Universum's included. Without a pair it is zero.
    """
    anchors = (labels != UNIVERSUM).nonzero()[:, 0]
    same = labels[anchors, None] == labels
    similarity = features[anchors] @ features.T
    # Finite, so that a batch without negatives has a gradient.
    negatives = similarity.masked_fill(same, -1e30).logsumexp(1, keepdim=True)
    pairs = same & (anchors[:, None] != torch.arange(len(labels), device=labels.device))
    if not pairs.any():
        return features.sum() * 0
    penalty = _PENALTY * features[anchors].square().sum(1).mean()
    return nn.functional.softplus(negatives - similarity)[pairs].mean() + penalty


class NPair(nn.Module):
    """Positives come from the batch, as published, or are one learnt proxy for each class.

    A small batch over many classes holds few pairs, and proxies give every row one. The
    Universum has no proxy: its rows only have to be unlike all of them.
    """

    def __init__(self, targets: int, width: int, options: CooluOptions):
        super().__init__()
        self.options = options
        self.proxies = nn.Parameter(nn.init.orthogonal_(torch.empty(targets, width)))

    def forward(self, batch: Candidates) -> Tensor:
        if self.options.positives == "batch":
            return n_pair_loss(batch.features, batch.gold)
        return cross_entropy(nn.functional.pad(batch.features @ self.proxies.T, (1, 0)), batch)

    def phases(self) -> list[Phase]:
        share = self.options.pretraining
        return [Phase("pre-training", [self], share)] if share else []
