"""What a user can say about a file in place of what would be detected."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ValidationInfo, field_validator

from outclass.formats import ReadOptions
from outclass.formats.base import Role
from outclass.formats.delimited import delimiter_named
from outclass.formats.detection import check_format
from outclass.formats.text import check_encoding
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import AspectLayer
from outclass.runtime.tags import SCHEMES, Scheme
from outclass.runtime.tasks import task_named
from outclass.settings import LocalPath, Settings, listed

_FLAG = re.compile(r"--([a-z]+(?:-[a-z]+)?)[ =](?:'([^']*)'|((?:[^\s,.)]|[,.](?=\S))+))")
_CHECKS: dict = {
    "format": check_format,
    "delimiter": delimiter_named,
    "encoding": check_encoding,
    "task": task_named,
}


def as_keys(message: str, form: str = "`{}: {!r}`") -> str:
    """A message that advises flags, for someone who writes a dataset's keys or Python's."""
    return _FLAG.sub(
        lambda flag: form.format(flag[1].replace("-", "_"), flag[2] or flag[3]), message
    )


class Overrides(Settings):
    """Keys of a dataset, and flags of the commands that read a file."""

    format: str | None = None
    task: str | None = None
    aspects: AspectLayer | None = None
    scheme: Scheme | None = None
    columns: dict[Role, str] = {}
    delimiter: str | None = None
    encoding: str | None = None
    label_file: LocalPath | None = None
    first_label: int | None = None
    unannotated: Literal["left-out", "negative"] | None = None
    keep: Annotated[list[str], BeforeValidator(listed)] = []
    leave_out: Annotated[list[str], BeforeValidator(listed)] = []

    @property
    def reading(self) -> ReadOptions:
        given = {key: getattr(self, key) for key in Overrides.model_fields.keys() - {"scheme"}}
        given["task"] = self.task and task_named(self.task)
        schemes = (self.scheme,) if self.scheme else SCHEMES
        return ReadOptions(**{k: v for k, v in given.items() if v is not None}, schemes=schemes)

    @field_validator("scheme", mode="before")
    @classmethod
    def _accept_other_spellings(cls, name: Any) -> Any:
        if not isinstance(name, str):
            return name
        return {"BIO": "IOB2", "IOBES": "BIOES", "BILUO": "BILOU"}.get(name.upper(), name.upper())

    @field_validator("columns", mode="before")
    @classmethod
    def _split_pairs(cls, given: Any) -> Any:
        """`word=1,tag=3`, as a flag has it and `inspect` prints it."""
        if not isinstance(given, str):
            return given
        pairs = [pair.partition("=") for pair in given.split(",")]
        if not all(name for _, _, name in pairs):
            raise ValueError("write pairs of a role and a name or number, as in word=1,tag=3.")
        return {role.strip(): name.strip() for role, _, name in pairs}

    @field_validator(*_CHECKS)
    @classmethod
    def _refuse_unknown_name(cls, name: str | None, info: ValidationInfo) -> str | None:
        try:
            if name is not None:
                _CHECKS[str(info.field_name)](name)
        except InputError as error:
            raise ValueError(str(error)) from None
        return name
