"""The papers' claims, set against a report's runs. docs/statistics.md explains the verdicts."""

from collections.abc import Iterator
from typing import Any, get_args

import pandas as pd

from outclass.analysis.pooling import verdict
from outclass.experiment.schema import PaperName
from outclass.reporting.claims.contrast import estimate, pairs_of
from outclass.reporting.claims.departures import departures
from outclass.reporting.claims.observations import observed, published
from outclass.reporting.claims.papers import Claim, read_figures, read_paper
from outclass.reporting.stored import Report
from outclass.reporting.tables import make_table

PAPERS: tuple[str, ...] = get_args(PaperName)


def claims_table(report: Report) -> pd.DataFrame:
    """A row for each claim of the papers that the studies name, and each recipe that they ran."""
    named = [name for name in PAPERS if _testing(name, report)]
    return make_table("claims", (row for name in named for row in _rows(name, report)))


def published_table(cells: pd.DataFrame) -> pd.DataFrame:
    """The papers' figures for the corpora and baselines of these cells."""
    figures = pd.concat(map(read_figures, PAPERS))
    figures = figures.merge(cells[["dataset", "baseline"]].drop_duplicates())
    return make_table("published", figures.to_dict("records"))


def _testing(paper: str, report: Report) -> list[str]:
    return [name for name, study in report.about.studies.items() if paper in study.claims]


def _rows(name: str, report: Report) -> Iterator[dict[str, Any]]:
    paper, figures = read_paper(name), read_figures(name)
    ours, theirs = observed(report), published(figures)
    ours = ours[ours["study"].isin(_testing(name, report))]
    for key, claim in paper.claims.items():
        for recipe, runs in ours.groupby("recipe"):
            if not recipe:  # another tool's predictions
                continue
            pairs = pairs_of(claim, runs)
            found, done = estimate(pairs), pairs.dropna(subset="difference")
            figure, alike = _published(claim, theirs, done)
            differences = departures(paper, claim, figures, pairs, report) if len(done) else ()
            yield {
                "paper": paper.title,
                "id": key,
                "claim": claim.statement,
                "source": claim.source,
                "expects": claim.expects,
                "recipe": recipe,
                "published": figure,
                "published_cells": alike,
                "ours": found.mean,
                "ci_low": found.ci_low,
                "ci_high": found.ci_high,
                "pairs": len(done),
                "cells": done["cell"].nunique(),
                "setting": "; ".join(differences),
                "verdict": verdict(found, claim.expects),
            }


def _published(claim: Claim, theirs: pd.DataFrame, ours: pd.DataFrame) -> tuple[float, int]:
    """The same contrast of the paper's means: on our cells, as far as the paper has them."""
    pairs = pairs_of(claim, theirs)
    for axis in ("dataset", "baseline", "head", "size", "test_set"):
        narrower = theirs[theirs[axis].isin(ours[axis])] if axis not in claim.candidate else theirs
        if not (found := pairs_of(claim, narrower)).empty:
            theirs, pairs = narrower, found
    return estimate(pairs).mean, pairs["cell"].nunique()
