"""Works out which of the training samples that a study asks for a dataset can give."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from outclass.datasets.copies import copy_groups
from outclass.datasets.partitions import hidden_labels, without
from outclass.datasets.training_data import TrainingData
from outclass.files import digest
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs.records import Records
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import NO_UNIVERSUM


class Sample(NamedTuple):
    size: str
    sentences: int
    entity_share: float | None
    partitions: list[int]


class Sampler:
    """One study's folds, partitions and samples of one dataset."""

    def __init__(self, plan: Plan, name: str, dataset: str):
        self.plan, self.name = plan, name
        self.study, self.info = study, info = plan.experiment.studies[name], plan.datasets[dataset]
        is_crossed = study.evaluate_on == "test" and not info.sentences["test"]
        self.folds = folds = study.folds if is_crossed else None
        self.held_for_dev = None
        if study.tuning and not info.sentences["dev"]:
            self.held_for_dev = study.tuning.dev_size
        drawn = info.partitions(study.partitions)
        self.partitions = list(range(folds * study.repeats)) if folds else drawn
        # Copies share a fold, which can leave other folds empty.
        self.tested = [n for n in self.partitions if not folds or n % folds < info.filled(folds)]
        self._pool, self._skipped = cache(self._read_pool), list[tuple[str, str]]()

    def pool(self, partition: int) -> TrainingData | None:
        """What a partition draws from. Only folds and published samples make that differ."""
        return self._pool(partition if self.folds or self.info.samples > 1 else 0)

    def _read_pool(self, partition: int) -> TrainingData | None:
        dataset, hide = self.plan.load(self.info.name), self.study.hide or ()
        return (
            TrainingData(dataset, partition, self.folds, self.held_for_dev, hide)
            if dataset
            else None
        )

    def samples(self, records: Records) -> list[Sample]:
        """Where a public corpus's text decides them, a record can stand in for that text."""
        info, study = self.info, self.study
        needs_text = bool(study.hide or any(study.entity_share))
        asked = study.model_dump(include={"hide", "sizes", "entity_share", "partitions"})
        key = digest([info.name, info.digest, asked, self.folds, self.held_for_dev])
        if not (record := records.first("samples", key)):
            samples = list(self._samples(needs_text))
            record = {"dataset": info.name, "samples": samples, "skipped": self._skipped}
            if needs_text and not (info.own or info.demonstration) and self.plan.load(info.name):
                self.plan.new_records["samples", key] = info.name, record
        for what, reason in record["skipped"]:
            self.plan.skip(self.name, what, reason)
        return [Sample(*sample) for sample in record["samples"]]

    def _skip(self, what: str, reason: str) -> None:
        self._skipped.append((what, reason))

    def _samples(self, needs_text: bool) -> Iterator[Sample]:
        name, study = self.info.name, self.study
        if needs_text:
            self.plan.load(name)  # A failed download is an error, and no reason to skip.
        try:
            available = self._available()
        except InputError as error:
            self._skip(name, str(error))
            return
        if self.partitions != study.partitions and not self.folds:
            reason = (
                f"only {self.info.samples} samples were published, and they are numbered from 0"
            )
            self._skip(f"partitions of {name} from {self.info.samples} on", reason)
        for size, share in product(study.sizes, study.entity_share):
            if size != "all" and size > available:
                self._skip(
                    f"size {size} of {name}", f"it has only {available:,} training sentences"
                )
                continue
            sentences = self.info.sentences["train"] if size == "all" else size
            reasons = {n: self._obstacle(n, sentences, share) for n in self.tested} if share else {}
            if refused := {number: reason for number, reason in reasons.items() if reason}:
                what = f"entity share {share} at size {size} of {name}"
                if len(refused) < len(reasons):
                    what += f", partitions {', '.join(map(str, refused))}"
                self._skip(what, next(iter(refused.values())))
            yield Sample(str(size), sentences, share, [n for n in self.tested if n not in refused])

    def _available(self) -> int:
        """Count the sentences that a sample can have. An absent corpus has only its size."""
        info, folds, held = self.info, self.folds, self.held_for_dev or 0
        available = whole = info.sentences["train"]
        if self.study.hide and info.universum == NO_UNIVERSUM:
            raise InputError("hidden labels become the Universum, and it has none. Set 'universum'")
        if self.study.hide and (dataset := self.plan.load(info.name)):
            available = len(
                without(dataset, hidden_labels(dataset, self.study.hide)).splits["train"]
            )
        available -= held + (math.ceil(whole / folds) if folds else 0)
        if available < 1 or whole < (folds or 1):
            raise InputError(
                f"its {whole:,} sentences are too few to set test and dev sentences apart"
            )
        for pool in map(self.pool, self.tested if folds and info.distinct < whole else ()):
            if pool and len(pool.fold or ()) + held >= whole:
                most = max(copy_groups(train := pool.dataset.splits["train"]), key=len)
                raise InputError(
                    f"{len(most):,} of its {whole:,} sentences are copies of one text, starting "
                    f"with ids {', '.join(train[number].id for number in most[:3])}. Copies share "
                    "a fold, which leaves nothing to train on. Add different sentences, or check "
                    "that the right column is read as the text"
                )
        return available

    def _obstacle(self, partition: int, size: int, share: float) -> str | None:
        if not self.info.task.finds_spans:
            return "only NER data has entities"
        try:
            if pool := self.pool(partition):
                pool.draw(partition, size, share)
        except InputError as error:
            return str(error)
        return None
