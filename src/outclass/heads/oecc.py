"""Outlier exposure with confidence control (Papadopoulos et al., 2021)."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from outclass.heads.base import Candidates, Head, Phase, set_to_best, target_cross_entropy
from outclass.heads.rejection import lacks_universum, lowest_accepted, top_log_odds, with_rejection
from outclass.methods.heads import OeccOptions
from outclass.runtime.labels import UNIVERSUM, Labels

_PUBLISHED_BATCH = 64  # the published penalties are sums over this many targets, or outliers
_EPSILON = 1e-7


class Oecc(Head):
    """The Universum has no logit. A row is rejected when no target is as likely as a threshold."""

    Options = OeccOptions
    accuracy: Tensor
    threshold: Tensor

    def __init__(self, labels: Labels, options: OeccOptions | None = None):
        super().__init__(labels, options)
        self.register_buffer("accuracy", torch.tensor(1.0))
        self.register_buffer("threshold", torch.tensor((1 + 1 / self.width) / 2))

    @property
    def width(self) -> int:
        return len(self.labels) - 1

    def logits(self, batch: Candidates) -> Tensor:
        if self.options.graded:
            return with_rejection(batch.features, self.threshold.logit(_EPSILON))
        rejection = self.threshold.log().expand_as(batch.features[:, :1])
        return torch.cat([rejection, batch.features.log_softmax(1)], 1)

    def target_loss(self, batch: Candidates) -> Tensor:
        return target_cross_entropy(batch.features, batch)

    def outlier_loss(self, batch: Candidates) -> Tensor:
        """Cross-entropy on the targets, and the penalty that keeps the Universum uniform."""
        penalty = batch.mean_over(self._from_uniform(batch), self._outliers(batch))
        return self.target_loss(batch) + _PUBLISHED_BATCH * self.options.uniformity * penalty

    def loss(self, batch: Candidates) -> Tensor:
        gaps = (batch.features.softmax(1).amax(1) - self.accuracy) ** 2
        penalty = batch.mean_over(gaps, 1 - self._outliers(batch))
        return self.outlier_loss(batch) + _PUBLISHED_BATCH * self.options.confidence * penalty

    def _outliers(self, batch: Candidates) -> Tensor:
        return batch.targets(len(self.labels))[:, UNIVERSUM]

    def _from_uniform(self, batch: Candidates) -> Tensor:
        """[n]. The published L1 distance has no gradient where a row is confidently wrong."""
        if self.options.distance == "l1":
            return (batch.features.softmax(1) - 1 / self.width).abs().sum(1)
        return -batch.features.log_softmax(1).mean(1) - math.log(self.width)

    def note_accuracy(self, sample: Candidates) -> None:
        right = (sample.features.argmax(1) + 1 == sample.gold)[sample.gold != UNIVERSUM]
        self.accuracy.fill_(right.sum() / max(len(right), 1))

    def phases(self) -> list[Phase]:
        share = self.options.exposure
        before = 1 if self.options.extra_epochs else 1 - share
        # Confidence control has to wait: at first it would reward confidence in wrong labels.
        first = self.outlier_loss if self.options.early else self.target_loss
        return [
            Phase("targets", [first], before),
            Phase("exposure", [self.loss], share, start=self.note_accuracy),
        ]

    def calibrate(self, batch: Candidates, quality: Callable[[], float]) -> None:
        if lacks_universum(self.labels, batch):
            self.threshold.copy_(lowest_accepted(top_log_odds(batch.features)).sigmoid())
            return
        least = 1 / self.width
        set_to_best(
            self.threshold, least + (1 - least) * torch.linspace(-3, 6, 46).sigmoid(), quality
        )
