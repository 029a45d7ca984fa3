"""From the files of a dataset to its train, dev and test sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations

from outclass.advice import option
from outclass.datasets.conventions import choose_metric, choose_universum, without_universum
from outclass.datasets.copies import copy_groups
from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import hold_out
from outclass.datasets.options import SPLITS, FileOptions
from outclass.datasets.sampling import fixed_sample
from outclass.formats import Reading, Source, read_alike
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import (
    MOST_LABELS,
    NO_UNIVERSUM,
    Metric,
    Sentence,
    labels_in,
)
from outclass.runtime.tasks import Task

GUESSED = "guessed from its name"
_MOST_NAMED = 30

Splits = Mapping[str, Sequence[Sentence]]


def read_splits(
    name: str,
    paths: Mapping[str, Source],
    options: FileOptions,
    dev_size: int | None = None,
    is_own: bool = True,
) -> Dataset:
    """Read each split's file. A split's further files are under `train 2`, `train 3` and so on.

    With a test file but no dev file, `dev_size` sentences are held out, or by default a tenth. With
    no test file nothing is held out, and the splits that are not given are empty.
    """
    readings = read_alike(paths, options.reading)
    task = readings["train"].task
    splits = {split: reading.labelled for split, reading in readings.items()}
    warnings = [
        f"{split}: {w}" for split in readings for w in readings[split].warnings_for_learning
    ]
    for part in [part for part in paths if part not in SPLITS]:
        split, number = part.split()
        splits[split] += tuple(replace(s, id=f"{number}-{s.id}") for s in splits.pop(part))
    train = splits["train"]
    if (labels := len(labels_in(train))) > MOST_LABELS:
        raise InputError(
            f"there are {labels:,} different labels, and the limit is {MOST_LABELS:,}. If they are "
            f"ids, name the column of the labels with {option('columns', 'label=NAME')}.",
            str(paths["train"]),
        )
    summary = _summary(readings, len(train) - len(copy_groups(train))) if is_own else ""
    warnings += overlaps(splits) if is_own else []  # A public split is not the user's to mend.
    if "test" in splits and "dev" not in splits and dev_size != 0:
        size = len(train) // 10 if dev_size is None else dev_size
        splits["train"], splits["dev"] = hold_out(train, size, is_own)
    splits = {s: tuple(fixed_sample(splits.get(s, ()), options.subset.get(s))) for s in SPLITS}
    if not labels_in(splits["train"]) - {options.universum if task.finds else None}:
        raise InputError(
            "the training sentences have no labels to learn from.", str(paths["train"])
        )

    metric, universum = _scoring(task, splits, options)
    splits = {s: without_universum(task, universum, splits[s]) for s in SPLITS}
    warnings += unseen_labels(splits, task, options.universum)
    if is_own and universum == NO_UNIVERSUM:
        summary += "; Universum: none, so no text is rejected"
    elif is_own and not task.finds:
        summary += f"; Universum: {universum}" + ("" if options.universum else f", {GUESSED}")
    values = dict(readings["train"].label_values)
    return Dataset(name, task, metric, universum, splits, tuple(warnings), summary, values)


def _scoring(task: Task, splits: Splits, options: FileOptions) -> tuple[Metric, str]:
    if options.task not in (None, task.name):
        raise InputError(f"the files hold the task {task}, not {options.task}.")
    labels, trained = labels_in(chain(*splits.values())), labels_in(splits["train"])
    universum = choose_universum(task, labels, options.universum)
    if not task.finds and len(trained | {universum} - {NO_UNIVERSUM}) < 2:
        remedy = f" or, to detect this one, add {option('universum', 'other')}"
        other = "" if universum in trained else remedy
        raise InputError(
            f"every training example has the label {min(trained)}, so there is nothing to "
            f"tell apart. Add examples of another label{other}."
        )
    return choose_metric(task, labels, options.metric, universum), universum


def _summary(readings: Mapping[str, Reading], copies: int) -> str:
    """State the task, the columns, the counts and what was left out, in one line without text."""
    files = list(readings.values())
    counts, left_out = Counter[str](), Counter[str]()
    for split, reading in readings.items():
        counts[split.split()[0]] += len(reading.labelled)
        left_out.update(reading.left_out)
    left_out["sentences with no label"] = sum(len(r.sentences) for r in files) - counts.total()
    labels = len(labels_in(sentence for reading in files for sentence in reading.sentences))
    splits = ", ".join(f"{split} {count:,}" for split, count in counts.items())
    parts: dict[str, Sequence[str | None]] = {
        "columns": [reading.details.get("columns") for reading in files],
        "copies and near copies, kept in one fold": [f"{copies:,}" if copies else None],
        "labels counted from": [reading.details.get("first_label") for reading in files],
        "left out": [f"{what} ({count:,})" for what, count in left_out.items() if count],
        "not read": [name[:30] for reading in files for name in reading.unread][:_MOST_NAMED],
    }
    said = {name: ", ".join(dict.fromkeys(filter(None, found))) for name, found in parts.items()}
    size = f"{counts.total():,} sentences" + f" ({splits})" * (len(counts) > 1)
    start = f"{size} for the task {files[0].task}, with {labels:,} label" + "s" * (labels != 1)
    return "; ".join([start, *(f"{name}: {found}" for name, found in said.items() if found)])


def overlaps(splits: Splits) -> list[str]:
    warnings = []
    for earlier, later in combinations(splits, 2):
        first, second = splits[earlier], splits[later]
        known = {(s.words, s.second) for s in first}
        exact = [s for s in second if (s.words, s.second) in known]
        groups = [group for group in copy_groups([*first, *second]) if group[0] < len(first)]
        alike = (second[n - len(first)] for n in sorted(chain(*groups)) if n >= len(first))
        near = [s for s in alike if (s.words, s.second) not in known]
        for how, shared in (("word for word", exact), ("as near copies", near)):
            if shared:
                warnings.append(
                    f"{later}: sentences that overlap with {earlier}, {how}: "
                    f"{len(shared):,} of {len(second):,}, the first with id {shared[0].id}"
                )
    return warnings


def unseen_labels(splits: Splits, task: Task, universum: str | None = None) -> list[str]:
    """Warn of labels that training lacks, except the Universum, which needs no examples."""
    trained = labels_in(splits["train"])
    with suppress(InputError):  # a doubtful Universum is refused where it is needed
        trained.add(choose_universum(task, labels_in(chain(*splits.values())), universum))
    return [
        f"{split}: labels missing from training are still scored: {', '.join(unseen)}"
        for split in SPLITS
        if (unseen := sorted(labels_in(splits.get(split, ())) - trained))
    ]
