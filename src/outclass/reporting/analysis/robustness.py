"""Measures what each perturbation costs each method, as in the closed-boundary paper's Table 4."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import pandas as pd

from outclass.reporting import text
from outclass.reporting.about import About
from outclass.reporting.analysis.comparisons import with_reference
from outclass.reporting.estimation.means import estimates
from outclass.reporting.report import Section
from outclass.reporting.schemas import ENGINE, INTERVAL, SCORE, SCORED, SETUP, TEST_SET, typed
from outclass.reporting.selection import by_size, grouped, perturbed_sets
from outclass.reporting.text import Row, points
from outclass.reporting.views import Styled, View

_GAIN = {"reference": str} | typed(float, "difference", "p", "p_holm")
COLUMNS = SCORE | {"n": int} | typed(float, "clean", "perturbed", "drop") | INTERVAL
COLUMNS |= {"changed_share": float, "sentences": int} | ENGINE | _GAIN | SETUP | {"planned": int}
SOURCES = ["about", "runs", "comparisons", "test-sets"]

_HEADER = [
    *("Transformation", "Engine", "Head", "Size", "Changed (%)", "Broken"),
    *("Clean", "Perturbed", "Drop", "95% interval", "Difference", "Corrected p"),
]
_MOST_EXAMPLES = 3  # Each transformation shows so many.


def compute(
    about: About, runs: pd.DataFrame, comparisons: pd.DataFrame, test_sets: pd.DataFrame
) -> pd.DataFrame:
    """Give each perturbed cell's scores before and after, and its gain on the reference head."""
    sets = perturbed_sets(test_sets).query("sentences > 0")
    runs = runs.merge(sets[TEST_SET], on=TEST_SET)
    before, after = runs["clean_value"].where(runs["status"] == "ok"), runs["value"]
    clean, perturbed, drop = (
        estimates(runs.assign(value=values), SCORED, runs, bounds=(-1, 1))
        for values in (before, after, before - after)
    )
    cells = drop.assign(drop=drop["mean"], clean=clean["mean"], perturbed=perturbed["mean"])
    cells = cells.merge(grouped(runs, *SCORED).agg(planned=("run_key", "size")))
    gains = with_reference(comparisons, about).drop_duplicates(SCORED)
    cells = cells.merge(sets, on=TEST_SET).merge(gains[[*SCORED, *_GAIN]], "left", on=SCORED)
    return cells.fillna({"reference": ""})


def engines(test_sets: pd.DataFrame) -> str:
    """Say which engine made each perturbed set, and what stood in for the engine's own lists."""
    return " ".join(
        f"{', '.join(alike['test_set'])}: engine {engine}"
        + (f", with stand-ins ({stand_ins})." if stand_ins else ".")
        for (engine, stand_ins), alike in grouped(test_sets, *ENGINE)
    )


def views(section: Section) -> Iterator[View]:
    sets, cells = section.perturbed_sets, section.official(section.tables["robustness"])
    rows, blocks = [], []
    for made in sets.itertuples():
        scored = by_size(cells[cells["test_set"] == made.test_set])
        changed = Styled(points(made.changed_share), f"{made.sentences:,} of {made.total:,}")
        methods = [(section.method(c), c.size, _scores(c)) for c in scored.itertuples()]
        why = "not scored" if made.sentences else "changed no sentence"
        for name, size, scores in methods or [(Styled(why), "", [""] * 6)]:
            rows.append([*_source(made), name, size, changed, f"{made.broken:,}", *scores])
            blocks.append((made.test_set, size))
    caption = (
        "Mean scores in percent, by size of the training set. Clean and perturbed scores cover the "
        "same sentences: those that the transformation changed. Broken sentences lost their "
        "annotation and are left out. The drop is clean minus perturbed, with its interval."
    )
    if references := text.joined(*map(section.naming.title, cells["reference"].unique())):
        caption += (
            f" The difference is the paired gain in perturbed score on {references}, with the same "
            f"baseline; Holm's correction covers the {section.report.corrected_within}'s "
            "comparisons on that transformation."
        )
    title = f"Robustness of {text.metric_name(section.corpus.metric)} on {section.name}"
    caption += f" {engines(sets)}"
    yield View(title, _HEADER, rows, caption, text_columns=3, blocks=blocks, export="robustness")

    examples = section.tables["perturbation-examples"].groupby("test_set").head(_MOST_EXAMPLES)
    examples = sets.merge(examples, on="test_set")
    yield View(
        f"Examples of the transformations on {section.name}",
        ["Transformation", "Engine", "Before", "After"],
        [[*_source(row), *_marked(row.before, row.after)] for row in examples.itertuples()],
        "The words that changed are highlighted.",
        text_columns=4,
        blocks=examples["test_set"],
    )


def _source(made: Row) -> list[str | Styled]:
    return [made.test_set, Styled(made.engine, warning="stand-ins" if made.stand_ins else "")]


def _scores(cell: Row) -> list[str | Styled]:
    lost = text.completed(cell, "run") if cell.n < cell.planned else ""
    gain = [points(cell.difference, signed=True), text.p_value(cell.p_holm)]
    return [
        *(points(cell.clean), Styled(points(cell.perturbed), warning=lost)),
        *(points(cell.drop), text.interval(cell) or text.ABSENT),
        *(gain if cell.reference else ["", ""]),
    ]


def _marked(before: str, after: str) -> list[Styled]:
    edits = SequenceMatcher(a=before.split(" "), b=after.split(" "), autojunk=False).get_opcodes()
    spans = [(range(a, b), range(c, d)) for edit, a, b, c, d in edits if edit != "equal"]
    return [
        Styled(sentence, marked=frozenset(word for span in spans for word in span[side]))
        for side, sentence in enumerate([before, after])
    ]
