"""Samples with a given number of examples of each label."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from outclass.datasets.sampling import shuffled
from outclass.runtime.sentences import Sentence


def label_counts(sentences: Sequence[Sentence]) -> Counter[str]:
    return Counter(annotation.label for s in sentences for annotation in s.annotations)


def draw_shots(sentences: Sequence[Sentence], shots: int, partition: int) -> list[Sentence]:
    """Draw examples of each label by the greedy sampling of Yang and Katiyar (2020).

    From the rarest label up, random sentences that have the label are added until it has `shots`
    examples. Every annotation of a chosen sentence counts, so a common label may get more. Where
    a sentence has one label, each gets exactly `shots`, and smaller samples lie within larger ones.
    """
    holders: dict[str, list[int]] = defaultdict(list)
    for number, sentence in enumerate(sentences):
        for label in {annotation.label for annotation in sentence.annotations}:
            holders[label].append(number)
    chosen: set[int] = set()
    drawn: Counter[str] = Counter()
    for _, label in sorted((count, label) for label, count in label_counts(sentences).items()):
        for number in shuffled(holders[label], f"partition {partition}, shots of {label}"):
            if drawn[label] < shots and number not in chosen:
                chosen.add(number)
                drawn += label_counts([sentences[number]])
    return shuffled([sentences[number] for number in sorted(chosen)], f"partition {partition}")
