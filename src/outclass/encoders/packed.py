"""Running a model over a batch. One of the BERT family reads it as one row, with no padding.

Only attention mixes positions, so it is the one part replaced. It runs over short stretches of
whole sequences, under a mask that keeps the sequences apart. In prediction on a CPU, which reads
sequences in order of length, those of one length need no mask.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AttentionInterface

from outclass.encoders.dropout import dropout as drop

ATTENTION = "outclass_packed"
_COUNT_FROM_ZERO = {"bert", "distilbert", "electra"}
_COUNT_AFTER_PADDING = {"camembert", "roberta", "xlm-roberta"}
_ROUND_LENGTH = 64
_SHORTEST = 0.7  # A padded sequence has at least this share of its group's length.


class _Stretch(NamedTuple):
    """So many rows of one length, with the additive attention mask that each needs."""

    rows: int
    length: int
    mask: Tensor | None = None


def can_pack(config: Any) -> bool:
    family = _COUNT_FROM_ZERO | _COUNT_AFTER_PADDING
    return config.model_type in family and not getattr(config, "is_decoder", False)


def first_position(config: Any) -> int:
    return config.pad_token_id + 1 if config.model_type in _COUNT_AFTER_PADDING else 0


def layer_states(model: Any, layers: range | None, **inputs: Any) -> Tensor:
    """Return the last layer's states, or the mean over `layers`, each of which counts the same."""
    if layers is None:
        return model(**inputs).last_hidden_state
    hidden = model(**inputs, output_hidden_states=True).hidden_states
    chosen = torch.stack([hidden[layer] for layer in layers])
    return nn.functional.layer_norm(chosen, [model.config.hidden_size]).mean(0)


def run_packed(
    model: Any, embedded: Tensor, types: Tensor | None, lengths: list[int], layers: range | None
) -> Tensor:
    """[positions, width] in and out, for sequences of these lengths laid end to end."""
    size, device = len(embedded), embedded.device
    # In bfloat16 a CPU compiles each new shape of a product, which can take longer than computing.
    if torch.is_autocast_enabled("cpu") and (filler := -size % _ROUND_LENGTH):
        lengths = [*lengths, *[1] * filler]
        embedded = nn.functional.pad(embedded, (0, 0, 0, filler))
        types = None if types is None else nn.functional.pad(types, (0, filler))
    positions = np.concatenate([np.arange(length) for length in lengths])
    inputs = {
        "inputs_embeds": embedded[None],
        "position_ids": torch.from_numpy(positions + first_position(model.config)).to(device)[None],
    } | ({} if types is None else {"token_type_ids": types[None]})
    if device.type == "cpu" and not model.training:
        stretches = [_Stretch(len(list(alike)), length) for length, alike in groupby(lengths)]
    else:
        stretches = _masked(lengths, device)
    return layer_states(model, layers, stretches=stretches, **inputs)[0, :size]


def _masked(lengths: Sequence[int], device: torch.device) -> list[_Stretch]:
    # A CPU pays for the masked products, a GPU for the number of calls.
    limit = 64 if device.type == "cpu" else 1024
    groups: list[list[int]] = [[]]
    for length in lengths:
        if groups[-1] and sum(groups[-1]) + length > limit:
            groups.append([])
        groups[-1].append(length)
    owners = (np.repeat(np.arange(len(group)), group) for group in groups)
    masks = (np.where(owner[:, None] == owner, 0, -np.inf).astype(np.float32) for owner in owners)
    return [_Stretch(1, len(mask), torch.from_numpy(mask).to(device)) for mask in masks]


@torch.autocast("cpu", enabled=False)  # Each of its many small shapes would be compiled.
def _attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    stretches: list[_Stretch],
    scaling: float,
    dropout: float = 0.0,
    **unused: Any,
) -> tuple[Tensor, None]:
    """[1, heads, positions, size] in, [1, positions, heads, size] out."""
    if query.device.type == "cpu":
        query, key, value = query.float(), key.float(), value.float()
    sizes = [stretch.rows * stretch.length for stretch in stretches]
    # Splitting in the layout of the projections lets the gradients join without another copy.
    parts = (part.squeeze(0).transpose(0, 1).split(sizes) for part in (query, key, value))
    attended = []
    for (rows, length, mask), *stretch in zip(stretches, *parts, strict=True):
        q, k, v = (part.unflatten(0, (rows, length)).transpose(1, 2) for part in stretch)
        if dropout and mask is not None and q.device.type == "cpu":
            q, k, v = (part.squeeze(0) for part in (q, k, v))
            weights = torch.baddbmm(mask, q, k.transpose(1, 2), alpha=scaling).softmax(-1)
            attended.append((drop(weights, dropout) @ v).transpose(0, 1))
        else:
            added = None if mask is None else mask.to(q.dtype)
            mixed = nn.functional.scaled_dot_product_attention(
                q, k, v, added, dropout_p=dropout, scale=scaling
            )
            attended.append(mixed.transpose(1, 2).flatten(0, 1))
    return torch.cat(attended)[None], None


AttentionInterface.register(ATTENTION, _attend)


def run_padded(
    model: Any, embedded: Tensor, types: Tensor | None, lengths: list[int], layers: range | None
) -> Tensor:
    """Any other model reads sequences of similar length together, with padding."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        if not groups or lengths[index] < _SHORTEST * lengths[groups[-1][0]]:
            groups.append([])
        groups[-1].append(index)

    inputs = {"inputs_embeds": embedded, "attention_mask": torch.ones_like(embedded[:, 0]).long()}
    if types is not None:
        inputs["token_type_ids"] = types
    sequences = {name: values.split(lengths) for name, values in inputs.items()}
    states: dict[int, Tensor] = {}
    for group in groups:
        batch = {
            name: pad_sequence([parts[index] for index in group], batch_first=True)
            for name, parts in sequences.items()
        }
        for index, row in zip(group, layer_states(model, layers, **batch), strict=True):
            states[index] = row[: lengths[index]]
    return torch.cat([states[index] for index in range(len(lengths))])
