"""For an experiment without claims: which method to use, and the command that trains it."""

import shlex

import pandas as pd

from outclass.harness.experiment.cell import AXES, EXTERNAL
from outclass.reporting.analysis.phrases import counted
from outclass.reporting.page import wording
from outclass.reporting.page.facets import STRATUM, Facet, Report, at_largest_size
from outclass.reporting.page.rankings import (
    lead,
    meetings,
    size_trend,
    training_set,
    universum_recall,
)
from outclass.reporting.page.rows import SummaryRow

_FLAGS = ["dataset", "study", "baseline", "head", "variant", "encoder"]  # of `outclass fit`


def leading_facet(report: Report) -> Facet | None:
    """The first comparison on the user's own data, and on plain samples, as far as there is one."""

    def merit(facet: Facet) -> tuple[bool, ...]:
        cells = _finalists(facet)
        plain = not facet.study.about.hidden and (cells["entity_share"] == "").all()
        return facet.about.own, plain, len(cells) > 1

    facets = [facet for study in report.studies() for facet in study.facets()]
    return max((one for one in facets if len(_finalists(one))), key=merit, default=None)


def advise(facet: Facet) -> tuple[list[str], str]:
    """At most five sentences, and the command that the last of them introduces, if any."""
    cells = _finalists(facet)
    best, *rivals = cells.itertuples()
    sentences = [_winner(facet, cells, best)]
    met = meetings(facet, best)
    if closest := next((one for one in rivals if _name(facet, one) in met), None):
        sentences.append(lead(_name(facet, closest), met[_name(facet, closest)]))
    sentences += [*universum_recall(facet, best, defined=True), *size_trend(facet, best)]
    if not (chosen := _to_fit(facet, cells)):
        return sentences, ""
    name = _name(facet, chosen)
    if _cannot_measure_rejection(facet):
        reason = (
            f"No example is labelled “{facet.about.universum}”, so these scores favour methods "
            f"that never give that answer; until you label some, use {name}"
        )
    elif chosen.Index != best.Index:
        reason = f"Of the methods that one command can train and save, use {name}"
    else:
        reason = f"Use {name}"
    if len(cells) > 1 and not facet.folds and chosen.test_set == "test":
        reason += " (picked on the test set, so expect a slightly lower score on new data)"
    return [*sentences, f"{reason}, which this command trains and saves:"], _command(facet, chosen)


def other_corpora(leading: Facet) -> list[str]:
    """For each further corpus, the winner of its first study."""
    facets: dict[str, Facet] = {}
    for facet in (facet for study in leading.study.report.studies() for facet in study.facets()):
        if facet.dataset != leading.dataset and len(_finalists(facet)):
            facets.setdefault(facet.dataset, facet)
    ranked = ((facet, _finalists(facet)) for facet in facets.values())
    return [_winner(facet, cells, next(cells.itertuples())) for facet, cells in ranked]


def _finalists(facet: Facet) -> pd.DataFrame:
    """The methods at the largest size and one entity share, the best first."""
    cells = wording.trained(facet.headline("summary").query("n > 0"))
    cells = at_largest_size(cells[cells["entity_share"] == cells["entity_share"].min()])
    return cells.sort_values("mean", ascending=False, kind="stable")


def _name(facet: Facet, cell: SummaryRow) -> str:
    return facet.naming.method(cell, omit=STRATUM[:1])


def _winner(facet: Facet, cells: pd.DataFrame, best: SummaryRow) -> str:
    tied = int((best.mean - cells["mean"] < wording.TIED).sum())
    verb = "scored"
    if len(cells) > 1:
        verb = f"{'tied for' if tied > 1 else 'had'} the highest score of {len(cells)} methods:"
    where = f"In {facet.folds}-fold cross-validation" if facet.folds else ""
    where = f"{where} on" if where else f"On the {best.test_set} set of"
    details = [f"study {facet.study.name}"] * (len(facet.study.report.studies()) > 1)
    details += facet.naming.setting
    study = f" ({'; '.join(details)})" if details else ""
    spread = f"95% interval {wording.interval(best)}; " if wording.interval(best) else ""
    runs = wording.completed(best, "run") if best.n < best.planned else counted(best.n, "run")
    return (
        f"{where} {facet.dataset}{study}, with {training_set(best)}, {_name(facet, best)} {verb} "
        f"{wording.metric_name(best.metric)} {wording.points(best.mean)}% ({spread}{runs})."
    )


def _cannot_measure_rejection(facet: Facet) -> bool:
    recall = facet.clean("universum-summary")["recall"]
    return bool(facet.about.universum) and len(recall) > 0 and bool(recall.isna().all())


def _to_fit(facet: Facet, cells: pd.DataFrame) -> SummaryRow | None:
    about = facet.study.report.about
    if not (facet.about.own and about.file):
        return None
    ensembles = [name for name, settings in about.variants.items() if "ensemble" in settings]
    cells = cells[
        (cells["baseline"] != EXTERNAL)
        & ~cells["head"].isin(about.relabelling_heads)
        & ~cells["variant"].isin(ensembles)
    ]
    if _cannot_measure_rejection(facet):
        cells = cells[cells["head"] == facet.study.about.reference]
    if not facet.folds or _cannot_measure_rejection(facet):
        # `fit` has no flag for a recipe or a decoder. Without validation scores it takes the first.
        cells = cells[cells.index.isin(cells.sort_index().drop_duplicates(_FLAGS).index)]
    return next(cells.itertuples(), None)


def _command(facet: Facet, chosen: SummaryRow) -> str:
    """With the head, and those other flags that leave fewer cells to choose from."""
    report = facet.study.report
    cells = report.tables["summary"][AXES].query("baseline != @EXTERNAL")
    file = f"./{report.about.file}" if report.about.file.startswith("-") else report.about.file
    words = ["outclass", "fit", file]
    for flag in _FLAGS:
        alike = cells[flag] == getattr(chosen, flag)
        if flag == "head" or not alike.all():
            words += [f"--{flag}", getattr(chosen, flag)]
        cells = cells[alike]
    return shlex.join([*words, "--out", "model"])
