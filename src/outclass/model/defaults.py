"""The method that `fit` trains by default, and the heads that `init` compares it with."""

from typing import NamedTuple

from outclass.datasets.dataset import Dataset
from outclass.datasets.language import is_english
from outclass.encoders.pretrained import DEFAULT_ENCODER
from outclass.methods.registry import baseline_spec

_MOST_FROZEN_SPANS = 500  # sentences
# Each English encoder has a counterpart for other languages. docs/encoders.md has the evidence.
_MULTILINGUAL = {
    "google-bert/bert-base-uncased": "FacebookAI/xlm-roberta-base",
    "sentence-transformers/all-mpnet-base-v2": (
        "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
    ),
    DEFAULT_ENCODER: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


class Defaults(NamedTuple):
    baseline: str
    heads: tuple[str, ...]  # The first is the one to use.
    freeze: bool
    encoder: str
    encoder_reason: str


def defaults_for(dataset: Dataset, baseline: str | None, encoder: str | None) -> Defaults:
    """Choose the defaults for these training sentences, keeping a given baseline or encoder."""
    task, train = dataset.task, dataset.splits["train"]
    # Frozen vectors do not show what links two texts or two spans. So an encoder that learns does
    # better on pairs, and on spans once there are enough examples.
    is_large = task.marks_spans and len(train) > _MOST_FROZEN_SPANS
    needs_learning = is_large or any(sentence.second for sentence in train)
    baseline = baseline or (task.fine_tuned_baseline if needs_learning else task.baseline)
    freeze = baseline_spec(baseline).gives_vectors
    english, heads = task.encoder, tuple(dict.fromkeys((task.head, *task.rivals)))
    if needs_learning or not freeze:  # Fine-tuning the small encoder takes only minutes.
        english, heads = DEFAULT_ENCODER, task.rivals
    if encoder:
        return Defaults(baseline, heads, freeze, encoder, "")
    if is_english(train):
        return Defaults(baseline, heads, freeze, english, "It is the default for English.")
    reason = "It is multilingual, as much of the text is not in English."
    return Defaults(baseline, heads, freeze, _MULTILINGUAL.get(english, english), reason)
