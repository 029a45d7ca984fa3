"""Defines the options that a user can give a dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BeforeValidator, PositiveInt, model_validator

from outclass.formats import ReadOptions
from outclass.formats.overrides import Overrides
from outclass.runtime.sentences import Metric
from outclass.settings import LocalPath, as_list

T = TypeVar("T")
Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = ("train", "dev", "test")


def numbered_splits(files: Mapping[str, Sequence[T]]) -> dict[str, T]:
    """Name each file by its split. A split's further files are `train 2`, `train 3` and so on."""
    return {
        f"{split} {number}" if number > 1 else split: file
        for split, listing in files.items()
        for number, file in enumerate(listing, start=1)
    }


class FileOptions(Overrides):
    """Says how to read and score a dataset's files. These are the keywords of `fit` too."""

    universum: str | None = None
    metric: Metric | None = None
    parses: Annotated[list[LocalPath], BeforeValidator(as_list)] = []
    subset: dict[Split, PositiveInt] = {}

    @property
    def reading(self) -> ReadOptions:
        """Give the options for reading, in which the Universum's label is always a class."""
        return replace(super().reading, keep=(*self.keep, *filter(None, [self.universum])))


class DatasetOptions(FileOptions):
    """Also says where the files are: in the catalogue, or at the user's own paths."""

    corpus: str | None = None
    accept_terms: bool = False
    train: LocalPath | list[LocalPath] | None = None
    dev: LocalPath | None = None
    test: LocalPath | None = None

    @property
    def files(self) -> dict[str, Path]:
        """List the user's own files by split. A corpus of the catalogue has none."""
        return numbered_splits({split: as_list(getattr(self, split) or []) for split in SPLITS})

    @model_validator(mode="after")
    def _require_one_source(self) -> Self:
        if self.files and self.corpus is not None:
            raise ValueError("set either 'corpus' or your own files, not both.")
        if self.files and not self.train:
            raise ValueError("your own data needs a 'train' file.")
        return self
