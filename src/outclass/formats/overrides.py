"""Validates what a user says about a file in place of what would be detected."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ValidationError,
    field_validator,
    model_validator,
)

from outclass.advice import option
from outclass.formats.detection import check_format
from outclass.formats.readers.delimited import delimiter_named
from outclass.formats.readers.memory import as_plain
from outclass.formats.reading import ReadOptions, Role
from outclass.formats.records.cells import as_label
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import AspectLayer
from outclass.runtime.tags import SCHEMES, Scheme
from outclass.runtime.tasks import MULTI_LABEL, task_named
from outclass.settings import LocalPath, Settings, as_list

_DERIVED = {"scheme", "multi_label"}  # Other options are derived from these.


def as_name(value: Any) -> Any:
    """Convert a label to its name, and likewise a column that a frame has numbered."""
    if isinstance(value := as_plain(value), dict):
        return {role: str(name) for role, name in value.items()}
    if isinstance(value, list):
        return list(map(as_name, value))
    return value if isinstance(value, str | None) else as_label(value)


def _checked_by(check: Callable[[str], object]) -> AfterValidator:
    def validate(name: str) -> str:
        try:
            check(name)
        except InputError as error:
            raise ValueError(str(error)) from None
        return name

    return AfterValidator(validate)


def _check_encoding(name: str) -> None:
    try:
        "text".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding '{name}'. Use a name such as cp1252.") from None


class Overrides(Settings):
    """Holds the options for reading a file: a dataset's keys, `fit`'s keywords, or flags."""

    format: Annotated[str, _checked_by(check_format)] | None = None
    task: Annotated[str, _checked_by(task_named)] | None = None
    multi_label: bool = False
    aspects: AspectLayer | None = None
    scheme: Scheme | None = None
    columns: dict[Role, str] = {}
    delimiter: Annotated[str, _checked_by(delimiter_named)] | None = None
    encoding: Annotated[str, _checked_by(_check_encoding)] | None = None
    label_file: LocalPath | None = None
    first_label: int | None = None
    unannotated: Literal["left-out", "negative"] | None = None
    keep: Annotated[list[str], BeforeValidator(lambda given: as_list(as_name(given)))] = []
    leave_out: Annotated[list[str], BeforeValidator(lambda given: as_list(as_name(given)))] = []

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        """Validate keywords or flags. Those that are None were not given."""
        try:
            return cls(**{key: value for key, value in given.items() if value is not None})
        except ValidationError as invalid:
            first = invalid.errors()[0]
            key = "".join(map(str, first["loc"][:1]))
            message = first["msg"].removeprefix("Value error, ")
            raise InputError(message, option(key) if key else None) from None

    @property
    def reading(self) -> ReadOptions:
        given = {key: getattr(self, key) for key in Overrides.model_fields.keys() - _DERIVED}
        given["task"] = MULTI_LABEL if self.multi_label else self.task and task_named(self.task)
        schemes = (self.scheme,) if self.scheme else SCHEMES
        return ReadOptions(**{k: v for k, v in given.items() if v is not None}, schemes=schemes)

    @model_validator(mode="after")
    def _allow_several_labels_only_for_texts(self) -> Self:
        if self.multi_label and self.task and not task_named(self.task).labels_texts:
            raise ValueError(f"only a whole text may have several labels, unlike in {self.task}.")
        return self

    @field_validator("scheme", mode="before")
    @classmethod
    def _accept_other_spellings(cls, name: Any) -> Any:
        if not isinstance(name, str):
            return name
        return {"BIO": "IOB2", "IOBES": "BIOES", "BILUO": "BILOU"}.get(name.upper(), name.upper())

    @field_validator("columns", mode="before")
    @classmethod
    def _split_pairs(cls, given: Any) -> Any:
        """Read columns as a flag has them and `inspect` prints them: `word=1,tag=3`."""
        if not isinstance(given, str):
            return as_name(given)
        pairs = [pair.partition("=") for pair in given.split(",")]
        if not all(name for _, _, name in pairs):
            raise ValueError("write pairs of a role and a name or number, as in word=1,tag=3.")
        return {role.strip(): name.strip() for role, _, name in pairs}
