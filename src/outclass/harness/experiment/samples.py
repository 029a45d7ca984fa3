"""Works out which of the training samples that a study asks for a dataset can give."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from outclass.datasets.copies import copy_groups
from outclass.datasets.partitions import hidden_labels, without
from outclass.datasets.shots import label_counts
from outclass.datasets.spec import DatasetInfo
from outclass.datasets.training_data import TrainingData
from outclass.files import digest
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs.kinds import EvaluationSet, RunSpec
from outclass.harness.runs.records import Records
from outclass.methods.setup import Setup
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import NO_UNIVERSUM, labels_in


class Sample(NamedTuple):
    """Describes a training sample, which each of its partitions draws anew."""

    size: str
    sentences: int
    entity_share: float | None
    partitions: list[int]
    shots: int | None = None


def drawn_partitions(info: DatasetInfo, asked: list[int]) -> list[int]:
    """Keep the partitions that have a published sample. A single sample serves any number."""
    return [number for number in asked if number < info.samples] if info.samples > 1 else asked


def copies_in_key(info: DatasetInfo, folds: int | None, holds_out: bool = False) -> str | None:
    """Return the digest of the copies for a run's key, if they decide how it divides the data.

    The keys of runs with folds already stand for exact copies in one fold.
    """
    return info.copies if holds_out or (folds and not info.only_exact_copies) else None


class Sampler:
    """Works out a study's partitions and samples of a dataset, and its test and dev sentences."""

    def __init__(self, plan: Plan, name: str, dataset: str):
        self.plan, self.name = plan, name
        self.study, self.info = study, info = plan.experiment.studies[name], plan.datasets[dataset]
        is_crossed = study.evaluate_on == "test" and not info.sentences["test"]
        self.folds = folds = study.folds if is_crossed else None
        available = info.sentences[study.evaluate_on]
        limit = study.test_size or plan.experiment.test_size or available
        self.clean = EvaluationSet(study.evaluate_on, limit if limit < available else None)
        dev_size = study.tuning.dev_size if study.tuning else None
        self.dev = EvaluationSet("dev", dev_size, for_choosing=True) if dev_size else None
        self.held_for_dev = None if info.sentences["dev"] else dev_size
        drawn = drawn_partitions(info, study.partitions)
        self.partitions = list(range(folds * study.repeats)) if folds else drawn
        # Copies share a fold, which can leave other folds empty.
        self.tested = [n for n in self.partitions if not folds or n % folds < info.filled(folds)]
        self._pool, self._skipped = cache(self._read_pool), list[tuple[str, str]]()

    def spec(self, sample: Sample, setup: Setup, holds_out: bool = False, **method: Any) -> RunSpec:
        """Give a method's spec on a sample. `holds_out` says that it sets some sentences apart."""
        return RunSpec(
            data=self.info.digest,
            setup=setup,
            sentences=sample.sentences,
            entity_share=sample.entity_share,
            shots=sample.shots,
            folds=self.folds,
            held_for_dev=self.held_for_dev,
            copies=copies_in_key(self.info, self.folds, holds_out or bool(self.held_for_dev)),
            hidden=tuple(sorted(self.study.hide or ())) or None,
            **method,
        )

    def pool(self, partition: int) -> TrainingData | None:
        """Give what a partition draws from. Only folds and published samples make that differ."""
        return self._pool(partition if self.folds or self.info.samples > 1 else 0)

    def _read_pool(self, partition: int) -> TrainingData | None:
        dataset, hide = self.plan.load(self.info.name), self.study.hide or ()
        return (
            TrainingData(dataset, partition, self.folds, self.held_for_dev, hide)
            if dataset
            else None
        )

    def samples(self, records: Records) -> list[Sample]:
        """List the study's samples. A record can stand in for a corpus whose text decides them."""
        info, study = self.info, self.study
        if not self.folds and not info.sentences[study.evaluate_on]:
            self.plan.skip(self.name, info.name, f"it has no {study.evaluate_on} sentences")
            return []
        needs_text = bool(study.hide or study.shots or any(study.entity_share))
        asked = study.model_dump(include={"hide", "sizes", "entity_share", "partitions"})
        asked |= {"shots": study.shots} if study.shots else {}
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
        if study.shots:
            yield from self._with_shots(study.shots)
            return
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

    def _with_shots(self, asked: list[int]) -> Iterator[Sample]:
        """Yield a sample for each number of shots that every label can give.

        Until a corpus is downloaded, its number of labels gives an estimate of the size.
        """
        first, counted = self.pool(0), list[tuple[int, str]]()
        for pool in filter(None, dict.fromkeys(map(self.pool, self.tested))):
            counts = label_counts(pool.learnable.splits["train"])
            labels = labels_in(without(pool.dataset, pool.hidden).splits["train"])
            counted += [(counts[label], label) for label in labels]
        for shots in asked:
            if lacking := {label for count, label in counted if count < shots}:
                fewest, rarest = min(counted)
                self._skip(
                    f"{shots} shots of {self.info.name}",
                    f"the label '{rarest}' has only {fewest} to draw from"
                    + " outside a fold" * bool(self.folds)
                    + f", and {len(lacking) - 1} more have under {shots}" * (len(lacking) > 1)
                    + ". Add examples, lower 'shots', or leave the label out with 'hide'",
                )
                continue
            sentences = len(first.draw(0, 0, shots=shots)) if first else shots * self.info.targets
            yield Sample(self.study.size_name(shots), sentences, None, self.tested, shots)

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
