"""PESG, the proximal epoch stochastic gradient method (Yuan et al., 2021)."""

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

    def direction(self, weight: Tensor, group: dict[str, Any], part: Any = ...) -> Tensor:
        """clip(gradient) + γ(weight − anchor) + λ·weight"""
        assert weight.grad is not None
        direction = weight.grad[part].clamp(-1, 1)
        direction.add_(weight[part], alpha=group["proximal"] + group["weight_decay"])
        direction.sub_(self.state[weight]["anchor"][part], alpha=group["proximal"])
        if weight is self.loss.a or weight is self.loss.b:
            direction *= self.loss.active
        return direction

    def move(self, weight: Tensor, group: dict[str, Any]) -> None:
        """On a CPU, a few rows at a time stay in the cache for all four passes over them."""
        parts: list[Any] = [...]
        if weight.is_cpu and weight.ndim == 2:
            rows = _CACHED // weight.shape[1] + 1
            parts = [slice(start, start + rows) for start in range(0, len(weight), rows)]
        for part in parts:
            weight[part].sub_(self.direction(weight, group, part), alpha=group["lr"])

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        dual_rate = None
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    self.move(weight, group)
                    if weight is self.loss.a:
                        dual_rate = group["lr"]
        if dual_rate is not None:
            self.loss.ascend(dual_rate)


class Pdsca(Pesg):
    """PESG for compositional training, with a moving average in each of its two kinds of step.

    A step whose loss did not involve a is a cross-entropy step, so clear gradients to None.
    """

    # The weight of the newest value in each average, as in LibAUC.
    weight_momentum = 0.99
    direction_momentum = 0.999

    def move(self, weight: Tensor, group: dict[str, Any]) -> None:
        state, direction = self.state[weight], self.direction(weight, group)
        if self.loss.a.grad is None:
            stepped = weight - group["lr"] * direction
            weight.copy_(state.setdefault("weight", stepped).lerp_(stepped, self.weight_momentum))
        else:
            average = state.setdefault("direction", direction)
            weight.sub_(average.lerp_(direction, self.direction_momentum), alpha=group["lr"])
