"""Any other encoder: sequences of similar length are padded and read together."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

_SHORTEST = 0.7  # of a group's longest sequence


def run_padded(model: Any, embedded: Tensor, types: Tensor | None, lengths: list[int]) -> Tensor:
    """[positions, width] in and out, for sequences of these lengths laid end to end."""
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
        for index, row in zip(group, model(**batch).last_hidden_state, strict=True):
            states[index] = row[: lengths[index]]
    return torch.cat([states[index] for index in range(len(lengths))])
