"""How an encoder multiplies its matrices in torch. This is the one place that chooses.

torch's own float32 is Intel's MKL, which is the quickest on Intel's older processors. Elsewhere
bfloat16, or float32 through oneDNN, can be several times as fast. Under `auto`, a CPU takes such a
path only after a trial has shown that it works and is quicker. torch's settings stay as they were.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Literal

import torch
from torch import Tensor

Backend = Literal["torch", "onednn", "bfloat16"]

_NARROWEST = 256  # A narrower encoder's products are too small to pay for another path.
# oneDNN has costs that the trial leaves out. bfloat16 changes a run's result, so its choice must
# not hang on a close race: where it works, it passes its bar twice over.
_GAIN = {"onednn": 1.25, "bfloat16": 1.0}
_TRIALS, _SIZE = 4, 384
_BFLOAT16 = ("avx512_bf16", "amx_bf16", "bf16")  # The last is Arm's.
_current = ContextVar[Backend]("backend", default="torch")


def choose_backend(
    device: torch.device, precision: str, width: int, exact: bool = False
) -> Backend:
    """`width` is the encoder's. With `exact`, `auto` stays in float32.

    Hardware that would have to emulate bfloat16 never takes it.
    """
    if precision == "float32":
        return "torch"
    if device.type == "cuda":
        rounds = precision == "bfloat16" or not exact
        is_native = rounds and torch.cuda.is_bf16_supported(including_emulation=False)
        return "bfloat16" if is_native else "torch"
    if precision == "bfloat16":
        return "bfloat16" if _has_bfloat16() else "torch"
    if width < _NARROWEST:
        return "torch"
    if not exact and _has_bfloat16() and _beats_torch("bfloat16"):
        return "bfloat16"
    return "onednn" if _may_beat_mkl() and _beats_torch("onednn") else "torch"


@contextmanager
def computing(device: torch.device, backend: Backend) -> Iterator[None]:
    """Wrap a forward pass in this. Its backward pass follows by itself."""
    token = _current.set(backend)
    try:
        with torch.autocast(device.type, torch.bfloat16, enabled=backend == "bfloat16"):
            yield
    finally:
        _current.reset(token)


def linear(rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    if _current.get() == "onednn":
        return torch.nn.functional.linear(rows.to_mkldnn(), weight, bias).to_dense()
    return torch.nn.functional.linear(rows, weight, bias)


def compiles_shapes() -> bool:
    """oneDNN, which bfloat16 also uses on a CPU, compiles and keeps code for each new shape."""
    return _current.get() == "onednn" or torch.is_autocast_enabled("cpu")


def _has_bfloat16() -> bool:
    """Without oneDNN, as on a Mac, torch makes no use of the instructions."""
    is_native = any(map(torch.cpu.get_capabilities().get, _BFLOAT16))
    return is_native and torch.backends.mkldnn.is_available()


def _may_beat_mkl() -> bool:
    """MKL uses its best code only on Intel's processors."""
    has = torch.cpu.get_capabilities()
    return bool(has.get("avx2")) and "Intel" not in has.get("cpu_name", "")


@cache
def _beats_torch(backend: Backend) -> bool:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # On a busy machine, threads would mostly wait for each other.
    try:
        trials = [(trial(backend, _SIZE), trial("torch", _SIZE)) for _ in range(_TRIALS)]
    except RuntimeError:  # This build of torch lacks a part of the path.
        return False
    finally:
        torch.set_num_threads(threads)
    (_, found), (_, expected) = trials[0]
    ours, theirs = (min(seconds for seconds, _ in side) for side in zip(*trials, strict=True))
    is_right = bool((found - expected).norm() < 0.01 * expected.norm())
    return is_right and _GAIN[backend] * ours < theirs


@torch.inference_mode(False)
@torch.enable_grad()
def trial(backend: Backend, size: int) -> tuple[float, Tensor]:
    """Time a square linear layer, forward and backward. Also return the sum of its products."""
    *inputs, gradient = torch.randn(3, size, size, generator=torch.Generator().manual_seed(0))
    rows, weight = (part.clone().requires_grad_() for part in inputs)
    start = time.process_time()  # Other programs on a busy machine do not count in this.
    with computing(rows.device, backend):
        output = linear(rows, weight, torch.zeros(size))
    gradients = torch.autograd.grad((output * gradient).sum(), (rows, weight))
    return time.process_time() - start, output.detach() + sum(gradients)
