"""The method that `fit` trains by default, and the heads that `init` compares it with."""

from typing import NamedTuple

from outclass.datasets.dataset import Dataset
from outclass.encoders.pretrained import DEFAULT_ENCODER
from outclass.methods.registry import baseline_spec

_RIVALS = ("softmax", "ova-auc", "coolu")
_MOST_FROZEN_SPANS = 500  # sentences


class Defaults(NamedTuple):
    encoder: str
    baseline: str
    heads: tuple[str, ...]  # The first is the one to use.
    freeze: bool


def defaults_for(dataset: Dataset, baseline: str | None = None) -> Defaults:
    """The defaults for these training sentences, on the given baseline if there is one."""
    task, train = dataset.task, dataset.splits["train"]
    # Frozen vectors do not show what links two texts or two spans. So an encoder that learns does
    # better on pairs, and on spans once there are enough examples.
    is_large = task.marks_spans and len(train) > _MOST_FROZEN_SPANS
    needs_learning = is_large or any(sentence.second for sentence in train)
    baseline = baseline or (task.fine_tuned_baseline if needs_learning else task.baseline)
    freeze = baseline_spec(baseline).gives_vectors
    if needs_learning or not freeze:  # Fine-tuning the small encoder takes only minutes.
        return Defaults(DEFAULT_ENCODER, baseline, _RIVALS, freeze)
    return Defaults(task.encoder, baseline, tuple(dict.fromkeys((task.head, *_RIVALS))), freeze)
