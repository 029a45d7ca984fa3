"""Names an option in a message as its reader would write it: as a flag, a keyword or a key."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Value = str | int | None
Style = Callable[[str, Value], str]


def as_flag(name: str, value: Value) -> str:
    flag = "--" + name.replace("_", "-")
    if value is None or value is True:
        return flag
    return flag + ("=" if str(value).startswith("-") else " ") + shlex.quote(str(value))


def as_keyword(name: str, value: Value) -> str:
    return f"`{name}`" if value is None else f"{name}={value!r}"


_STYLE: ContextVar[Style] = ContextVar("style", default=as_flag)


def option(name: str, value: Value = None) -> str:
    """Write an option, with its value if one is given, in the caller's style."""
    return _STYLE.get()(name, value)


@contextmanager
def advising(style: Style) -> Iterator[None]:
    """Write options in this style in the messages that the block makes. The default is a flag."""
    token = _STYLE.set(style)
    try:
        yield
    finally:
        _STYLE.reset(token)
