"""Mean scores: a row for each method, a column for each training size.

With one size there is room for more: each method's interval, and its gain on the reference.
"""

import math
from collections.abc import Iterator

import pandas as pd

from outclass.experiment.cell import CELL, CLEAN, EXTERNAL, METHOD, RIVALRY
from outclass.reporting import wording
from outclass.reporting.stored import Part, Study
from outclass.reporting.views.comparisons import CORRECTED, against_reference, method_of
from outclass.reporting.views.grid import Entry, Grid, changes
from outclass.reporting.views.tuning import tuning_effort
from outclass.reporting.wording import Row

DECIMALS = 9  # means that agree this far are tied
GAIN = ["Against", "Difference", "Corrected p"]


def score_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        cells = part.unperturbed("summary").merge(_remarks(part), on=CELL, how="left")
        for (test_set, metric), group in cells.groupby(["test_set", "metric"], sort=False):
            yield _grid(part, group, test_set, metric)


def _remarks(part: Part) -> pd.DataFrame:
    runs = part.table("runs")
    noted = runs[(runs["status"] == "ok") & (runs["note"] != "")]
    return noted.groupby(CELL).size().reset_index(name="remarks")


def _grid(part: Part, cells: pd.DataFrame, test_set: str, metric: str) -> Grid:
    sizes = wording.sorted_sizes(cells["size"])
    trained = wording.trained(cells)
    same_runs = trained["planned"].nunique() == 1
    one_size = trained["size"].nunique() == 1
    gains = against_reference(part, test_set, metric) if one_size else {}
    header, caption = ["Head / sentences", *sizes], _caption(part, trained, test_set)
    if one_size:
        name = wording.capitalised(wording.metric_name(metric))
        header = ["Head", name, "95% interval", *(GAIN if gains else [])]
    if gains:
        caption += " Differences are paired and in points; their p-values have Holm's correction."
    if part.folds:
        caption += f" {CORRECTED}"
    if len(trained) < len(cells):
        caption += " External rows score another tool's predictions, and are not ranked."
    rows, blocks = [], []
    row_axes = [*METHOD, "encoder", *(["size"] if one_size else [])]
    for block, rivals in cells.assign(place=_places(trained)).groupby(RIVALRY, sort=False):
        for _, curve in rivals.groupby(row_axes, sort=False):
            first = next(curve.itertuples())
            scores = {c.size: _score(c, same_runs, not one_size) for c in curve.itertuples()}
            if one_size:
                name = part.naming.beside(first, trained["size"].iloc[0])
                row = [scores[first.size], Entry(wording.interval(first) or wording.ABSENT)]
            else:
                name = part.naming.method(first)
                row = [scores.get(size, Entry("")) for size in sizes]
            if gains:
                gain = gains.get(method_of(first))
                row += _gain(part, gain if gain and gain.size == first.size else None)
            rows.append([Entry(name, head=first.head), *row])
            blocks.append(block)
    where = part.dataset if test_set in CLEAN else f"{part.dataset}, {test_set}"
    return Grid(
        title=f"{wording.capitalised(wording.metric_name(metric))} on {where}",
        header=header,
        rows=rows,
        caption=caption,
        details="" if one_size else "Under each mean is its 95% interval.",
        breaks=changes(blocks),
        folded=test_set not in CLEAN or metric != part.about.metric,
        part=part,
        export=part.file_name(test_set, metric, "scores"),
    )


def _gain(part: Part, comparison: Row | None) -> list[Entry]:
    if comparison is None:
        return [Entry("")] * len(GAIN)
    variant = comparison.reference_variant
    against = comparison.reference + (f" ({variant})" if variant else "")
    if comparison.baseline == EXTERNAL:
        against = part.naming.reference(comparison)
    lost = wording.completed(comparison, "pair") if comparison.n < comparison.planned else ""
    return [
        Entry(against),
        Entry(wording.points(comparison.difference, signed=True), warning=lost),
        Entry(wording.p_value(comparison.p_holm)),
    ]


def _places(cells: pd.DataFrame) -> pd.Series:
    """1 for the highest mean among rivals, 2 for the next. None where all are tied."""
    rivals = cells.round({"mean": DECIMALS}).groupby(["size", *RIVALRY])["mean"]
    return rivals.rank(method="dense", ascending=False).where(rivals.transform("nunique") > 1)


def _caption(part: Part, cells: pd.DataFrame, test_set: str) -> str:
    runs = wording.between(cells["planned"], "run")
    where, errors = f"the {test_set} set", "bootstrap"
    if part.folds:
        errors = "corrected"
        if test_set in CLEAN:
            where = f"the held-out folds of {part.folds}-fold cross-validation"
    size, *others = cells["size"].unique()
    sized = "by number of" if others else f"with {size}"
    caption = (
        f"Means of {runs} on {where} in percent, {sized} training sentences. "
        f"Subscripts are {errors} standard errors. Among methods of one size, entity share and "
        "recipe, the highest mean is bold and the second underlined; neither is a proven lead."
    )
    tuning = part.table("tuning")
    if not tuning.empty:
        caption += f" {tuning_effort(tuning)}"
    if (dev := cells["dev_sentences"].max()) > max(tuning["dev_sentences"], default=0):
        caption += f" Training also used up to {wording.counted(dev, 'dev sentence')}."
    return caption


def _score(cell: Row, same_runs: bool, with_interval: bool) -> Entry:
    details = [wording.interval(cell)] if with_interval else []
    warnings = []
    if cell.n < cell.planned:
        warnings.append(wording.completed(cell, "run"))
    elif not same_runs:
        details.append(wording.completed(cell, "run"))
    if cell.dev_sentences:
        details.append(f"+ {cell.dev_sentences:,} dev")
    if cell.remarks > 0:
        warnings.append(wording.counted(int(cell.remarks), "remark"))
    return Entry(
        wording.points(cell.mean),
        " · ".join(filter(None, details)),
        " · ".join(warnings),
        strong=cell.place == 1,
        underlined=cell.place == 2,
        subscript="" if math.isnan(cell.se) else wording.points(cell.se),
    )
