"""A claim's contrast, taken over a table of observations."""

import pandas as pd

from outclass.analysis.claims.observations import CLAIM_AXES, DEFAULT_DECODER, SPECIAL, select
from outclass.analysis.claims.papers import Claim, Selector
from outclass.analysis.pooling import Pooled, Term, pool
from outclass.analysis.repeats import unit_of
from outclass.experiment.power import fold_overlap

_REPEAT = ["partition", "seed"]
_CURVE = ["dataset", "baseline", "encoder"]


def pairs_of(claim: Claim, observations: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair of runs, with its `cell`, the cell's `weight` and the `difference`.

    Cells weigh the same. The difference is NaN where either side did not finish.
    """
    pairs = _pairs(claim, observations, claim.where)
    if claim.beyond is None:
        return pairs.assign(weight=1 / max(_finished(pairs)["cell"].nunique(), 1))
    # A curve weighs the same at both ends, or a corpus's gain would pass for a size's.
    beyond = _pairs(claim, observations, claim.beyond)
    near, far = (_finished(end).groupby(_CURVE)["cell"].nunique() for end in (pairs, beyond))
    curves = near.index.intersection(far.index)

    def weighted(end: pd.DataFrame, cells: pd.Series, total: int) -> pd.DataFrame:
        return end.merge((total / cells.loc[curves] / len(curves)).reset_index(name="weight"))

    beyond = beyond.assign(cell=-1 - beyond["cell"])
    return pd.concat([weighted(pairs, near, 1), weighted(beyond, far, -1)])


def estimate(pairs: pd.DataFrame) -> Pooled:
    terms = []
    for _, planned in pairs.groupby("cell"):
        unit = unit_of(planned["partition"].nunique())
        if units := planned.groupby(unit)["difference"].mean().dropna().to_dict():
            first = planned.iloc[0]
            terms.append(Term(first.weight, first.dataset, units, fold_overlap(first.folds)))
    return pool(terms)


def _pairs(claim: Claim, observations: pd.DataFrame, where: Selector) -> pd.DataFrame:
    crossed = {*claim.candidate, *claim.reference}
    plain = dict.fromkeys(axis for axis in SPECIAL if axis not in {*crossed, *where})
    table = select(observations, {"measure": claim.measure, **plain, **where})
    cell = [axis for axis in CLAIM_AXES if axis not in crossed]
    shared = ["study", *cell, *_REPEAT]

    def side(selector: Selector, combine: str) -> pd.DataFrame:
        runs = select(table, selector).groupby(shared, dropna=False, sort=False)
        found = runs.first()[[c for c in table if c not in shared]]
        value = runs["value"].agg(combine).where(runs["value"].count() == runs.size())
        return found.assign(value=value).reset_index()

    rivals = side(claim.reference, "max" if claim.rival == "highest" else "mean")
    pairs = side(claim.candidate, "mean").merge(
        rivals[[*shared, "value", "run_key", "dev_sentences"]], on=shared, suffixes=("", "_rival")
    )
    # Studies share runs, and a pair counts once: as the default decoder scored it, if any did.
    pairs = pairs.sort_values("decoder", key=lambda names: names != DEFAULT_DECODER, kind="stable")
    pairs = pairs.drop_duplicates([*cell, *_REPEAT, "run_key", "run_key_rival"])
    return pairs.assign(
        difference=pairs["value"] - pairs["value_rival"],
        cell=pairs.groupby(cell, dropna=False).ngroup(),
    )


def _finished(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.dropna(subset="difference")
