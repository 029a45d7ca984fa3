"""The papers' claims, set against the runs. docs/statistics.md explains the verdicts."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from outclass.analysis.about import Results
from outclass.analysis.claims.departures import departures
from outclass.analysis.claims.observations import observed, published
from outclass.analysis.claims.pairs import estimate, pairs_of
from outclass.analysis.claims.papers import PAPERS, Claim, read_figures, read_paper
from outclass.analysis.pooling import verdict
from outclass.analysis.tables import make_table


def claims_table(results: Results) -> pd.DataFrame:
    """A row for each claim of the papers that the studies name, and each recipe that they ran."""
    named = [name for name in PAPERS if _testing(name, results)]
    return make_table("claims", (row for name in named for row in _rows(name, results)))


def published_table(cells: pd.DataFrame) -> pd.DataFrame:
    """The papers' figures for the corpora and baselines of these cells."""
    figures = pd.concat(map(read_figures, PAPERS))
    figures = figures.merge(cells[["dataset", "baseline"]].drop_duplicates())
    return make_table("published", figures.to_dict("records"))


def _testing(paper: str, results: Results) -> list[str]:
    return [name for name, study in results.about.studies.items() if paper in study.claims]


def _rows(name: str, results: Results) -> Iterator[dict[str, Any]]:
    paper, figures = read_paper(name), read_figures(name)
    ours, theirs = observed(results), published(paper, figures)
    ours = ours[ours["study"].isin(_testing(name, results))]
    for key, claim in paper.claims.items():
        for recipe, runs in ours.groupby("recipe"):
            if not recipe:  # another tool's predictions
                continue
            pairs = pairs_of(claim, runs)
            found, done = estimate(pairs), pairs.dropna(subset="difference")
            figure, alike = _published(claim, theirs, done)
            differences = departures(paper, claim, figures, pairs, results) if len(done) else ()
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
