"""What every reader takes and gives."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from outclass.formats.text import opening
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import Passage
from outclass.runtime.segments import segment
from outclass.runtime.sentences import AspectLayer, Sentence, labels_in
from outclass.runtime.tags import SCHEMES, Scheme
from outclass.runtime.tasks import Task
from outclass.runtime.words import Cut

if TYPE_CHECKING:
    from outclass.formats.builder import Builder

Role = Literal[
    "word", "tag", "sentence", "text", "second", "aspect", "label", "relations", "prediction", "id"
]
Record = dict[str, Any]
Records = Sequence[tuple[int, Record]]  # each with its line
GAP: Record = {}  # a blank line of a table, which unlike a record with empty cells gets no result


@dataclass(frozen=True)
class ReadOptions:
    """Overrides of what would be detected. A reader ignores those of other formats."""

    format: str | None = None
    aspects: AspectLayer | None = None
    schemes: tuple[Scheme, ...] = SCHEMES  # the tag schemes to detect among
    strict: bool = False  # leave out ill-formed entities instead of repairing them
    columns: Mapping[Role, str] = field(default_factory=dict)  # a name, or a number from 1
    shares_columns: bool = False  # with other files, so that this one may lack some of them
    delimiter: str | None = None
    encoding: str | None = None
    label_file: Path | None = None
    first_label: int | None = None  # the number of a label file's first name
    keep: Sequence[str] = ()  # labels that are classes, although they may mean "no label"
    leave_out: Sequence[str] = ()  # labels that mean "no label"
    unannotated: Literal["left-out", "negative"] = "left-out"  # brat's documents without entities
    split: str = "test"  # which to read of a file that holds several
    predicting: Task | None = None  # the task of a model to apply: labels are then not needed
    pairs: bool | None = None  # whether that model reads pairs of texts, if it says
    # Keep a text with character spans whole, and its overlapping spans too, so that two files that
    # mark it differently can be compared.
    by_character: bool = False
    answers: bool = False  # the labels are predictions, so an odd one is merely wrong
    cut: Cut = segment  # gives the words of a text whose entities are character spans
    task: Task | None = None  # whose labels to read of a file that has several kinds

    @property
    def predicts_texts(self) -> bool:
        return bool(self.predicting and self.predicting.labels_texts)

    @property
    def predicts_spans(self) -> bool:
        return bool(self.predicting and self.predicting.finds_spans)


class Fault(InputError):
    """In the file that is being read. The builder adds its path, and the line if none is given."""

    def __init__(self, message: str, line: int | None = None):
        super().__init__(message)
        self.line = line


class Mark(NamedTuple):
    """A labelled range of characters, or of words."""

    start: int
    end: int
    label: str
    line: int = 0  # if it has one of its own
    quote: str | None = None  # the marked text, if the file repeats it


@dataclass(frozen=True)
class Document:
    text: str


Content = str | tuple[str, str] | Document | Passage  # the last if the file gives the words


class Item(NamedTuple):
    """What one result answers: a line, a row, a record or a document."""

    path: Path
    line: int
    id: Any  # as the file has it, or None
    content: Content


@dataclass(frozen=True)
class Reading:
    """A file's sentences, and what was found out in reading them."""

    task: Task
    format: str
    sentences: tuple[Sentence, ...] = ()
    lines: tuple[int, ...] = ()  # where each sentence starts
    warnings: tuple[str, ...] = ()
    aspects: AspectLayer | None = None
    scheme: Scheme | None = None
    repairs: int = 0  # entities that are ill formed in `scheme`
    details: Mapping[str, str] = field(default_factory=dict)  # guesses, by the option for each
    options: ReadOptions = field(default_factory=ReadOptions)  # with which it was read
    left_out: Mapping[str, int] = field(default_factory=dict)  # how many of each kind
    columns: Mapping[Role, str] = field(default_factory=dict)  # those that were read
    unread: tuple[str, ...] = ()  # the columns or keys that have no role

    @property
    def numbered(self) -> Iterator[tuple[int, Sentence]]:
        return zip(self.lines, self.sentences, strict=True)

    def having(self, numbered: Iterable[tuple[int, Sentence]]) -> "Reading":
        lines, sentences = tuple(zip(*numbered, strict=True)) or ((), ())
        return replace(self, sentences=sentences, lines=lines)

    @property
    def alike(self) -> ReadOptions:
        """For a file that belongs with this one, in which the same values mean the same."""
        first = int(self.details.get("first_label", 0)) if "label_file" in self.details else None
        return replace(
            self.options,
            task=self.task,
            shares_columns=True,
            aspects=self.aspects,
            first_label=self.options.first_label if first is None else first,
            keep=(*self.options.keep, *labels_in(self.sentences)),
        )


@dataclass(frozen=True)
class Format:
    """The format of one text file, which its first lines reveal."""

    name: str
    description: str
    recognises: Callable[[str], bool]
    read: Callable[[str, "Builder"], None]


@dataclass(frozen=True)
class Bundle:
    """A format that is no single text: a packed file, or files that belong together."""

    name: str
    description: str
    holds: Callable[[Path], bool]
    read: Callable[["Builder"], None]


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Unlike splitting, this keeps one line in memory at a time."""
    return enumerate((line[0] for line in re.finditer(r"(?m)^.*", text)), start=1)


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in numbered_lines(text) if line.strip())


def paragraphs(text: str, markers: tuple[str, ...] = ()) -> Iterator[list[tuple[int, str]]]:
    """The runs of lines between those that are blank or start with a marker."""
    lines = ((number, line.rstrip().lstrip(" \t")) for number, line in numbered_lines(text))
    runs = groupby(lines, lambda each: not each[1] or each[1].startswith(markers))
    return (list(run) for is_gap, run in runs if not is_gap)


def first_bytes(path: Path) -> bytes:
    """Empty for a pipe, which can be read only once."""
    if not path.is_file():
        return b""
    with opening(path), path.open("rb") as file:
        return file.read(512)


@contextmanager
def located(path: Path, line: int | None = None, kind: type[InputError] = Fault) -> Iterator[None]:
    """Adds the place to a fault, or to any `kind` of error from code that knows of no file."""
    try:
        yield
    except kind as error:
        raise InputError(str(error), path, getattr(error, "line", None) or line) from None
