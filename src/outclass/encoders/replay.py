"""An encoder's forward and backward pass, recorded as CUDA graphs and replayed at each step.

With small batches a GPU mostly waits for Python to send its next kernel, and a replay sends them
all in one call. A recording has fixed shapes, so each batch is filled up to the largest so far.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from outclass.encoders.attention import flash, has_flash
from outclass.encoders.indices import indices_on
from outclass.encoders.packed import positions_in, run_layers

_MOST_NUMBERS = 3_000_000  # A batch whose states are larger keeps a GPU busy without a replay.
_HEADROOM, _BLOCK = 1.15, 128


class _Room(NamedTuple):
    positions: int
    sequences: int
    longest: int

    def grown(self, needed: "_Room") -> "_Room":
        sides = zip(self, needed, (_BLOCK, 1, _BLOCK), strict=True)
        return _Room(
            *(
                had if need <= had else step * math.ceil(need * _HEADROOM / step)
                for had, need, step in sides
            )
        )

    def bounds(self, lengths: Sequence[int]) -> np.ndarray:
        """Sequences of filling cover the spare positions, and the remaining ones are empty."""
        spare = self.sequences - len(lengths) + math.ceil(self.positions / self.longest)
        return np.cumsum([0, *lengths, *[self.longest] * spare]).clip(max=self.positions)


class _Layers(nn.Module):
    def __init__(self, model: Any, longest: int):
        super().__init__()
        self.model, self.longest = model, longest

    def forward(
        self, embedded: Tensor, positions: Tensor, bounds: Tensor, types: Tensor | None = None
    ) -> Tensor:
        attention = partial(flash, bounds.int(), self.longest)
        return run_layers(self.model, embedded, types, positions, attention)


class _Recording:
    """Its passes read `inputs` and `gradient`, and overwrite what they returned before.

    `torch.cuda.make_graphed_callables` would hand those results out as they are, and would hold a
    recording's memory until the next garbage collection.
    """

    def __init__(self, layers: _Layers, inputs: Sequence[Tensor]):
        self.inputs = [given.detach().clone() for given in inputs]
        self.gradient = inputs[0].new_zeros(len(inputs[0]), layers.model.config.hidden_size)
        # The weights' own nodes in autograd belong to a stream that cannot be recorded.
        twins = {
            n: p.detach().requires_grad_(p.requires_grad) for n, p in layers.named_parameters()
        }
        leaves = [self.inputs[0].requires_grad_(), *(p for p in twins.values() if p.requires_grad)]
        arguments, gradient, kind = tuple(self.inputs), self.gradient, self.gradient.device.type

        @torch.enable_grad()
        def forward() -> Tensor:
            # A cache would keep the weights as they were when they were first rounded.
            with torch.autocast(kind, torch.bfloat16, cache_enabled=False):
                return torch.func.functional_call(layers, twins, arguments).float()

        @torch.autocast(kind, enabled=False)
        def backward(states: Tensor) -> Sequence[Tensor | None]:
            return torch.autograd.grad(states, leaves, gradient, True, allow_unused=True)

        self.forward, self.backward = record(forward, backward)


def record(
    forward: Callable[[], Tensor], backward: Callable[[Tensor], Any]
) -> tuple[Callable[[], Tensor], Callable[[], Any]]:
    stream = _stream(torch.cuda.current_device())
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):  # Libraries set themselves up in a first call.
        backward(forward())
    first, second = torch.cuda.CUDAGraph(), torch.cuda.CUDAGraph()
    with torch.cuda.graph(first, None, stream, "thread_local"):
        states = forward()
    with torch.cuda.graph(second, first.pool(), stream, "thread_local"):
        gradients = backward(states)
    return partial(_replayed, first, states), partial(_replayed, second, gradients)


@cache
def _stream(card: int) -> torch.cuda.Stream:
    """cuBLAS keeps a workspace for each stream that it has seen."""
    return torch.cuda.Stream(card)


def _replayed(graph: torch.cuda.CUDAGraph, result: Any) -> Any:
    graph.replay()
    return result


class Replay:
    """Stands in for `run_packed` while a model trains."""

    def __init__(self, model: Any):
        self.model, self.weights = model, list(model.parameters())
        self.recording: _Recording | None = None
        self.turn, self.awaits_backward = 0, False
        self._room, self._recorded_for = _Room(0, 0, 0), ()

    def takes(self, embedded: Tensor) -> bool:
        """A step that reads several batches can replay only the first."""
        is_training = self.model.training and torch.is_grad_enabled()
        is_free = is_training and not self.awaits_backward and embedded.numel() <= _MOST_NUMBERS
        return is_free and has_flash(self.model.config, embedded.device)

    def __call__(self, embedded: Tensor, types: Tensor | None, lengths: list[int]) -> Tensor:
        self._room = room = self._room.grown(_Room(len(embedded), len(lengths), max(lengths)))
        spare = room.positions - len(embedded)
        inputs = [
            nn.functional.pad(embedded, (0, 0, 0, spare)),
            indices_on(embedded.device, np.pad(positions_in(lengths), (0, spare))),
            indices_on(embedded.device, room.bounds(lengths)),
            *([] if types is None else [nn.functional.pad(types, (0, spare))]),
        ]
        # A plug-in may freeze a weight, or give it new memory.
        wanted: Any = (room, [(weight.data_ptr(), weight.requires_grad) for weight in self.weights])
        if wanted != self._recorded_for:
            self.recording = None  # The new one can then use its memory.
            self.recording = _Recording(_Layers(self.model, room.longest), inputs)
            self._recorded_for = wanted
        learning = [weight for weight in self.weights if weight.requires_grad]
        return _Step.apply(self, inputs[1:], inputs[0], *learning)[: len(embedded)]


class _Step(torch.autograd.Function):
    """Returns copies, as the next replay overwrites the recording's own results."""

    @staticmethod
    def forward(ctx: Any, replay: Any, indices: list[Tensor], *leaves: Tensor) -> Tensor:
        replay.turn, replay.awaits_backward = replay.turn + 1, True
        ctx.replay, ctx.turn = replay, replay.turn
        torch._foreach_copy_(replay.recording.inputs, [leaves[0], *indices])
        return replay.recording.forward().clone()

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        replay = ctx.replay
        if ctx.turn != replay.turn:
            raise RuntimeError("a second backward pass must come before the encoder's next batch")
        replay.awaits_backward = False
        replay.recording.gradient.copy_(gradient)
        found = replay.recording.backward()
        copies = iter(torch._foreach_mul([part for part in found if part is not None], 1))
        return None, None, *(None if part is None else next(copies) for part in found)
