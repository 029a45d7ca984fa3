"""`results/metrics`: a file for each run of each study, by which Snakemake can be asked for it."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from outclass.files import digest, read_json, write_json
from outclass.harness.experiment.cell import Cell
from outclass.harness.experiment.plan import Entry, Plan
from outclass.harness.runs.kinds import EvaluationSet
from outclass.harness.runs.layout import METRICS
from outclass.harness.runs.run_records import RunRecord
from outclass.harness.runs.store import Store

PATTERN = "{study}/{dataset}/{baseline}/{head}/n{size}-p{partition}-s{seed}.json"
_KEPT = (
    *("sentences", "overall", "per_label", "auc", "clean", "unseen"),
    *("universum_scores", "entity_errors", "confusion_matrix"),
)


def metrics_files(plan: Plan) -> dict[Path, Entry]:
    heads, pattern = _head_names(plan), f"{METRICS / plan.experiment.name}/{PATTERN}"
    return {
        Path(pattern.format(**e.cell._asdict() | {"head": heads[e.cell]} | e._asdict())): e
        for e in plan.entries
    }


def _head_names(plan: Plan) -> dict[Cell, str]:
    """The head, then its variant, and any recipe, encoder or decoder but the study's first."""
    firsts: dict[tuple[str, ...], Cell] = {}
    names = {}
    for cell in dict.fromkeys(entry.cell for entry in plan.entries):
        first = firsts.setdefault((cell.study, cell.dataset, cell.baseline), cell)
        parts = [cell.head, *(f"{k}={v}" for k, v in plan.variants.get(cell.variant, {}).items())]
        parts += [f"entity_share={cell.entity_share}"] if cell.entity_share else []
        parts += [
            getattr(cell, axis).rpartition("/")[2]
            for axis in ("recipe", "encoder", "decoder")
            if getattr(cell, axis) != getattr(first, axis)
        ]
        names[cell] = "+".join(re.sub(r"[^\w.=@-]+", "_", part) for part in parts)[:200]

    def place(cell: Cell) -> tuple[str, ...]:
        return cell.study, cell.dataset, cell.baseline, names[cell].lower(), cell.size

    shared = Counter(map(place, names))
    return {c: f"{n}+{digest(c)[:6]}" if shared[place(c)] > 1 else n for c, n in names.items()}


def entry_records(entry: Entry, store: Store) -> dict[EvaluationSet, RunRecord | None]:
    records = store.records_of(entry.run)
    return {each: records.get(each, entry.cell.decoder) for each in entry.evaluations}


def run_metrics(
    entry: Entry, store: Store, records: Mapping[EvaluationSet, RunRecord | None]
) -> dict[str, Any]:
    """The content of the entry's file."""
    finished = all(records.values())
    return (
        entry.cell._asdict()
        | {"partition": entry.partition, "seed": entry.seed, "run_key": entry.run.key}
        | ({"status": "ok", "note": ""} if finished else store.failure(entry.run)._asdict())
        | {
            "test_sets": {
                tested.name: {key: record.measures[key] for key in _KEPT if key in record.measures}
                for tested, record in records.items()
                if record
            }
        }
    )


def write_metrics_files(plan: Plan) -> None:
    """The files of runs that the experiment no longer has are removed, but none of the user's."""
    files, store = metrics_files(plan), Store()
    for path in set((METRICS / plan.experiment.name).glob("*/*/*/*/n*-p*-s*.json")) - set(files):
        with suppress(ValueError, TypeError, KeyError):
            content = read_json(path)
            if path.stem == "n{size}-p{partition}-s{seed}".format(**content) and content["run_key"]:
                path.unlink()
    for path, entry in files.items():
        write_json(path, run_metrics(entry, store, entry_records(entry, store)))
