"""Softmax over the targets, rejecting below a top probability (Hendrycks and Gimpel, 2017)."""

from collections.abc import Callable

import torch
from torch import Tensor

from outclass.heads.base import Candidates, Head, target_cross_entropy
from outclass.heads.rejection import lowest_accepted, top_log_odds, with_rejection
from outclass.methods.heads import MaxSoftmaxOptions
from outclass.runtime.labels import UNIVERSUM, Labels


class MaxSoftmax(Head):
    """It needs no example of the Universum, and ignores any."""

    Options = MaxSoftmaxOptions
    calibrated = ("threshold",)
    threshold: Tensor  # in log-odds

    def __init__(self, labels: Labels, options: MaxSoftmaxOptions | None = None):
        super().__init__(labels, options)
        self.register_buffer("threshold", torch.tensor(-100.0))

    @property
    def width(self) -> int:
        return len(self.labels) - 1

    def loss(self, batch: Candidates) -> Tensor:
        return target_cross_entropy(batch.features, batch)

    def logits(self, batch: Candidates) -> Tensor:
        return with_rejection(batch.features, self.threshold)

    def held_out(self) -> float:
        return self.options.held_out

    def calibrate(self, batch: Candidates, quality: Callable[[], float]) -> None:
        """Accept the `coverage` share of the targets' unseen examples."""
        tops = top_log_odds(batch.features[batch.gold != UNIVERSUM])
        if len(tops):
            self.threshold.copy_(lowest_accepted(tops, self.options.coverage))
