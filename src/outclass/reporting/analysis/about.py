"""What a report says about its experiment beyond the numbers: `tables/experiment.json`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict, ValidationError

from outclass.files import write_json
from outclass.harness.experiment.cell import Setting
from outclass.harness.experiment.claims import ClaimFile
from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.tables import REBUILD, SCHEMAS, read_table
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import task_named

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
    own_claims: list[ClaimFile] = []
    """The content of each file of claims that the study names."""
    overrides: list[str] = []
    """Training settings and options that the experiment file puts in place of a recipe's."""
    frozen: list[str] = []
    """The heads whose encoder is frozen."""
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
    alias: bool = False
    """The name stands for another corpus, so no paper's figures apply to it."""
    own: bool = False
    """Read from the user's files, and not from the catalogue."""

    @property
    def finds_spans(self) -> bool:
        return task_named(self.task).finds_spans


class About(_Record):
    format: Literal[1, 2, 3] = 3
    name: str
    studies: dict[str, AboutStudy]
    datasets: dict[str, AboutDataset]
    notes: list[str] = []
    """What a reader must know before any study's findings: substitutes, test samples, warnings."""
    test: str = "t"
    provenance: dict[str, str] = {}
    variants: dict[str, dict[str, Setting]] = {}
    """For each variant's name, the settings that it stands for."""
    contrasts: list[Contrast] = []
    file: str = ""
    """With the user's own data, the experiment file, seen from the folder that it was run in."""
    relabelling_heads: list[str] = []
    """Heads that decide anew from another head's scores, and so have no model to save."""


@dataclass(frozen=True)
class Results:
    """An experiment's description, with some or all of its tables."""

    about: About
    tables: dict[str, pd.DataFrame]


def read_results(folder: Path, names: Iterable[str] = SCHEMAS) -> Results:
    return Results(read_about(folder), {name: read_table(folder, name) for name in names})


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
