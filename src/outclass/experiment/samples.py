"""Which of the training samples that a study asks for a dataset can give."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from outclass.data.datasets import DatasetInfo, DatasetOptions, is_local, load_dataset
from outclass.data.imbalance import EntityCounts
from outclass.data.storage import read_dataset
from outclass.errors import InputError
from outclass.experiment import layout
from outclass.experiment.schema import Study


class Sample(NamedTuple):
    size: str
    sentences: int
    entity_share: float | None
    partitions: list[int]


class Sampler:
    def __init__(self, dataset: DatasetInfo, options: DatasetOptions):
        self.dataset, self.options = dataset, options

    def samples(self, study: Study, skip: Callable[[str, str], None]) -> Iterator[Sample]:
        available, name = self.dataset.sentences["train"], self.dataset.name
        for size, share in product(study.sizes, study.entity_share):
            sentences = available if size == "all" else size
            if sentences > available:
                skip(f"size {size} of {name}", f"it has only {available:,} training sentences")
                continue
            reasons = {n: self._obstacle(sentences, share, n) for n in range(study.partitions)}
            if refused := {number: reason for number, reason in reasons.items() if reason}:
                what = f"entity share {share} at size {size} of {name}"
                if len(refused) < len(reasons):
                    what += f", partitions {', '.join(map(str, refused))}"
                skip(what, next(iter(refused.values())))
            yield Sample(str(size), sentences, share, [n for n in reasons if n not in refused])

    def _obstacle(self, sentences: int, share: float | None, partition: int) -> str | None:
        if share is not None and self.dataset.task != "ner":
            return "only NER data has entities"
        if share is not None and self._counts:
            try:
                self._counts.sample(sentences, share, partition)
            except InputError as error:
                return str(error)
        return None

    @cached_property
    def _counts(self) -> EntityCounts | None:
        """None until the corpus is downloaded; `run` plans again after that."""
        name, prepared = self.dataset.name, layout.dataset_file(self.dataset)
        if prepared.exists():
            return EntityCounts(read_dataset(prepared).splits["train"])
        if is_local(name, self.options, layout.DOWNLOADS):
            return EntityCounts(load_dataset(name, self.options, layout.DOWNLOADS).splits["train"])
        return None
