"""A cell is one point of an experiment's grid; its runs differ only in partition and seed."""

import re
from ast import literal_eval
from collections.abc import Mapping
from typing import NamedTuple

from outclass.runtime.sentences import DecoderName

CLEAN = ("test", "dev")  # the test sets that no perturbation has touched
EXTERNAL = "external"  # the baseline of another tool's predictions
_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_WORDS = {"true": True, "false": False, "None": None}

Setting = bool | int | float | str | None
Variant = Mapping[str, Setting]
"""The settings in which a method differs from its namesakes in a study, such as a sweep's."""


class Cell(NamedTuple):
    """Lists the grid's axes, once. Tables, comparisons and file names derive from this list."""

    study: str
    dataset: str
    baseline: str
    head: str
    size: str  # a number of sentences, or "all"
    recipe: str = ""
    encoder: str = ""
    variant: str = ""  # a name: `Plan.variants` has the settings that it stands for
    entity_share: str = ""
    decoder: DecoderName = "greedy"


def variant_name(settings: Variant) -> str:
    return ", ".join(
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in settings.items()
    )


def parse_variant(name: str) -> dict[str, Setting]:
    """Give the settings behind a name such as "dimension=7, tied=true"."""
    pairs = (setting.partition("=") for setting in re.split(r", (?=\w+=)", name) if setting)
    return {
        key: literal_eval(text) if _NUMBER.fullmatch(text) else _WORDS.get(text, text)
        for key, _, text in pairs
    }


def axes_without(*left_out: str) -> list[str]:
    return [axis for axis in Cell._fields if axis not in left_out]


AXES = axes_without()
METHOD_AXES = axes_without("study", "dataset", "size", "entity_share")
"""The axes that a comparison may cross. The others are the conditions that both sides share."""
