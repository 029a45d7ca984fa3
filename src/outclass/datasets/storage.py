"""Datasets and predictions as compact JSON. The records' own fields define the format."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from outclass.datasets.dataset import Dataset
from outclass.files import atomic
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Sentence

_Sentences = tuple[Sentence, ...]
_adapter = cache(TypeAdapter)


def read_dataset(path: Path) -> Dataset:
    return read_stored(Dataset, path)


def encode_sentences(sentences: Iterable[Sentence]) -> bytes:
    """Equal sentences give equal bytes, so these also serve for digests."""
    return _encode(tuple(sentences))


def read_sentences(path: Path) -> tuple[Sentence, ...]:
    return read_stored(_Sentences, path)


def _encode(value: Any) -> bytes:
    kind: Any = _Sentences if isinstance(value, tuple) else type(value)
    # Without defaults, a new optional field changes neither old files nor their digests.
    return _adapter(kind).dump_json(value, exclude_defaults=True)


def write_stored(value: Any, path: Path) -> None:
    """Write a tuple of sentences, or a dataclass such as a dataset."""
    with atomic(path) as draft:
        draft.write_bytes(_encode(value))


def read_stored(kind: Any, path: Path) -> Any:
    try:
        return _adapter(kind).validate_json(path.read_bytes())
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise InputError(f"the file is damaged ({cause}). Delete it and run again.", path) from None
