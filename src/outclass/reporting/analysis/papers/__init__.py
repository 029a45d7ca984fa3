"""A paper's claims and published figures, read from the two data files that bear its name."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import pandas as pd
import yaml
from pydantic import ConfigDict

from outclass.datasets.catalogue import catalogue
from outclass.harness.experiment.cell import Variant
from outclass.harness.experiment.claims import PAPERS, Assertion, Measure
from outclass.settings import Settings

_FOLDER = Path(__file__).parent


class Besides(Settings):
    besides: list[str]


# A name; a range with both ends included; every name but some; or None, for "not set".
Selector = Mapping[str, str | tuple[float, float] | Besides | None]
TestedOn = Mapping[Literal["dataset", "baseline", "size", "ensemble", "test_set"], list[str]]


class Claim(Assertion):
    """Among the cells in `where`, the candidate minus the reference, with all else equal."""

    model_config = ConfigDict(allow_inf_nan=True)

    source: str
    measure: Measure | Literal["spread"] = "score"
    where: Selector = {}
    beyond: Selector | None = None  # the same difference among these cells is subtracted
    candidate: Selector
    reference: Selector
    rival: Literal["mean", "highest"] = "mean"  # of several references
    tested_on: TestedOn = {}  # where the paper tested this claim, if not on its whole grid
    doubt: str = ""  # why the paper's figure may be wrong, so that nothing is measured against it


class Paper(Settings):
    title: str
    runs: int  # behind each of its means
    primary: str  # the claim that is judged alone
    tested_on: TestedOn
    left_open: list[str] = []  # settings that it does not state, so that any value is its own
    readings: list[str] = []  # variants that fit its text as well as the published recipe does
    variants: dict[str, Variant] = {}  # the settings behind the names among its figures
    claims: dict[str, Claim]


@cache
def read_paper(name: str) -> Paper:
    return Paper(**yaml.safe_load((_FOLDER / f"{name}.yaml").read_text(encoding="utf-8")))


def as_published(datasets: pd.Series) -> pd.Series:
    """A corpus with its released parses is the one that a paper names."""
    return datasets.replace({name: c.parent for name, c in catalogue().items() if c.parsed})


def doubt_about(key: str) -> str:
    claims = (read_paper(name).claims.get(key) for name in PAPERS)
    return next((claim.doubt for claim in claims if claim), "")


def read_figures(name: str) -> pd.DataFrame:
    """Scores are fractions. `error` is whatever the paper prints beside its mean."""
    figures = pd.read_csv(_FOLDER / f"{name}.csv", dtype=str, keep_default_na=False)
    numbers = {column: pd.to_numeric(figures[column]) for column in ("value", "error")}
    return figures.assign(paper=name, **numbers)
