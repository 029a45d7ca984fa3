"""The same number of trials for every head, from which each run chooses on dev data."""

from typing import Annotated, Any

from pydantic import Field, PositiveInt, field_validator

from outclass.data.sampling import shuffled
from outclass.errors import InputError
from outclass.experiment.choices import Choice, read_sweep
from outclass.methods.registry import head_spec
from outclass.settings import Settings

# Multiples of the recipe's own learning rates, in the order in which they are tried.
_SCALES = (2, 0.5, 4, 0.25, 1.4, 0.7, 2.8, 0.35, 8, 0.125)


class Tuning(Settings):
    trials: Annotated[int, Field(ge=2, le=1000)] = 3
    dev_size: PositiveInt
    # By head: its options and `training`, with lists of the values to try.
    spaces: dict[str, list[Choice]] = {}

    @field_validator("spaces", mode="plain")
    @classmethod
    def _read_spaces(cls, spaces: Any) -> dict[str, list[Choice]]:
        if not isinstance(spaces, dict) or not all(isinstance(s, dict) for s in spaces.values()):
            raise ValueError("write {HEAD: {OPTION: [VALUES], training: {KEY: [VALUES]}}}.")
        return {
            name: read_sweep(head_spec, {**space, "name": name}) for name, space in spaces.items()
        }

    def trials_of(self, head: str) -> list[Choice]:
        """The recipe itself, and then points of the head's space in a fixed random order."""
        if head in self.spaces:
            others = shuffled(self.spaces[head], "trials")
        else:
            others = [Choice(head, training={"lr_scale": scale}) for scale in _SCALES]
        if len(others) < self.trials - 1:
            raise InputError(
                f"{head} has only {len(others) + 1} settings to try, and every head must have "
                f"{self.trials}. Lower 'trials', or list more under tuning.spaces.{head}."
            )
        return [Choice(head), *others[: self.trials - 1]]
