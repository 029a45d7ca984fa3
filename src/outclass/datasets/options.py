"""What a user says about a dataset."""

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
    """A split's further files are named `train 2`, `train 3` and so on."""
    return {
        f"{split} {number}" if number > 1 else split: file
        for split, listing in files.items()
        for number, file in enumerate(listing, start=1)
    }


class DatasetOptions(Overrides):
    """What an experiment file says under `datasets.NAME`."""

    corpus: str | None = None
    accept_terms: bool = False
    train: LocalPath | list[LocalPath] | None = None
    dev: LocalPath | None = None
    test: LocalPath | None = None
    universum: str | None = None
    metric: Metric | None = None
    parses: Annotated[list[LocalPath], BeforeValidator(as_list)] = []
    subset: dict[Split, PositiveInt] = {}

    @property
    def files(self) -> dict[str, Path]:
        """The user's own files by split; empty for a corpus of the catalogue."""
        return numbered_splits({split: as_list(getattr(self, split) or []) for split in SPLITS})

    @property
    def reading(self) -> ReadOptions:
        """A label that is named as the Universum is a class, whatever else it could mean."""
        return replace(super().reading, keep=(*self.keep, *filter(None, [self.universum])))

    @model_validator(mode="after")
    def _require_one_source(self) -> Self:
        if self.files and self.corpus is not None:
            raise ValueError("set either 'corpus' or your own files, not both.")
        if self.subset and not self.files:
            raise ValueError(
                "'subset' is for your own files; use a study's 'sizes' and 'test_size'."
            )
        if self.files and not self.train:
            raise ValueError("your own data needs a 'train' file.")
        return self
