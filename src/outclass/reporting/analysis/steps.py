"""The steps from the collected tables to all others. Each is a rule of the workflow.

The Snakefile reads this module, so whatever is slow to import is imported when a step runs.
"""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

    from outclass.reporting.analysis.about import Results


class Step(NamedTuple):
    """The tables that a step reads besides `experiment.json`, and those that it writes."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]


COLLECTED = (
    *("runs", "per-label", "auc", "compactness", "unseen", "timings", "tuning", "score-scatter"),
    *("boundary-regions", "boundary-points", "confusion-counts", "corpora", "label-distribution"),
    *("test-sets", "perturbation-examples", "disagreements", "skipped"),
    *("universum", "entity-errors", "confusion-matrix", "mistakes", "jackknife", "epochs"),
)
"""The tables that come from runs and corpora. The steps of the analysis make all others."""

STEPS = {
    "summaries": Step(
        (
            "runs",
            "per-label",
            "auc",
            "compactness",
            "unseen",
            "timings",
            "tuning",
            "label-distribution",
            "universum",
            "entity-errors",
        ),
        (
            *("summary", "label-summary", "auc-summary", "compactness-summary"),
            *("rejection-summary", "timing-summary", "tuning-summary"),
            *("entity-shares", "entity-types", "universum-summary", "entity-error-summary"),
        ),
    ),
    "comparisons": Step(("runs", "jackknife"), ("comparisons",)),
    "robustness": Step(("runs", "comparisons", "test-sets"), ("robustness",)),
    "confusion_areas": Step(("confusion-counts",), ("confusion-areas", "confusion-summary")),
    "learning_curves": Step(("runs", "jackknife"), ("size-gains",)),
    "claims": Step(
        ("runs", "per-label", "auc", "compactness", "confusion-areas", "test-sets", "jackknife"),
        ("claims", "published"),
    ),
}


def analyse(name: str, folder: Path) -> None:
    """Write all of a step's outputs into `folder`, from its inputs there."""
    from outclass.reporting.analysis.about import read_results
    from outclass.reporting.tables import write_table

    made = _compute(name, read_results(folder, STEPS[name].inputs))
    for output in STEPS[name].outputs:
        write_table(folder, output, made[output])


def _compute(name: str, results: "Results") -> "dict[str, pd.DataFrame]":
    from outclass.reporting.analysis.claims import claims_table, published_table
    from outclass.reporting.analysis.comparisons import compare, size_gains
    from outclass.reporting.analysis.drops import robustness_table
    from outclass.reporting.analysis.summaries import confusion_areas, summarise, summarise_details

    about, tables = results.about, results.tables
    match name:
        case "summaries":
            return {"summary": summarise(tables["runs"])} | summarise_details(tables)
        case "comparisons":
            found = compare(tables["runs"], about.contrasts, about.test, tables["jackknife"])
            return {"comparisons": found}
        case "robustness":
            heads = {key: one.reference for key, one in about.studies.items() if one.reference}
            runs, comparisons, sets = (tables[table] for table in STEPS[name].inputs)
            return {"robustness": robustness_table(runs, comparisons, sets, heads)}
        case "confusion_areas":
            return confusion_areas(tables["confusion-counts"])
        case "learning_curves":
            return {"size-gains": size_gains(tables["runs"], tables["jackknife"])}
        case "claims":
            corpora = [key for key, dataset in about.datasets.items() if not dataset.alias]
            cells = tables["runs"][tables["runs"]["dataset"].isin(corpora)]
            return {"claims": claims_table(results), "published": published_table(cells)}
    raise KeyError(name)
