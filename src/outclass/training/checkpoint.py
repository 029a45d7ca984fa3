"""The state of training after an epoch, from which a run goes on as if it had never stopped."""

import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from outclass.files import atomic

INTERVAL_SECONDS = 60.0  # Short runs never pay for a checkpoint.

# A finished epoch has its stage's name, its mean loss, and its dev score if one was measured.
Epoch = tuple[str, float, float | None]


@dataclass
class Position:
    stage: int = 0
    epoch: int = 0  # This many of the stage's epochs are finished.
    best_quality: float = -1.0
    best_epoch: int = 0
    calibrated: dict[str, Tensor] | None = None  # A first model may have set the head's buffers.
    history: list[Epoch] = field(default_factory=list)


class Checkpoint:
    """Its position is the start, unless `path` has a checkpoint that is whole."""

    def __init__(self, path: Path | None = None):
        self.path, self.due = path, time.monotonic() + INTERVAL_SECONDS
        self.position, self._stored = Position(), dict[str, Any]()
        if path:
            # Damage can raise anything, and so can an object in a plug-in's optimiser.
            with suppress(Exception), ZipFile(path) as archive:
                if archive.testzip() is None:  # torch itself ignores the archive's checksums.
                    self._stored = torch.load(path, "cpu", weights_only=True)
                    self.position = Position(**self._stored["position"])

    def offer(self, module: nn.Module, optimiser: Optimizer, best: dict[str, Tensor]) -> None:
        if not self.path or (start := time.monotonic()) < self.due:
            return
        state = {
            "position": asdict(self.position),
            "module": module.state_dict(),
            "optimiser": optimiser.state_dict(),
            "best": best,
            "cpu": torch.get_rng_state(),
            "cuda": torch.cuda.get_rng_state() if torch.cuda.is_initialized() else None,
        }
        # A full disk should cost the checkpoint, and not the run.
        with suppress(OSError, RuntimeError), atomic(self.path) as draft:
            torch.save(state, draft)
        # Each second of writing earns an interval, so a large model or a slow disk costs little.
        self.due = time.monotonic() + INTERVAL_SECONDS * max(time.monotonic() - start, 1)

    def restore(self, module: nn.Module, optimiser: Optimizer) -> dict[str, Tensor]:
        """Return the best epoch's weights, if any were kept."""
        state, self._stored = self._stored, {}
        module.load_state_dict(state["module"])
        optimiser.load_state_dict(state["optimiser"])
        torch.set_rng_state(state["cpu"])
        if state["cuda"] is not None and torch.cuda.is_available():
            torch.cuda.set_rng_state(state["cuda"])
        return state["best"]
