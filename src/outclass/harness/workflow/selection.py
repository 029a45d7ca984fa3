"""Which model `fit` trains."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from outclass.formats.detection import recognises
from outclass.formats.text import read_text
from outclass.harness.experiment.cell import Cell
from outclass.harness.experiment.design import chooses_on_dev
from outclass.harness.experiment.grid import read_plan
from outclass.harness.experiment.plan import Entry, Plan
from outclass.harness.experiment.starter import encoder_name, starter_plan
from outclass.harness.runs.kinds import Run, TrainedRun, TunedRun
from outclass.harness.runs.store import Store
from outclass.harness.workflow.launch import find_experiment
from outclass.runtime.errors import InputError, suggest


class Chosen(NamedTuple):
    plan: Plan
    cell: Cell
    run: TrainedRun
    reason: str
    compared: Mapping[Cell, list[Entry]]  # those whose validation scores led to this one

    def describe(self) -> str:
        state = "frozen" if self.run.spec.setup.training.freeze else "fine-tuned"
        method = f"Training {self.cell.head} on {self.cell.baseline}, {self.reason}."
        read = self.plan.datasets[self.cell.dataset].summary
        return (
            f"Read {read}.\n" * bool(read)
            + f"{method}\nThe encoder is {self.cell.encoder}, {state}."
        )


def is_experiment(file: Path) -> bool:
    """Rasa's examples are YAML too."""
    is_yaml = file.suffix.lower() in (".yaml", ".yml")
    return is_yaml and not (file.is_file() and recognises("rasa", read_text(file)))


def choose_for(
    files: Sequence[Path], wanted: Mapping[str, str | None], overrides: Mapping[str, Any]
) -> Chosen:
    """The model for labelled files or an experiment. `overrides` has keys of a dataset."""
    head, baseline, encoder = map(wanted.get, ("head", "baseline", "encoder"))
    given = {key: value for key, value in overrides.items() if value not in (None, "", [], {})}
    if not (file := next(filter(is_experiment, files), None)):
        plan = starter_plan(files, head, baseline, encoder, given)
    elif len(files) > 1:
        raise InputError("an experiment names its own files. List them there, under 'train'.", file)
    elif given:
        key = next(iter(given))
        raise InputError(f"an experiment has '{key}' under 'datasets'. Set it there.", file)
    else:
        plan = read_plan(find_experiment(file))
    entry, run, reason, compared = choose(
        plan, Store(), {**wanted, "encoder": encoder and encoder_name(encoder)}
    )
    if not (file or head or baseline):
        reason = "the default for this task and size"
    return Chosen(plan, entry.cell, run, reason, compared)


def choose(
    plan: Plan, store: Store, wanted: Mapping[str, str | None]
) -> tuple[Entry, TrainedRun, str, Mapping[Cell, list[Entry]]]:
    """An entry, the run whose settings to use, why, and its rivals. A test split never decides."""
    entries = [entry for entry in plan.entries if _is_one_model(entry.run)]
    # A study that hides labels or skews its samples measures something else.
    plain = [one for one in entries if not (one.run.spec.hidden or one.run.spec.entity_share)]
    entries = entries if wanted.get("study") else plain or entries
    for axis, value in wanted.items():
        offered = {getattr(entry.cell, axis) for entry in entries}
        if value is not None and value not in offered:
            raise InputError(f"no single model has the {axis} '{value}'. {suggest(value, offered)}")
        entries = [entry for entry in entries if value in (None, getattr(entry.cell, axis))]
    if len(datasets := {entry.cell.dataset for entry in entries}) != 1:
        raise InputError(f"say which dataset to train on, with --dataset. {suggest('', datasets)}")

    largest = max(entry.run.spec.sentences for entry in entries)
    cells: dict[Cell, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.run.spec.sentences == largest:
            cells[entry.cell].append(entry)
    means = {cell: _validation_mean(plan, store, group) for cell, group in cells.items()}
    if len(cells) == 1:
        best, reason = next(iter(cells)), "as asked"
    elif None not in means.values():
        best = max(cells, key=lambda cell: means[cell] or 0)
        reason = f"which did best of {len(cells)} in validation"
    else:
        studies = plan.experiment.studies
        best = max(cells, key=lambda cell: cell.head == studies[cell.study].reference_head)
        reason = (
            "the reference, as some heads have no validation score that is fair to choose by "
            "(--head picks another)"
        )
    compared = {} if None in means.values() else cells
    return cells[best][0], _usual_trial(store, cells[best]), reason, compared


def _is_one_model(run: Run) -> bool:
    return isinstance(run, TrainedRun | TunedRun)


def _validation_mean(plan: Plan, store: Store, entries: list[Entry]) -> float | None:
    values = []
    for entry in entries:
        clean = entry.evaluations[0]
        record = store.records_of(entry.run).get(clean, entry.cell.decoder)
        is_fair = entry.run.spec.folds or (clean.split == "dev" and not chooses_on_dev(entry.run))
        # Without examples of the Universum, a head that never rejects would always look best.
        if not record or not is_fair or plan.datasets[entry.cell.dataset].lacks_universum:
            return None
        values.append(record.score)
    return fmean(values)


def _usual_trial(store: Store, entries: list[Entry]) -> TrainedRun:
    """Of a tuned run, the trial that was most often chosen."""
    run = entries[0].run
    if isinstance(run, TunedRun):
        records = (store.records_of(e.run).get(e.evaluations[0], e.cell.decoder) for e in entries)
        votes = Counter(record.provenance["tuning"]["trial"] for record in records if record)
        run = run.members[votes.most_common(1)[0][0] if votes else 0]
    assert isinstance(run, TrainedRun)
    return run
