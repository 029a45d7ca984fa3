"""The model that `fit` keeps: trained without the test data, and calibrated by cross-validation."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from outclass.datasets.copies import copy_groups
from outclass.datasets.parser import parsed
from outclass.datasets.sampling import fixed_sample
from outclass.datasets.spec import load_dataset
from outclass.datasets.splits import SPLITS
from outclass.encoders.pretrained import fetch
from outclass.files import digest, scratch_folder
from outclass.formats import InMemory, ReadOptions
from outclass.formats.unlabelled import read_passages
from outclass.harness.runs.inputs import RunData
from outclass.harness.runs.kinds import EvaluationSet, RunSpec
from outclass.harness.runs.layout import DOWNLOADS
from outclass.harness.runs.store import Store
from outclass.harness.workflow.execute import train_model
from outclass.harness.workflow.selection import Chosen
from outclass.methods.registry import head_spec
from outclass.methods.training import tuned_schedule
from outclass.model.optimism import optimism_of_choice
from outclass.model.validation import FOLDS, Validation
from outclass.runtime.decoders import redecide
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Sentence, fingerprint, labels_in
from outclass.runtime.word_tokenizer import WordTokenizer

if TYPE_CHECKING:
    from outclass.training.model import Model

_MOST_FOR_ALL_FOLDS = 20_000  # sentences; one fold of more is a large enough test
_MOST_UNLABELLED = 5000


class FinalModel:
    """A run's settings on the user's training and dev files, or on a corpus's training split."""

    def __init__(
        self,
        chosen: Chosen,
        unlabelled: Path | Iterable[str] | None = None,
        with_test: bool = False,
    ):
        plan, cell, run = chosen.plan, chosen.cell, chosen.run
        self.cell, self.encoder, self.info = cell, run.encoder, plan.datasets[cell.dataset]
        options, self._notes = plan.experiment.datasets[cell.dataset], list[str]()
        dataset = load_dataset(cell.dataset, options, DOWNLOADS)
        self.dataset = parsed(dataset) if run.spec.parser else dataset
        if with_test and not (self.info.own and dataset.splits["test"]):
            raise InputError(
                "there is no test file of your own to learn from. Leave out --with-test."
            )
        self.left_out, self.optimism = 0, 0.0
        if self.info.own:
            self.optimism = optimism_of_choice(chosen, dataset, Store())
            self.left_out = 0 if with_test else len(dataset.splits["test"])
            splits = SPLITS if with_test else ("train", "dev")
            everything = tuple(s for split in splits for s in self.dataset.splits[split])
            self.dataset = replace(dataset, splits={"train": everything, "dev": (), "test": ()})
        self.offered = (
            [] if unlabelled is None else self._read_unlabelled(unlabelled, options.encoding)
        )
        self.groups = copy_groups(self.dataset.splits["train"])
        self.size, self.setup = len(self.dataset.splits["train"]), run.spec.setup
        if cell.recipe == "tuned":  # what followed the size of the study's sample follows this one
            training = self.setup.training
            before, now = (
                tuned_schedule(n, training.freeze) for n in (run.spec.sentences, self.size)
            )
            resized = {key: now[key] for key in now if getattr(training, key) == before[key]}
            training = training.model_copy(update=resized)
            self.setup = self.setup.model_copy(update={"training": training})
        if not self.setup.training.freeze:  # a model to keep must not show its texts' sub-words
            training = self.setup.training.model_copy(update={"freeze_embeddings": True})
            self.setup = self.setup.model_copy(update={"training": training})

    def warnings(self) -> list[str]:
        from outclass.encoders.loading import frozen_encoder
        from outclass.model.blind_spots import blind_spots

        found = [warning.removeprefix("train: ") for warning in self.info.warnings] + self._notes
        if len(self.offered) > _MOST_UNLABELLED:
            found.append(
                f"only {_MOST_UNLABELLED:,} of the {len(self.offered):,} unlabelled items are used."
            )
        splitter = frozen_encoder(fetch(self.encoder), self.setup.training.max_length).splitter
        return [*found, *blind_spots(self.dataset.splits["train"], self.info.task, splitter)]

    def describe_sentences(self) -> str:
        told = f"{self.size:,} sentences"
        if self.left_out:
            told += f", and not on the test file's {self.left_out:,} (--with-test adds them)"
        return told

    def fit(
        self, progress: Callable[[str, float], None] = lambda what, share: None
    ) -> tuple["Model", Validation | None]:
        """A model without a validation keeps its head's own scores."""
        from outclass.encoders.frozen import FrozenEncoder

        with scratch_folder() as vectors:
            validation = self._cross_validate(vectors, partial(progress, "Validating"))
            model = self._trained(self._data(), vectors, partial(progress, "Training"))
            if isinstance(model.baseline.encoder, FrozenEncoder):
                model.baseline.encoder.stop_caching()
        model.remember(self.dataset.splits["train"])
        model.calibration = validation.calibration if validation else None
        return model, validation

    def _cross_validate(
        self, vectors: Path, progress: Callable[[float], None]
    ) -> Validation | None:
        """None where a fold would take away most labels' only examples."""
        train = self.dataset.splits["train"]
        # Near copies share a fold, so they count once.
        counts = Counter(
            name for group in self.groups for name in labels_in(train[n] for n in group)
        )
        counts.pop(self.dataset.universum, None)
        if not counts or median(counts.values()) < 2:
            return None
        is_cheap = self.setup.training.freeze and self.size <= _MOST_FOR_ALL_FOLDS
        folds = [self._data(fold) for fold in range(FOLDS if is_cheap else 1)]
        # Copies share a fold, which can leave another empty, or one with nothing to learn.
        folds = [data for data in folds if data.fold and labels_in(data.sample) & counts.keys()]

        def within(done: int, share: float) -> None:
            progress((done + share) / len(folds))

        scored = []
        for done, data in enumerate(folds):
            model = self._trained(data, vectors, partial(within, done))
            gold = data.gold(EvaluationSet())
            scored.append((gold, redecide(model.score(gold), model.decoder)))
        return Validation(self.dataset, scored, self.optimism) if scored else None

    def _read_unlabelled(
        self, source: Path | Iterable[str], encoding: str | None
    ) -> Sequence[Sentence]:
        path, info = source if isinstance(source, Path) else None, self.info
        if not head_spec(head := self.cell.head).self_trains:
            raise InputError(
                f"the head {head} does not learn from unlabelled text. Leave it out.", path
            )
        cut = WordTokenizer.of(self.dataset.splits["train"])
        options = ReadOptions(
            None, info.aspects, encoding=encoding, predicting=info.task, tokenizer=cut
        )
        passages = read_passages(path or InMemory(source), options, self._notes.append)
        if not passages:
            raise InputError("there is no unlabelled text here. Write an item on each line.", path)
        return [passage.sentence for passage in passages]

    def _data(self, fold: int | None = None) -> RunData:
        spec = RunSpec(
            data="",
            encoder="",
            setup=self.setup,
            sentences=self.size,
            partition=fold or 0,
            seed=0,
            folds=None if fold is None else FOLDS,
            copies=digest(self.groups) if self.info.own else None,
        )
        # Without a test split, a fold is of the training sentences. Of several published
        # samples, the first is the training split.
        splits = {**self.dataset.splits, "test": ()}
        data = RunData(replace(self.dataset, splits=splits, samples=()), spec)
        # The unlabelled text may well include the labelled, and a fold must not be learnt from it.
        tested = {fingerprint(splits["train"][number]) for number in data.fold or ()}
        offered = fixed_sample(self.offered, _MOST_UNLABELLED)
        data.unlabelled = [sentence for sentence in offered if fingerprint(sentence) not in tested]
        return data

    def _trained(self, data: RunData, vectors: Path, progress: Callable[[float], None]) -> "Model":
        model = train_model(data, self.encoder, progress, vectors=vectors).model
        model.decoder = self.cell.decoder
        return model
