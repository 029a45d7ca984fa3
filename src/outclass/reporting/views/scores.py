"""Mean scores: a row for each method, a column for each training size."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from outclass.evaluation.cells import CELL, CLEAN
from outclass.reporting import wording
from outclass.reporting.stored import Part, Study
from outclass.reporting.views.grid import Entry, Grid
from outclass.reporting.wording import Row

CAPTION = "Means in percent, with 95% intervals. Bold marks the highest mean, not a proven lead."


def score_grids(study: Study) -> Iterator[Grid]:
    for part in study.parts():
        cells = part.table("summary").merge(_remarks(part), on=CELL, how="left")
        for (test_set, metric), group in cells.groupby(["test_set", "metric"], sort=False):
            yield _grid(part, group, test_set, metric)


def _remarks(part: Part) -> pd.DataFrame:
    runs = part.table("runs")
    noted = runs[(runs["status"] == "ok") & (runs["note"] != "")]
    return noted.groupby(CELL).size().reset_index(name="remarks")


def _grid(part: Part, cells: pd.DataFrame, test_set: str, metric: str) -> Grid:
    sizes = wording.sorted_sizes(cells["size"])
    rivals = cells.groupby(["size", "entity_share"])["mean"]
    highest = (cells["mean"] == rivals.transform("max")) & (rivals.transform("nunique") > 1)
    rows: dict[Entry, dict[str, Entry]] = defaultdict(dict)
    for cell in cells.assign(highest=highest).itertuples():
        rows[Entry(part.naming.method(cell), head=cell.head)][cell.size] = _score(cell)
    where = part.dataset if test_set in CLEAN else f"{part.dataset}, {test_set}"
    return Grid(
        title=f"{wording.capitalised(wording.metric_name(metric))} on {where}",
        header=["Head", *(f"{size} sentences" for size in sizes)],
        rows=[
            [name, *(scores.get(size, Entry("")) for size in sizes)]
            for name, scores in rows.items()
        ],
        caption=CAPTION,
        folded=test_set not in CLEAN or metric != part.about.metric,
        part=part,
    )


def _score(cell: Row) -> Entry:
    runs = wording.completed(cell, "run")
    details = [wording.interval(cell)]
    warnings: list[str] = []
    (details if cell.n == cell.planned else warnings).append(runs)
    if cell.dev_sentences:
        details.append(f"+ {wording.counted(cell.dev_sentences, 'dev sentence')}")
    if cell.remarks > 0:
        warnings.append(wording.counted(int(cell.remarks), "remark"))
    detail = " · ".join(filter(None, details))
    return Entry(wording.points(cell.mean), detail, " · ".join(warnings), cell.highest)
