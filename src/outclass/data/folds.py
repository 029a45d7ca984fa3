"""Cross-validation, for data that comes without a test split."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from outclass.data.records import Dataset, Sentence
from outclass.data.sampling import shuffled
from outclass.data.splits import hold_out


def copies(sentences: Sequence[Sentence]) -> list[list[int]]:
    """The sentences' numbers, grouped by their text."""
    groups = defaultdict(list)
    for number, sentence in enumerate(sentences):
        groups[sentence.words, sentence.second].append(number)
    return list(groups.values())


def fold_members(sentences: Sequence[Sentence], folds: int, partition: int) -> list[int]:
    """The sentences that a partition tests on. Each `folds` partitions in a row cover all once.

    Copies of a sentence share a fold, and each label is spread evenly over the folds.
    """
    repeat, fold = divmod(partition, folds)
    counts = Counter(a.label for sentence in sentences for a in sentence.annotations)

    def rarest_label(group: list[int]) -> tuple[int, str]:
        own = sentences[group[0]].annotations
        return min(((counts[a.label], a.label) for a in own), default=(0, ""))

    dealt = sorted(shuffled(copies(sentences), f"folds {repeat}"), key=rarest_label)
    return sorted(number for group in dealt[fold::folds] for number in group)


def learnable(dataset: Dataset, tested: Collection[int], held_for_dev: int | None) -> Dataset:
    """The training and dev sentences that remain once a fold, and any dev set, are set apart."""
    tested, dev = set(tested), dataset.splits["dev"]
    train = tuple(one for number, one in enumerate(dataset.splits["train"]) if number not in tested)
    if held_for_dev:
        train, dev = hold_out(train, held_for_dev)
    return replace(dataset, splits={"train": train, "dev": dev})
