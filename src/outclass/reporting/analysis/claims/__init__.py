"""Judges the papers' claims and the user's own. docs/statistics.md has the rules."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import Any

import pandas as pd

from outclass.harness.experiment.cell import EXTERNAL
from outclass.harness.experiment.claims import PAPERS, Assertion, ClaimFile
from outclass.reporting.about import About
from outclass.reporting.analysis.claims import observations, scope
from outclass.reporting.analysis.claims.effects import evidence, verdict, with_effects
from outclass.reporting.analysis.claims.pairs import (
    estimate,
    finished,
    has_sentence_noise,
    once,
    own_pairs,
    pairs_of,
    weighted,
)
from outclass.reporting.estimation.pooling import coverage
from outclass.reporting.estimation.significance import holm
from outclass.reporting.papers import Claim, Paper, read_paper
from outclass.reporting.report import Report
from outclass.reporting.schemas import INTERVAL, typed
from outclass.reporting.selection import size_order
from outclass.reporting.tables import make_table
from outclass.reporting.text import listed, points, training_size

COLUMNS = typed(str, "paper", "id", "claim", "source", "expects", "recipe")
COLUMNS |= {"published": float, "published_cells": int, "ours": float} | INTERVAL
COLUMNS |= typed(int, "pairs", "cells")
COLUMNS |= typed(str, "setting", "verdict", "scope", "decoder", "effect_size", "interval_covers")
COLUMNS |= typed(float, "margin", "p", "p_holm") | typed(str, "role", "reading", "published_gain")
COLUMNS |= typed(float, "candidate_mean", "reference_mean") | {"planned": int, "by_condition": str}
SOURCES = [
    *("about", "runs", "per-label", "auc", "compactness"),
    *("confusion-areas", "test-sets", "jackknife"),
]
_CONDITIONS: dict[str, Callable[[str], str]] = {
    "size": lambda size: f"with {training_size(size).replace('training ', '')}",
    "test_set": "on {}".format,
    "entity_share": "with an entity share of {}".format,
    "baseline": "with {}".format,
    "dataset": "on {}".format,
}
Rows = Iterator[dict[str, Any]]


def compute(about: About, *tables: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each claim that the studies name, and each recipe, decoder and scope.

    A paper's primary claim is judged alone. Holm's correction covers its other verdicts of one
    scope and reading, or all verdicts on the user's claims.
    """
    report, studies = Report(about, dict(zip(SOURCES[1:], tables, strict=True))), about.studies
    if not any(study.claims or study.own_claims for study in studies.values()):
        return make_table("claims", [])
    ours, rows = observations.observed(report), list[dict[str, Any]]()
    for name in PAPERS:
        testing = [key for key, study in studies.items() if name in study.claims]
        runs = ours[ours["study"].isin(testing) & (ours["baseline"] != EXTERNAL)]
        rows += _paper_rows(read_paper(name), runs, report)
    files = {f.model_dump_json(): f for study in studies.values() for f in study.own_claims}
    for file in files.values():
        testing = [key for key, study in studies.items() if file in study.own_claims]
        rows += _own_rows(file, ours[ours["study"].isin(testing)], report)
    tests = pd.DataFrame(rows, columns=["family", "p"])
    for row, p_holm in zip(rows, tests.groupby("family")["p"].transform(holm), strict=True):
        row["p_holm"] = p_holm
        row["verdict"] = verdict(row["as_claimed"], p_holm) if row["pairs"] else "not run"
    return with_effects(make_table("claims", rows))


def _paper_rows(paper: Paper, ours: pd.DataFrame, report: Report) -> Rows:
    tables = {
        reading: observations.as_in_papers(ours, report.about.variants, reading)
        for reading in dict.fromkeys(("", *paper.readings))
        if not reading or (ours["variant"] == reading).any()
    }
    for (key, claim), (reading, methods) in product(paper.claims.items(), tables.items()):
        for recipe, runs in methods.groupby("recipe"):
            every = pairs_of(claim, runs)
            if reading:  # Its other pairs are those of the plain reading.
                keys = ours.loc[ours["variant"] == reading, "run_key"]
                every = every[every["run_key"].isin(keys) | every["run_key_rival"].isin(keys)]
            parts = _by_setting(paper, claim, every, report)
            for pairs in parts or [weighted(claim, every[:0].assign(scope=""))] * (not reading):
                done = finished(pairs)
                figure, alike = _published(paper, key, done)
                setting = scope.paper_setting(paper, claim, pairs, report) if len(done) else ()
                row = _measured(_allowing(claim, figure), pairs)
                alone = (key, recipe, row["decoder"]) if key == paper.primary else ()
                yield row | {
                    "paper": paper.title,
                    "id": key,
                    "role": "primary" if alone else "secondary",
                    "family": (paper.name, row["scope"], reading, *alone),
                    "source": claim.source,
                    "recipe": recipe,
                    "reading": reading,
                    "published": figure,
                    "published_cells": alike,
                    "setting": "; ".join(setting),
                }


def _by_setting(
    paper: Paper, claim: Claim, pairs: pd.DataFrame, report: Report
) -> list[pd.DataFrame]:
    """Give the weighted pairs of each decoder and scope that has results, the closest first."""
    if finished(pairs).empty:
        return []
    pairs = once(pairs.assign(scope=scope.scopes(pairs, paper, claim.tested_on, report)), report)
    parts = [weighted(claim, part) for _, part in pairs.groupby(["decoder", "scope"])]
    ran = [part for part in parts if len(finished(part))]
    return sorted(ran, key=lambda part: scope.SCOPES.index(part["scope"].iloc[0]))


def _allowing(claim: Claim, published: float) -> Claim:
    """A difference that the paper itself found, and called none, must lie within the margin."""
    if not claim.margin_points or math.isnan(published):
        return claim
    just_above = math.floor(round(1000 * abs(published), 6) + 1) / 10
    return claim.model_copy(update={"margin_points": max(claim.margin_points, just_above)})


def _own_rows(file: ClaimFile, ours: pd.DataFrame, report: Report) -> Rows:
    for key, claim in file.claims.items():
        every = once(own_pairs(claim, ours).assign(scope="elsewhere"), report)
        for part in [part for _, part in every.groupby(["recipe", "decoder"])] or [every]:
            pairs = weighted(claim, part)
            row = _measured(claim, pairs) | {"paper": file.title, "id": key, "family": ("own",)}
            row |= {"source": "", "published_cells": 0, "recipe": next(iter(part["recipe"]), "")}
            yield row | {"setting": "; ".join(scope.own_setting(claim, pairs, report))}


def _measured(claim: Assertion, pairs: pd.DataFrame) -> dict[str, Any]:
    found, done = estimate(pairs), finished(pairs)
    (low, high), (as_claimed, p) = found.interval, evidence(found, claim)
    # A contrast of two differences has negative weights, and no two sides to name.
    sides = done.groupby("cell")[["value", "value_rival"]].mean().mean()
    sides = sides.mask([(done["weight"] < 0).any()] * 2)
    return {
        "claim": claim.statement,
        "expects": claim.expects,
        "margin": (claim.margin_points or math.nan) / 100,
        "ours": found.mean,
        "candidate_mean": sides["value"],
        "reference_mean": sides["value_rival"],
        "ci_low": low,
        "ci_high": high,
        "interval_covers": coverage(has_sentence_noise(done)) if found.noise else "",
        "p": p,
        "as_claimed": as_claimed,
        "pairs": len(done),
        "planned": len(pairs),
        "by_condition": _by_condition(done),
        "cells": done["cell"].nunique(),
    } | {axis: next(iter(done[axis]), "") for axis in ("scope", "decoder")}


def _by_condition(done: pd.DataFrame) -> str:
    """A mean can hide cells that disagree, so give the differences along one axis that varies."""
    cells = done.assign(difference=done.groupby("cell")["difference"].transform("mean"))
    cells = cells.drop_duplicates("cell")
    for axis, phrase in _CONDITIONS.items():
        means = cells["difference"].groupby(scope.names_on(cells, axis)).mean()
        if len(means) > 1:
            names = sorted(means.index, key=size_order)
            told = [f"{points(means[name], signed=True)} {phrase(name)}" for name in names]
            return listed(told, most=len(told))
    return ""


def _published(paper: Paper, key: str, ours: pd.DataFrame) -> tuple[float, int]:
    """Take the same contrast of the paper's means, on our cells as far as the paper has them."""
    claim, pairs = paper.claims[key], _published_pairs(paper.name, key)
    for axis in ("dataset", "baseline", "head", "size", "test_set") if len(ours) else ():
        narrower = pairs[pairs[axis].isin(scope.names_on(ours, axis))]
        if axis not in claim.candidate and not weighted(claim, narrower).empty:
            pairs = narrower
    pairs = weighted(claim, pairs)
    return float((pairs["weight"] * pairs["difference"]).sum(min_count=1)), len(pairs)


@cache
def _published_pairs(name: str, key: str) -> pd.DataFrame:
    """Each cell has one pair, since a published mean counts as one run."""
    return pairs_of(read_paper(name).claims[key], observations.published(read_paper(name)))
