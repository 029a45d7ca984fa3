"""Made-up runs, and reports stored from them."""

from itertools import product

import numpy as np

from outclass.harness.experiment.contrasts import Contrast
from outclass.reporting.analysis.about import About, write_about
from outclass.reporting.analysis.migration import parse_variant
from outclass.reporting.analysis.steps import STEPS, analyse
from outclass.reporting.tables import WITHOUT_PART, make_table, write_table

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
        sentences = int(chosen.get("size", "20").replace("all", "2400"))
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
    for step in ("summaries", "comparisons", "confusion_areas", "learning_curves"):
        if name in STEPS[step].inputs:
            analyse(step, folder / "tables")
    return folder
