"""Linear layers through oneDNN, which uses AVX-512 on processors where MKL does not."""

from typing import Any

import torch
from torch import Tensor, nn

# By the processor, never by timing: a machine must give the same scores every time.
_QUICKER = (
    torch.backends.cpu.get_cpu_capability() == "AVX512"
    and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    and "Intel" not in torch.cpu.get_capabilities().get("cpu_name", "")
)


def _product(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if rows.dtype == torch.float32:
        return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return nn.functional.linear(rows, weight, bias)  # torch sends bfloat16 there by itself


class _Affine(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        if torch.is_autocast_enabled("cpu"):
            rows, weight, bias = rows.bfloat16(), weight.bfloat16(), bias.bfloat16()
        ctx.save_for_backward(rows, weight)
        return _product(rows, weight, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        (rows, weight), gradient = ctx.saved_tensors, gradients[0].contiguous()
        return _product(gradient, weight.T), (gradient.T @ rows).float(), gradient.sum(0)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        if input.device.type != "cpu" or self.weight.dtype != torch.float32:
            return super().forward(input)
        rows = _Affine.apply(input.reshape(-1, self.in_features), self.weight, self.bias)
        return rows.view(*input.shape[:-1], self.out_features)


def replace_linear(model: nn.Module) -> None:
    """Where it pays, reroute the linear layers of `model`. Their weights and names stay."""
    for layer in model.modules():
        if _QUICKER and type(layer) is nn.Linear and layer.bias is not None:
            layer.__class__ = Linear
