"""The base of everything that an experiment file can set."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, model_validator

from outclass.runtime.errors import suggest


class UnknownKeyError(ValueError):
    """It carries the key, so that the message can point at its line."""

    def __init__(self, key: str, advice: str):
        super().__init__(f"unknown key '{key}'. {advice}")
        self.key = key


class Settings(BaseModel):
    """Frozen, validated settings that refuse an unknown key and name the nearest valid one."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, dict) and cls.model_config.get("extra") == "forbid":
            for key in given:
                if key not in cls.model_fields:
                    raise UnknownKeyError(str(key), suggest(str(key), cls.model_fields))
        return given

    def given(self) -> dict[str, Any]:
        """Return the settings that were stated, without the defaults."""
        return self.model_dump(exclude_unset=True)


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def located(path: Path, info: ValidationInfo) -> Path:
    # Unlike pathlib, this leaves a name such as ~draft.txt as it is.
    expanded = os.path.expanduser(os.path.expandvars(path))  # noqa: PTH111
    return (info.context or {}).get("folder", Path()) / expanded


# Such a path is relative to the file that names it, and may use `~` and `$VARIABLES`.
LocalPath = Annotated[Path, AfterValidator(located)]


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise ValueError(f"there is no file {path}.")
    return path


LocalFile = Annotated[LocalPath, AfterValidator(_existing)]
