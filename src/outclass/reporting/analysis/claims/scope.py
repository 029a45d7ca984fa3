"""How close a pair of runs comes to what a paper ran."""

from typing import Literal, get_args

import pandas as pd

from outclass.reporting.analysis.about import Results
from outclass.reporting.analysis.claims.observations import DEFAULT_DECODER
from outclass.reporting.analysis.papers import Claim, Paper, as_published
from outclass.reporting.tables import TEST_SET

Scope = Literal["paper", "near", "elsewhere"]
SCOPES: tuple[Scope, ...] = get_args(Scope)  # the closest first
_HARMLESS = {"precision"}  # changes the rounding of numbers, and not the method


def scopes(
    pairs: pd.DataFrame, paper: Paper, claim: Claim, figures: pd.DataFrame, results: Results
) -> pd.Series:
    """For each pair. Running only some of the paper's cells, or fewer runs, lowers no scope."""
    used = ["study", "dataset", "baseline", "test_set"]
    by_study = {key: _of_study(key, paper, results) for key in set(_rows(pairs, used))}
    found = pd.Series([by_study[key] for key in _rows(pairs, used)], pairs.index, dtype=str)
    found = found.mask((found == "paper") & has_other_encoder(pairs, figures), "near")
    elsewhere = (
        (pairs["recipe"] != "published")
        | (pairs["decoder"] != DEFAULT_DECODER)
        | (pairs["test_set"] == "dev")
        | (pairs["folds"] > 0)
    )
    for axis, theirs in {**paper.tested_on, **claim.tested_on}.items():
        elsewhere |= ~names_on(pairs, axis).isin(theirs)
    return found.mask(elsewhere, "elsewhere")


def names_on(pairs: pd.DataFrame, axis: str) -> pd.Series:
    if axis == "dataset":
        return as_published(pairs[axis])
    return pairs[axis].map(lambda value: value if isinstance(value, str) else f"{value:g}")


def has_other_encoder(pairs: pd.DataFrame, figures: pd.DataFrame) -> pd.Series:
    """A baseline that reads GloVe vectors has no encoder; without them it has a substitute."""
    axes = ["dataset", "baseline", "encoder"]
    theirs = set(_rows(figures, axes))
    ours = _rows(pairs.assign(dataset=as_published(pairs["dataset"])), axes)
    same = [row in theirs or (*row[:2], "GloVe") in theirs for row in ours]
    return ~pd.Series(same, pairs.index, dtype=bool)


def _of_study(used: tuple[str, ...], paper: Paper, results: Results) -> Scope:
    name, dataset, baseline, test_set = used
    study, corpus = results.about.studies[name], results.about.datasets[dataset]
    changed = set(study.overrides) - _HARMLESS - set(paper.left_open)
    if changed or study.hidden or corpus.alias or corpus.demonstration:
        return "elsewhere"
    imitated = _rows(imitations(results.tables["test-sets"]), TEST_SET)
    stood_in = baseline in study.substitutes or (name, dataset, test_set) in imitated
    return "near" if stood_in or dataset in study.test_samples else "paper"


def imitations(sets: pd.DataFrame) -> pd.DataFrame:
    """The perturbed test sets that are not TextFlint's own."""
    return sets[(sets["stand_ins"] != "") | ~sets["engine"].str.startswith("TextFlint")]


def _rows(table: pd.DataFrame, columns: list[str]) -> list[tuple[str, ...]]:
    return list(table[columns].itertuples(index=False, name=None))
