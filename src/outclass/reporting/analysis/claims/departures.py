"""The `setting` of a verdict: how its runs differ from the paper's, or simply what they were."""

from collections.abc import Iterator

import pandas as pd

from outclass.harness.experiment.claims import OwnClaim
from outclass.reporting.analysis.about import Results
from outclass.reporting.analysis.claims.observations import DEFAULT_DECODER, small_sets
from outclass.reporting.analysis.claims.scope import has_other_encoder, imitations, names_on
from outclass.reporting.analysis.papers import Claim, Paper, as_published
from outclass.reporting.analysis.phrases import (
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
    "ensemble": "models in an ensemble",
    "test_set": "test sets",
}


def departures(
    paper: Paper, claim: Claim, figures: pd.DataFrame, pairs: pd.DataFrame, results: Results
) -> Iterator[str]:
    done = pairs.dropna(subset="difference")
    yield from _encoders(figures, done)
    for axis, theirs in {**paper.tested_on, **claim.tested_on}.items():
        if set(ours := _names(done, axis)) != set(theirs):
            yield f"{_NOUNS[axis]}: {listed(ours)} (the paper has {listed(theirs)})"
    repeats = done.groupby("cell").size()
    if set(repeats) != {paper.runs}:
        yield f"{between(repeats, 'run')} of each method (the paper has {paper.runs})"
    for recipe in set(pairs["recipe"]) - {"published"}:
        yield f"the {recipe} recipe in place of the paper's training settings"
    yield from _caveats(claim, pairs, results)


def own_setting(claim: OwnClaim, pairs: pd.DataFrame, results: Results) -> Iterator[str]:
    if not pairs.empty:
        yield f"encoder: {listed(list(pairs['encoder'].map(short_name).unique()))}"
        for axis in ("dataset", "baseline", "size"):
            yield f"{_NOUNS[axis]}: {listed(_names(pairs, axis))}"
        yield from _caveats(claim, pairs, results)


def _names(pairs: pd.DataFrame, axis: str) -> list[str]:
    """Sizes come out in order, and names keep theirs."""
    return sorted(names_on(pairs, axis).unique(), key=size_order)


def _caveats(claim: Claim | OwnClaim, pairs: pd.DataFrame, results: Results) -> Iterator[str]:
    if lost := int(pairs["difference"].isna().sum()):
        yield f"{counted(lost, 'pair')} of runs left out as unfinished"
    if claim.measure == "perturbed":
        for small in small_sets(results).merge(pairs[["study"]].drop_duplicates()).itertuples():
            sentences = counted(small.sentences, "sentence")
            yield f"{small.test_set} of {small.dataset} left out, as it has only {sentences}"
    own, rival = pairs["dev_sentences"].max(), pairs["dev_sentences_rival"].max()
    if own != rival:
        yield f"dev sentences: {own:,} for the claimed method and {rival:,} for its rival"
    yield from dict.fromkeys(_methods(pairs, results))


def _encoders(figures: pd.DataFrame, pairs: pd.DataFrame) -> Iterator[str]:
    axes = ["dataset", "baseline", "encoder"]
    pairs = pairs.assign(dataset=as_published(pairs["dataset"]))
    changed = pairs.loc[has_other_encoder(pairs, figures), axes].merge(
        figures[axes].drop_duplicates(), "left", on=axes[:2], suffixes=("", "_published")
    )
    for ours, alike in changed.groupby("encoder", sort=False):
        theirs = alike["encoder_published"].dropna()
        names = (figures["encoder"] if theirs.empty else theirs).map(short_name).unique()
        yield f"encoder: {short_name(ours)} (the paper has {listed(list(names))})"


def _methods(pairs: pd.DataFrame, results: Results) -> Iterator[str]:
    used = pairs[["study", "dataset", "baseline", "decoder", "test_set"]].drop_duplicates()
    sets = results.tables["test-sets"]
    for row in used.itertuples():
        study = results.about.studies[row.study]
        if row.decoder != DEFAULT_DECODER:
            yield f"the {row.decoder} decoder"
        if changed := [setting for setting in study.overrides if setting != "precision"]:
            yield f"settings changed from the recipe: {listed(changed)}"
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
        elif results.about.datasets[row.dataset].alias:
            yield f"{row.dataset} stands for another corpus"
    for made in imitations(sets).merge(used).itertuples():
        stand_ins = f" with stand-ins ({made.stand_ins})" if made.stand_ins else ""
        yield f"the {made.test_set} test set made by engine {made.engine}{stand_ins}"
    if pairs["folds"].any():
        yield "cross-validated"
