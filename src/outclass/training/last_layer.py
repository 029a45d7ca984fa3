"""The last layer above a frozen encoder, where it is all that learns.

Under a convex loss it has one best value, as in a logistic regression. A few hundred gradient
steps end far from that value, so it is solved for.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace

import torch
from torch import Tensor, nn

from outclass.heads.base import Candidates, Head
from outclass.heads.crf import Crf
from outclass.heads.max_softmax import MaxSoftmax
from outclass.heads.ova_bce import OvaBce
from outclass.heads.softmax import Softmax
from outclass.runtime.sentences import Sentence
from outclass.training.checkpoint import Epoch
from outclass.training.model import Model

_CONVEX = (Softmax, Crf, OvaBce, MaxSoftmax)  # A subclass may have any loss.
_C_PER_LABEL = 0.02  # The more labels, the fewer examples each has to outweigh the penalty.
_C_FACTORS = (1, 0.1, 10, 0.01, 100)  # These are tried where dev data may choose.
_FREE_C = 100.0  # This only keeps the biases and transitions of absent labels finite.
_BIAS_SCALE = 5.0  # This makes a bias as easy to move as the weights of a long row.
_ITERATIONS = 200
_CHUNK_SENTENCES = 256


def last_layer(model: Model, sentence: Sentence) -> nn.Linear | None:
    """Find the linear layer whose output is the candidates' rows, if there is one."""
    outputs: dict[nn.Linear, Tensor] = {}
    hooks = [
        layer.register_forward_hook(lambda layer, _, output: outputs.update({layer: output}))
        for layer in model.baseline.modules()
        if isinstance(layer, nn.Linear) and layer.weight.requires_grad and layer.bias is not None
    ]
    rows = model.represent([sentence]).features
    for hook in hooks:
        hook.remove()
    return next((layer for layer, output in outputs.items() if output.float().equal(rows)), None)


def is_solvable(model: Model, layer: nn.Linear, sentence: Sentence) -> bool:
    """Tell whether the layer learns alone, from plain labels and under a convex loss."""
    batch, head = model([sentence]), model.head
    learning = {p for p in model.baseline.parameters() if p.requires_grad}
    return (
        learning == set(layer.parameters())
        and all(part is None for part in (batch.weights, batch.soft_targets, batch.auxiliary_loss))
        and type(head) in _CONVEX
        and not any(isinstance(module, nn.Linear) for module in head.modules())
    )


def solve(
    model: Model,
    layer: nn.Linear,
    sentences: Sequence[Sentence],
    dev_quality: Callable[[], float] | None,
) -> Epoch:
    """Fit the last layer to the sentences' rows at once.

    With `dev_quality`, the penalty is the one that does best on dev data.
    """
    by_length = sorted(sentences, key=lambda sentence: len(sentence.words))
    with layer.register_forward_hook(lambda _, inputs, output: inputs[0]):
        chunks = [
            model.represent(by_length[start : start + _CHUNK_SENTENCES])
            for start in range(0, len(by_length), _CHUNK_SENTENCES)
        ]
    rows = sum(len(chunk.features) for chunk in chunks)
    centre = torch.stack([chunk.features.sum(0) for chunk in chunks]).sum(0) / rows
    for chunk in chunks:
        chunk.features.sub_(centre)
    c = _C_PER_LABEL * len(model.labels) * (model.setup.training.lr_scale or 1)
    tried = []
    for factor in _C_FACTORS if dev_quality else _C_FACTORS[:1]:
        loss = _minimise(model.head, layer, chunks, rows, c * factor)
        layer.bias.data -= layer.weight.data @ centre
        quality = dev_quality() if dev_quality else None
        tried.append((loss, quality, deepcopy([layer.state_dict(), model.head.state_dict()])))
    loss, quality, states = max(tried, key=lambda trial: trial[1] or 0)
    for module, state in zip((layer, model.head), states, strict=True):
        module.load_state_dict(state)
    model.zero_grad()
    return "solving", loss, quality


def _minimise(head: Head, layer: nn.Linear, chunks: list[Candidates], rows: int, c: float) -> float:
    """Minimise the rows' summed loss + |weights|² / 2c, and return their mean loss."""
    parameters, losses = [*layer.parameters(), *head.parameters()], []
    for parameter in parameters:
        parameter.data.zero_()
    optimiser = torch.optim.LBFGS(
        parameters,
        max_iter=_ITERATIONS,
        tolerance_change=1e-6,
        history_size=10,
        line_search_fn="strong_wolfe",
    )

    def objective() -> Tensor:
        optimiser.zero_grad()
        free = torch.cat([_BIAS_SCALE * layer.bias, *(p.flatten() for p in head.parameters())])
        penalty = (layer.weight.square().sum() / c + free.square().sum() / _FREE_C) / (2 * rows)
        penalty.backward()
        losses.append(0.0)
        for chunk in chunks:
            logits = nn.functional.linear(chunk.features, layer.weight, _BIAS_SCALE * layer.bias)
            loss = head.loss(replace(chunk, features=logits)) * len(logits) / rows
            loss.backward()
            losses[-1] += loss.item()
        return penalty.detach() + losses[-1]

    optimiser.step(objective)
    layer.bias.data *= _BIAS_SCALE
    return losses[-1]
