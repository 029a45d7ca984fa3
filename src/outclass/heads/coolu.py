"""Closed boundary learning for classification with the Universum class (COOLU).

Everything is in log space: ℓ is log p(h, C) and t is log ξ. Class C's boundary is ℓ = t.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from outclass.data.labels import Labels
from outclass.heads.base import Candidates, Head, Phase, cross_entropy, set_to_best
from outclass.heads.mixture import ClassMixtures
from outclass.heads.npair import NPair
from outclass.methods.heads import CooluOptions


def with_universum(joint: Tensor, thresholds: Tensor) -> Tensor:
    """Equations 4 and 5. [n, targets] becomes [n, 1 + targets], with the Universum first."""
    deepest = (joint - thresholds).max(1, keepdim=True)
    nearest = torch.where(deepest.values > 0, deepest.indices, joint.argmax(1, keepdim=True))
    return torch.cat([2 * thresholds[nearest] - joint.gather(1, nearest), joint], 1)


def boundary_loss(joint: Tensor, thresholds: Tensor, labels: Tensor) -> Tensor:
    """The mean depth of the rows on the wrong side of a boundary; deep ones weigh little."""
    members = labels[:, None] == torch.arange(1, joint.shape[1] + 1, device=labels.device)
    depth = torch.where(members, thresholds - joint, joint - thresholds).clamp(min=0)
    return (torch.sigmoid(-depth).detach() * depth).sum() / (depth > 0).sum().clamp(min=1)


class Coolu(Head):
    """Pre-train with `pretraining_loss`, call `start` on the training rows, then use `loss`."""

    Options = CooluOptions
    offset: Tensor

    def __init__(self, labels: Labels, options: CooluOptions | None = None):
        super().__init__(labels, options)
        targets, chosen = len(labels) - 1, self.options
        self.pretraining_loss = NPair(targets, self.width, chosen)
        self.mixtures = ClassMixtures(targets, chosen.components, self.width, chosen.covariance)
        self.learnt_thresholds = nn.Parameter(torch.zeros(targets))
        self.register_buffer("offset", torch.tensor(0.0))

    @property
    def width(self) -> int:
        return self.options.dimension

    @property
    def thresholds(self) -> Tensor:
        return self.learnt_thresholds + self.offset

    @torch.no_grad()
    def start(self, sample: Candidates) -> None:
        """Fit the mixtures, and draw each boundary around the `coverage` share of its class."""
        classes = sample.gold - 1
        self.mixtures.fit(sample.features, classes, self.options.ridge)
        for index in classes[classes >= 0].unique().tolist():
            own = self.mixtures(sample.features[classes == index])[:, index]
            # Just below the quantile, so that a class of one row holds that row.
            self.learnt_thresholds[index] = own.quantile(1 - self.options.coverage) - 1e-2

    def logits(self, batch: Candidates) -> Tensor:
        return with_universum(self.mixtures(batch.features), self.thresholds)

    def loss(self, batch: Candidates) -> Tensor:
        logits = self.logits(batch)
        loss = cross_entropy(logits, batch)
        if self.options.boundary_loss:
            loss = loss + boundary_loss(logits[:, 1:], self.thresholds, batch.gold)
        return loss

    def phases(self) -> list[Phase]:
        chosen = self.options
        joint = Phase(
            "boundaries",
            [self.loss],
            share=1 - chosen.pretraining,
            rate=chosen.joint_rate if chosen.pretraining else 1.0,
            head_lr=chosen.mixture_lr,
            start=self.start,
        )
        return [*self.pretraining_loss.phases(), joint]

    def held_out(self) -> float:
        return self.options.held_out

    def calibrate(self, batch: Candidates, quality: Callable[[], float]) -> None:
        """Move all thresholds by one offset: boundaries fitted to memorised rows are too tight."""
        shifts = torch.linspace(-1.5, 9, 43)
        set_to_best(self.offset, -shifts * shifts.abs(), quality)
