"""Where a run computes, and in what precision."""

import ctypes
import sys
from contextlib import suppress
from functools import cache

import torch


def choose_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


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
