"""Reads YAML into validated settings, with errors that name the line."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from outclass.advice import Value, advising
from outclass.formats.text import read_text
from outclass.formats.yaml_text import parse_yaml, pasting_advice
from outclass.runtime.errors import InputError
from outclass.settings import UnknownKeyError

M = TypeVar("M", bound=BaseModel)


def as_key(name: str, value: Value) -> str:
    """Write an option as an experiment file has it."""
    line = yaml.safe_dump({name: value}, allow_unicode=True, width=math.inf).strip()
    return f"`{name if value is None else line}`"


class YamlFile:
    """Holds a YAML file's content, and finds the line of any key for an error."""

    def __init__(self, path: Path, expected: str = "keys such as 'name', 'datasets' and 'studies'"):
        self.path, self.text = path, read_text(path)
        root, self.data = parse_yaml(self.text, path)
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"expected {expected}.{pasting_advice(self.text)}", path, 1)
        self.root: yaml.Node = root

    def validate(self, model: type[M]) -> M:
        try:
            return model.model_validate(self.data, context={"folder": self.path.parent.resolve()})
        except ValidationError as invalid:
            message, keys = explain(invalid)
            raise self.error(message + pasting_advice(self.text), keys) from None

    @contextmanager
    def errors_at(self, *keys: str | int) -> Iterator[None]:
        try:
            with advising(as_key):
                yield
        except InputError as error:
            raise self.error(str(error), keys) from None

    def error(self, message: str, keys: Sequence[str | int]) -> InputError:
        """Place an error at the deepest of these keys that the file has."""
        node, line, found = self.root, 0, []
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                children = {name.value: (name, value) for name, value in node.value}
            elif isinstance(node, yaml.SequenceNode):
                children = {index: (item, item) for index, item in enumerate(node.value)}
            else:
                break
            if key in children:
                marked, node = children[key]
                line = marked.start_mark.line
                found += [key] if isinstance(key, str) else []
        place = f"{'.'.join(found)}: " if found else ""
        return InputError(place + message, self.path, line + 1)


def explain(invalid: ValidationError) -> tuple[str, list[str | int]]:
    """Give the first fault in plain words, and the keys that lead to it."""
    fault = invalid.errors()[0]
    keys, cause = list(fault["loc"]), fault.get("ctx", {}).get("error")
    if isinstance(cause, UnknownKeyError):
        return str(cause), [*keys, cause.key]
    if cause is not None:
        return str(cause), keys
    if fault["type"] == "missing":
        return f"the key '{keys[-1]}' is missing.", keys
    if fault["type"] in ("model_type", "dict_type"):
        return "expected keys and values here, as in {key: value}.", keys
    if fault["input"] is None:
        return "this has no value. Write one after the colon.", keys
    return (
        f"{fault['msg'].replace('Input should', 'this should')}, not {fault['input']!r:.60}.",
        keys,
    )
