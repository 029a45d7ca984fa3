"""Chooses which of an experiment's models `fit` trains."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from outclass.advice import option
from outclass.datasets.spec import load_dataset
from outclass.encoders.pretrained import locate
from outclass.formats import Source
from outclass.harness.experiment.cell import Cell
from outclass.harness.experiment.grid import read_plan
from outclass.harness.experiment.plan import Entry, Plan
from outclass.harness.runs.kinds import TrainedRun, TunedRun
from outclass.harness.runs.layout import DOWNLOADS
from outclass.harness.runs.store import Store
from outclass.harness.workflow.optimism import optimism_of_choice
from outclass.methods.setup import Setup, chooses_on_dev
from outclass.methods.training import tuned_schedule
from outclass.model.spec import FitSpec, for_training, holds_examples
from outclass.runtime.errors import InputError, suggest


class Selection(NamedTuple):
    entries: list[Entry]  # These are the runs of the chosen cell.
    run: TrainedRun  # The model takes this run's settings.
    reason: str
    rivals: list[list[Entry]]  # These cells were compared in validation, if any were.


def spec_from_experiment(
    sources: Sequence[Source],
    keywords: Mapping[str, Any],
    wanted: Mapping[str, str | None],
    with_test: bool = False,
) -> FitSpec:
    """Specify the experiment's best model among those whose cells have the `wanted` values."""
    file = Path(str(next(source for source in sources if not holds_examples(source))))
    if len(sources) > 1:
        raise InputError("an experiment names its own files. List them there, under 'train'.", file)
    if given := [key for key, value in keywords.items() if value not in (None, "", [], {})]:
        raise InputError(f"an experiment has '{given[0]}' under 'datasets'. Set it there.", file)
    plan, store = read_plan(file), Store()
    if encoder := wanted.get("encoder"):
        wanted = {**wanted, "encoder": locate(encoder).name}
    entries, run, reason, rivals = select(plan, store, wanted)
    cell, experiment = entries[0].cell, plan.experiment
    info, options = plan.datasets[cell.dataset], experiment.datasets[cell.dataset]
    whole = load_dataset(cell.dataset, options, DOWNLOADS)
    dataset = for_training(whole, info, with_test)
    size = len(dataset.splits["train"])
    return FitSpec(
        dataset,
        info,
        options,
        _resized(run, size) if cell.recipe == "tuned" else run.spec.setup,
        run.encoder,
        cell.decoder,
        reason,
        optimism=optimism_of_choice(entries, run, rivals, whole, store) if info.own else 0,
        threads=experiment.threads if "threads" in experiment.model_fields_set else None,
    )


def select(plan: Plan, store: Store, wanted: Mapping[str, str | None]) -> Selection:
    """Choose the wanted cell that did best in validation. Scores on a test split never decide."""
    entries = [entry for entry in plan.entries if isinstance(entry.run, TrainedRun | TunedRun)]
    # A study that hides labels or skews its samples measures something else.
    plain = [e for e in entries if not (e.run.spec.hidden or e.run.spec.entity_share)]
    entries = entries if wanted.get("study") else plain or entries
    for axis, value in wanted.items():
        offered = {getattr(entry.cell, axis) for entry in entries}
        if value is not None and value not in offered:
            raise InputError(f"no single model has the {axis} '{value}'. {suggest(value, offered)}")
        entries = [entry for entry in entries if value in (None, getattr(entry.cell, axis))]
    if len(datasets := {entry.cell.dataset for entry in entries}) != 1:
        choices = suggest("", datasets)
        raise InputError(f"say which dataset to train on, with {option('dataset')}. {choices}")

    largest = max(entry.run.spec.sentences for entry in entries)
    cells: dict[Cell, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.run.spec.sentences == largest:
            cells[entry.cell].append(entry)
    means = {cell: _validation_mean(plan, store, group) for cell, group in cells.items()}
    rivals = [] if None in means.values() else list(cells.values())
    if len(cells) == 1:
        best, reason = next(iter(cells)), "as asked"
    elif rivals:
        best = max(cells, key=lambda cell: means[cell] or 0)
        reason = f"which did best of {len(cells)} in validation"
    else:
        studies = plan.experiment.studies
        best = max(cells, key=lambda cell: cell.head == studies[cell.study].reference_head)
        reason = (
            "the reference, as some heads have no validation score that is fair to choose by "
            f"({option('head')} picks another)"
        )
    return Selection(cells[best], _usual_trial(store, cells[best]), reason, rivals)


def _validation_mean(plan: Plan, store: Store, entries: list[Entry]) -> float | None:
    values = []
    for entry in entries:
        clean = entry.evaluations[0]
        record = store.records_of(entry.run).get(clean, entry.cell.decoder)
        is_fair = entry.run.spec.folds or (
            clean.split == "dev" and not chooses_on_dev(entry.run.spec.setup)
        )
        # Without examples of the Universum, a head that never rejects would always look best.
        if not record or not is_fair or plan.datasets[entry.cell.dataset].lacks_universum:
            return None
        values.append(record.score)
    return fmean(values)


def _usual_trial(store: Store, entries: list[Entry]) -> TrainedRun:
    """Return the cell's run or, if it is tuned, the trial that its runs chose most often."""
    run = entries[0].run
    if isinstance(run, TunedRun):
        records = (store.records_of(e.run).get(e.evaluations[0], e.cell.decoder) for e in entries)
        votes = Counter(record.provenance["tuning"]["trial"] for record in records if record)
        run = run.members[votes.most_common(1)[0][0] if votes else 0]
    assert isinstance(run, TrainedRun)
    return run


def _resized(run: TrainedRun, size: int) -> Setup:
    """Adapt the settings that followed the size of the study's sample to this size."""
    setup, training = run.spec.setup, run.spec.setup.training
    before, now = (tuned_schedule(count, training.freeze) for count in (run.spec.sentences, size))
    changed = {key: now[key] for key in now if getattr(training, key) == before[key]}
    return setup.model_copy(update={"training": training.model_copy(update=changed)})
