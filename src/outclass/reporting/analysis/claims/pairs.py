"""Takes a claim's contrast over a table of observations.

Its *pairs* have a row for each pair of runs: the candidate's columns, the `cell` that the pair is
in, and the `difference`, which is NaN where either side did not finish. `changes` has the
difference's jackknife over test sentences, or NaN for a measure that has none.
"""

import pandas as pd

from outclass.harness.experiment.cell import AXES, EXTERNAL, Cell, axes_without
from outclass.harness.experiment.claims import OwnClaim
from outclass.metrics.intervals import fold_overlap
from outclass.reporting.analysis.claims.observations import CLAIM_AXES, SPECIAL
from outclass.reporting.analysis.claims.scope import SCOPES
from outclass.reporting.estimation.means import unit_of
from outclass.reporting.estimation.paired import is_known
from outclass.reporting.estimation.pooling import Pooled, Term, by_unit, pool
from outclass.reporting.papers import Besides, Claim, Selector
from outclass.reporting.report import Report
from outclass.reporting.schemas import REPEAT

_CURVE = ["dataset", "baseline", "encoder"]
_OF_RIVAL = ["value", "run_key", "dev_sentences", "changes"]


def pairs_of(claim: Claim, observations: pd.DataFrame) -> pd.DataFrame:
    """Give the pairs of a paper's claim. Those of its `beyond` cells have a negative `cell`."""
    pairs = _pairs(claim, observations, claim.where)
    if claim.beyond is None:
        return pairs
    beyond = _pairs(claim, observations, claim.beyond)
    return pd.concat([pairs, beyond.assign(cell=-1 - beyond["cell"])], ignore_index=True)


def own_pairs(claim: OwnClaim, observations: pd.DataFrame) -> pd.DataFrame:
    table = observations[observations["measure"] == claim.measure]
    # Another tool's one set of predictions meets every run of the other side.
    is_lone = (table["baseline"] == EXTERNAL) & (table["folds"] == 0)
    is_lone &= ~table.duplicated([*AXES, "test_set"], keep=False)
    repeats = table[["study", "dataset", "size", *REPEAT]].drop_duplicates()
    table = pd.concat([table[~is_lone], table[is_lone].drop(columns=[*REPEAT]).merge(repeats)])
    cells = map(Cell._make, table[AXES].drop_duplicates().itertuples(index=False))
    rival = [f"{axis}_rival" for axis in AXES]
    matched = [(*ours, *theirs) for ours, theirs in claim.pairs(cells)]
    shared = ["test_set", *REPEAT]
    rivals = table.set_index(shared)[[*AXES, *_OF_RIVAL]].add_suffix("_rival").reset_index()
    pairs = table.merge(pd.DataFrame(matched, columns=[*AXES, *rival], dtype=str))
    pairs = pairs.merge(rivals, on=[*rival, *shared])
    for axis in ("recipe", "encoder", "decoder"):  # A tool has none, so its rival's count.
        pairs[axis] = pairs[axis].mask(pairs["baseline"] == EXTERNAL, pairs[f"{axis}_rival"])
    cell = [f"{axis}{side}" for axis in axes_without("study") for side in ("", "_rival")]
    return _with_differences(pairs, [*cell, "test_set"])


def once(pairs: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Studies share runs, and a pair counts once: in its closest scope, and on a whole test set."""
    samples = {name: bool(study.test_samples) for name, study in report.about.studies.items()}
    ranks = {"scope": SCOPES.index, "study": samples.get}
    ordered = pairs.sort_values(list(ranks), key=lambda column: column.map(ranks[column.name]))
    same = ["run_key", "run_key_rival", "decoder", "decoder_rival", "test_set", *REPEAT]
    return ordered.drop_duplicates([column for column in same if column in pairs])


def weighted(claim: Claim | OwnClaim, pairs: pd.DataFrame) -> pd.DataFrame:
    """Add each cell's `weight` in the contrast. Cells weigh the same."""
    pairs = _without_lone_pairs(pairs)
    if isinstance(claim, OwnClaim) or claim.beyond is None:
        return pairs.assign(weight=1 / max(finished(pairs)["cell"].nunique(), 1))
    # A curve weighs the same at both ends, or a corpus's gain would pass for a size's.
    ends = pairs[pairs["cell"] >= 0], pairs[pairs["cell"] < 0]
    near, far = (finished(end).groupby(_CURVE)["cell"].nunique() for end in ends)
    curves = near.index.intersection(far.index)
    return pd.concat(
        end.merge((total / cells.loc[curves] / len(curves)).reset_index(name="weight"))
        for end, cells, total in zip(ends, (near, far), (1, -1), strict=True)
    ).reset_index(drop=True)


def _without_lone_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """A cell that has only begun has no spread yet, and would take away the others' interval."""
    counts = pairs.groupby("cell")["difference"]
    done, planned = counts.transform("count"), counts.transform("size")
    has_begun = (done == 1) & (planned > 1) & (done > 1).any()
    return pairs.assign(difference=pairs["difference"].mask(has_begun))


def estimate(pairs: pd.DataFrame) -> Pooled:
    """Pool pairs that have been weighted."""
    terms, by_part = [], has_sentence_noise(finished(pairs))
    for _, planned in pairs.groupby("cell"):
        done, first = finished(planned), planned.iloc[0]
        if units := list(done[unit_of(planned["partition"])]):
            differences, overlap = by_unit(done["difference"], units), fold_overlap(first.folds)
            changes = by_unit(list(done["changes"]), units) if by_part and not overlap else None
            terms.append(Term(first.weight, first.dataset, differences, overlap, changes))
    return pool(terms)


def has_sentence_noise(done: pd.DataFrame) -> bool:
    """Each fold tests on other sentences, so the spread of folds has that noise already."""
    return all(map(is_known, done.loc[done["folds"] == 0, "changes"]))


def finished(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.dropna(subset="difference")


def _pairs(claim: Claim, observations: pd.DataFrame, where: Selector) -> pd.DataFrame:
    crossed = {*claim.candidate, *claim.reference}
    plain = dict.fromkeys(axis for axis in SPECIAL if axis not in {*crossed, *where})
    table = _select(observations, {"measure": claim.measure, **plain, **where})
    cell = [axis for axis in CLAIM_AXES if axis not in crossed]
    shared = ["study", *cell, *REPEAT]

    def side(selector: Selector, combine: str) -> pd.DataFrame:
        rows = _select(table, selector)
        runs = rows.groupby(rows.groupby(shared, dropna=False, sort=False).ngroup(), sort=False)
        value = runs["value"].agg(combine).where(runs["value"].count() == runs.size())
        changes = pd.Series(
            [sum(run) / len(run) for run in runs["changes"].agg(list)], dtype=object
        )
        found = runs.head(1).reset_index(drop=True)  # These have the order of the groups.
        return found.assign(value=value.to_numpy(), changes=changes)

    rivals = side(claim.reference, "max" if claim.rival == "highest" else "mean")
    pairs = side(claim.candidate, "mean").merge(
        rivals[[*shared, *_OF_RIVAL]], on=shared, suffixes=("", "_rival")
    )
    return _with_differences(pairs, cell)


def _select(table: pd.DataFrame, selector: Selector) -> pd.DataFrame:
    for axis, wanted in selector.items():
        column = table[axis]
        if wanted is None:
            table = table[column.isna()]
        elif isinstance(wanted, Besides):
            table = table[~column.isin(wanted.besides)]
        else:
            table = table[column == wanted if isinstance(wanted, str) else column.between(*wanted)]
    return table


def _with_differences(pairs: pd.DataFrame, cell: list[str]) -> pd.DataFrame:
    return pairs.assign(
        difference=pairs["value"] - pairs["value_rival"],
        changes=pairs["changes"] - pairs["changes_rival"],
        cell=pairs.groupby(cell, dropna=False).ngroup(),
    )
