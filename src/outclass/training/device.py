"""The device on which a run computes, and the settings of its process."""

import ctypes
import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path

import torch
from filelock import BaseFileLock, FileLock, Timeout
from threadpoolctl import threadpool_limits

from outclass.runtime.errors import InputError

_REMEDY = "Install a build of torch that suits the card and its driver"


def choose_device() -> torch.device:
    """Return a GPU that is ready to compute if torch sees one, and else the CPU."""
    if not torch.cuda.is_available():
        return torch.device("cpu")
    _try_card(torch.cuda.current_device())
    # cuDNN's attention is compiled again for each shape, and few batches have the same one.
    torch.backends.cuda.enable_cudnn_sdp(False)
    # Newer torch builds some operators on first use, which takes a C compiler on the node.
    if native := getattr(torch.backends, "python_native", None):
        for language in native.available_dsls:
            getattr(native, language).disable()
    return torch.device("cuda")


def usable_cards() -> int:
    """Count the GPUs that jobs will use. Raise if torch cannot compute on one of them."""
    cards = torch.cuda.device_count() if torch.cuda.is_available() else 0
    for card in range(cards):
        _try_card(card)
    return cards


def driver_problem() -> str | None:
    """Cards are counted without starting CUDA, so also under a driver that is too old for it."""
    if torch.cuda.is_available() or not torch.cuda.device_count():
        return None
    return f"torch {torch.__version__} cannot start CUDA with this driver. {_REMEDY}."


@cache
def _try_card(card: int) -> None:
    """torch calls a card available even if it has no code for it. Only computing tells."""
    try:
        ones = torch.ones(8, 8, device=f"cuda:{card}")
        (ones @ ones).sum().item()
        torch.backends.cudnn.version()  # This raises if cuDNN, which LSTMs use, does not suit.
    except torch.OutOfMemoryError:
        raise
    except RuntimeError as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"torch {torch.__version__} cannot compute on GPU {card} ({reason}). {_REMEDY}, or "
            "leave the card out of CUDA_VISIBLE_DEVICES. If that is empty, the CPU is used."
        ) from error


@cache
def claim_card(locks: Path) -> BaseFileLock | None:
    """Of several cards, take the one with the fewest jobs. The lock keeps this job's place."""
    if not torch.cuda.is_available() or torch.cuda.device_count() < 2:
        return None
    for place in count():
        with suppress(Timeout):
            (lock := FileLock(locks / f"{socket.gethostname()}-gpu-{place}")).acquire(timeout=0)
            break
    torch.cuda.set_device(place % torch.cuda.device_count())
    return lock


@contextmanager
def own_generators() -> Iterator[None]:
    """Put back the generators that `seed_generators` sets, for the calling program's sake."""
    cards = [torch.cuda.current_device()] if torch.cuda.is_available() else []
    with torch.random.fork_rng(cards, device_type="cuda"):
        yield


def seed_generators(seed: int) -> None:
    """Seed the CPU and the current card. `torch.manual_seed` would reset every other device too."""
    torch.default_generator.manual_seed(seed)
    if torch.cuda.is_available():
        torch.cuda.manual_seed(seed)


def describe(device: torch.device, precision: str) -> str:
    return f"{torch.cuda.get_device_name(device) if device.type == 'cuda' else 'cpu'} ({precision})"


@contextmanager
def threads_limited(threads: int | None) -> Iterator[None]:
    """Limit the threads of the calling program for this block only. None changes nothing."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    try:
        with threadpool_limits(threads, "blas"):
            yield
    finally:
        torch.set_num_threads(before)


def tune_process(threads: int) -> None:
    """Set up a process that does nothing but train."""
    torch.set_num_threads(threads)
    threadpool_limits(threads, "blas")
    logging.getLogger("transformers").setLevel(logging.ERROR)
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")  # It may not be imported yet.
    torch.set_flush_denormal(True)  # A memorised sample has such gradients, and they are slow.
    if sys.platform == "linux":
        # glibc returns each large tensor's pages to the system and faults them in again.
        trim_threshold, mmap_threshold = -1, -3
        with suppress(AttributeError, OSError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(trim_threshold, 2**31 - 1)
            mallopt(mmap_threshold, 2**25)
