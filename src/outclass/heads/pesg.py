"""PESG, the proximal epoch stochastic gradient method (Yuan et al., 2021)."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import torch
from torch import Tensor
from torch.optim import Optimizer
from torch.optim.optimizer import ParamsT

from outclass.heads.auc_margin import AucMargin

_CACHED = 50_000  # Four arrays of this many numbers fit into a core's own cache.
_Operands = tuple[Tensor, Tensor, Tensor]  # These are a weight, its gradient and its anchor.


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

    def operands(self, weight: Any) -> _Operands:
        return weight, weight.grad, self.state[weight]["anchor"]

    def directions(self, operands: Sequence[_Operands], group: dict[str, Any]) -> Any:
        """clip(gradient) + γ(weight − anchor) + λ·weight, for each weight."""
        weights, gradients, anchors = zip(*operands, strict=True)
        found = torch._foreach_clamp_min(gradients, -1)
        torch._foreach_clamp_max_(found, 1)
        torch._foreach_add_(found, weights, alpha=group["proximal"] + group["weight_decay"])
        torch._foreach_sub_(found, anchors, alpha=group["proximal"])
        for weight, direction in zip(weights, found, strict=True):
            if weight is self.loss.a or weight is self.loss.b:
                direction *= self.loss.active
        return found

    def move(self, weights: list[Tensor], group: dict[str, Any]) -> None:
        for portion in _portions(list(map(self.operands, weights))):
            moved = [weight for weight, _, _ in portion]
            torch._foreach_sub_(moved, self.directions(portion, group), alpha=group["lr"])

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


def _portions(operands: list[_Operands]) -> Iterator[list[Any]]:
    """A GPU pays for each call, so it takes all weights at once.

    A CPU takes a few rows at a time, which stay in its cache for all passes over them.
    """
    whole = []
    for arrays in operands:
        if arrays[0].is_cpu and arrays[0].ndim == 2:
            rows = _CACHED // arrays[0].shape[1] + 1
            yield from ([part] for part in zip(*(a.split(rows) for a in arrays), strict=True))
        else:
            whole.append(arrays)
    if whole:
        yield whole


class Pdsca(Pesg):
    """PESG for compositional training, with a moving average in each of its two kinds of step.

    A step whose loss did not involve a is a cross-entropy step, so clear gradients to None.
    """

    # The weight of the newest value in each average, as in LibAUC.
    weight_momentum = 0.99
    direction_momentum = 0.999

    def move(self, weights: list[Tensor], group: dict[str, Any]) -> None:
        for weight in weights:
            state = self.state[weight]
            (direction,) = self.directions([self.operands(weight)], group)
            if self.loss.a.grad is None:
                stepped = weight - group["lr"] * direction
                average = state.setdefault("weight", stepped)
                weight.copy_(average.lerp_(stepped, self.weight_momentum))
            else:
                average = state.setdefault("direction", direction)
                weight.sub_(average.lerp_(direction, self.direction_momentum), alpha=group["lr"])
