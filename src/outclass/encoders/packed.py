"""An encoder of the BERT family, run over a batch that is laid end to end without padding.

The weights stay in the model of transformers. Only attention mixes positions, so only it has to
know where a sequence ends.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from outclass.encoders.attention import Attention, attention_within
from outclass.encoders.dropout import Dropout
from outclass.encoders.indices import indices_on
from outclass.encoders.padded import mean_of_layers
from outclass.encoders.precision import compiles_shapes, linear
from outclass.runtime.subwords import starts_of

_COUNT_FROM_ZERO = {"bert", "distilbert", "electra"}
_COUNT_AFTER_PADDING = {"camembert", "roberta", "xlm-roberta"}
_ROUND_LENGTH = 64
_NO_DROPOUT = Dropout(0).eval()


class _Output(NamedTuple):
    """Attention and the feed-forward network both end on these."""

    dense: nn.Linear
    dropout: Dropout
    norm: nn.LayerNorm


class _Layer(NamedTuple):
    query_key_value: tuple[nn.Linear, ...]
    attention_dropout: Dropout
    attention_output: _Output
    intermediate: nn.Linear
    activation: Callable[[Tensor], Tensor]
    output: _Output


def can_pack(config: Any) -> bool:
    family = _COUNT_FROM_ZERO | _COUNT_AFTER_PADDING
    return config.model_type in family and not getattr(config, "is_decoder", False)


def first_position(config: Any) -> int:
    return config.pad_token_id + 1 if config.model_type in _COUNT_AFTER_PADDING else 0


def positions_in(lengths: Sequence[int]) -> np.ndarray:
    return np.arange(sum(lengths)) - np.repeat(starts_of(lengths), lengths)


def run_packed(
    model: Any,
    embedded: Tensor,
    types: Tensor | None,
    lengths: list[int],
    layers: range | None,
    wanted: Tensor | None = None,
) -> Tensor:
    """[positions, width] in and out: the last layer's states, or the mean over `layers`.

    If only some positions of the last layer are `wanted`, it computes and returns just those.
    """
    size, device = len(embedded if wanted is None else wanted), embedded.device
    if compiles_shapes():  # That can take longer than computing, so the row gets a round length.
        lengths = [*lengths, *[1] * (-len(embedded) % _ROUND_LENGTH)]
        embedded, types, wanted = map(_filled, (embedded, types, wanted))
    positions = indices_on(device, positions_in(lengths))
    attention = attention_within(lengths, model, device)
    return run_layers(model, embedded, types, positions, attention, layers, wanted)[:size]


def run_layers(
    model: Any,
    embedded: Tensor,
    types: Tensor | None,
    positions: Tensor,
    attention: Attention,
    layers: range | None = None,
    wanted: Tensor | None = None,
) -> Tensor:
    inputs = {
        "inputs_embeds": embedded[None],
        "position_ids": positions[None] + first_position(model.config),
    } | ({} if types is None else {"token_type_ids": types[None]})
    states = model.embeddings(None, **inputs).squeeze(0)
    if hasattr(model, "embeddings_project"):  # ELECTRA's embeddings may be narrower.
        states = model.embeddings_project(states)
    needed, chosen = _layers_of(model)[: layers[-1] if layers else None], []
    for depth, layer in enumerate(needed):
        if layers and depth in layers:
            chosen.append(states)
        rows = wanted if layer is needed[-1] else None
        states = _run_layer(layer, states, attention, model.config.num_attention_heads, rows)
    return mean_of_layers([*chosen, states]) if layers else states


def _filled(rows: Tensor | None) -> Any:
    if rows is None:
        return None
    return torch.cat([rows, rows.new_zeros(-len(rows) % _ROUND_LENGTH, *rows.shape[1:])])


def _layers_of(model: Any) -> list[_Layer]:
    if model.config.model_type == "distilbert":
        return list(map(_distilbert_layer, model.transformer.layer))
    return list(map(_bert_layer, model.encoder.layer))


def _bert_layer(layer: Any) -> _Layer:
    attention, first, last = layer.attention.self, layer.attention.output, layer.output
    return _Layer(
        (attention.query, attention.key, attention.value),
        attention.dropout,
        _Output(first.dense, first.dropout, first.LayerNorm),
        layer.intermediate.dense,
        layer.intermediate.intermediate_act_fn,
        _Output(last.dense, last.dropout, last.LayerNorm),
    )


def _distilbert_layer(layer: Any) -> _Layer:
    attention, network = layer.attention, layer.ffn
    return _Layer(
        (attention.q_lin, attention.k_lin, attention.v_lin),
        attention.dropout,
        _Output(attention.out_lin, _NO_DROPOUT, layer.sa_layer_norm),
        network.lin1,
        network.activation,
        _Output(network.lin2, network.dropout, layer.output_layer_norm),
    )


def _run_layer(
    layer: _Layer, states: Tensor, attention: Attention, heads: int, rows: Tensor | None
) -> Tensor:
    def finish(output: _Output, hidden: Tensor, residual: Tensor) -> Tensor:
        hidden = linear(hidden, output.dense.weight, output.dense.bias)
        if rows is None or not output.dropout.training:
            return output.norm(output.dropout(hidden) + residual)
        # The mask is drawn for all positions, so that leaving some out changes no result.
        mask = output.dropout(hidden.new_ones(states.shape))[rows]
        return output.norm(hidden * mask + residual)

    projected = [linear(states, dense.weight, dense.bias) for dense in layer.query_key_value]
    rate = layer.attention_dropout.p if layer.attention_dropout.training else 0
    mixed = attention([part.unflatten(1, (heads, -1)) for part in projected], rate).flatten(1)
    residual = states
    if rows is not None:
        mixed, residual = mixed.index_select(0, rows), states.index_select(0, rows)
    attended = finish(layer.attention_output, mixed, residual)
    hidden = linear(attended, layer.intermediate.weight, layer.intermediate.bias)
    return finish(layer.output, layer.activation(hidden), attended)
