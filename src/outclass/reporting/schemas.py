"""Lists a report's tables and their columns. The rules read this module, so it loads no pandas."""

import math
from importlib import import_module
from types import ModuleType
from typing import Any

from outclass.harness.experiment.cell import AXES, METHOD_AXES, Cell
from outclass.metrics.jackknife import PARTS

# Each of these tables has a module of its name in `analysis`. They are computed, and their views
# are shown, in this order.
STATISTICS = [
    "summary",
    "universum-summary",
    "comparisons",
    "published",
    "robustness",
    "rejection-summary",
    "entity-error-summary",
    "confusion-areas",
    "confusion-summary",
    "label-summary",
    "auc-summary",
    "tuning-summary",
    "timing-summary",
    "size-gains",
    "compactness-summary",
    "entity-shares",
    "entity-types",
    "claims",
    "replication",
]
REQUIRED = ("runs", "summary", "comparisons")  # A report leaves out any other that has no rows.
ABOUT = "experiment.json"  # This file lies beside the tables, and describes the experiment.
REBUILD = "Run the experiment again without this file to rewrite it; no finished run is retrained."

Columns = dict[str, type]


def typed(kind: type, *names: str) -> Columns:
    return dict.fromkeys(names, kind)


# A row starts with the cell's place in the grid, and names the rest of its setup further on.
_PLACE = typed(str, "study", "dataset", "baseline", "head", "size")
SETUP = {axis: str for axis in AXES if axis not in _PLACE}
CELL = _PLACE | SETUP
TESTED = _PLACE | {"test_set": str} | SETUP
SCORE = _PLACE | typed(str, "test_set", "metric")
REPEAT = typed(int, "partition", "seed")
RUN = TESTED | REPEAT | {"run_key": str}
ENGINE = typed(str, "engine", "stand_ins")
INTERVAL = typed(float, "ci_low", "ci_high")
LABEL_SCORES = typed(float, "precision", "recall", "f1")

SCORED = [*AXES, "test_set", "metric"]  # These columns say what a score is about.
TEST_SET = ["study", "dataset", "test_set"]
REFERENCE = {axis: f"reference_{axis}" for axis in METHOD_AXES} | {"head": "reference"}
"""For each axis of a method, this is the column of `comparisons` with the reference's value."""
AREA_COUNTS = [
    f"{confident}_{outcome}"
    for confident in ("none", "several", "one")
    for outcome in ("correct", "incorrect")
]
ENTITY_COUNTS = ["correct", "missed", "spurious", "wrong_type", "wrong_boundary"]
WITHOUT_PART = [f"without_{part}" for part in range(PARTS)]
"""Each column has the change in a run's measure when that part of the test set is left out."""

COLLECTED: dict[str, Columns] = {
    "runs": (SCORE | REPEAT | {"value": float, "status": str, "run_key": str} | SETUP)
    | {"train_sentences": int, "dev_sentences": int, "note": str}
    | typed(float, "entity_share_reached", "clean_value")
    | (ENGINE | {"folds": int, "precision_used": str}),
    "jackknife": RUN | {"measure": str} | typed(float, *WITHOUT_PART),
    "per-label": RUN | {"label": str} | LABEL_SCORES | {"support": int},
    "universum": RUN | LABEL_SCORES | typed(int, "support", "predicted"),
    "entity-errors": RUN | typed(int, *ENTITY_COUNTS),
    "confusion-matrix": TESTED
    | typed(str, "gold", "predicted", "kind")
    | typed(int, "examples", "n"),
    "auc": RUN | {"label": str, "auc": float, "support": int},
    "confusion-counts": RUN | {"group": str} | typed(int, *AREA_COUNTS),
    "score-scatter": RUN | {"group": str, "universum_score": float, "target_score": float},
    "compactness": RUN | {"label": str, "rmssd": float, "msd": float, "points": int},
    "unseen": RUN | typed(int, "unseen", "unseen_rejected", "known", "known_rejected"),
    "boundary-regions": RUN | {"label": str} | typed(float, "left", "right", "bottom", "top"),
    "boundary-points": RUN | {"label": str, "x": float, "y": float},
    "timings": (CELL | REPEAT)
    | {"run_key": str, "train_seconds": float, "predict_seconds": float, "device": str},
    "epochs": (CELL | REPEAT)
    | {"run_key": str, "epoch": int, "stage": str, "loss": float, "dev_value": float},
    "tuning": (CELL | REPEAT)
    | {"run_key": str, "trials": int, "dev_sentences": int, "chosen": str, "dev_value": float},
    "corpora": typed(str, "dataset", "split")
    | typed(int, "sentences", "tokens", "labels")
    | typed(float, "b_share", "i_share", "o_share", "universum_share", "span_universum_share"),
    "label-distribution": typed(str, "dataset", "split", "label") | {"count": int, "share": float},
    "test-sets": typed(str, *TEST_SET, *ENGINE, "resources")
    | {"sentences": int, "total": int, "broken": int, "changed_share": float},
    "perturbation-examples": typed(str, *TEST_SET, "before", "after"),
    "disagreements": typed(str, *(axis for axis in AXES if axis != "size"))
    | {"sentence": int, "text": str, "gold": str, "predicted": str, "correct": int},
    "mistakes": TESTED
    | {"rank": int, "file": str, "line": int, "kind": str, "gold": str, "predicted": str}
    | {"log_odds": float, "text": str},
    "settings": CELL,  # It has a further column for each setting.
    "skipped": typed(str, "study", "what", "reason"),
}
"""These tables come from the records, and the statistics from them."""

# A table from an earlier release may lack these columns, or an axis that has a default.
_ADDED: dict[str, dict[str, Any]] = {
    "runs": dict.fromkeys((*ENGINE, "precision_used"), "") | {"clean_value": math.nan, "folds": 0},
    "comparisons": {"reference_encoder": "", "reference_decoder": "greedy"}
    | {"family_size": 0, "interval_covers": ""},
    "claims": dict.fromkeys(("scope", "decoder", "effect_size", "interval_covers"), "")
    | dict.fromkeys(("role", "reading", "published_gain", "by_condition"), "")
    | {"planned": 0}
    | dict.fromkeys(("margin", "p", "p_holm", "candidate_mean", "reference_mean"), math.nan),
}


def table_names() -> list[str]:
    return [*COLLECTED, *STATISTICS]


def statistic(name: str) -> ModuleType:
    return import_module(f"outclass.reporting.analysis.{name.replace('-', '_')}")


def columns_of(name: str) -> Columns:
    return statistic(name).COLUMNS if name in STATISTICS else COLLECTED[name]


def defaults_of(name: str) -> dict[str, Any]:
    axes = {axis: value for axis, value in Cell._field_defaults.items() if axis in columns_of(name)}
    return axes | _ADDED.get(name, {})
