"""For an experiment without claims, says which method to use and which command trains it."""

import shlex

import pandas as pd

from outclass.harness.experiment.cell import AXES, EXTERNAL
from outclass.reporting.estimation.pooling import ROUNDING
from outclass.reporting.page import rankings
from outclass.reporting.report import Report, Section
from outclass.reporting.selection import at_largest_size, best_first, matching, trained
from outclass.reporting.text import Row, joined, metric_name, points

_FLAGS = ["dataset", "study", "baseline", "head", "variant", "encoder"]  # `outclass fit` has these.


def leading_section(report: Report) -> Section | None:
    """Prefer the first comparison on the user's own data, and on plain samples."""

    def merit(section: Section) -> tuple[bool, ...]:
        cells = _finalists(section)
        plain = not section.design.hidden and (cells["entity_share"] == "").all()
        return section.corpus.own, plain, len(cells) > 1

    return max((s for s in report.sections if len(_finalists(s))), key=merit, default=None)


def advise(section: Section) -> tuple[list[str], str]:
    """Give at most five sentences, and the command that the last of them introduces, if any."""
    cells, name = _finalists(section), section.naming.rival
    best, *rivals = cells.itertuples()
    tools = _tools(section, best).itertuples()
    leads = joined(_lead(section, best, rivals), _lead(section, best, list(tools)), by=" ")
    sentences = [winner(section), *[leads] * bool(leads)]
    sentences += rankings.universum_recall(section, best, defined=True)
    sentences += rankings.size_trend(section, best)
    if not (chosen := _to_fit(section, cells)):
        return sentences, ""
    if _cannot_measure_rejection(section):
        reason = (
            f"No example is labelled “{section.corpus.universum}”, so these scores favour methods "
            f"that never give that answer; until you label some, use {name(chosen)}"
        )
    elif chosen.Index != best.Index:
        reason = f"Of the methods that one command can train and save, use {name(chosen)}"
    else:
        reason = f"Use {name(chosen)}"
    if len(cells) > 1 and not section.folds and chosen.test_set == "test":
        reason += " (picked on the test set, so expect a slightly lower score on new data)"
    sentences.append(f"{reason}, which this command trains and saves:")
    return sentences, _command(section.report, chosen)


def _lead(section: Section, best: Row, rivals: list[Row]) -> str:
    """Tell the lead over the first of the rivals that `best` was tested against."""
    for rival, row in zip(rivals, rankings.against(section, best, rivals), strict=True):
        if row:
            lead = rankings.lead(section.naming.rival(rival), row)
            return joined(lead, *rankings.at_other_sizes(section, row), by=" ")
    return ""


def _tools(section: Section, best: Row) -> pd.DataFrame:
    """Give the other tools that were trained on as much as `best`, the strongest first."""
    tools = section.headline("summary").query("n > 0 and baseline == @EXTERNAL")
    return best_first(matching(tools[tools.index != best.Index], best, ["size", "entity_share"]))


def by_corpus(report: Report, leading: Section | None) -> list[Section]:
    """Give a section with scores for each corpus, the leading one first. Test scores go first."""
    sections = {leading.dataset: leading} if leading else {}
    for section in sorted(report.sections, key=lambda section: section.is_scored_on_dev):
        if len(_finalists(section)):
            sections.setdefault(section.dataset, section)
    return list(sections.values())


def _finalists(section: Section) -> pd.DataFrame:
    """Give the methods at the largest size and one entity share, the best first."""
    cells = trained(section.headline("summary").query("n > 0"))
    return best_first(at_largest_size(cells[cells["entity_share"] == cells["entity_share"].min()]))


def winner(section: Section) -> str:
    cells, verb = _finalists(section), "scored"
    best = next(cells.itertuples())
    if len(cells) > 1:
        methods = f"{len(cells)} methods" + " that outclass trained" * any(
            _tools(section, best)["n"]
        )
        tied = (best.mean - cells["mean"] < ROUNDING).sum() > 1
        verb = f"{'tied for' if tied else 'had'} the highest score of {methods}:"
    where = f"On the {best.test_set} set of"
    if section.folds:
        where = f"In {section.folds}-fold cross-validation on"
    details = [f"study {section.study_name}"] * (
        len(section.report.about.studies) > 1
    ) + section.caveats
    where += f" {section.name}" + (f" ({'; '.join(details)})" if details else "")
    return (
        f"{where}, with {rankings.training_set(best)}, {section.naming.rival(best)} {verb} "
        f"{metric_name(best.metric)} {points(best.mean)}% ({rankings.spread(best)})."
    )


def _cannot_measure_rejection(section: Section) -> bool:
    recall = section.clean("universum-summary")["recall"]
    return bool(section.corpus.universum) and len(recall) > 0 and bool(recall.isna().all())


def _to_fit(section: Section, cells: pd.DataFrame) -> Row | None:
    about = section.report.about
    if not (section.corpus.own and about.file):
        return None
    ensembles = [name for name, settings in about.variants.items() if "ensemble" in settings]
    cells = cells[
        (cells["baseline"] != EXTERNAL)
        & ~cells["head"].isin(about.relabelling_heads)
        & ~cells["variant"].isin(ensembles)
    ]
    if _cannot_measure_rejection(section):
        cells = cells[cells["head"] == section.design.reference]
    if not section.folds or _cannot_measure_rejection(section):
        # `fit` has no flag for a recipe or a decoder. Without validation scores it takes the first.
        cells = cells[cells.index.isin(cells.sort_index().drop_duplicates(_FLAGS).index)]
    return next(cells.itertuples(), None)


def _command(report: Report, chosen: Row) -> str:
    """Name the head, and add those other flags that leave fewer cells to choose from."""
    cells = report.tables["summary"][AXES].query("baseline != @EXTERNAL")
    file = f"./{report.about.file}" if report.about.file.startswith("-") else report.about.file
    words = ["outclass", "fit", file]
    for flag in _FLAGS:
        alike = cells[flag] == getattr(chosen, flag)
        if flag == "head" or not alike.all():
            words += [f"--{flag}", getattr(chosen, flag)]
        cells = cells[alike]
    return shlex.join([*words, "--out", "model"])
