"""How the runs behind a verdict differ from the paper's."""

from collections.abc import Iterator

import pandas as pd

from outclass.analysis.about import Results
from outclass.analysis.claims.observations import DEFAULT_DECODER, small_sets
from outclass.analysis.claims.papers import Claim, Paper
from outclass.analysis.phrases import (
    DEMONSTRATION,
    between,
    counted,
    listed,
    short_name,
    size_order,
)

_NOUNS = {
    "dataset": "corpora",
    "baseline": "baselines",
    "size": "training sentences",
    "ensemble": "members",
}


def departures(
    paper: Paper, claim: Claim, figures: pd.DataFrame, pairs: pd.DataFrame, results: Results
) -> Iterator[str]:
    yield from _encoders(figures, pairs)
    for axis, theirs in {**paper.scope, **claim.scope}.items():
        # Sizes come out in order, and names keep theirs.
        named = pairs[axis].map(lambda value: value if isinstance(value, str) else f"{value:g}")
        ours = sorted(named.unique(), key=size_order)
        if set(ours) != set(theirs):
            yield f"{_NOUNS[axis]}: {listed(ours)}, not {listed(theirs)}"
    repeats = pairs.dropna(subset="difference").groupby("cell").size()
    if set(repeats) != {paper.runs}:
        yield f"{between(repeats, 'run')} a cell, not {paper.runs}"
    if lost := int(pairs["difference"].isna().sum()):
        yield f"{counted(lost, 'unfinished pair')} left out"
    if claim.measure == "perturbed":
        for small in small_sets(results).merge(pairs[["study"]].drop_duplicates()).itertuples():
            sentences = counted(small.sentences, "sentence")
            yield f"{small.test_set} of {small.dataset} left out, as it has {sentences}"
    own, rival = pairs["dev_sentences"].max(), pairs["dev_sentences_rival"].max()
    if own != rival:
        yield f"dev sentences: {own:,} for the candidate and {rival:,} for its rival"
    yield from dict.fromkeys(_methods(pairs, results))


def _encoders(figures: pd.DataFrame, pairs: pd.DataFrame) -> Iterator[str]:
    axes = ["dataset", "baseline", "encoder"]
    both = pairs[axes].merge(
        figures[axes].drop_duplicates(), "left", on=axes[:2], suffixes=("", "_published")
    )
    changed = both[both["encoder"] != both["encoder_published"]]
    for ours, alike in changed.groupby("encoder", sort=False):
        theirs = alike["encoder_published"].dropna()
        names = (figures["encoder"] if theirs.empty else theirs).map(short_name).unique()
        yield f"encoder: {short_name(ours)}, not {listed(list(names))}"


def _methods(pairs: pd.DataFrame, results: Results) -> Iterator[str]:
    used = pairs[
        ["study", "dataset", "baseline", "recipe", "decoder", "test_set"]
    ].drop_duplicates()
    sets = results.tables["test-sets"]
    for row in used.itertuples():
        study = results.about.studies[row.study]
        if row.recipe != "published":
            yield f"the {row.recipe} recipe, not the paper's settings"
        if row.decoder != DEFAULT_DECODER:
            yield f"the {row.decoder} decoder"
        if study.overrides:
            yield f"settings changed from the recipe: {listed(study.overrides)}"
        if row.test_set == "dev":
            yield "scored on dev data"
        if sample := study.test_samples.get(row.dataset):
            yield f"a sample of {sample:,} test sentences"
        if study.hidden:
            yield f"{listed(study.hidden)} hidden from training"
        if row.baseline in study.substitutes:
            yield f"in {row.baseline}, {study.substitutes[row.baseline]}"
        if results.about.datasets[row.dataset].demonstration:
            yield f"{row.dataset} is a {DEMONSTRATION}"
    for made in sets.merge(used).itertuples():
        if made.stand_ins or not made.engine.startswith("TextFlint"):
            stand_ins = f" with stand-ins ({made.stand_ins})" if made.stand_ins else ""
            yield f"{made.test_set} by engine {made.engine}{stand_ins}"
    if pairs["folds"].any():
        yield "cross-validated"
