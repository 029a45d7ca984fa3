"""Any encoder, run by transformers on padded groups of sequences that have similar lengths."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

_SHORTEST = 0.7  # A sequence has at least this share of its group's length.


def mean_of_layers(states: Sequence[Tensor]) -> Tensor:
    """Each layer is normalised, so that all count the same."""
    stacked = torch.stack(list(states))
    return nn.functional.layer_norm(stacked, [int(stacked.shape[-1])]).mean(0)


def layer_states(model: Any, layers: range | None, **inputs: Any) -> Tensor:
    """Return the last layer's states, or the mean over `layers`."""
    if layers is None:
        return model(**inputs).last_hidden_state
    hidden = model(**inputs, output_hidden_states=True).hidden_states
    return mean_of_layers([hidden[layer] for layer in layers])


def run_padded(
    model: Any, embedded: Tensor, types: Tensor | None, lengths: list[int], layers: range | None
) -> Tensor:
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
        for index, row in zip(group, layer_states(model, layers, **batch), strict=True):
            states[index] = row[: lengths[index]]
    return torch.cat([states[index] for index in range(len(lengths))])
