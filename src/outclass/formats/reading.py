"""Defines what reading takes, which is a source and options, and what it gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from outclass.runtime.segments import segment
from outclass.runtime.sentences import AspectLayer, Sentence, labels_in
from outclass.runtime.tags import SCHEMES, Scheme
from outclass.runtime.tasks import Task
from outclass.runtime.words import Tokenize

if TYPE_CHECKING:
    from outclass.runtime.predictor import Predictor

Role = Literal[
    "word", "tag", "sentence", "text", "second", "aspect", "label", "relations", "prediction", "id"
]


class InMemory:
    """A program's frame, columns, records or pairs are read as a JSON file of them is."""

    def __init__(self, data: Any, name: str = "the records"):
        from outclass.formats.readers.memory import as_rows

        self.records, self.name = as_rows(data), name

    def __str__(self) -> str:
        return self.name


Source = Path | InMemory


@dataclass(frozen=True)
class ReadOptions:
    """These choices replace what would be detected. A reader ignores those of other formats."""

    format: str | None = None
    aspects: AspectLayer | None = None
    task: Task | None = None  # This chooses among several kinds of label in one file.
    schemes: tuple[Scheme, ...] = SCHEMES  # The tag scheme is detected among these.
    strict: bool = False  # Ill-formed entities are then left out, and not repaired.
    columns: Mapping[Role, str] = field(default_factory=dict)  # Each is a name, or a number from 1.
    shares_columns: bool = False  # They are then for several files, and this one may lack some.
    delimiter: str | None = None
    encoding: str | None = None
    label_file: Path | None = None
    first_label: int | None = None  # This is the number of a label file's first name.
    keep: Sequence[str] = ()  # These labels are classes, although they could mean "no label".
    leave_out: Sequence[str] = ()  # These labels mean "no label".
    unannotated: Literal["left-out", "negative"] = "left-out"  # This is for brat's documents.
    split: str = "test"  # This one is read of a file that holds several.
    tokenizer: Tokenize = segment  # It gives the words of a text that has character spans.
    predicting: Task | None = None  # A model for this task is to answer, so labels are not read.
    pairs: bool | None = None  # This is whether that model reads pairs of texts, if it says.
    # A column of ids names the sentences. Otherwise they are numbered, unless `columns` has an id,
    # since a dataset's ids must be unique and are a part of its runs' keys.
    reads_ids: bool = False
    is_prediction: bool = False  # The labels are a model's, so an odd one is merely wrong.
    # A text with character spans stays whole and keeps those that overlap, so that two files which
    # mark it differently can be compared.
    by_character: bool = False

    def for_model(self, predictor: "Predictor") -> "ReadOptions":
        model = predictor.model
        asked = replace(self, predicting=model.task, aspects=model.aspects, pairs=model.pairs)
        return replace(asked, tokenizer=predictor.tokenizer)

    @property
    def multi_label(self) -> bool:
        return bool(self.task and self.task.multi_label)

    @property
    def predicts_texts(self) -> bool:
        return bool(self.predicting and self.predicting.labels_texts)

    @property
    def predicts_spans(self) -> bool:
        return bool(self.predicting and self.predicting.finds_spans)


@dataclass(frozen=True)
class Reading:
    """It holds a file's sentences, and what was found out in reading them."""

    task: Task
    format: str
    sentences: tuple[Sentence, ...] = ()
    warnings: tuple[str, ...] = ()
    aspects: AspectLayer | None = None
    scheme: Scheme | None = None
    repairs: int = 0  # So many entities are ill formed in `scheme`.
    has_only_ids: bool = False  # The file has predictions, whose ids stand in for their texts.
    details: Mapping[str, str] = field(default_factory=dict)  # Each guess is under its option.
    options: ReadOptions = field(default_factory=ReadOptions)
    left_out: Mapping[str, int] = field(default_factory=dict)  # This counts each kind.
    columns: Mapping[Role, str] = field(default_factory=dict)
    unread: tuple[str, ...] = ()  # These columns or keys have no role.
    unit: str = "line"  # The place of a program's example is a "record".
    label_values: Mapping[str, Any] = field(default_factory=dict)  # A program's may be numbers.

    @property
    def lines(self) -> tuple[int, ...]:
        """A stored sentence has no line, so its number stands in."""
        return tuple(line_of(s) or number for number, s in enumerate(self.sentences, start=1))

    @property
    def labelled(self) -> tuple[Sentence, ...]:
        """A sentence with no annotation is an example only where a model must find them."""
        return tuple(s for s in self.sentences if s.annotations or self.task.finds)

    @property
    def warnings_for_learning(self) -> list[str]:
        unlabelled = len(self.sentences) - len(self.labelled)
        left_out = [f"sentences with no label were left out: {unlabelled:,}"] if unlabelled else []
        return [*self.warnings, *left_out]

    @property
    def alike(self) -> ReadOptions:
        """Give the options under which another file's values mean what this one's do."""
        first = int(self.details.get("first_label", 0)) if "label_file" in self.details else None
        return replace(
            self.options,
            task=self.task,
            shares_columns=True,
            aspects=self.aspects,
            first_label=self.options.first_label if first is None else first,
            keep=(*self.options.keep, *labels_in(self.sentences)),
        )


def first_lines(sentences: Iterable[Sentence]) -> dict[str, int]:
    """Find the line on which each label first occurs."""
    lines: dict[str, int] = {}
    for sentence in sentences:
        for annotation in sentence.annotations:
            lines.setdefault(annotation.label, line_of(sentence))
    return lines


def line_of(sentence: Sentence) -> int:
    return sentence.origin.line if sentence.origin else 0
