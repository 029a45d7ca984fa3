"""Decides how many processor cores a command may use."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def choose_threads(cores: int | None, setting: int | None = None) -> int:
    """Take `--cores`, or else the least of the machine's cores, OMP_NUM_THREADS and a setting."""
    variable = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    limits = (available_cores(), int(variable) if variable.isdecimal() else None, setting)
    return cores or min(filter(None, limits))


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    if min(threads, len(items)) <= 1:
        return list(map(work, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def limit_threads(threads: int) -> None:
    """Call this before torch is imported, which is when its libraries read these variables."""
    for library in ("OMP", "MKL", "OPENBLAS", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = str(threads)
    # A thread that spins while it waits for another starves that one on a busy machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
