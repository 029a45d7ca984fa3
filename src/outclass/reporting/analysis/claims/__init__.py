"""The papers' claims and the user's own, set against the runs. See docs/statistics.md."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

import pandas as pd

from outclass.harness.experiment.claims import PAPERS, Assertion, ClaimFile
from outclass.reporting.analysis.about import Results
from outclass.reporting.analysis.claims.departures import departures, own_setting
from outclass.reporting.analysis.claims.observations import (
    as_in_papers,
    observed,
    published,
    under_reading,
)
from outclass.reporting.analysis.claims.pairs import (
    estimate,
    finished,
    has_sentence_noise,
    once,
    own_pairs,
    pairs_of,
    weighted,
)
from outclass.reporting.analysis.claims.scope import SCOPES, names_on, scopes
from outclass.reporting.analysis.effects import with_effects
from outclass.reporting.analysis.papers import Claim, Paper, as_published, read_figures, read_paper
from outclass.reporting.analysis.pooling import coverage, evidence, verdict
from outclass.reporting.analysis.statistics import holm
from outclass.reporting.tables import make_table

Row = dict[str, Any]
_UNPUBLISHED = {"source": "", "published": math.nan, "published_cells": 0}


def claims_table(results: Results) -> pd.DataFrame:
    """A row for each claim that the studies name, and each recipe, decoder and scope of its runs.

    A paper's primary claim is judged alone. Holm's correction covers its other verdicts of one
    scope and reading, or all verdicts on the user's claims.
    """
    studies = results.about.studies
    if not any(study.claims or study.own_claims for study in studies.values()):
        return make_table("claims", [])
    ours = observed(results)
    rows: list[Row] = []
    for name in PAPERS:
        testing = [key for key, study in studies.items() if name in study.claims]
        found = _paper_rows(name, ours[ours["study"].isin(testing)], results)
        rows += [row | {"family": _family(name, row)} for row in found]
    files = {f.model_dump_json(): f for study in studies.values() for f in study.own_claims}
    for file in files.values():
        testing = [key for key, study in studies.items() if file in study.own_claims]
        found = _own_rows(file, ours[ours["study"].isin(testing)], results)
        rows += [row | {"family": ("own",)} for row in found]
    return with_effects(make_table("claims", _judged(rows)))


def published_table(cells: pd.DataFrame) -> pd.DataFrame:
    """The papers' figures for the corpora and baselines of these cells."""
    figures = pd.concat(map(read_figures, PAPERS))
    ours = cells[["dataset", "baseline"]].drop_duplicates()
    figures = figures.merge(
        ours.assign(ours=ours["dataset"], dataset=as_published(ours["dataset"]))
    )
    figures = figures.assign(dataset=figures["ours"])
    return make_table("published", figures.to_dict("records"))


def _family(paper: str, row: Row) -> tuple[str, ...]:
    alone = (row["id"], row["recipe"], row["decoder"]) if row["role"] == "primary" else ()
    return paper, row["scope"], row["reading"], *alone


def _judged(rows: list[Row]) -> Iterator[Row]:
    tests = pd.DataFrame(rows, columns=["family", "p"])
    for row, p_holm in zip(rows, tests.groupby("family")["p"].transform(holm), strict=True):
        found = verdict(row["as_claimed"], p_holm) if row["pairs"] else "not run"
        yield row | {"p_holm": p_holm, "verdict": found}


def _paper_rows(name: str, ours: pd.DataFrame, results: Results) -> Iterator[Row]:
    paper, figures = read_paper(name), read_figures(name)
    tables = {
        reading: as_in_papers(under_reading(ours, reading), results.about.variants)
        for reading in ("", *paper.readings)
        if not reading or (ours["variant"] == reading).any()
    }
    for (key, claim), (reading, methods) in product(paper.claims.items(), tables.items()):
        for recipe, runs in methods.groupby("recipe"):
            every = pairs_of(claim, runs)
            if reading:  # its other pairs are those of the plain reading
                keys = ours.loc[ours["variant"] == reading, "run_key"]
                every = every[every["run_key"].isin(keys) | every["run_key_rival"].isin(keys)]
            parts = _by_setting(paper, claim, every, figures, results)
            for pairs in parts or [weighted(claim, every[:0].assign(scope=""))] * (not reading):
                done = finished(pairs)
                figure, alike = _published(name, key, done)
                differences = departures(paper, claim, figures, pairs, results) if len(done) else ()
                yield _measured(_allowing(claim, figure), pairs) | {
                    "paper": paper.title,
                    "id": key,
                    "role": "primary" if key == paper.primary else "secondary",
                    "source": claim.source,
                    "recipe": recipe,
                    "reading": reading,
                    "published": figure,
                    "published_cells": alike,
                    "setting": "; ".join(differences),
                }


def _by_setting(
    paper: Paper, claim: Claim, pairs: pd.DataFrame, figures: pd.DataFrame, results: Results
) -> list[pd.DataFrame]:
    """The weighted pairs of each decoder and scope that has results, the closest scope first."""
    if pairs.empty:
        return []
    pairs = once(pairs.assign(scope=scopes(pairs, paper, claim, figures, results)), results)
    parts = [weighted(claim, part) for _, part in pairs.groupby(["decoder", "scope"])]
    ran = [part for part in parts if len(finished(part))]
    return sorted(ran, key=lambda part: SCOPES.index(part["scope"].iloc[0]))


def _allowing(claim: Claim, published: float) -> Claim:
    """A difference that the paper itself found, and called none, must lie within the margin."""
    if not claim.margin_points or math.isnan(published):
        return claim
    just_above = math.floor(round(1000 * abs(published), 6) + 1) / 10
    return claim.model_copy(update={"margin_points": max(claim.margin_points, just_above)})


def _own_rows(file: ClaimFile, ours: pd.DataFrame, results: Results) -> Iterator[Row]:
    for key, claim in file.claims.items():
        every = once(own_pairs(claim, ours).assign(scope="elsewhere"), results)
        parts = [part for _, part in every.groupby(["recipe", "decoder"])]
        for part in parts or [every]:
            pairs = weighted(claim, part)
            yield (
                _measured(claim, pairs)
                | _UNPUBLISHED
                | {"paper": file.title, "id": key, "recipe": next(iter(part["recipe"]), "")}
                | {"setting": "; ".join(own_setting(claim, pairs, results))}
            )


def _measured(claim: Assertion, pairs: pd.DataFrame) -> Row:
    found, done = estimate(pairs), finished(pairs)
    (low, high), (as_claimed, p) = found.interval, evidence(found, claim)
    return {
        "claim": claim.statement,
        "expects": claim.expects,
        "margin": (claim.margin_points or math.nan) / 100,
        "ours": found.mean,
        "ci_low": low,
        "ci_high": high,
        "interval_covers": coverage(has_sentence_noise(done)) if found.noise else "",
        "p": p,
        "as_claimed": as_claimed,
        "pairs": len(done),
        "cells": done["cell"].nunique(),
    } | {axis: next(iter(done[axis]), "") for axis in ("scope", "decoder")}


def _published(name: str, key: str, ours: pd.DataFrame) -> tuple[float, int]:
    """The same contrast of the paper's means: on our cells, as far as the paper has them."""
    claim, pairs = read_paper(name).claims[key], _published_pairs(name, key)
    for axis in ("dataset", "baseline", "head", "size", "test_set") if len(ours) else ():
        narrower = pairs[pairs[axis].isin(names_on(ours, axis))]
        if axis not in claim.candidate and not weighted(claim, narrower).empty:
            pairs = narrower
    pairs = weighted(claim, pairs)
    mean = (pairs["weight"] * pairs["difference"]).sum(min_count=1)
    return float(mean), len(pairs)


@cache
def _published_pairs(name: str, key: str) -> pd.DataFrame:
    """One pair for each cell, since a published mean counts as one run."""
    paper = read_paper(name)
    return pairs_of(paper.claims[key], published(paper, read_figures(name)))
