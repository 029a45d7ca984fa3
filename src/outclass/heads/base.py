"""The interface between a network, its decision layer and the training loop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from outclass.methods.training import Training
from outclass.runtime.labels import Labels
from outclass.settings import Settings


@dataclass(frozen=True)
class Candidates:
    """The things to label, one a row: words, spans, argument pairs or aspects."""

    features: Tensor  # [n, head.width], the output of the network's last layer
    labels: Tensor | None = None  # [n], where 0 is the Universum, or [n, labels] for label sets
    where: np.ndarray | None = None  # [n, 3]: the sentence, and a half-open range within it
    soft_targets: Tensor | None = None  # [n, labels]
    weights: Tensor | None = None  # [n]
    auxiliary_loss: Tensor | None = None  # the network's own; the loop adds it

    @property
    def gold(self) -> Tensor:
        if self.labels is None:
            raise ValueError("these candidates have no labels to learn from")
        return self.labels

    def mean(self, losses: Tensor) -> Tensor:
        """The weighted mean of a loss for each row."""
        return self.weighted(losses).mean()

    def weighted(self, losses: Tensor) -> Tensor:
        return losses if self.weights is None else losses * self.weights

    def targets(self, labels: int) -> Tensor:
        """[n, labels]: the soft targets, or else the gold labels as such."""
        if self.soft_targets is not None:
            return self.soft_targets
        gold = self.gold if self.gold.ndim > 1 else nn.functional.one_hot(self.gold, labels)
        return gold.to(self.features.dtype)

    def mean_over(self, losses: Tensor, members: Tensor) -> Tensor:
        """`mean` for some of the rows. `members` is [n], and says how far each is one of them."""
        return self.weighted(losses * members).sum() / members.sum().clamp(min=1)


Loss = Callable[[Candidates], Tensor]
ParameterGroups = list[dict[str, Any]]


def adamw(groups: ParameterGroups, training: Training) -> Optimizer:
    return AdamW(
        groups,
        betas=training.betas,
        eps=training.epsilon,
        weight_decay=training.weight_decay,
        fused=True,
    )


@dataclass(frozen=True)
class Phase:
    """A stretch of training with its own optimiser and schedule."""

    name: str
    losses: Sequence[Loss]  # every batch takes one optimiser step for each
    share: float = 1.0  # of the run's epochs
    rate: float = 1.0  # multiplies the network's learning rates
    head_lr: float | None = None  # for the head's own parameters
    optimiser: Callable[[ParameterGroups, Training], Optimizer] = adamw
    start: Callable[[Candidates], None] | None = None  # first sees the whole training sample
    end: Callable[[Candidates], None] | None = None  # sees it afterwards


class Head(nn.Module):
    """Turns the rows of a last layer into losses, scores and decisions.

    A subclass gives `loss`. If the rows are not themselves the logits, it also gives `width` and
    `logits`.
    """

    Options: ClassVar[type[Settings]] = Settings
    # The buffers that `calibrate` sets. A head that names them and holds out a share is then
    # trained again on the whole sample, and keeps their values.
    calibrated: tuple[str, ...] = ()
    options: Any

    def __init__(self, labels: Labels, options: Settings | None = None):
        super().__init__()
        self.labels = labels
        self.options = options or self.Options()

    @property
    def width(self) -> int:
        """How many outputs the network's last layer must have."""
        return len(self.labels)

    def loss(self, batch: Candidates) -> Tensor:
        raise NotImplementedError

    def logits(self, batch: Candidates) -> Tensor:
        """[n, labels]"""
        return batch.features

    def scores(self, batch: Candidates) -> Tensor:
        """[n, labels], from 0 to 1."""
        return self.logits(batch).softmax(1)

    def log_odds(self, batch: Candidates) -> Tensor:
        """[n, labels]: the logit of `scores`, which still ranks rows whose score rounds to 1."""
        logs = self.logits(batch).log_softmax(1)
        is_top = torch.arange(logs.shape[1], device=logs.device) == logs.argmax(1, keepdim=True)
        # Finite, as ONNX Runtime's sum underflows when a row starts with −∞.
        rest = logs.masked_fill(is_top, -1e30).logsumexp(1, keepdim=True)
        return logs - torch.where(is_top, rest, (1 - logs.exp()).clamp(min=0.5).log())

    def decide(self, batch: Candidates) -> Tensor:
        """[n] label indices."""
        return self.logits(batch).argmax(1)

    def phases(self) -> list[Phase]:
        return [Phase("training", [self.loss])]

    def held_out(self) -> float:
        """The share of the training sample to keep back for `calibrate`."""
        return 0.0

    def calibrate(self, batch: Candidates, quality: Callable[[], float]) -> None:
        """Set thresholds on unseen candidates. `quality()` scores the head, as it is, on them."""


class OneVsAll(Head):
    """A sigmoid classifier for each label. The most confident one decides.

    Where a text may have several labels, it has all those above one threshold. Neither few
    examples nor the AUC put that at a logit of zero, so it is set on held-out texts.
    """

    threshold: Tensor

    def __init__(self, labels: Labels, options: Settings | None = None):
        super().__init__(labels, options)
        if labels.multi_label:
            self.register_buffer("threshold", torch.tensor(0.0))
            self.calibrated = ("threshold",)

    def scores(self, batch: Candidates) -> Tensor:
        return self.log_odds(batch).sigmoid()

    def log_odds(self, batch: Candidates) -> Tensor:
        return batch.features - self.threshold if self.labels.multi_label else batch.features

    def logits(self, batch: Candidates) -> Tensor:
        if not self.labels.multi_label:
            return batch.features
        return nn.functional.pad(self.log_odds(batch)[:, 1:], (1, 0))

    def held_out(self) -> float:
        return 0.2 if self.labels.multi_label else 0.0

    def calibrate(self, batch: Candidates, quality: Callable[[], float]) -> None:
        """Try the thresholds that give from a third to three times as many labels as are true."""
        logits, true = batch.features[:, 1:].flatten(), batch.gold[:, 1:].sum()
        counts = (true * 3 ** torch.linspace(-1, 1, 33, device=true.device)).long()
        ranked = logits.sort(descending=True).values
        if true:
            set_to_best(self.threshold, ranked[counts.clamp(max=len(ranked) - 1)], quality)


def cross_entropy(logits: Tensor, batch: Candidates) -> Tensor:
    targets = batch.gold if batch.soft_targets is None else batch.soft_targets
    return batch.mean(nn.functional.cross_entropy(logits, targets, reduction="none"))


def target_cross_entropy(logits: Tensor, batch: Candidates) -> Tensor:
    """The mean over the rows of target classes, for logits [n, labels − 1] without a Universum."""
    targets = batch.targets(1 + logits.shape[1])[:, 1:]
    losses = nn.functional.cross_entropy(logits, targets, reduction="none")
    return batch.weighted(losses).sum() / targets.sum().clamp(min=1)


@torch.no_grad()
def set_to_best(setting: Tensor, values: Tensor, quality: Callable[[], float]) -> None:
    """Try `values` in order for `setting`, and keep the best.

    Quality on a few examples is jagged, so each value is judged with its neighbours: the middle
    of a broad peak beats a lone spike.
    """
    measured = []
    for value in values:
        setting.copy_(value)
        measured.append(quality())
    positions = np.arange(len(values))
    kernel = np.exp(-0.5 * ((positions[:, None] - positions) / (len(values) / 16)) ** 2)
    smoothed = kernel @ measured / kernel.sum(1)
    best = np.flatnonzero(smoothed >= smoothed.max() - 1e-3)
    setting.copy_(values[best[len(best) // 2]])
