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


class SettingsTable:
    """Lists each cell's settings, with all values where its runs differ, as in their seeds."""

    def __init__(self) -> None:
        self.values: dict[Cell, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))

    def add(self, entry: Entry, record: RunRecord | None) -> None:
        for name, value in _settings(entry, record):
            if value is not None:
                self.values[entry.cell][name][_as_in_yaml(value)] = None

    def table(self) -> pd.DataFrame:
        """Make the table. Its columns beyond the axes depend on the methods, and have a dot."""
        rows = [
            cell._asdict() | {name: "; ".join(seen) for name, seen in settings.items()}
            for cell, settings in self.values.items()
        ]
        names = dict.fromkeys(name for settings in self.values.values() for name in settings)
        parts = ["sample", "encoder", "training", "baseline", "head"]
        ordered = sorted(names, key=lambda name: parts.index(name.partition(".")[0]))
        return pd.DataFrame(rows, columns=[*CELL, *ordered])


def _settings(entry: Entry, record: RunRecord | None) -> Iterator[tuple[str, Any]]:
    run, clean = entry.run, entry.evaluations[0]
    yield from ((f"sample.{name}", getattr(run.spec, name)) for name in _OF_SAMPLE)
    yield "sample.test_size", clean.size
    if entry.cell.baseline == EXTERNAL:
        return
    yield "encoder.revision", run.spec.encoder.rpartition("@")[2]
    yield "training.precision_used", record.content["precision"] if record else None
    yield "head.waits_for", run.spec.waits_for  # Until then, its settings are not final.
    runs = run.members if isinstance(run, TunedRun) else [run]
    if record and isinstance(run, TunedRun):
        runs = [runs[record.provenance["tuning"]["trial"]]]
    for member in runs:
        setup = member.spec.content["setup"]  # It names no file by its path.
        lr = _learning_rate(member)
        training = setup["training"] | {"lr": lr, "head_lr": setup["training"].get("head_lr", lr)}
        yield from ((f"training.{name}", value) for name, value in training.items())
        for part in ("baseline", "head"):
            options = setup[part]["options"] | {"version": setup[part]["version"]}
            yield from ((f"{part}.{name}", value) for name, value in options.items())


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
    return str(value).lower() if isinstance(value, bool) else str(value)
