"""From the files of a dataset to its train, dev and test sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, combinations
from pathlib import Path

from outclass.datasets.conventions import choose_universum
from outclass.datasets.copies import copy_groups
from outclass.datasets.folds import hold_out
from outclass.formats import Reading, ReadOptions, read_file
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import MOST_LABELS, AspectLayer, Sentence, labels_in
from outclass.runtime.tasks import Task
from outclass.runtime.word_tokenizer import Cutting

SPLITS = ("train", "dev", "test")
_MOST_NAMED = 30


@dataclass(frozen=True)
class Splits:
    task: Task
    aspects: AspectLayer | None
    sentences: Mapping[str, tuple[Sentence, ...]]
    warnings: tuple[str, ...]
    samples: tuple[tuple[Sentence, ...], ...] = ()  # these two as in `Dataset`
    parent_train: tuple[Sentence, ...] = ()
    summary: str = ""  # of what was read

    @property
    def labels(self) -> set[str]:
        return set().union(*map(labels_in, self.sentences.values()))


def read_splits(
    paths: Mapping[str, Path],
    options: ReadOptions,
    dev_size: int | None = None,
    universum: str | None = None,
) -> Splits:
    """Read each split's file. Further training files are under `train 2`, `train 3` and so on.

    With a test file but no dev file, hold out `dev_size` sentences, or a tenth. With no test file
    nothing is held out, and the splits that are not given are empty.
    """
    readings = read_alike(paths, options)
    first = readings["train"]
    sentences = {split: labelled(reading) for split, reading in readings.items()}
    warnings = [f"{split}: {w}" for split, one in readings.items() for w in file_warnings(one)]
    for number, part in enumerate([part for part in paths if part not in SPLITS], start=2):
        sentences["train"] += tuple(replace(s, id=f"{number}-{s.id}") for s in sentences.pop(part))
    if (labels := len(labels_in(sentences["train"]))) > MOST_LABELS:
        raise InputError(
            f"there are {labels:,} different labels, and the limit is {MOST_LABELS:,}. If they are "
            "ids, name the column of the labels with --columns label=NAME.",
            paths["train"],
        )
    if dev_size is None:  # a published split is not the user's to mend
        warnings += overlaps(sentences)
    copies = (
        len(sentences["train"]) - len(copy_groups(sentences["train"])) if dev_size is None else 0
    )
    if "test" not in sentences:
        sentences = {"dev": (), "test": (), **sentences}
    elif "dev" not in sentences:
        size = len(sentences["train"]) // 10 if dev_size is None else dev_size
        sentences["train"], sentences["dev"] = hold_out(sentences["train"], size, dev_size is None)

    if not labels_in(sentences["train"]):
        raise InputError("the training sentences have no labels to learn from.", paths["train"])
    warnings += unseen_labels(sentences, first.task, universum)
    ordered = {split: sentences[split] for split in SPLITS}
    return Splits(
        first.task, first.aspects, ordered, tuple(warnings), summary=summary(readings, copies)
    )


def summary(readings: Mapping[str, Reading], copies: int) -> str:
    """The task, the columns, the counts and what was left out, in one line without any text."""
    files = list(readings.values())
    counts = Counter[str]()
    for split, reading in readings.items():
        counts[split.split()[0]] += len(labelled(reading))
    labels = set().union(*(labels_in(reading.sentences) for reading in files))
    left_out = sum((Counter(reading.left_out) for reading in files), Counter[str]())
    left_out["sentences with no label"] = sum(len(r.sentences) - len(labelled(r)) for r in files)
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
    start = f"{size} for the task {files[0].task}, with {len(labels):,} label" + "s" * (
        len(labels) != 1
    )
    return "; ".join([start, *(f"{name}: {found}" for name, found in said.items() if found)])


def read_alike(paths: Mapping[str, Path], options: ReadOptions) -> dict[str, Reading]:
    """Each split's file, which must be of the training file's task, and is cut as that one is."""
    given = replace(options, split="train")
    first = read_file(paths["train"], replace(given, shares_columns=len(paths) > 1))
    options = first.alike
    cutting = cache(partial(Cutting.of, first.sentences))  # most files bring their own words
    readings = {}
    for split, path in paths.items():
        alike = replace(options, split=split.split()[0], cut=lambda text: cutting()(text))
        readings[split] = reading = first if split == "train" else read_file(path, alike)
        if reading.task != first.task:
            raise InputError(
                f"this file's task is {reading.task}, but the training file's is {first.task}. "
                "Name files of one task.",
                path,
            )
    read = {name.casefold() for reading in readings.values() for name in reading.columns.values()}
    if len(paths) > 1 and not {name.casefold() for name in given.columns.values()} <= read:
        read_file(paths["train"], given)  # which says so if no file has a column of that name
    return readings


def labelled(reading: Reading) -> tuple[Sentence, ...]:
    """Without entities a sentence still has words to classify; in other tasks it has nothing."""
    return tuple(each for each in reading.sentences if each.annotations or reading.task.finds)


def file_warnings(reading: Reading) -> list[str]:
    warnings = list(reading.warnings)
    if unlabelled := len(reading.sentences) - len(labelled(reading)):
        warnings.append(f"sentences with no label were left out: {unlabelled:,}")
    return warnings


def overlaps(splits: Mapping[str, Sequence[Sentence]]) -> list[str]:
    warnings = []
    for earlier, later in combinations(splits, 2):
        first, second = splits[earlier], splits[later]
        known = {(each.words, each.second) for each in first}
        exact = [each for each in second if (each.words, each.second) in known]
        groups = [group for group in copy_groups([*first, *second]) if group[0] < len(first)]
        alike = (second[n - len(first)] for n in sorted(chain(*groups)) if n >= len(first))
        near = [each for each in alike if (each.words, each.second) not in known]
        for how, shared in (("word for word", exact), ("as near copies", near)):
            if shared:
                warnings.append(
                    f"{later}: sentences that overlap with {earlier}, {how}: "
                    f"{len(shared):,} of {len(second):,}, the first with id {shared[0].id}"
                )
    return warnings


def unseen_labels(
    splits: Mapping[str, Sequence[Sentence]], task: Task, universum: str | None = None
) -> list[str]:
    """The Universum is not among them, as it can be predicted without examples."""
    trained = labels_in(splits["train"])
    with suppress(InputError):  # a doubtful Universum is refused where it is needed
        trained.add(
            choose_universum(task, set().union(*map(labels_in, splits.values())), universum)
        )
    return [
        f"{split}: labels missing from training are still scored: {', '.join(unseen)}"
        for split in SPLITS
        if (unseen := sorted(labels_in(splits.get(split, ())) - trained))
    ]
