"""Averages each cell's score over units, with its standard error and 95% interval."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from outclass.harness.experiment.cell import CLEAN, EXTERNAL
from outclass.reporting import text
from outclass.reporting.analysis.comparisons import CORRECTED, against_reference
from outclass.reporting.estimation.means import estimates
from outclass.reporting.report import Section
from outclass.reporting.schemas import INTERVAL, SCORE, SCORED, SETUP, typed
from outclass.reporting.selection import (
    CURVE,
    STRATUM,
    first,
    grouped,
    matching,
    reference_of,
    sorted_sizes,
    split,
    trained,
)
from outclass.reporting.views import Styled, View

COLUMNS = SCORE | {"n": int, "mean": float, "se": float} | INTERVAL | SETUP
COLUMNS |= typed(int, "planned", "units", "train_sentences", "dev_sentences")
SOURCES = ["runs"]


def compute(runs: pd.DataFrame) -> pd.DataFrame:
    # A run that did not finish may not know its sample, so the others speak for it.
    ok = runs["status"] == "ok"
    sized = runs[ok == grouped(runs.assign(ok=ok), *SCORED)["ok"].transform("max")]
    samples = grouped(sized, *SCORED).agg({"train_sentences": "mean", "dev_sentences": "max"})
    planned = grouped(runs, *SCORED).agg(planned=("run_key", "size"))
    return estimates(runs, SCORED, runs).merge(planned).merge(samples.round())


def views(section: Section) -> Iterator[View]:
    noted = section.tables["runs"].query("status == 'ok' and note != ''")
    remarks = grouped(noted, *SCORED).agg(remarks=("note", "size"))
    cells = section.unperturbed("summary").merge(remarks, "left", on=SCORED)
    for (test_set, metric), group in grouped(cells, "test_set", "metric"):
        yield _scores(section, group, test_set, metric)


def _scores(section: Section, cells: pd.DataFrame, test_set: str, metric: str) -> View:
    sizes, ours = sorted_sizes(cells["size"]), trained(cells)
    same_runs, one_size = ours["planned"].nunique() == 1, ours["size"].nunique() == 1
    gains = against_reference(section, test_set, metric)
    header, caption = (
        [f"Head / {section.size_heading.lower()}", *sizes],
        _caption(section, ours, test_set),
    )
    if one_size:
        header = ["Head", text.metric_title(metric), "95% interval"]
    if len(gains):
        header += ["Against", "Difference", "Corrected p"]
        caption += " Differences are paired and in points; their p-values have Holm's correction."
    if section.folds:
        caption += f" {CORRECTED}"
    if len(ours) < len(cells):
        caption += " External rows score another tool's predictions, and are not ranked."
    rows, blocks = [], []
    for block, stratum in grouped(cells.assign(place=_places(ours)), *STRATUM):
        for curve in split(stratum, [*CURVE, "size"] if one_size else CURVE):
            cell = first(curve)
            scores = {c.size: _score(c, same_runs, not one_size) for c in curve.itertuples()}
            row: list[str | Styled] = [section.method(cell), *(scores.get(s, "") for s in sizes)]
            if one_size:
                name = replace(
                    section.method(cell), text=section.naming.beside(cell, first(ours).size)
                )
                row = [name, scores[cell.size], text.interval(cell) or text.ABSENT]
            rows.append(row + (_gain(section, matching(gains, cell, SCORED)) if len(gains) else []))
            blocks.append(block)
    return View(
        f"{text.metric_title(metric)} on {section.place(test_set)}",
        header,
        rows,
        caption,
        details="" if one_size else "Under each mean is its 95% interval.",
        blocks=blocks,
        folded=test_set not in CLEAN or metric != section.corpus.metric,
        export=f"{test_set} {metric} scores",
    )


def _gain(section: Section, comparisons: pd.DataFrame) -> list[str | Styled]:
    if comparisons.empty:
        return ["", "", ""]
    row = first(comparisons)
    setup = ["entity_share"] if row.baseline == EXTERNAL else section.naming.varying
    against = section.naming.method(reference_of(row), omit=setup)
    lost = text.completed(row, "pair") if row.n < row.planned else ""
    difference = Styled(text.points(row.difference, signed=True), warning=lost)
    return [against, difference, text.p_value(row.p_holm)]


def _places(cells: pd.DataFrame) -> pd.Series:
    """The highest mean in a stratum has place 1 and the next 2, unless all are tied."""
    stratum = cells.round({"mean": 9}).groupby(["size", *STRATUM])["mean"]
    return stratum.rank(method="dense", ascending=False).where(stratum.transform("nunique") > 1)


def _caption(section: Section, cells: pd.DataFrame, test_set: str) -> str:
    where, errors = f"the {test_set} set", "corrected" if section.folds else "bootstrap"
    if section.folds and test_set in CLEAN:
        where = f"the held-out folds of {section.folds}-fold cross-validation"
    size, *others = cells["size"].unique()
    sized = f"by number of {text.size_unit(size)}" if others else f"with {text.training_size(size)}"
    caption = (
        f"Means of {text.between(cells['planned'], 'run')} on {where} in percent, {sized}. "
        f"Subscripts are {errors} standard errors. Among methods of one size, entity share and "
        "recipe, the highest mean is bold and the second underlined; neither is a proven lead."
    )
    if not (tuning := section.tables["tuning"]).empty:
        caption += f" Each tuned head's settings were chosen from {section.tuning_effort}."
    if (dev := cells["dev_sentences"].max()) > max(tuning["dev_sentences"], default=0):
        caption += f" Training also used up to {text.counted(dev, 'dev sentence')}."
    return caption


def _score(cell: text.Row, same_runs: bool, with_interval: bool) -> Styled:
    details, warnings = [text.interval(cell)] * with_interval, []
    if cell.n < cell.planned:
        warnings.append(text.completed(cell, "run"))
    elif not same_runs:
        details.append(text.completed(cell, "run"))
    if cell.dev_sentences:
        details.append(f"+ {cell.dev_sentences:,} dev")
    if cell.remarks > 0:
        warnings.append(text.counted(int(cell.remarks), "remark"))
    return Styled(
        text.points(cell.mean),
        text.joined(*details, by=" · "),
        text.joined(*warnings, by=" · "),
        strong=cell.place == 1,
        underlined=cell.place == 2,
        subscript="" if math.isnan(cell.se) else text.points(cell.se),
    )
