"""A baseline or head as a study lists it, and the variants that its sweeps stand for."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import ValidationError, ValidationInfo

from outclass.errors import InputError
from outclass.experiment.fields import Members, Several
from outclass.experiment.yaml_file import explain
from outclass.methods.spec import HeadSpec, Spec
from outclass.methods.training import Training
from outclass.settings import Settings, listed

MOST_VARIANTS = 1000


class Placement(Settings):
    """What a head's entry may say in place of the study."""

    ensemble: Members | None = None
    baselines: Several[str] | None = None


@dataclass(frozen=True)
class Choice:
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    ensemble: int | None = None
    baselines: list[str] | None = None
    variant: str = ""  # the settings in which it differs from its namesakes in the study

    def settings(self) -> str:
        return ", ".join(f"{k}={_shown(v)}" for k, v in (self.options | self.training).items())


def read_choices(find: Callable[[str], Spec], entries: Any, info: ValidationInfo) -> list[Choice]:
    """Each entry is a name, or a mapping with `name`, options and `training`. A list is a sweep."""
    choices = read_sweep(find, entries, info.context)
    if not choices:
        raise ValueError("list at least one.")
    named = [replace(choice, variant=_variant(choice, choices)) for choice in choices]
    if len({(choice.name, choice.variant) for choice in named}) < len(named):
        raise ValueError("an entry is listed twice. List each once.")
    return named


def read_sweep(find: Callable[[str], Spec], entries: Any, context: Any = None) -> list[Choice]:
    try:
        return [choice for entry in listed(entries) for choice in _expand(entry, find, context)]
    except InputError as error:
        raise ValueError(str(error)) from None


def typed(model: type[Settings], given: dict[str, Any], context: Any = None) -> dict[str, Any]:
    """The given settings alone, checked and converted."""
    try:
        settings = model.model_validate(given, context=context)
    except ValidationError as invalid:
        message, keys = explain(invalid)
        raise ValueError(f"{keys[0]}: {message}" if keys else message) from None
    return {key: getattr(settings, key) for key in given}


def _expand(entry: Any, find: Callable[[str], Spec], context: Any) -> Iterator[Choice]:
    options = dict(entry) if isinstance(entry, dict) else {"name": entry}
    name, training = options.pop("name", None), options.pop("training", None) or {}
    if not isinstance(name, str) or not isinstance(training, dict):
        raise ValueError("write a name, or {name: NAME, OPTION: VALUE, training: {KEY: VALUE}}.")
    spec = find(name)
    placement = {}
    if isinstance(spec, HeadSpec):
        placement = {key: options.pop(key) for key in Placement.model_fields if key in options}
    for own, shared in product(_sweep(options), _sweep(training)):
        try:
            yield Choice(
                name,
                typed(spec.options, own, context),
                typed(Training, shared),
                **typed(Placement, placement),
            )
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None


def _sweep(settings: dict[str, Any]) -> list[dict[str, Any]]:
    def values(key: str) -> list[Any]:
        given = listed(settings[key])
        is_one_pair = key == "betas" and not any(isinstance(item, list) for item in given)
        return [given] if is_one_pair else given

    axes = [values(key) for key in settings]
    if not 0 < math.prod(map(len, axes)) <= MOST_VARIANTS:
        raise ValueError(f"a sweep must have from 1 to {MOST_VARIANTS:,} combinations.")
    return [dict(zip(settings, chosen, strict=True)) for chosen in product(*axes)]


def _variant(choice: Choice, choices: Sequence[Choice]) -> str:
    namesakes = [other for other in choices if other.name == choice.name]
    differing = [
        f"{key}={_shown(value)}"
        for part in ("options", "training")
        for key, value in getattr(choice, part).items()
        if any(getattr(other, part).get(key, ...) != value for other in namesakes)
    ]
    return ", ".join(differing)


def _shown(value: Any) -> str:
    if isinstance(value, Path):
        return value.name
    return str(value).lower() if isinstance(value, bool) else str(value)
