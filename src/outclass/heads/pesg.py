"""PESG, the proximal epoch stochastic gradient method (Yuan et al., 2021)."""

from collections.abc import Iterator
from typing import Any, Literal

import torch
from torch import Tensor
from torch.optim import Optimizer
from torch.optim.optimizer import ParamsT

from outclass.heads.auc_margin import AucMargin

_CACHED = 50_000  # Four arrays of this many numbers fit into a core's own cache.


class Pesg(Optimizer):
    """Descends in the weights, a and b, then ascends in α. `params` include the loss's own.

    `proximal` (γ) pulls every weight towards an anchor: small noise as in LibAUC, which makes it
    one more weight decay, or the weight's starting value.
    """

    def __init__(
        self,
        params: ParamsT,
        loss: AucMargin,
        lr: float = 0.1,
        weight_decay: float = 1e-4,
        proximal: float = 0.002,
        anchor: Literal["noise", "start"] = "noise",
    ):
        super().__init__(params, {"lr": lr, "weight_decay": weight_decay, "proximal": proximal})
        self.loss = loss
        for group in self.param_groups:
            for weight in group["params"]:
                start = weight.detach()
                noisy = anchor == "noise"
                self.state[weight]["anchor"] = torch.randn_like(start) / 100 if noisy else start + 0
        if loss.a not in self.state:
            raise ValueError("give the optimiser the loss's parameters as well as the model's")

    def directions(self, weights: list[Any], group: dict[str, Any], part: Any = ...) -> Any:
        """clip(gradient) + γ(weight − anchor) + λ·weight, for that `part` of each weight."""
        found = [weight.grad[part].clamp(-1, 1) for weight in weights]
        decay = group["proximal"] + group["weight_decay"]
        torch._foreach_add_(found, [weight[part] for weight in weights], alpha=decay)
        anchors = [self.state[weight]["anchor"][part] for weight in weights]
        torch._foreach_sub_(found, anchors, alpha=group["proximal"])
        for weight, direction in zip(weights, found, strict=True):
            if weight is self.loss.a or weight is self.loss.b:
                direction *= self.loss.active
        return found

    def move(self, weights: list[Tensor], group: dict[str, Any]) -> None:
        for some, part in _portions(weights):
            directions = self.directions(some, group, part)
            torch._foreach_sub_([weight[part] for weight in some], directions, alpha=group["lr"])

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        dual_rate = None
        for group in self.param_groups:
            if weights := [weight for weight in group["params"] if weight.grad is not None]:
                self.move(weights, group)
            if any(weight is self.loss.a for weight in weights):
                dual_rate = group["lr"]
        if dual_rate is not None:
            self.loss.ascend(dual_rate)


def _portions(weights: list[Tensor]) -> Iterator[tuple[list[Tensor], Any]]:
    """A GPU pays for each call, so it takes all weights at once.

    A CPU takes a few rows at a time, which stay in its cache for all four passes over them.
    """
    if whole := [weight for weight in weights if not (weight.is_cpu and weight.ndim == 2)]:
        yield whole, ...
    for weight in (weight for weight in weights if weight.is_cpu and weight.ndim == 2):
        rows = _CACHED // weight.shape[1] + 1
        for start in range(0, len(weight), rows):
            yield [weight], slice(start, start + rows)


class Pdsca(Pesg):
    """PESG for compositional training, with a moving average in each of its two kinds of step.

    A step whose loss did not involve a is a cross-entropy step, so clear gradients to None.
    """

    # The weight of the newest value in each average, as in LibAUC.
    weight_momentum = 0.99
    direction_momentum = 0.999

    def move(self, weights: list[Tensor], group: dict[str, Any]) -> None:
        for weight in weights:
            state, (direction,) = self.state[weight], self.directions([weight], group)
            if self.loss.a.grad is None:
                stepped = weight - group["lr"] * direction
                average = state.setdefault("weight", stepped)
                weight.copy_(average.lerp_(stepped, self.weight_momentum))
            else:
                average = state.setdefault("direction", direction)
                weight.sub_(average.lerp_(direction, self.direction_momentum), alpha=group["lr"])
