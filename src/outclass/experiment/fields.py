"""Kinds of value that an experiment file uses."""

import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from outclass.settings import listed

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


Name = Annotated[str, AfterValidator(_safe_name)]
Size = Annotated[int | Literal["all"], PlainValidator(_size)]
Members = Annotated[int, Field(ge=1, le=100)]
Repeats = Annotated[int, Field(ge=1, le=1000)]
# One value, or a list of different ones.
Several = Annotated[
    list[T],
    Field(min_length=1, max_length=1000),
    BeforeValidator(listed),
    AfterValidator(_distinct),
]
