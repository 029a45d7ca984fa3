"""Models `tables/experiment.json`, which describes a report's experiment beyond the numbers."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from outclass.files import write_json
from outclass.harness.experiment.appearance import Appearance
from outclass.harness.experiment.cell import Setting
from outclass.harness.experiment.claims import ClaimFile
from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.schemas import ABOUT, REBUILD
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import task_named
from outclass.settings import Settings


class AboutStudy(Settings):
    reference: str | None = None
    description: str = ""
    substitutes: dict[str, str] = {}  # This says what stands in for a part that a baseline lacks.
    hidden: list[str] = []  # Training never saw these classes, and the test calls them Universum.
    claims: list[str] = []  # The study's runs test the claims of these papers.
    own_claims: list[ClaimFile] = []
    overrides: list[str] = []  # The experiment file sets these in place of a recipe's values.
    frozen: list[str] = []  # These heads have a frozen encoder.
    test_samples: dict[str, int] = {}  # These datasets are scored on only so many sentences.


class AboutDataset(Settings):
    task: str
    metric: str
    universum: str | None = None
    terms: str = ""
    credit: str = ""
    demonstration: bool = False
    sentences: dict[str, int] = {}  # The keys are the splits.
    alias: bool = False  # The name stands for another corpus, so no paper's figures apply to it.
    own: bool = False  # It is read from the user's files, and not from the catalogue.

    @property
    def finds_spans(self) -> bool:
        return task_named(self.task).finds_spans


class About(Settings):
    format: Literal[1, 2, 3] = 3
    name: str
    studies: dict[str, AboutStudy]
    datasets: dict[str, AboutDataset]
    notes: list[str] = []  # A reader must know these before any study's findings.
    test: str = "t"
    provenance: dict[str, str] = {}
    variants: dict[str, dict[str, Setting]] = {}  # Each variant's name stands for these settings.
    contrasts: list[Contrast] = []
    file: str = ""  # This is the experiment file's relative path.
    relabelling_heads: list[str] = []  # These reuse another head's scores, and have no model.
    appearance: Appearance = Appearance()

    def title(self, name: str) -> str:
        """Give the user's name for a part of the experiment, or else outclass's."""
        return self.appearance.names.get(name, name)


def write_about(tables: Path, about: About) -> None:
    write_json(tables / ABOUT, about.model_dump())


def read_about(tables: Path) -> About:
    path = tables / ABOUT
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
