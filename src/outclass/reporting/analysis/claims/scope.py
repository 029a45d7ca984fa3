"""Says how a claim's runs differ from its paper's, and grades that difference as a scope."""

from collections.abc import Collection, Iterator
from typing import Literal, get_args

import pandas as pd

from outclass.harness.experiment.claims import OwnClaim
from outclass.reporting.analysis.claims.observations import DEFAULT_DECODER, small_sets
from outclass.reporting.papers import Claim, Paper, TestedOn, as_published
from outclass.reporting.report import Report
from outclass.reporting.schemas import TEST_SET
from outclass.reporting.selection import matching, size_order
from outclass.reporting.text import DEMONSTRATION, Row, between, counted, listed, short_name

Scope = Literal["paper", "near", "elsewhere"]
SCOPES: tuple[Scope, ...] = get_args(Scope)  # The closest comes first.
_USED = ["study", "dataset", "baseline", "decoder", "test_set", "folds"]
_MODEL = ["dataset", "baseline", "encoder"]
_NOUNS = {
    "dataset": "corpora",
    "baseline": "baselines",
    "size": "training sentences",
    "ensemble": "models in an ensemble",
    "test_set": "test sets",
}


def scopes(pairs: pd.DataFrame, paper: Paper, tested_on: TestedOn, report: Report) -> pd.Series:
    """Running only some of the paper's cells, or fewer runs, lowers no pair's scope."""
    used = pairs[_USED].drop_duplicates()
    used["scope"] = [
        max(_departures(row, report, paper.left_open).values(), key=SCOPES.index, default="paper")
        for row in used.itertuples()
    ]
    found = pairs[_USED].merge(used, "left")["scope"].set_axis(pairs.index)
    found = found.mask((found == "paper") & _has_other_encoder(pairs, paper), "near")
    elsewhere = pairs["recipe"] != "published"
    for axis, theirs in {**paper.tested_on, **tested_on}.items():
        elsewhere |= ~names_on(pairs, axis).isin(theirs)
    return found.mask(elsewhere, "elsewhere")


def paper_setting(paper: Paper, claim: Claim, pairs: pd.DataFrame, report: Report) -> Iterator[str]:
    done = pairs.dropna(subset="difference")
    changed = done.loc[_has_other_encoder(done, paper), _MODEL]
    changed = changed.assign(dataset=as_published(changed["dataset"]))
    for encoder, models in changed.groupby("encoder", sort=False):
        alike = models[_MODEL[:2]].merge(paper.figures)
        names = (paper.figures if alike.empty else alike)["encoder"].map(short_name).unique()
        yield f"encoder: {short_name(encoder)} (the paper has {listed(list(names))})"
    for axis, theirs in {**paper.tested_on, **claim.tested_on}.items():
        if set(ours := _names(done, axis)) != set(theirs):
            yield f"{_NOUNS[axis]}: {listed(ours)} (the paper has {listed(theirs)})"
    if set(repeats := done.groupby("cell").size()) != {paper.runs}:
        yield f"{between(repeats, 'run')} of each method (the paper has {paper.runs})"
    for recipe in set(pairs["recipe"]) - {"published"}:
        yield f"the {recipe} recipe in place of the paper's training settings"
    yield from _caveats(claim, pairs, report, paper.left_open)


def own_setting(claim: OwnClaim, pairs: pd.DataFrame, report: Report) -> Iterator[str]:
    if not pairs.empty:
        if encoders := list(filter(None, pairs["encoder"].map(short_name).unique())):
            yield f"encoder: {listed(encoders)}"
        for axis in ("dataset", "baseline", "size"):
            yield f"{_NOUNS[axis]}: {listed(_names(pairs, axis))}"
        yield from _caveats(claim, pairs, report)


def names_on(pairs: pd.DataFrame, axis: str) -> pd.Series:
    if axis == "dataset":
        return as_published(pairs[axis])
    return pairs[axis].map(lambda value: value if isinstance(value, str) else f"{value:g}")


def _names(pairs: pd.DataFrame, axis: str) -> list[str]:
    """Sizes come out in order, and names keep theirs."""
    return sorted(names_on(pairs, axis).unique(), key=size_order)


def _has_other_encoder(pairs: pd.DataFrame, paper: Paper) -> pd.Series:
    """A baseline that reads GloVe vectors has no encoder; without them it has a substitute."""
    theirs = set(paper.figures[_MODEL].itertuples(index=False))
    ours = zip(as_published(pairs["dataset"]), pairs["baseline"], pairs["encoder"], strict=True)
    same = [model in theirs or (*model[:2], "GloVe") in theirs for model in ours]
    return ~pd.Series(same, pairs.index, dtype=bool)


def _caveats(
    claim: Claim | OwnClaim, pairs: pd.DataFrame, report: Report, left_open: Collection[str] = ()
) -> Iterator[str]:
    if lost := int(pairs["difference"].isna().sum()):
        yield f"{len(pairs) - lost} of the {len(pairs)} planned pairs of runs finished"
    if claim.measure == "perturbed":
        for small in small_sets(report).merge(pairs[["study"]].drop_duplicates()).itertuples():
            sentences = counted(small.sentences, "sentence")
            yield f"{small.test_set} of {small.dataset} left out, as it has only {sentences}"
    ours, rivals = pairs["dev_sentences"].max(), pairs["dev_sentences_rival"].max()
    if ours != rivals:
        yield f"dev sentences: {ours:,} for the claimed method and {rivals:,} for its rival"
    used = pairs[_USED].drop_duplicates().itertuples()
    yield from dict.fromkeys(words for row in used for words in _departures(row, report, left_open))


def _departures(used: Row, report: Report, left_open: Collection[str]) -> dict[str, Scope]:
    """Give each way in which a study departs from a paper, with the closest scope it allows."""
    study, corpus = report.about.studies[used.study], report.about.datasets[used.dataset]
    found: dict[str, Scope] = {}
    if used.decoder != DEFAULT_DECODER:
        found[f"the {used.decoder} decoder"] = "elsewhere"
    # The precision changes the rounding of numbers, and not the method.
    if changed := [name for name in study.overrides if name not in ("precision", *left_open)]:
        found[f"settings changed from the recipe: {listed(changed)}"] = "elsewhere"
    if chosen := [name for name in study.overrides if name in left_open]:
        found[f"our choice of settings that the paper leaves open: {listed(chosen)}"] = "paper"
    if used.test_set == "dev":
        found["scored on dev data"] = "elsewhere"
    if sample := study.test_samples.get(used.dataset):
        found[f"a sample of {sample:,} test sentences"] = "near"
    if study.hidden:
        found[f"{listed(study.hidden)} hidden from training"] = "elsewhere"
    if used.baseline in study.substitutes:
        found[f"in {used.baseline}, {study.substitutes[used.baseline]}"] = "near"
    if corpus.demonstration:
        found[f"{used.dataset} is a {DEMONSTRATION}"] = "elsewhere"
    elif corpus.alias:
        found[f"{used.dataset} stands for another corpus"] = "elsewhere"
    for made in matching(report.tables["test-sets"], used, TEST_SET).itertuples():
        if made.stand_ins or not made.engine.startswith("TextFlint"):
            stand_ins = f" with stand-ins ({made.stand_ins})" if made.stand_ins else ""
            found[f"the {made.test_set} test set made by engine {made.engine}{stand_ins}"] = "near"
    if used.folds:
        found["cross-validated"] = "elsewhere"
    return found
