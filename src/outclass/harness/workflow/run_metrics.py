"""`results/metrics` has a file for each study's run, by which Snakemake can be asked for it."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from outclass.files import digest, read_json
from outclass.harness.experiment.cell import Cell
from outclass.harness.experiment.plan import Entry, EntryRecords, Plan
from outclass.harness.runs.layout import METRICS
from outclass.harness.runs.store import Store

_STEM = "n{size}-p{partition}-s{seed}"
PATTERN = f"{METRICS}/{{experiment}}/{{study}}/{{dataset}}/{{baseline}}/{{head}}/{_STEM}.json"
_MEASURES = (
    *("sentences", "overall", "per_label", "auc", "clean", "unseen"),
    *("universum_scores", "entity_errors", "macro_f1", "exact_match", "confusion_matrix"),
)


def metrics_files(plan: Plan) -> dict[Path, Entry]:
    heads, experiment = _head_names(plan), plan.experiment.name
    return {
        Path(PATTERN.format(**e.place | {"experiment": experiment, "head": heads[e.cell]})): e
        for e in plan.entries
    }


def _head_names(plan: Plan) -> dict[Cell, str]:
    """Name each cell by its head, its variant, and any recipe, encoder or decoder but the first."""
    firsts: dict[tuple[str, ...], Cell] = {}
    names = {}
    for cell in plan.cells:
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


def run_metrics(entry: Entry, records: EntryRecords, store: Store) -> dict[str, Any]:
    """Give the content of the entry's file."""
    status, note = ("ok", "") if all(records.values()) else store.failure(entry.run)
    test_sets = {
        tested.name: {key: record.measures[key] for key in _MEASURES if key in record.measures}
        for tested, record in records.items()
        if record
    }
    return entry.place | {"status": status, "note": note, "test_sets": test_sets}


def failure_notes(plan: Plan) -> list[str]:
    """Say why each run that failed or diverged did. One that waits for its turn is no fault."""
    store = Store()
    tried = (entry for entry in plan.entries if store.records.files("failures", entry.run.key))
    lacking = {
        entry.run.key: entry.run for entry in tried if not all(entry.records(store).values())
    }
    return [store.failure(run).note for run in lacking.values()]


def write_metrics_file(path: Path, content: dict[str, Any]) -> None:
    # A safe write costs ten times as much, and a file that is cut short is simply made again.
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=1) + "\n")


def remove_other_metrics_files(experiment: str, wanted: Iterable[Path]) -> None:
    """Remove the files of runs that the experiment no longer has, but none of the user's."""
    for path in {*(METRICS / experiment).glob("*/*/*/*/n*-p*-s*.json")} - {*wanted}:
        with suppress(ValueError, TypeError, KeyError):
            content = read_json(path)
            if path.stem == _STEM.format(**content) and content["run_key"]:
                path.unlink()
