"""The state of training after an epoch, from which a run goes on as if it had never stopped."""

import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from json import dumps, loads
from pathlib import Path
from typing import Any
from zlib import crc32

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.optim import Optimizer

from outclass.files import atomic
from outclass.training.writing import write_tensors

INTERVAL_SECONDS = 60.0  # so short runs never pay for one


# A finished epoch: its stage's name, its mean loss, and its dev score if one was measured.
Epoch = tuple[str, float, float | None]


@dataclass
class Position:
    stage: int = 0
    epoch: int = 0  # how many of the stage's are finished
    best_quality: float = -1.0
    best_epoch: int = 0
    calibrated: dict[str, Any] | None = None  # the head's buffers, if an earlier training set them
    history: list[Epoch] = field(default_factory=list)  # of all stages so far


class Checkpoint:
    def __init__(self, path: Path | None):
        self.path, self.written = path, time.monotonic()

    def position(self) -> Position:
        """The start, if nothing is stored or it is damaged."""
        if self.path:
            with suppress(OSError, SafetensorError, ValueError), safe_open(self.path, "pt") as file:
                notes = file.metadata()
                found = _checksum(load_file(self.path), notes["position"])
                if notes.get("checksum", found) == found:  # the first releases kept none
                    return Position(**loads(notes["position"]))
        return Position()

    def offer(
        self, at: Position, module: nn.Module, optimiser: Optimizer, best: dict[str, Tensor]
    ) -> None:
        if not self.path or time.monotonic() - self.written < INTERVAL_SECONDS:
            return
        parts = {
            "module": module.state_dict(),
            "best": best,
            "random": {"cpu": torch.get_rng_state()},
        }
        if torch.cuda.is_initialized():
            parts["random"]["cuda"] = torch.cuda.get_rng_state()
        states = optimiser.state_dict()["state"]
        if not all(
            isinstance(value, Tensor) for state in states.values() for value in state.values()
        ):
            return  # a plug-in's optimiser that could not be restored; its run starts again
        parts |= {str(number): state for number, state in states.items()}
        tensors = {
            f"{part}/{name}": value
            for part, values in parts.items()
            for name, value in values.items()
        }
        # A full disk should cost the checkpoint, and not the run.
        with suppress(OSError, SafetensorError), atomic(self.path) as draft:
            position = dumps(asdict(at))
            notes = {"position": position, "checksum": _checksum(tensors, position)}
            write_tensors(tensors, draft, notes)
        self.written = time.monotonic()

    def restore(self, module: nn.Module, optimiser: Optimizer) -> dict[str, Tensor]:
        """Returns the best epoch's weights, if any were kept."""
        assert self.path is not None
        parts: dict[str, dict[str, Tensor]] = {}
        for key, value in load_file(self.path).items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = value
        module.load_state_dict(parts["module"])
        states = {int(number): state for number, state in parts.items() if number.isdecimal()}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": states})
        torch.set_rng_state(parts["random"]["cpu"])
        if "cuda" in parts["random"] and torch.cuda.is_available():
            torch.cuda.set_rng_state(parts["random"]["cuda"])
        return parts.get("best", {})


def _checksum(tensors: dict[str, Tensor], position: str) -> str:
    total = crc32(position.encode())
    for name in sorted(tensors):
        content = tensors[name].detach().cpu().contiguous().view(-1).view(torch.uint8)
        total = crc32(content.numpy().data, total)
    return f"{total:08x}"
