"""From the files of a dataset to its train, dev and test sentences."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from outclass.data.readers import AspectLayer, ReadOptions, read_file
from outclass.data.records import Sentence, Task, labels_in
from outclass.errors import InputError

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Splits:
    task: Task
    aspects: AspectLayer | None
    sentences: Mapping[str, tuple[Sentence, ...]]
    warnings: tuple[str, ...]

    @property
    def labels(self) -> set[str]:
        return set().union(*map(labels_in, self.sentences.values()))


def read_splits(
    paths: Mapping[str, Path], options: ReadOptions, dev_size: int | None = None
) -> Splits:
    """Read each split's file.

    With a test file but no dev file, hold out `dev_size` sentences, or a tenth. With no test file
    nothing is held out, and the splits that are not given are empty.
    """
    first = read_file(paths["train"], options)
    alike = replace(options, aspects=first.aspects)
    sentences, warnings = {}, []
    for split, path in paths.items():
        reading = first if split == "train" else read_file(path, alike)
        if reading.task != first.task:
            raise InputError(
                f"this file's task is {reading.task}, but the training file's is {first.task}. "
                "Name files of one task.",
                path,
            )
        warnings += [f"{split}: {warning}" for warning in reading.warnings]
        # Without entities a sentence still has words to classify; without aspects it has nothing.
        kept = tuple(each for each in reading.sentences if each.annotations or first.task == "ner")
        if unlabelled := len(reading.sentences) - len(kept):
            warnings.append(f"{split}: sentences with no label were left out: {unlabelled:,}")
        sentences[split] = kept
    if "test" not in sentences:
        sentences = {"dev": (), "test": (), **sentences}
    elif "dev" not in sentences:
        size = len(sentences["train"]) // 10 if dev_size is None else dev_size
        sentences["train"], sentences["dev"] = hold_out(sentences["train"], size)

    trained = labels_in(sentences["train"])
    if not trained:
        raise InputError("the training sentences have no labels to learn from.", paths["train"])
    for split in ("dev", "test"):
        if unseen := sorted(labels_in(sentences[split]) - trained):
            warnings.append(
                f"{split}: labels missing from training are still scored: {', '.join(unseen)}"
            )
    ordered = {split: sentences[split] for split in SPLITS}
    return Splits(first.task, first.aspects, ordered, tuple(warnings))


def hold_out(
    sentences: Sequence[Sentence], size: int
) -> tuple[tuple[Sentence, ...], tuple[Sentence, ...]]:
    """The sentences that remain and the `size` held out, each in their first order.

    A hash of the words decides, so the choice rests on no seed, label or library version.
    """
    hashes = [hashlib.sha256(" ".join(each.words).encode()).digest() for each in sentences]
    held = set(sorted(range(len(sentences)), key=hashes.__getitem__)[:size])
    return (
        tuple(each for index, each in enumerate(sentences) if index not in held),
        tuple(each for index, each in enumerate(sentences) if index in held),
    )
