"""Turns lists of positions and ids into tensors."""

from typing import Any

import torch
from torch import Tensor


def indices_on(device: torch.device, values: Any) -> Tensor:
    """Send integers to the device, without waiting for the work that a GPU still has to do."""
    return torch.as_tensor(values, dtype=torch.long).to(device, non_blocking=device.type == "cuda")
