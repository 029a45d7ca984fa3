"""What a report says about its experiment beyond the numbers: `tables/experiment.json`."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from outclass.errors import InputError
from outclass.files import write_json
from outclass.reporting.tables import REBUILD

FILE_NAME = "experiment.json"


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class AboutStudy(_Record):
    reference: str | None = None
    description: str = ""
    substitutes: dict[str, str] = {}
    """For a baseline that lacks a part of the original, what stands in for it."""
    hidden: list[str] = []
    """Target classes that training never saw, and that count as Universum in the test."""
    claims: list[str] = []
    """The papers whose claims the study's runs test."""
    overrides: list[str] = []
    """Training settings and options that the experiment file puts in place of a recipe's."""
    test_samples: dict[str, int] = {}
    """For each dataset that is scored on a sample, the sentences in it."""


class AboutDataset(_Record):
    task: str
    metric: str
    universum: str | None = None
    terms: str = ""
    credit: str = ""
    demonstration: bool = False
    sentences: dict[str, int] = {}
    """For each split."""


class About(_Record):
    format: Literal[1] = 1
    name: str
    studies: dict[str, AboutStudy]
    datasets: dict[str, AboutDataset]
    notes: list[str] = []
    """What a reader must know before any study's findings: substitutes, test samples, warnings."""
    test: str = "t"
    provenance: dict[str, str] = {}


def write_about(folder: Path, about: About) -> None:
    """`folder` is a report's `tables`."""
    write_json(folder / FILE_NAME, about.model_dump())


def read_about(folder: Path) -> About:
    path = folder / FILE_NAME
    try:
        return About.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror}). {REBUILD}", path) from error
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format",):
            problem = f"format {first['input']} was written by another version of outclass"
        else:
            problem = ": ".join([*map(str, first["loc"]), first["msg"]])
        raise InputError(f"{problem}. {REBUILD}", path) from error
