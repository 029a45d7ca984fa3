"""Attention within each sequence of a batch that is laid end to end.

A GPU in bfloat16 has a kernel for just this. Elsewhere attention runs over short stretches of whole
sequences, under a mask that keeps the sequences apart. In prediction on a CPU, which reads
sequences in order of length, those of one length need no mask.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.backends.cuda import SDPAParams, can_use_flash_attention

from outclass.encoders.dropout import dropout
from outclass.encoders.indices import indices_on

# It takes queries, keys and values of [positions, heads, head size], and the rate of dropout.
Attention = Callable[[Sequence[Tensor], float], Tensor]


class _Stretch(NamedTuple):
    """So many rows of one length, with the additive attention mask that each needs."""

    rows: int
    length: int
    mask: Tensor | None = None


def attention_within(lengths: Sequence[int], model: Any, device: torch.device) -> Attention:
    if has_flash(model.config, device):
        bounds = indices_on(device, np.cumsum([0, *lengths])).int()
        return partial(flash, bounds, max(lengths))
    if device.type == "cpu" and not model.training:
        return partial(_attend, [_Stretch(len(list(alike)), n) for n, alike in groupby(lengths)])
    return partial(_attend, _masked(lengths, device))


def has_flash(config: Any, device: torch.device) -> bool:
    rounds = device.type == "cuda" and torch.is_autocast_enabled("cuda")
    return rounds and _suits_flash(config.hidden_size // config.num_attention_heads, device)


@cache
def _suits_flash(head_size: int, device: torch.device) -> bool:
    part = torch.empty(1, 1, 1, head_size, dtype=torch.bfloat16, device=device, requires_grad=True)
    training = SDPAParams(part, part, part, None, 0.1, False, False)
    return head_size % 8 == 0 and can_use_flash_attention(training)


def flash(bounds: Tensor, longest: int, parts: Sequence[Tensor], rate: float) -> Tensor:
    """Sequence i runs from `bounds[i]` to `bounds[i + 1]`, and may be empty."""
    # torch's public form of this kernel, `varlen_attn`, has no dropout.
    kernel = torch.ops.aten._flash_attention_forward
    return kernel(*parts, bounds, bounds, longest, longest, rate, False, False)[0]


def _masked(lengths: Sequence[int], device: torch.device) -> list[_Stretch]:
    # A CPU pays for the masked products, a GPU for the number of calls.
    limit = 64 if device.type == "cpu" else 1024
    groups: list[list[int]] = [[]]
    for length in lengths:
        if groups[-1] and sum(groups[-1]) + length > limit:
            groups.append([])
        groups[-1].append(length)
    owners = (np.repeat(np.arange(len(group)), group) for group in groups)
    sent = (indices_on(device, owner) for owner in owners)  # A mask would be far more to send.
    return [_Stretch(1, len(own), torch.where(own[:, None] == own, 0, -np.inf)) for own in sent]


@torch.autocast("cpu", enabled=False)  # Each of its many small shapes would be compiled.
def _attend(stretches: list[_Stretch], parts: Sequence[Tensor], rate: float) -> Tensor:
    on_cpu = parts[0].device.type == "cpu"
    sizes = [stretch.rows * stretch.length for stretch in stretches]
    # Splitting in the layout of the projections lets the gradients join without another copy.
    split = ((part.float() if on_cpu else part).split(sizes) for part in parts)
    attended = []
    for (rows, length, mask), *stretch in zip(stretches, *split, strict=True):
        if rate and mask is not None and on_cpu:
            q, k, v = (part.transpose(0, 1) for part in stretch)
            weights = torch.baddbmm(mask, q, k.mT, alpha=q.shape[-1] ** -0.5).softmax(-1)
            attended.append(dropout(weights, rate).bmm(v).transpose(0, 1))
        else:
            q, k, v = (part.unflatten(0, (rows, length)).transpose(1, 2) for part in stretch)
            added = None if mask is None else mask.to(q.dtype)
            mixed = nn.functional.scaled_dot_product_attention(q, k, v, added, dropout_p=rate)
            attended.append(mixed.transpose(1, 2).flatten(0, 1))
    return torch.cat(attended)
