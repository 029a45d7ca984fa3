"""Reads a study's baselines and heads as it lists them: with options, sweeps and tuning."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PlainValidator,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from outclass.datasets.sampling import shuffled
from outclass.harness.experiment.cell import Setting, Variant, variant_name
from outclass.harness.experiment.yaml_file import explain
from outclass.methods.registry import head_spec
from outclass.methods.spec import HeadSpec, Spec
from outclass.methods.training import RecipeName, Training
from outclass.runtime.errors import InputError
from outclass.settings import Settings, as_list

T = TypeVar("T")


def _distinct(values: list[T]) -> list[T]:
    for index, value in enumerate(values):
        if value in values[:index]:
            raise ValueError(f"entry {index + 1} repeats an earlier one. List each once.")
    return values


def _safe_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        raise ValueError(
            f"'{name}' cannot name a file. Use up to 64 ASCII letters, digits, '-', '_' and '.', "
            "starting with a letter or digit."
        )
    return name


def _size(value: Any) -> int | Literal["all"]:
    text = str(value).strip()
    if text == "all":
        return "all"
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"a size is a number of sentences or 'all', not '{value}'.")
    return int(text)


def _numbers(given: Any) -> Any:
    """A count stands for that many numbers from 0."""
    if isinstance(given, list):
        return given
    if not str(given).strip().isdecimal() or not 1 <= int(given) <= 1000:
        raise ValueError(
            f"give a count from 1 to 1,000, or a list of numbers such as [0, 3], not '{given}'."
        )
    return list(range(int(given)))


Name = Annotated[str, AfterValidator(_safe_name)]
Size = Annotated[int | Literal["all"], PlainValidator(_size)]
Members = Annotated[int, Field(ge=1, le=100)]
# This takes one value, or a list of different ones.
Several = Annotated[
    list[T],
    Field(min_length=1, max_length=1000),
    BeforeValidator(as_list),
    AfterValidator(_distinct),
]
Repeats = Annotated[Several[NonNegativeInt], BeforeValidator(_numbers)]

MOST_VARIANTS = 1000


class Placement(Settings):
    """Holds what a head's entry may say in place of the study."""

    ensemble: Members | None = None
    baselines: Several[str] | None = None
    recipe: Several[RecipeName] | None = None
    settings_from: str | None = None


@dataclass(frozen=True)
class Choice:
    """Names a baseline or a head, with the settings of one point of its sweep."""

    name: str
    options: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    ensemble: int | None = None
    baselines: list[str] | None = None
    recipe: list[RecipeName] | None = None
    settings_from: str | None = None  # the study whose best entry lends its settings
    scores_in: dict[str, str] = field(default_factory=dict)  # options that take a study's score
    waits_for: str | None = None  # one of those studies, until it has run
    settled: Variant = field(default_factory=dict)  # what they gave
    variant: Variant = field(default_factory=dict)

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.settings_from, *self.scores_in.values()])))

    def settings(self) -> str:
        return variant_name(self.stated)

    @property
    def stated(self) -> Variant:
        return {key: _setting(value) for key, value in (self.options | self.training).items()}


def read_choices(find: Callable[[str], Spec], entries: Any, info: ValidationInfo) -> list[Choice]:
    """Read a study's list of baselines or heads.

    Each entry is a name, or a mapping with `name`, options and `training`. A list is a sweep.
    """
    choices = read_sweep(find, entries, info.context)
    if not choices:
        raise ValueError("list at least one.")
    named = [replace(choice, variant=_variant(choice, choices)) for choice in choices]
    if len({(choice.name, variant_name(choice.variant)) for choice in named}) < len(named):
        raise ValueError("an entry is listed twice. List each once.")
    return named


def read_sweep(find: Callable[[str], Spec], entries: Any, context: Any = None) -> list[Choice]:
    try:
        return [choice for entry in as_list(entries) for choice in _expand(entry, find, context)]
    except InputError as error:
        raise ValueError(str(error)) from None


def typed(model: type[Settings], given: dict[str, Any], context: Any = None) -> dict[str, Any]:
    """Check and convert the given settings, and add no defaults."""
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
    placement, scores_in = {}, {}
    if isinstance(spec, HeadSpec):
        placement = {key: options.pop(key) for key in Placement.model_fields if key in options}
        scores_in = {
            key: str(options.pop(key)["score_in"])
            for key in spec.options.model_fields
            if isinstance(options.get(key), dict) and set(options[key]) == {"score_in"}
        }
    for own, shared in product(_sweep(options), _sweep(training)):
        try:
            yield Choice(
                name,
                typed(spec.options, own, context),
                typed(Training, shared),
                scores_in=scores_in,
                **typed(Placement, placement),
            )
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None


def _sweep(settings: dict[str, Any]) -> list[dict[str, Any]]:
    def values(key: str) -> list[Any]:
        given = as_list(settings[key])
        is_one_pair = key == "betas" and not any(isinstance(item, list) for item in given)
        return [given] if is_one_pair else given

    axes = [values(key) for key in settings]
    if not 0 < math.prod(map(len, axes)) <= MOST_VARIANTS:
        raise ValueError(f"a sweep must have from 1 to {MOST_VARIANTS:,} combinations.")
    return [dict(zip(settings, chosen, strict=True)) for chosen in product(*axes)]


def _variant(choice: Choice, choices: Sequence[Choice]) -> Variant:
    namesakes = [other for other in choices if other.name == choice.name]
    return {
        key: _setting(value)
        for part in ("options", "training")
        for key, value in getattr(choice, part).items()
        if any(getattr(other, part).get(key, ...) != value for other in namesakes)
    }


def _setting(value: Any) -> Setting:
    if isinstance(value, Path):
        return value.name
    return value if isinstance(value, Setting) else str(value)


# These multiples of the recipe's own learning rates are tried in this order.
_SCALES = (2, 0.5, 4, 0.25, 1.4, 0.7, 2.8, 0.35, 8, 0.125)


class Tuning(Settings):
    trials: Annotated[int, Field(ge=2, le=1000)] = 3
    dev_size: PositiveInt
    # Each head's entry has its options and `training`, with lists of the values to try.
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
        """List the recipe, and then points of the head's space in a fixed random order."""
        if head in self.spaces:
            others = shuffled(self.spaces[head], "trials")
        elif head_spec(head).full_batch:
            raise InputError(f"{head} has no learning rate to try. List tuning.spaces.{head}.")
        else:
            others = [Choice(head, training={"lr_scale": scale}) for scale in _SCALES]
        if len(others) < self.trials - 1:
            raise InputError(
                f"{head} has only {len(others) + 1} settings to try, and every head must have "
                f"{self.trials}. Lower 'trials', or list more under tuning.spaces.{head}."
            )
        return [Choice(head), *others[: self.trials - 1]]
