"""Made-up runs, and reports stored from them."""

from itertools import product

import numpy as np

from outclass.harness.experiment.cell import parse_variant
from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.about import About, read_about, write_about
from outclass.reporting.analysis import compute
from outclass.reporting.report import Report
from outclass.reporting.schemas import STATISTICS, WITHOUT_PART, statistic
from outclass.reporting.stored import read_report
from outclass.reporting.tables import make_table, read_table, write_table

AGAINST_SOFTMAX = [Contrast("curve", {}, {"head": "softmax"})]
RUN = {
    "study": "curve",
    "dataset": "notes",
    "baseline": "tagger",
    "size": "20",
    "test_set": "test",
    "metric": "f1",
    "recipe": "tuned",
    "encoder": "small-encoder",
    "variant": "",
    "entity_share": "",
    "train_sentences": 20,
    "dev_sentences": 0,
}


def cell(head, values, seeds=1, **axes):
    """A run for each value, `seeds` to a partition. None is a failed run."""
    rows = []
    for index, value in enumerate(values):
        partition, seed = divmod(index, seeds)
        key = "-".join(map(str, [head, *(v for k, v in axes.items() if k != "metric"), index]))
        row = RUN | {"head": head, "partition": partition, "seed": seed, "run_key": key}
        if value is None:
            row |= {"value": np.nan, "status": "failed", "note": "out of memory"}
        else:
            row |= {"value": value, "status": "ok", "note": ""}
        rows.append(row | axes)
    return rows


def runs(*cells):
    return make_table("runs", [row for rows in cells for row in rows])


def jackknife(table, right):
    """For runs that get the first `right(run)` of 30 sentences right, each a part of its own."""
    rows = []
    for run in table.to_dict("records"):
        answers = np.arange(30) < right(run)
        changes = (answers.sum() - answers) / 29 - answers.mean()
        rows.append(run | {"measure": "score"} | dict(zip(WITHOUT_PART, changes, strict=True)))
    return make_table("jackknife", rows)


def grid(heads, partitions=3, **axes):
    """Cells for every combination of the axes' values, whose scores rise with the size."""
    rng = np.random.default_rng(0)
    cells = []
    for (rank, head), *values in product(enumerate(heads), *axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        sentences = int(chosen.get("size", "20").replace("all", "2400").replace("-shot", "0"))
        level = 0.8 - 2 / sentences**0.5 + 0.015 * rank + rng.normal(0, 0.02)
        scores = rng.normal(level, 0.012, partitions)
        cells.append(cell(head, scores, train_sentences=sentences, **chosen))
    return cells


def store(folder, table, demonstration=False, metric="f1", contrasts=(), **about):
    studies = list(table["study"].unique())
    dataset = {"task": "ner", "metric": metric, "universum": "O", "demonstration": demonstration}
    dataset |= {"terms": "CC BY 4.0", "credit": "The Notes Project", "sentences": {"train": 2400}}
    described = {
        "name": "made-up",
        "studies": {study: {"reference": "softmax"} for study in studies},
        "datasets": dict.fromkeys(table["dataset"], dataset),
    }
    contrasts = [*(Contrast(study, {}, {"head": "softmax"}) for study in studies), *contrasts]
    variants = {name: parse_variant(name) for name in table["variant"].unique()}
    write_about(
        folder / "tables", About(**described | about, contrasts=contrasts, variants=variants)
    )
    return add_table(folder, "runs", table.to_dict("records"))


def add_table(folder, name, rows):
    """Also brings the summaries of that table up to date."""
    write_table(folder / "tables", name, make_table(name, rows))
    wanted = [
        s for s in STATISTICS if s not in ("claims", "published", "robustness", "replication")
    ]
    return update(folder, *(table for table in wanted if name in statistic(table).SOURCES))


def update(folder, *names):
    tables = folder / "tables"
    for name in names:
        sources = {s: read_table(tables, s) for s in statistic(name).SOURCES if s != "about"}
        write_table(tables, name, compute(name, Report(read_about(tables), sources)))
    return folder


def section_of(folder):
    (section,) = read_report(folder).sections
    return section


def shown(draw, folder):
    """Give the figures, or the views that have rows, of all sections."""
    found = (item for section in read_report(folder).sections for item in draw(section))
    return [item for item in found if getattr(item, "rows", True)]


def _computed(name, tables, **about):
    about = About(**{"name": "made-up", "studies": {}, "datasets": {}} | about)
    return compute(name, Report(about, tables))


def summarise(table):
    return _computed("summary", {"runs": table})


def compare(table, contrasts, test="t", changes=None):
    tables = {
        "runs": table,
        "jackknife": make_table("jackknife", []) if changes is None else changes,
    }
    return _computed("comparisons", tables, contrasts=contrasts, test=test)


def robustness_table(table, comparisons, sets, reference=None):
    tables = {"runs": table, "comparisons": comparisons, "test-sets": sets}
    return _computed("robustness", tables, studies={"curve": {"reference": reference}})
