"""Folds and held-out sentences. Near copies stay together, so none is tested on its twin."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence

from outclass.datasets.copies import copy_groups
from outclass.datasets.sampling import shuffled
from outclass.runtime.sentences import Sentence

Parts = tuple[tuple[Sentence, ...], tuple[Sentence, ...]]  # those that remain, and those held out


def fold_numbers(sentences: Sequence[Sentence], folds: int, repeat: int = 0) -> list[int]:
    """Give each sentence a fold. Each label's groups of near copies are spread evenly over them."""
    counts = Counter(a.label for sentence in sentences for a in sentence.annotations)

    def rarest_label(group: list[int]) -> tuple[int, str]:
        own = sentences[group[0]].annotations
        return min(((counts[a.label], a.label) for a in own), default=(0, ""))

    dealt = sorted(shuffled(copy_groups(sentences), f"folds {repeat}"), key=rarest_label)
    found = {number: place % folds for place, group in enumerate(dealt) for number in group}
    return [found[number] for number in range(len(sentences))]


def fold_members(sentences: Sequence[Sentence], folds: int, partition: int) -> list[int]:
    """List the sentences that a partition tests on. Any round of partitions covers all once."""
    repeat, fold = divmod(partition, folds)
    return [n for n, own in enumerate(fold_numbers(sentences, folds, repeat)) if own == fold]


def hold_out(sentences: Sequence[Sentence], size: int, grouped: bool = True) -> Parts:
    """Set about `size` sentences apart as a dev split.

    A hash of the words decides, so the choice rests on no seed or library version. A catalogue
    corpus is not `grouped`, since its splits and samples are fixed.
    """

    def hashed(group: list[int]) -> bytes:
        return hashlib.sha256(" ".join(sentences[group[0]].words).encode()).digest()

    held: set[int] = set()
    for group in sorted(_groups(sentences, grouped), key=hashed):
        if len(held) < size and len(held) + len(group) <= max(size, len(sentences) // 2):
            held.update(group)
    return _parted(sentences, held)


def hold_out_share(sample: Sequence[Sentence], share: float, grouped: bool = True) -> Parts:
    """Set a share of a training sample apart, but never the last examples of a label."""
    remaining = Counter(a.label for sentence in sample for a in sentence.annotations)
    held: set[int] = set()
    for group in shuffled(_groups(sample, grouped and share > 0), "held out"):
        own = Counter(a.label for number in group for a in sample[number].annotations)
        if len(held) < share * len(sample) and all(remaining[k] > n for k, n in own.items()):
            held.update(group)
            remaining -= own
    return _parted(sample, held)


def _groups(sentences: Sequence[Sentence], grouped: bool) -> list[list[int]]:
    return copy_groups(sentences) if grouped else [[number] for number in range(len(sentences))]


def _parted(sentences: Sequence[Sentence], held: Collection[int]) -> Parts:
    return (
        tuple(sentence for number, sentence in enumerate(sentences) if number not in held),
        tuple(sentence for number, sentence in enumerate(sentences) if number in held),
    )
