"""Where a run computes, and in what precision."""

import ctypes
import sys
from contextlib import suppress

import torch


def choose_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def describe(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu"


def autocast(device: torch.device, precision: str) -> torch.autocast:
    if precision == "auto":
        halved = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        halved = precision == "bfloat16"
    return torch.autocast(device.type, torch.bfloat16, enabled=halved)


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
