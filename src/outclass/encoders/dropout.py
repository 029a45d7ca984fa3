"""Dropout without the cost of drawing a mask, which is a tenth of a training step on a CPU."""

from functools import cache

import torch
from torch import Tensor, nn

_POOL = 1 << 22


@cache
def _masks(rate: float, dtype: torch.dtype) -> Tensor:
    noise = torch.rand(_POOL, generator=torch.Generator().manual_seed(0))
    return ((noise >= rate) / (1 - rate)).to(dtype)


def dropout(values: Tensor, rate: float) -> Tensor:
    """On a CPU the mask is a slice, at a random offset, of one long mask that is drawn once."""
    count = values.numel()
    if rate == 0 or values.device.type != "cpu" or count > _POOL // 2:
        return nn.functional.dropout(values, rate)
    offset = int(torch.randint(_POOL - count, ()))
    return values * _masks(rate, values.dtype)[offset : offset + count].view(values.shape)


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropout(input, self.p) if self.training else input


def replace_dropout(model: nn.Module, rate: float | None) -> None:
    """Swap in the cheap dropout throughout `model`, at `rate` if one is given."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Dropout):
                setattr(parent, name, Dropout(child.p if rate is None else rate))
