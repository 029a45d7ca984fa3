"""The fast path: a BERT-family model reads a batch as one row, with no padding.

Only attention mixes positions, so it is the one part replaced. It runs over short stretches of
whole sequences, under a mask that keeps the sequences apart.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface

from outclass.encoders.dropout import dropout as drop

ATTENTION = "outclass_packed"
_COUNT_FROM_ZERO = {"bert", "distilbert", "electra"}
_COUNT_AFTER_PADDING = {"camembert", "roberta", "xlm-roberta"}


def can_pack(config: Any) -> bool:
    family = _COUNT_FROM_ZERO | _COUNT_AFTER_PADDING
    return config.model_type in family and not getattr(config, "is_decoder", False)


def first_position(config: Any) -> int:
    return config.pad_token_id + 1 if config.model_type in _COUNT_AFTER_PADDING else 0


def run_packed(model: Any, embedded: Tensor, types: Tensor | None, lengths: list[int]) -> Tensor:
    """[positions, width] in and out, for sequences of these lengths laid end to end."""
    positions = np.concatenate([np.arange(length) for length in lengths])
    inputs = {} if types is None else {"token_type_ids": types[None]}
    output = model(
        inputs_embeds=embedded[None],
        position_ids=torch.from_numpy(positions + first_position(model.config)).to(embedded.device)[
            None
        ],
        stretches=_stretches(lengths, embedded.device),
        **inputs,
    )
    return output.last_hidden_state[0]


def _stretches(lengths: Sequence[int], device: torch.device) -> list[Tensor]:
    """An additive attention mask for each stretch of whole sequences."""
    # A CPU pays for the masked products, a GPU for the number of calls.
    limit = 64 if device.type == "cpu" else 1024
    groups: list[list[int]] = [[]]
    for length in lengths:
        if groups[-1] and sum(groups[-1]) + length > limit:
            groups.append([])
        groups[-1].append(length)
    owners = (np.repeat(np.arange(len(group)), group) for group in groups)
    masks = (np.where(owner[:, None] == owner, 0, -np.inf).astype(np.float32) for owner in owners)
    return [torch.from_numpy(mask).to(device) for mask in masks]


def _attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    stretches: list[Tensor],
    scaling: float,
    dropout: float = 0.0,
    **unused: Any,
) -> tuple[Tensor, None]:
    """[1, heads, positions, size] in, [1, positions, heads, size] out."""
    sizes = [len(mask) for mask in stretches]
    # Splitting in the layout of the projections lets the gradients join without another copy.
    parts = (part.squeeze(0).transpose(0, 1).split(sizes) for part in (query, key, value))
    attended = []
    for mask, *stretch in zip(stretches, *parts, strict=True):
        q, k, v = (part.transpose(0, 1) for part in stretch)
        if dropout and q.device.type == "cpu":
            weights = torch.baddbmm(mask, q, k.transpose(1, 2), alpha=scaling).softmax(-1)
            mixed = drop(weights, dropout) @ v
        else:
            mixed = nn.functional.scaled_dot_product_attention(
                q[None], k[None], v[None], mask.to(q.dtype), dropout_p=dropout, scale=scaling
            ).squeeze(0)
        attended.append(mixed.transpose(0, 1))
    return torch.cat(attended)[None], None


AttentionInterface.register(ATTENTION, _attend)
