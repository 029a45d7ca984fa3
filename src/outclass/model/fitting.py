"""From labelled sentences to a model: cross-validate, train on all of them, and calibrate."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from outclass.datasets.copies import copy_groups
from outclass.datasets.dataset import Dataset
from outclass.datasets.parser import parsed
from outclass.datasets.training_data import TrainingData
from outclass.encoders.frozen import FrozenEncoder
from outclass.encoders.pretrained import fetch
from outclass.files import scratch_folder
from outclass.methods.registry import baseline_spec
from outclass.model.cross_validation import FOLDS, CrossValidation
from outclass.model.spec import FitSpec
from outclass.runtime.decoders import redecide
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Sentence, fingerprint, labels_in
from outclass.training import steps
from outclass.training.model import Model

_MOST_FOR_ALL_FOLDS = 20_000  # One fold of more sentences than this is a large enough test.


def fit(
    spec: FitSpec, progress: Callable[[str, float], None] = lambda what, share: None
) -> tuple[Model, CrossValidation | None]:
    """Where the examples are too few to cross-validate, the model keeps its head's own scores."""
    setup, encoder = spec.setup, fetch(spec.encoder)
    if not setup.training.freeze:  # Rows of sub-words that had learnt would reveal the texts.
        training = setup.training.model_copy(update={"freeze_embeddings": True})
        setup = setup.model_copy(update={"training": training})
    needs_parse = baseline_spec(setup.baseline.name).needs_parse
    dataset = parsed(spec.dataset) if needs_parse else spec.dataset

    def train(data: TrainingData, advance: Callable[[float], None]) -> Model:
        # The unlabelled text may well include the labelled, and a fold must not be learnt from it.
        tested = set(map(fingerprint, data.held_out))
        others = [sentence for sentence in spec.unlabelled if fingerprint(sentence) not in tested]
        given = setup, encoder, data.learnable, data.sample, data.partition, advance
        return steps.fit(*given, unlabelled=others, vectors=scratch / "vectors").model

    def validating(share: float) -> None:
        progress("Validating", (len(scored) + share) / len(folds))

    folds = _folds(dataset, bool(setup.training.freeze))
    scored: list[tuple[Sequence[Sentence], Scores]] = []
    with scratch_folder() as scratch:
        for fold in folds:
            scores = train(fold, validating).score(fold.held_out)
            scored.append((fold.held_out, redecide(scores, spec.decoder)))
        model = train(TrainingData(dataset), partial(progress, "Training"))
        if isinstance(model.baseline.encoder, FrozenEncoder):
            model.baseline.encoder.stop_caching()
    validation = CrossValidation(dataset, scored, spec.optimism) if scored else None
    model.remember(dataset.splits["train"])
    model.decoder, model.label_values = spec.decoder, dict(dataset.label_values)
    model.calibration = validation.calibration if validation else None
    return model, validation


def _folds(dataset: Dataset, is_frozen: bool) -> list[TrainingData]:
    """There are none where a fold would take away the only examples of most labels."""
    train = dataset.splits["train"]
    # Near copies share a fold, so they count once.
    groups = (labels_in(train[number] for number in group) for group in copy_groups(train))
    counts = Counter(label for labels in groups for label in labels - {dataset.universum})
    if not counts or median(counts.values()) < 2:
        return []
    count = FOLDS if is_frozen and len(train) <= _MOST_FOR_ALL_FOLDS else 1
    folds = (TrainingData(dataset, number, folds=FOLDS) for number in range(count))
    # Copies can leave a fold empty, or leave it with nothing to learn.
    return [data for data in folds if data.fold and labels_in(data.sample) & counts.keys()]
