"""Cross-validation, for data that comes without a test split."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from outclass.data.records import Sentence
from outclass.data.sampling import shuffled


def fold_members(sentences: Sequence[Sentence], folds: int, partition: int) -> list[int]:
    """The sentences that a partition tests on. Each `folds` partitions in a row cover all once.

    Copies of a sentence share a fold, and each label is spread evenly over the folds.
    """
    repeat, fold = divmod(partition, folds)
    copies = defaultdict(list)
    for number, sentence in enumerate(sentences):
        copies[sentence.words, sentence.second].append(number)
    counts = Counter(a.label for sentence in sentences for a in sentence.annotations)

    def rarest_label(group: list[int]) -> tuple[int, str]:
        own = sentences[group[0]].annotations
        return min(((counts[a.label], a.label) for a in own), default=(0, ""))

    dealt = sorted(shuffled(list(copies.values()), f"folds {repeat}"), key=rarest_label)
    return sorted(number for group in dealt[fold::folds] for number in group)
