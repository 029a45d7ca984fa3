"""Closed boundary learning for classification with the Universum class (COOLU).

Everything is in log space: ℓ is log p(h, C) and t is log ξ. Class C's boundary is ℓ = t.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from outclass.heads.base import Candidates, Head, Phase, cross_entropy, set_to_best
from outclass.heads.mixture import ABSENT, ClassMixtures
from outclass.heads.npair import NPair
from outclass.heads.rejection import lacks_universum, lowest_accepted
from outclass.methods.heads import CooluOptions
from outclass.runtime.labels import UNIVERSUM, Labels

_GAP_ROWS = 5_000
_FEWEST_TARGETS = 10  # F1 on fewer held-out target rows is noise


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
    calibrated = ("offset",)
    offset: Tensor  # of all thresholds, in gaps
    gap: Tensor  # how far the boundaries could grow before they held as many wrong rows as right
    room: Tensor  # the same for a tenth as many wrong rows

    def __init__(self, labels: Labels, options: CooluOptions | None = None):
        super().__init__(labels, options)
        targets, chosen = len(labels) - 1, self.options
        self.pretraining_loss = NPair(targets, self.width, chosen)
        self.mixtures = ClassMixtures(targets, chosen.components, self.width, chosen.covariance)
        self.learnt_thresholds = nn.Parameter(torch.zeros(targets))
        self.register_buffer("offset", torch.tensor(0.0))
        self.register_buffer("gap", torch.tensor(1.0))
        self.register_buffer("room", torch.tensor(0.0))
        self.register_load_state_dict_pre_hook(_add_gap)

    @property
    def width(self) -> int:
        return self.options.dimension

    @property
    def thresholds(self) -> Tensor:
        return self.learnt_thresholds + self.offset * self.gap

    @torch.no_grad()
    def start(self, sample: Candidates) -> None:
        """Fit the mixtures, and draw each boundary around the `coverage` share of its class."""
        classes = sample.gold - 1
        self.mixtures.fit(sample.features, classes, self.options.ridge)
        for index in classes[classes >= 0].unique().tolist():
            own = self.mixtures(sample.features[classes == index])[:, index]
            # Just below the quantile, so that a class of one row holds that row.
            self.learnt_thresholds[index] = own.quantile(1 - self.options.coverage) - 1e-2
        some = slice(None, None, len(classes) // _GAP_ROWS + 1)
        outside = self.learnt_thresholds - self.mixtures(sample.features[some])
        own = classes[some, None] == torch.arange(outside.shape[1], device=classes.device)
        outside = outside.masked_fill(own, -ABSENT).amin(1)
        gaps = outside[outside < -ABSENT / 2]  # a row may have no other class to lie outside of
        # Most spans are far from any entity, and only the nearest say how much room there is.
        nearest = min(float(own.any(1).float().mean()), 0.5)
        if len(gaps):
            self.gap.copy_(gaps.quantile(nearest).clamp(min=1))
            self.room.copy_(gaps.quantile(nearest / 10).clamp(min=0))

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
            share=1 if chosen.extra_epochs else 1 - chosen.pretraining,
            rate=chosen.joint_rate if chosen.pretraining else 1.0,
            head_lr=chosen.mixture_lr,
            start=self.start,
        )
        return [*self.pretraining_loss.phases(), joint]

    def held_out(self) -> float:
        return self.options.held_out

    @torch.no_grad()
    def calibrate(self, batch: Candidates, quality: Callable[[], float]) -> None:
        """Move all thresholds by one offset: boundaries fitted to memorised rows are too tight.

        How much too tight differs tenfold between runs in log-density, and little in gaps.
        """
        if (batch.gold != UNIVERSUM).sum() < _FEWEST_TARGETS:
            # This rule was checked on dev data, for samples of 20 CoNLL-2003 or NCBI sentences.
            wide = -(self.room / self.gap).clamp(max=0.5)
            self.offset.copy_(wide / 2)
            narrower = quality()
            self.offset.copy_(wide)
            if quality() < narrower:
                self.offset.copy_(wide / 2)
        elif lacks_universum(self.labels, batch):
            depths = (self.mixtures(batch.features) - self.learnt_thresholds).amax(1)
            self.offset.copy_(lowest_accepted(depths) / self.gap)
        else:
            shifts = torch.linspace(-0.2, 1.6, 61)
            set_to_best(self.offset, -shifts * shifts.abs(), quality)


def _add_gap(head: Coolu, state: dict[str, Tensor], prefix: str, *unused: Any) -> None:
    """Version 1 saved its offset in log-density, and no gap."""
    state.setdefault(f"{prefix}gap", torch.tensor(1.0))
    state.setdefault(f"{prefix}room", torch.tensor(0.0))
