"""From labelled sentences to a model: cross-validate, train on all of them, and calibrate."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from outclass.datasets.copies import copy_groups
from outclass.datasets.dataset import Dataset
from outclass.datasets.parser import parsed
from outclass.datasets.sampling import shuffled
from outclass.datasets.training_data import TrainingData
from outclass.encoders.frozen import FrozenEncoder
from outclass.encoders.pretrained import fetch
from outclass.files import scratch_folder
from outclass.methods.registry import baseline_spec
from outclass.model.cross_validation import FOLDS, CrossValidation
from outclass.model.spec import FitSpec
from outclass.runtime.decoders import redecide
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import NO_UNIVERSUM, Sentence, fingerprint, labels_in
from outclass.training import steps
from outclass.training.model import Model

_Advance = Callable[[float], None]
_Fold = tuple[TrainingData, Sequence[Sentence]]  # A model learns from one, and scores the other.

_MOST_FOR_ALL_FOLDS = 20_000  # One fold of more sentences than this is a large enough test.


def fit(
    spec: FitSpec, progress: Callable[[str, float], None] = lambda what, share: None
) -> tuple[Model, CrossValidation | None]:
    """Cross-validate the method, train it on all the sentences, and calibrate its scores.

    Where the examples are too few to cross-validate, the model keeps its head's own scores.
    """
    setup, encoder = spec.setup, fetch(spec.encoder)
    if not setup.training.freeze:  # Rows of sub-words that had learnt would reveal the texts.
        training = setup.training.model_copy(update={"freeze_embeddings": True})
        setup = setup.model_copy(update={"training": training})
    needs_parse = baseline_spec(setup.baseline.name).needs_parse
    dataset = parsed(spec.dataset) if needs_parse else spec.dataset

    def train(data: TrainingData, tested: Sequence[Sentence], advance: _Advance) -> Model:
        # The unlabelled text may well include the labelled, and a test must not be learnt from it.
        barred = set(map(fingerprint, tested))
        others = [sentence for sentence in spec.unlabelled if fingerprint(sentence) not in barred]
        given = setup, encoder, data.learnable, data.sample, data.partition, advance
        return steps.fit(*given, unlabelled=others, vectors=scratch / "vectors").model

    def validating(share: float) -> None:
        progress("Validating", (len(scored) + share) / (len(folds) + len(label_folds)))

    folds = _folds(dataset, bool(setup.training.freeze))
    label_folds = _label_folds(dataset) if len(folds) > 1 else []
    scored: list[tuple[Sequence[Sentence], Scores]] = []
    with scratch_folder() as scratch:
        for data, tested in (*folds, *label_folds):
            scores = train(data, tested, validating).score(tested)
            scored.append((tested, redecide(scores, spec.decoder)))
        model = train(TrainingData(dataset), (), partial(progress, "Training"))
        if isinstance(model.baseline.encoder, FrozenEncoder):
            model.baseline.encoder.stop_caching()
    hidden = CrossValidation(dataset, scored[len(folds) :]) if label_folds else None
    validation = (
        CrossValidation(dataset, scored[: len(folds)], spec.optimism, hidden) if folds else None
    )
    model.record_training_texts(dataset.splits["train"])
    model.prefers_float32 = True
    model.decoder, model.label_values = spec.decoder, dict(dataset.label_values)
    model.calibration = validation.calibration if validation else None
    return model, validation


def _folds(dataset: Dataset, is_frozen: bool) -> list[_Fold]:
    """Divide the training sentences into folds for cross-validation.

    There are none where a fold would take away the only examples of most labels.
    """
    train = dataset.splits["train"]
    # Near copies share a fold, so they count once.
    groups = (labels_in(train[number] for number in group) for group in copy_groups(train))
    counts = Counter(label for labels in groups for label in labels - {dataset.universum})
    if not counts or median(counts.values()) < 2:
        return []
    count = FOLDS if is_frozen and len(train) <= _MOST_FOR_ALL_FOLDS else 1
    folds = (TrainingData(dataset, number, folds=FOLDS) for number in range(count))
    # Copies can leave a fold empty, or leave it with nothing to learn.
    return [(d, d.held_out) for d in folds if d.fold and labels_in(d.sample) & counts.keys()]


def _label_folds(dataset: Dataset) -> list[_Fold]:
    """Make the folds that measure how well new topics are rejected.

    Each hides a fifth of the labels, whose texts then stand for those on a new, close topic.
    """
    train = dataset.splits["train"]
    labels = shuffled(sorted(labels_in(train) - {dataset.universum}), "hidden labels")
    if not dataset.task.has_one_answer or dataset.universum == NO_UNIVERSUM or len(labels) < 3:
        return []
    parts = (set(labels[start::FOLDS]) for start in range(min(FOLDS, len(labels))))
    return [
        (TrainingData(dataset, hide=part), [s for s in train if labels_in([s]) & part])
        for part in parts
    ]
