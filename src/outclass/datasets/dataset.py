"""A corpus in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from outclass.runtime.sentences import AspectLayer, Metric, Sentence, labels_in
from outclass.runtime.tasks import ASPECT, Task, task_named


@dataclass(frozen=True)
class Dataset:
    """A corpus: its `train`, `dev` and `test` splits, and how it is scored."""

    name: str
    task: Annotated[Task, PlainValidator(task_named), PlainSerializer(str)]  # It is stored by name.
    metric: Metric
    universum: str
    splits: Mapping[str, tuple[Sentence, ...]]
    warnings: tuple[str, ...] = ()
    summary: str = ""  # It says what was read, in one line that has none of the text.
    label_values: Mapping[str, Any] = field(default_factory=dict)  # A program may give numbers.
    # A published split may have several training samples, and a corpus that they were drawn from.
    samples: tuple[tuple[Sentence, ...], ...] = ()
    parent_train: tuple[Sentence, ...] = ()
    has_copies: bool = False  # If so, a run keeps near copies together in what it holds out.

    @property
    def labels(self) -> tuple[str, ...]:
        """List the target labels of all splits, sorted. The Universum is not among them."""
        return tuple(sorted(labels_in(chain(*self.splits.values())) - {self.universum}))

    @property
    def aspects(self) -> AspectLayer | None:
        if not self.task.reads_like(ASPECT):
            return None
        first = next(a for sentence in self.splits["train"] for a in sentence.annotations)
        return "terms" if first.spans else "categories"
