"""Lists each cell's resolved settings, for a paper's appendix."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from outclass.harness.experiment.cell import EXTERNAL, Cell
from outclass.harness.experiment.plan import Entry
from outclass.harness.runs.kinds import Run, TrainedRun, TunedRun
from outclass.harness.runs.run_records import RunRecord
from outclass.reporting.schemas import CELL

_OF_SAMPLE = ("sentences", "partition", "seed", "folds", "held_for_dev", "hidden", "unlabelled")
_USED = "training.precision_used"
_Settings = dict[str, Any]


class SettingsTable:
    """Lists each cell's settings, with all values where its runs differ, as in their seeds."""

    def __init__(self) -> None:
        self.runs: dict[Cell, list[_Settings]] = defaultdict(list)

    def add(self, entry: Entry, record: RunRecord | None) -> None:
        self.runs[entry.cell] += _settings(entry, record)

    def table(self) -> pd.DataFrame:
        """Make the table. Its columns beyond the axes depend on the methods, and have a dot."""
        cells = {cell: _merged(runs) for cell, runs in self.runs.items()}
        rows = [cell._asdict() | settings for cell, settings in cells.items()]
        names = dict.fromkeys(name for settings in cells.values() for name in settings)
        parts = ["sample", "encoder", "training", "baseline", "head"]
        ordered = sorted(names, key=lambda name: parts.index(name.partition(".")[0]))
        return pd.DataFrame(rows, columns=[*CELL, *ordered])


def _merged(runs: list[_Settings]) -> dict[str, str]:
    """List each setting that some run has. It is null for the others, unless it is not known."""
    names = dict.fromkeys(name for run in runs for name in run if run[name] is not None)
    values = {
        name: [run.get(name) for run in runs if name in run or name != _USED] for name in names
    }
    return {name: "; ".join(dict.fromkeys(map(_as_in_yaml, values[name]))) for name in names}


def _settings(entry: Entry, record: RunRecord | None) -> Iterator[_Settings]:
    """Yield a run's settings, or each trial's until tuning has chosen one."""
    run = entry.run
    shared = {f"sample.{name}": getattr(run.spec, name) for name in _OF_SAMPLE}
    shared["sample.test_size"] = entry.evaluations[0].size
    if record and (drawn := record.provenance.get("train_sentences")):
        shared["sample.sentences"] = drawn  # With shots, it differs between partitions.
    if entry.cell.baseline == EXTERNAL:
        yield shared
        return
    shared["encoder.revision"] = run.spec.encoder.rpartition("@")[2]
    shared |= {_USED: record.content["precision"]} if record else {}
    shared["head.waits_for"] = run.spec.waits_for  # Until then, its settings are not final.
    runs = run.members if isinstance(run, TunedRun) else [run]
    if record and isinstance(run, TunedRun):
        runs = [runs[record.provenance["tuning"]["trial"]]]
    for member in runs:
        setup = member.spec.content["setup"]  # It names no file by its path.
        lr = _learning_rate(member)
        training = setup["training"] | {"lr": lr, "head_lr": setup["training"].get("head_lr", lr)}
        parts = {"training": training} | {
            part: setup[part]["options"] | {"version": setup[part]["version"]}
            for part in ("baseline", "head")
        }
        yield shared | {f"{part}.{k}": v for part in parts for k, v in parts[part].items()}


def _learning_rate(run: Run) -> float | str:
    """Give the rate, or its formula if it depends on a width that is not known yet."""
    training = run.spec.setup.training
    trained = [part for part in run.with_members if isinstance(part, TrainedRun)]
    if trained and (width := trained[0].encoder.width):
        return float(f"{training.encoder_lr(width):.4g}")
    return training.lr or f"{1000 * training.encoder_lr(1000):.3g} / width"


def _as_in_yaml(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_in_yaml, value))}]"
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)
