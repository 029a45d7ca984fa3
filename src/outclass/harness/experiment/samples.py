"""Which of the training samples that a study asks for a dataset can give."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

from outclass.datasets.copies import copy_groups
from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import fold_members
from outclass.datasets.partitions import (
    EntityCounts,
    hidden_labels,
    learnable,
    with_published_sample,
    without,
)
from outclass.datasets.spec import DatasetInfo, DatasetOptions, is_local, load_dataset
from outclass.datasets.storage import read_dataset
from outclass.files import digest
from outclass.harness.experiment.schema import Study
from outclass.harness.runs import layout
from outclass.harness.runs.records import Record
from outclass.harness.runs.store import Store
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import NO_UNIVERSUM, Sentence


class Sample(NamedTuple):
    size: str
    sentences: int
    entity_share: float | None
    partitions: list[int]


class Sampler:
    def __init__(
        self, dataset: DatasetInfo, options: DatasetOptions, store: Store, download: bool = False
    ):
        self.dataset, self.options, self.store, self.download = dataset, options, store, download
        self.local = cache(self._as_runs_see_it)

    def folds(self, study: Study) -> int | None:
        """A dataset without a test split is cross-validated."""
        return (
            study.folds
            if not self.dataset.sentences["test"] and study.evaluate_on == "test"
            else None
        )

    def partitions(self, study: Study) -> list[int]:
        if self.folds(study):
            return list(range(study.folds * study.repeats))
        return self.dataset.partitions(study.partitions)

    def tested(self, study: Study) -> list[int]:
        """The partitions, without the folds that copies leave empty."""
        folds, numbers = self.folds(study), self.partitions(study)
        return [n for n in numbers if not folds or n % folds < self.dataset.filled(folds)]

    def held_for_dev(self, study: Study) -> int | None:
        return study.tuning.dev_size if study.tuning and not self.dataset.sentences["dev"] else None

    def samples(
        self, study: Study, skip: Callable[[str, str], None], to_record: dict[str, Record]
    ) -> list[Sample]:
        """Where a public corpus's text decides them, a record can stand in for that text."""
        info = self.dataset
        if info.own or info.demonstration or not (study.hide or any(study.entity_share)):
            return list(self._samples(study, skip))
        asked = study.model_dump(include={"hide", "sizes", "entity_share", "partitions"})
        key = digest([info.name, info.digest, asked, self.folds(study), self.held_for_dev(study)])
        if not (record := self.store.records.first("samples", key)):
            skipped: list[tuple[str, str]] = []
            samples = list(self._samples(study, lambda what, why: skipped.append((what, why))))
            record = {"dataset": info.name, "samples": samples, "skipped": skipped}
            if self.local(bool(study.hide)):
                to_record[key] = record
        for what, why in record["skipped"]:
            skip(what, why)
        return [Sample(*sample) for sample in record["samples"]]

    def _samples(self, study: Study, skip: Callable[[str, str], None]) -> Iterator[Sample]:
        whole, name = self.dataset.sentences["train"], self.dataset.name
        if study.hide and self.dataset.universum == NO_UNIVERSUM:
            skip(name, "hidden labels become the Universum, and it has none. Set 'universum'")
            return
        # Until a corpus is downloaded only its size is known.
        needs_text = study.hide or any(study.entity_share)
        if needs_text:
            self.local(bool(study.hide))  # a failed download is an error, and no reason to skip
        try:
            train = self._train(study.hide or ()) if needs_text else None
        except InputError as error:
            skip(name, str(error))
            return
        available = whole if train is None else len(train)
        folds, held = self.folds(study), self.held_for_dev(study)
        available -= (math.ceil(whole / folds) if folds else 0) + (held or 0)
        if available < 1 or whole < (folds or 1):
            skip(name, f"its {whole:,} sentences are too few to set test and dev sentences apart")
            return
        if reason := self._inseparable(study):
            skip(name, reason)
            return
        if self.partitions(study) != study.partitions and not folds:
            published = self.dataset.samples
            reason = f"only {published} samples were published, and they are numbered from 0"
            skip(f"partitions of {name} from {published} on", reason)
        pools = self._pools(study) if any(study.entity_share) else {}
        for size, share in product(study.sizes, study.entity_share):
            if size != "all" and size > available:
                skip(f"size {size} of {name}", f"it has only {available:,} training sentences")
                continue
            sentences = whole if size == "all" else size
            reasons = {
                n: self._obstacle(pools.get(n), sentences, share, n) for n in self.tested(study)
            }
            if refused := {number: reason for number, reason in reasons.items() if reason}:
                what = f"entity share {share} at size {size} of {name}"
                if len(refused) < len(reasons):
                    what += f", partitions {', '.join(map(str, refused))}"
                skip(what, next(iter(refused.values())))
            yield Sample(str(size), sentences, share, [n for n in reasons if n not in refused])

    def _inseparable(self, study: Study) -> str | None:
        """Copies share a fold, which can leave that fold nothing to learn from."""
        folds, whole = self.folds(study), self.dataset.sentences["train"]
        if not folds or self.dataset.distinct == whole or not (dataset := self.local(True)):
            return None
        train, held = dataset.splits["train"], self.held_for_dev(study) or 0
        if all(len(fold_members(train, folds, n)) + held < whole for n in self.tested(study)):
            return None
        most = max(copy_groups(train), key=len)
        ids = ", ".join(train[number].id for number in most[:3])
        return (
            f"{len(most):,} of its {whole:,} sentences are copies of one text, starting with ids "
            f"{ids}. Copies share a fold, which leaves nothing to train on. "
            "Add different sentences, or check that the right column is read as the text"
        )

    def _pools(self, study: Study) -> dict[int, EntityCounts]:
        """What each partition draws from. Only folds and published samples make them differ."""
        dataset, folds = self.local(bool(study.hide)), self.folds(study)
        if dataset is None or not dataset.task.finds_spans:
            return {}
        hidden = hidden_labels(dataset, study.hide or ())

        @cache
        def pool(number: int) -> EntityCounts:
            tested = fold_members(dataset.splits["train"], folds, number) if folds else ()
            own = with_published_sample(dataset, number)
            remaining = learnable(own, tested, self.held_for_dev(study))
            return EntityCounts(without(remaining, hidden).splits["train"])

        return {n: pool(n if folds or dataset.samples else 0) for n in self.partitions(study)}

    def _obstacle(
        self, counts: EntityCounts | None, size: int, share: float | None, partition: int
    ) -> str | None:
        if share and not self.dataset.task.finds_spans:
            return "only NER data has entities"
        if share and counts:
            try:
                counts.sample(size, share, partition)
            except InputError as error:
                return str(error)
        return None

    def _train(self, hide: Collection[str]) -> Sequence[Sentence] | None:
        if (dataset := self.local(bool(hide))) is None:
            return None
        return without(dataset, hidden_labels(dataset, hide)).splits["train"]

    def _as_runs_see_it(self, every_label: bool) -> Dataset | None:
        dataset = self._read(every_label)
        return dataset and replace(dataset, has_copies=bool(self.dataset.copies))

    def _read(self, every_label: bool) -> Dataset | None:
        name, prepared = self.dataset.name, layout.dataset_file(self.dataset)
        if prepared.exists():
            return read_dataset(prepared)
        if self.download or is_local(name, self.options, layout.DOWNLOADS):
            return load_dataset(name, self.options, layout.DOWNLOADS, train_only=not every_label)
        return None
