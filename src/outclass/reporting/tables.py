"""A report's CSV tables: their columns, and storing them so that every value comes back."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from outclass.files import write_text
from outclass.harness.experiment.cell import AXES, METHOD_AXES, Cell
from outclass.metrics.jackknife import PARTS
from outclass.runtime.errors import InputError

REBUILD = "Run the experiment again without this file to rewrite it; no finished run is retrained."

# A spreadsheet runs a cell that starts with one of these; a leading quote makes it text.
# The quote itself is listed so that reading can always drop exactly one.
QUOTED_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


@dataclass(frozen=True)
class Schema:
    columns: dict[str, type]
    optional: bool = False
    added: dict[str, Any] = field(default_factory=dict)
    """Defaults for the columns that a table from an earlier release lacks."""


def _typed(kind: type, *names: str) -> dict[str, type]:
    return dict.fromkeys(names, kind)


SCORED = [*AXES, "test_set", "metric"]
"""What a row of scores is about: a cell, and what it was measured on and with."""
TEST_SET = ["study", "dataset", "test_set"]
REFERENCE = {axis: f"reference_{axis}" for axis in METHOD_AXES} | {"head": "reference"}
"""For each axis of a method, the column of `comparisons` that holds the reference's value."""

# Released columns keep their positions, so the axes that came later go last in every table.
_SIZE, _LATER = AXES.index("size") + 1, AXES.index("decoder")
_LATER_DEFAULTS = {axis: Cell._field_defaults[axis] for axis in AXES[_LATER:]}
_LATEST = {"runs": {"precision_used": ""}, "comparisons": {"interval_covers": ""}}
_PLACE, _TRAILING = _typed(str, *AXES[:_SIZE]), _typed(str, *AXES[_SIZE:_LATER])
_LEADING = _PLACE | _typed(str, "test_set", "metric")
_CELL = _PLACE | _TRAILING
_TESTED = _PLACE | {"test_set": str} | _TRAILING
_REPEAT = _typed(int, "partition", "seed")
_TEST_SET = _typed(str, *TEST_SET)
_SOURCE = _typed(str, "engine", "stand_ins")
_RUN = _TESTED | _REPEAT | {"run_key": str}
_ESTIMATE = {"measure": str, "n": int} | _typed(float, "mean", "ci_low", "ci_high")

AREA_COUNTS = [
    f"{confident}_{outcome}"
    for confident in ("none", "several", "one")
    for outcome in ("correct", "incorrect")
]
AREA_PROBABILITIES = ["p_confusion", "p_correct_in_confusion", "p_correct_outside"]
ENTITY_COUNTS = ["correct", "missed", "spurious", "wrong_type", "wrong_boundary"]
WITHOUT_PART = [f"without_{part}" for part in range(PARTS)]
"""How a run's measure changes when that part of the test set is left out."""
_CLAIM_WORDS = ("scope", "decoder", "effect_size", "interval_covers")
_CLAIM_NUMBERS = ("margin", "p", "p_holm")
_CLAIM_LATEST = ("role", "reading", "published_gain")

_SCHEMAS = {
    "runs": Schema(
        _LEADING
        | _REPEAT
        | {"value": float, "status": str, "run_key": str}
        | _TRAILING
        | {"train_sentences": int, "dev_sentences": int, "note": str}
        | _typed(float, "entity_share_reached", "clean_value")
        | _SOURCE
        | {"folds": int},
        added={"clean_value": math.nan, "engine": "", "stand_ins": "", "folds": 0},
    ),
    "summary": Schema(
        _LEADING
        | {"n": int}
        | _typed(float, "mean", "se", "ci_low", "ci_high")
        | _TRAILING
        | _typed(int, "planned", "units", "train_sentences", "dev_sentences")
    ),
    "comparisons": Schema(
        _LEADING
        | {"reference": str, "n": int}
        | _typed(float, "difference", "ci_low", "ci_high", "p", "p_holm")
        | _TRAILING
        | _typed(str, "reference_baseline", "reference_recipe", "reference_variant")
        | {"test": str, "family": str, "planned": int, "units": int}
        | {"reference_encoder": str, "family_size": int},
        added={"reference_encoder": "", "family_size": 0},
    ),
    "robustness": Schema(
        _LEADING
        | {"n": int}
        | _typed(float, "clean", "perturbed", "drop", "ci_low", "ci_high")
        | {"changed_share": float, "sentences": int}
        | _SOURCE
        | {"reference": str}
        | _typed(float, "difference", "p", "p_holm")
        | _TRAILING
        | {"planned": int},
        optional=True,
    ),
    "test-sets": Schema(
        _TEST_SET
        | _SOURCE
        | {"resources": str}
        | _typed(int, "sentences", "total", "broken")
        | {"changed_share": float},
        optional=True,
    ),
    "perturbation-examples": Schema(_TEST_SET | _typed(str, "before", "after"), optional=True),
    "per-label": Schema(
        _RUN | {"label": str} | _typed(float, "precision", "recall", "f1") | {"support": int},
        optional=True,
    ),
    "jackknife": Schema(_RUN | {"measure": str} | _typed(float, *WITHOUT_PART), optional=True),
    "universum": Schema(
        _RUN | _typed(float, "precision", "recall", "f1") | _typed(int, "support", "predicted"),
        optional=True,
    ),
    "entity-errors": Schema(_RUN | _typed(int, *ENTITY_COUNTS), optional=True),
    "confusion-matrix": Schema(
        _TESTED | _typed(str, "gold", "predicted", "kind") | _typed(int, "examples", "n"),
        optional=True,
    ),
    "mistakes": Schema(
        _TESTED
        | {"rank": int, "file": str, "line": int}
        | _typed(str, "kind", "gold", "predicted")
        | {"log_odds": float, "text": str},
        optional=True,
    ),
    "auc": Schema(_RUN | {"label": str, "auc": float, "support": int}, optional=True),
    "confusion-counts": Schema(_RUN | {"group": str} | _typed(int, *AREA_COUNTS), optional=True),
    "confusion-areas": Schema(
        _RUN | {"group": str} | _typed(int, *AREA_COUNTS) | _typed(float, *AREA_PROBABILITIES),
        optional=True,
    ),
    "score-scatter": Schema(
        _RUN | {"group": str, "universum_score": float, "target_score": float}, optional=True
    ),
    "compactness": Schema(
        _RUN | {"label": str, "rmssd": float, "msd": float, "points": int}, optional=True
    ),
    "unseen": Schema(
        _RUN | _typed(int, "unseen", "unseen_rejected", "known", "known_rejected"), optional=True
    ),
    "boundary-regions": Schema(
        _RUN | {"label": str} | _typed(float, "left", "right", "bottom", "top"), optional=True
    ),
    "boundary-points": Schema(_RUN | {"label": str, "x": float, "y": float}, optional=True),
    "label-distribution": Schema(
        _typed(str, "dataset", "split", "label") | {"count": int, "share": float}, optional=True
    ),
    "corpora": Schema(
        _typed(str, "dataset", "split")
        | _typed(int, "sentences", "tokens", "labels")
        | _typed(float, "b_share", "i_share", "o_share", "universum_share", "span_universum_share"),
        optional=True,
    ),
    "timings": Schema(
        _CELL
        | _REPEAT
        | {"run_key": str, "train_seconds": float, "predict_seconds": float, "device": str},
        optional=True,
    ),
    "epochs": Schema(
        _CELL
        | _REPEAT
        | {"run_key": str, "epoch": int, "stage": str, "loss": float, "dev_value": float},
        optional=True,
    ),
    "tuning": Schema(
        _CELL
        | _REPEAT
        | {"run_key": str, "trials": int, "dev_sentences": int, "chosen": str, "dev_value": float},
        optional=True,
    ),
    "disagreements": Schema(
        _typed(str, "study", "dataset", "baseline", "head", "recipe", "variant")
        | {"sentence": int}
        | _typed(str, "text", "gold", "predicted")
        | {"correct": int},
        optional=True,
    ),
    "claims": Schema(
        _typed(str, "paper", "id", "claim", "source", "expects", "recipe")
        | {"published": float, "published_cells": int}
        | _typed(float, "ours", "ci_low", "ci_high")
        | _typed(int, "pairs", "cells")
        | _typed(str, "setting", "verdict")
        | _typed(str, *_CLAIM_WORDS)
        | _typed(float, *_CLAIM_NUMBERS)
        | _typed(str, *_CLAIM_LATEST),
        optional=True,
        added=dict.fromkeys((*_CLAIM_WORDS, *_CLAIM_LATEST), "")
        | dict.fromkeys(_CLAIM_NUMBERS, math.nan),
    ),
    "published": Schema(
        _typed(str, "paper", "source", "dataset", "baseline", "head", "size", "variant")
        | _typed(str, "encoder", "test_set", "measure", "label")
        | {"value": float, "error": float, "note": str},
        optional=True,
    ),
    "skipped": Schema(_typed(str, "study", "what", "reason"), optional=True),
} | {
    name: Schema(columns, optional=True)
    for name, columns in {
        "label-summary": _TESTED
        | {"label": str}
        | _typed(float, "precision", "recall", "f1")
        | {"support": int},
        "universum-summary": _TESTED
        | {"n": int}
        | _typed(float, "precision", "recall", "ci_low", "ci_high", "f1")
        | {"support": int},
        "entity-error-summary": _TESTED | {"n": int} | _typed(float, *ENTITY_COUNTS),
        "auc-summary": _TESTED | {"label": str, "auc": float, "support": int},
        "compactness-summary": _TESTED | {"label": str} | _ESTIMATE | {"points": int},
        "rejection-summary": _TESTED | _ESTIMATE | {"examples": int},
        "timing-summary": _CELL
        | {"device": str}
        | _typed(float, "train_max", "train_mean", "predict_mean"),
        "tuning-summary": _CELL | {"chosen": str, "n": int, "dev_value": float},
        "confusion-summary": _TESTED
        | {"group": str}
        | _typed(int, "n", *AREA_COUNTS)
        | _typed(float, *AREA_PROBABILITIES),
        "size-gains": _LEADING
        | {"smaller_size": str}
        | _typed(float, "gain", "ci_low", "ci_high")
        | _TRAILING,
        "entity-shares": _typed(str, "study", "dataset", "size", "entity_share")
        | {"reached": float},
        "entity-types": _typed(str, "dataset", "split", "label") | {"share": float},
    }.items()
}


def _with_later_axes(name: str, schema: Schema) -> Schema:
    if not {"study", "head"} <= set(schema.columns):
        return schema
    later = ({} if "encoder" in schema.columns else {"encoder": ""}) | _LATER_DEFAULTS
    if name == "comparisons":
        later |= {REFERENCE[axis]: value for axis, value in _LATER_DEFAULTS.items()}
    later |= _LATEST.get(name, {})
    return replace(schema, columns=schema.columns | _typed(str, *later), added=schema.added | later)


SCHEMAS = {name: _with_later_axes(name, schema) for name, schema in _SCHEMAS.items()}


def perturbed_sets(test_sets: pd.DataFrame) -> pd.DataFrame:
    """The rows of `test-sets` that an engine made. The others are the user's own files."""
    return test_sets[test_sets["engine"] != ""]


def between_heads(comparisons: pd.DataFrame) -> pd.Series:
    """Which comparisons have sides that differ in nothing but the head and its variant."""
    shared = [axis for axis in METHOD_AXES if axis not in ("head", "variant")]
    theirs = comparisons[[REFERENCE[axis] for axis in shared]].to_numpy()
    return (comparisons[shared] == theirs).all(axis=1)


def make_table(name: str, rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """The named table with its columns in order and typed, even when there are no rows."""
    schema = SCHEMAS[name]
    complete = [{**schema.added, **row} for row in rows]
    return pd.DataFrame(complete, columns=list(schema.columns)).astype(schema.columns)


def as_table(name: str, frame: pd.DataFrame) -> pd.DataFrame:
    """The named table's columns of `frame`, in order and typed."""
    columns = SCHEMAS[name].columns
    return frame[list(columns)].astype(columns).reset_index(drop=True)


def write_table(folder: Path, name: str, frame: pd.DataFrame) -> None:
    """Write `folder/NAME.csv`, where `folder` is a report's `tables`."""
    if frame.empty and name in SCHEMAS:
        frame = make_table(name, [])
    text = frame.select_dtypes(exclude="number")
    safe = frame.assign(**{column: text[column].map(_neutralise) for column in text})
    content = safe.to_csv(index=False, lineterminator="\n")
    if "\r" in content:  # minimal quoting misses a lone carriage return
        content = safe.to_csv(index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    write_text(folder / f"{name}.csv", content)


def read_table(folder: Path, name: str) -> pd.DataFrame:
    """Read `folder/NAME.csv`. An optional table that is absent is empty; extra columns are text."""
    path, schema = folder / f"{name}.csv", SCHEMAS[name]
    if schema.optional and not path.exists():
        return make_table(name, [])
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read the table ({error.strerror}). {REBUILD}", path) from error
    except UnicodeDecodeError as error:
        raise InputError(f"the table is not UTF-8 text. {REBUILD}", path) from error
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    try:
        kinds = _column_kinds(next(reader, []), schema)
        rows = [_parse_row(row, kinds) for row in reader if row]
    except (csv.Error, ValueError) as error:
        raise InputError(f"{error}. {REBUILD}", path, max(reader.line_num, 1)) from error
    defaults = {column: value for column, value in schema.added.items() if column not in kinds}
    return pd.DataFrame(rows, columns=list(kinds)).assign(**defaults).astype(kinds | schema.columns)


def _neutralise(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(QUOTED_STARTS) else value


def _column_kinds(header: list[str], schema: Schema) -> dict[str, type]:
    if absent := [column for column in schema.columns if column not in {*header, *schema.added}]:
        raise ValueError(f"the header lacks {', '.join(absent)}")
    return {column: schema.columns.get(column, str) for column in header}


def _parse_row(row: list[str], kinds: dict[str, type]) -> list[Any]:
    if len(row) != len(kinds):
        raise ValueError(f"expected {len(kinds)} fields but found {len(row)}")
    return [
        text.removeprefix("'") if kind is str else _parse_number(text, column, kind)
        for text, (column, kind) in zip(row, kinds.items(), strict=True)
    ]


def _parse_number(text: str, column: str, kind: type) -> float:
    try:
        number = float(text or "nan")
        valid = number.is_integer() if kind is int else not math.isinf(number)
    except ValueError:
        valid = False
    if not valid:
        wanted = "a whole number" if kind is int else "a number"
        raise ValueError(f"'{column}' must be {wanted}, not '{text}'")
    return number
