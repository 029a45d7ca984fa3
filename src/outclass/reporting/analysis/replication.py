"""Sets each figure in a paper's tables beside our estimate from the closest runs."""

import pandas as pd

from outclass.harness.experiment.claims import PAPERS
from outclass.reporting.about import About
from outclass.reporting.analysis.claims.scope import SCOPES, scopes
from outclass.reporting.estimation.means import estimates
from outclass.reporting.papers import Paper, as_published, read_paper
from outclass.reporting.report import Report
from outclass.reporting.schemas import INTERVAL, TESTED, typed
from outclass.reporting.selection import grouped
from outclass.reporting.tables import make_table

_FIGURE = ["dataset", "baseline", "head", "variant", "size", "test_set", "measure", "label"]
_WORDS = ["reading", "study", "encoder", "scope"]
COLUMNS = typed(str, "paper", "source", *_FIGURE, "note") | typed(float, "published", "error")
COLUMNS |= {"ours": float} | INTERVAL | typed(int, "n", "planned") | typed(str, *_WORDS)
SOURCES = ["about", "runs", "summary", "per-label", "confusion-areas", "test-sets"]


def compute(about: About, *tables: pd.DataFrame) -> pd.DataFrame:
    """A paper has rows only if a study that tests its claims plans runs for one of its figures."""
    report = Report(about, dict(zip(SOURCES[1:], tables, strict=True)))
    named = {paper for study in about.studies.values() for paper in study.claims}
    if not named or report.tables["runs"].empty:
        return make_table("replication", [])
    ours = _measured(report)
    rows = pd.concat(_beside(read_paper(name), ours, report) for name in PAPERS if name in named)
    rows = rows[rows.groupby("paper")["planned"].transform("count") > 0]
    return rows.fillna(dict.fromkeys(_WORDS, "") | {"n": 0, "planned": 0})


def _measured(report: Report) -> pd.DataFrame:
    """Give each planned cell a row for each measure that it has so far, or else for its score."""
    runs = report.tables["runs"]
    cells = report.official("summary").assign(label="", measure="score")
    plans = cells[[*TESTED, "planned"]].merge(grouped(runs, *TESTED)["folds"].max())
    labels, areas = report.tables["per-label"], report.tables["confusion-areas"]
    areas = areas[areas["group"] == "all"]
    values = pd.concat(
        [
            labels.assign(measure="precision", value=labels["precision"]),
            areas.assign(measure="confusion", value=areas["p_confusion"], label=""),
        ]
    )
    details = estimates(values, [*TESTED, "measure", "label"], runs)
    ours = pd.concat([cells[list(details)], details]).merge(plans, on=list(TESTED))
    return ours.rename(columns={"mean": "ours"})


def _beside(paper: Paper, ours: pd.DataFrame, report: Report) -> pd.DataFrame:
    about = report.about
    studies = [name for name, s in about.studies.items() if paper.name in s.claims and not s.hidden]
    ours = ours[ours["study"].isin(studies) & (ours["entity_share"] == "")]
    ours = ours[(ours["recipe"] == "published") & (ours["decoder"] == "greedy")]
    ours = ours[
        ~ours["dataset"].isin([n for n, dataset in about.datasets.items() if dataset.alias])
    ]
    is_reading = ours["variant"].isin(paper.readings)
    ours = ours.assign(
        scope=scopes(ours, paper, {}, report),
        dataset=as_published(ours["dataset"]),
        reading=ours["variant"].where(is_reading, ""),
        variant=ours["variant"].mask(is_reading, ""),
    )
    figures = paper.figures.drop(columns="encoder").rename(columns={"value": "published"})
    figures = figures.assign(place=range(len(figures)))

    # A score has its row from the start. Any other measure is only planned until a run has it.
    kind = figures["measure"].replace("perturbed", "score")
    made = figures.assign(kind=kind).merge(ours.rename(columns={"measure": "kind"}))
    cell = [axis for axis in _FIGURE if axis not in ("measure", "label")]
    plans = ours.loc[ours["measure"] == "score", [*cell, *_WORDS, "planned"]]
    rows = pd.concat([made, figures.merge(plans).assign(n=0)])
    rows = rows.assign(rank=rows["scope"].map(SCOPES.index), idle=rows["n"] == 0)
    rows = rows.sort_values(["idle", "rank", "n"], ascending=[True, True, False], kind="stable")
    rows = rows.drop_duplicates(["place", "reading"])
    unplanned = figures[~figures["place"].isin(rows["place"])]
    return pd.concat([rows, unplanned]).sort_values(["place", "reading"])
