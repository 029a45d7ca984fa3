"""Where a run computes, and in what precision."""

import ctypes
import socket
import sys
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

import torch
from filelock import BaseFileLock, FileLock, Timeout


def choose_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def claim_card(locks: Path, cards: int) -> tuple[int, BaseFileLock]:
    """The card with the fewest jobs, and a lock that marks this one's place until it ends."""
    locks.mkdir(parents=True, exist_ok=True)
    for place in count():
        lock = FileLock(locks / f"{socket.gethostname()}-gpu-{place}")
        with suppress(Timeout):
            lock.acquire(blocking=False)
            break
    return place % cards, lock


@cache
def share_cards(locks: Path) -> BaseFileLock | None:
    """Where several cards are visible, spread the jobs of this folder over them."""
    if torch.cuda.device_count() < 2:
        return None
    card, lock = claim_card(locks, torch.cuda.device_count())
    torch.cuda.set_device(card)
    return lock


def describe(device: torch.device, precision: str) -> str:
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu"
    return f"{name} ({'bfloat16' if uses_bfloat16(device, precision) else 'float32'})"


@cache
def uses_bfloat16(device: torch.device, precision: str) -> bool:
    """`auto` takes it on a GPU only. Hardware that would have to emulate it stays in float32."""
    if device.type == "cuda":
        return precision != "float32" and torch.cuda.is_bf16_supported(including_emulation=False)
    return precision == "bfloat16" and torch.cpu._is_avx512_bf16_supported()


def autocast(device: torch.device, precision: str) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=uses_bfloat16(device, precision))


def tune_process(threads: int) -> None:
    """Settings for a process that does nothing but train."""
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # the gradients of a memorised sample are that small, and slow
    if sys.platform == "linux":
        # glibc returns each large tensor's pages to the system and faults them in again.
        trim_threshold, mmap_threshold = -1, -3
        with suppress(AttributeError, OSError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(trim_threshold, 2**31 - 1)
            mallopt(mmap_threshold, 2**25)
