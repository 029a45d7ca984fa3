"""Seeding torch for a model without changing what the calling program draws next."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def own_generators() -> Iterator[None]:
    """Puts back the generators that `seed_generators` sets."""
    cards = [torch.cuda.current_device()] if torch.cuda.is_available() else []
    with torch.random.fork_rng(cards, device_type="cuda"):
        yield


def seed_generators(seed: int) -> None:
    """`torch.manual_seed` would also reset every other device's generator."""
    torch.default_generator.manual_seed(seed)
    if torch.cuda.is_available():
        torch.cuda.manual_seed(seed)
