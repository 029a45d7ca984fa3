"""How many examples of the hidden classes a model rejects."""

from collections import Counter
from collections.abc import Collection, Sequence

from outclass.data.records import Dataset, Sentence


def rejections(
    dataset: Dataset,
    gold: Sequence[Sentence],
    predicted: Sequence[Sentence],
    hidden: Collection[str],
) -> dict[str, int]:
    """Known targets are counted too, as a model that rejects everything would look best.

    An entity is rejected when no predicted entity overlaps it.
    """
    counts = Counter(dict.fromkeys(("unseen", "unseen_rejected", "known", "known_rejected"), 0))
    for truth, guess in zip(gold, predicted, strict=True):
        for number, example in enumerate(truth.annotations):
            if dataset.task == "ner":
                rejected = not any(example.spans[0].overlaps(a.spans[0]) for a in guess.annotations)
            else:
                rejected = guess.annotations[number].label == dataset.universum
            if example.label != dataset.universum:
                kind = "unseen" if example.label in hidden else "known"
                counts.update({kind: 1, f"{kind}_rejected": int(rejected)})
    return dict(counts)
