"""A paper's claims and published figures, read from the two data files that bear its name."""

from collections.abc import Mapping
from functools import cache, cached_property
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


# An axis is selected by a name, a range with both ends, every name but some, or None for "not set".
Selector = Mapping[str, str | tuple[float, float] | Besides | None]
TestedOn = Mapping[Literal["dataset", "baseline", "size", "ensemble", "test_set"], list[str]]


class Claim(Assertion):
    """Its contrast is the candidate minus the reference in the cells of `where`, all else equal."""

    model_config = ConfigDict(allow_inf_nan=True)

    source: str
    measure: Measure | Literal["spread"] = "score"
    where: Selector = {}
    beyond: Selector | None = None  # The same difference among these cells is subtracted.
    candidate: Selector
    reference: Selector
    rival: Literal["mean", "highest"] = "mean"  # This picks among several references.
    tested_on: TestedOn = {}  # The paper tested the claim here, if not on its whole grid.
    doubt: str = ""  # The paper's figure may be wrong for this reason, so it is no yardstick.
    caveat: str = ""  # A verdict with the published recipe is weaker than it looks for this reason.


class Paper(Settings):
    name: str
    title: str
    citation: str
    url: str
    proposal: str  # This tells a newcomer what the paper is about.
    terms: dict[str, str]  # These explain the names in its tables.
    runs: int  # So many stand behind each of its means.
    primary: str  # This claim is judged alone.
    tested_on: TestedOn
    left_open: list[str] = []  # It does not state these settings, so any value is its own.
    caveat: str = ""  # A fair reader of any verdict on its primary claim needs this.
    ambiguity: str = ""  # This says why it has several readings.
    readings: dict[str, str] = {}  # Each of these variants fits its text; "" is the recipe itself.
    inferences: dict[str, str] = {}  # We infer this if only that reading gives a published figure.
    probes: dict[str, str] = {}  # Each of these variants tests an explanation of a gap.
    items: dict[str, str]  # These are its tables and figures of results, in its order.
    grid: str  # This experiment file has all of its runs.
    needs: dict[str, str]  # The whole grid, and some corpora and baselines, need these.
    variants: dict[str, Variant] = {}  # The names among its figures stand for these settings.
    claims: dict[str, Claim]

    @cached_property
    def figures(self) -> pd.DataFrame:
        """Scores are fractions. `error` is whatever the paper prints beside its mean."""
        table = pd.read_csv(_FOLDER / f"{self.name}.csv", dtype=str, keep_default_na=False)
        numbers = {column: pd.to_numeric(table[column]) for column in ("value", "error")}
        return table.assign(paper=self.name, **numbers)


@cache
def read_paper(name: str) -> Paper:
    return Paper(name=name, **yaml.safe_load((_FOLDER / f"{name}.yaml").read_bytes()))


def as_published(datasets: pd.Series) -> pd.Series:
    """A corpus with its released parses is the one that a paper names."""
    return datasets.replace({name: c.parent for name, c in catalogue().items() if c.parsed})


def paper_claim(key: str) -> Claim | None:
    return next(filter(None, (read_paper(name).claims.get(key) for name in PAPERS)), None)


def doubt_about(key: str) -> str:
    return claim.doubt if (claim := paper_claim(key)) else ""
