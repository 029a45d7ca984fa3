"""The builder gathers what a reader finds, so that all formats are checked alike.

That is sentences with their labels or, for a model to answer, items. It keeps the file and the line
that a reader has come to, and gives that place to each example, warning and `Fault`.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from outclass.advice import option
from outclass.formats.errors import Fault
from outclass.formats.reading import InMemory, Reading, ReadOptions, Role, Source
from outclass.formats.records.cells import as_label, as_labels
from outclass.formats.text import Block, TextFile
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import ARGUMENTS, TERMS, Passage, has_arguments, has_terms
from outclass.runtime.sentences import (
    SENTENCE_WORDS,
    Annotation,
    AspectLayer,
    Origin,
    Sentence,
    Span,
    shortened,
    too_long,
)
from outclass.runtime.tags import Scheme
from outclass.runtime.tasks import ASPECT, NER, RELATION, TEXT, Task
from outclass.runtime.words import is_blank, span_of, tokenize, words_of

T = TypeVar("T")

_LONG_SENTENCE = 1000
_SHORTENED = f"texts of more than {SENTENCE_WORDS:,} words are read only that far"


class Mark(NamedTuple):
    """A mark labels a range of characters or words. `quote` is its text, if the file repeats it."""

    start: int
    end: int
    label: str
    line: int = 0
    quote: str | None = None


class Document(NamedTuple):
    text: str


Content = str | tuple[str, str] | Document | Passage  # It is a passage if the file gives the words.


class Item(NamedTuple):
    """One result answers an item: a line, row, record or document. `place` is for messages."""

    place: str
    line: int
    id: Any
    content: Content


class Builder:
    def __init__(self, source: Source, options: ReadOptions):
        self.source, self.options, self.format = source, options, ""
        self.path = Path(str(source))  # A reader of several files moves it from one to the next.
        self.line = 0  # Between the examples there is none.
        self.unit = "record" if isinstance(source, InMemory) else "line"
        self.sentences: list[Sentence] = []
        self.tags: list[tuple[Sequence[str], Sequence[int]]] = []  # Each tag has its line.
        self.items: list[Item] = []
        self.task: Task | None = None
        self.aspects: AspectLayer | None = None
        self.scheme: Scheme | None = None
        self.repairs = 0
        self.has_only_ids = False
        self.lists_labels = False  # A label from a list is whole, whatever separators it holds.
        self.warnings: list[str] = []
        self.details: dict[str, str] = {}
        self.columns: dict[Role, str] = {}
        self.unread: list[str] = []
        self.label_values: dict[str, Any] = {}
        self._noted: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()
        self._first_noted: dict[str, str] = {}

    def walk(self, numbered: Iterable[tuple[int, T]]) -> Iterator[T]:
        """Go to the line of each value in turn."""
        outer = self.line
        for self.line, value in numbered:
            yield value
        self.line = outer

    def place(self, line: int | None = None) -> str:
        if not (line := line or self.line):
            return str(self.path)
        return f"{self.path}:{line}" if self.unit == "line" else f"record {line}"

    @contextmanager
    def locating(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            raise InputError(str(fault), self.place(fault.line)) from None

    def read(self, path: Path) -> Block:
        """Read a text file. The first that is not UTF-8 gets a warning."""
        whole = (file := TextFile(path, self.options.encoding)).read()
        if file.encoding and file.encoding != "utf-8" and "encoding" not in self.details:
            self.details["encoding"] = file.encoding
            place = "" if path == self.source else f"in {path.name}, "
            self.warnings += (place + warning for warning in file.warnings)
        return whole

    def note(self, what: str, line: int = 0, example: str = "") -> None:
        """Count something that was mended, for one warning about all of its kind."""
        self._noted[what] += 1
        if what not in self._first_noted:
            file = "" if str(self.path) == str(self.source) else f" of {self.path.name}"
            place = f"{self.unit} {line or self.line}{file}"
            self._first_noted[what] = f"{place}: {example}" if example else place

    def leave_out(self, what: str, line: int = 0, example: str = "") -> None:
        kind, bracket, remedy = what.partition(" (")
        self._left_out[kind] += 1
        self.note(f"{kind} were left out{bracket}{remedy}", line, example)

    def choose_task(self, held: Sequence[Task], possible: Sequence[Task] = ()) -> Task:
        """Choose the task that was asked for if the file has it, or else the first it holds."""
        asked = self.options.predicting or self.options.task
        for task in (*held, *possible):
            if asked and asked.reads_like(task):
                return task
        for other in () if self.options.predicting else held[1:]:
            what = "labels of texts" if other.labels_texts else other.key
            remedy = f"to read them instead, add {option('task', other.name)}"
            self.warnings.append(f"there are {what} too ({remedy})")
        return held[0]

    def is_multi_label(self, has_several: bool) -> bool:
        """The options decide, and otherwise whether any text has several labels."""
        asked = self.options.task
        return asked.multi_label if asked and asked.labels_texts else has_several

    def offer(self, content: Content, name: Any = None) -> None:
        """Add something for a model to answer."""
        if self.options.predicts_texts and not isinstance(content, Passage):
            whole = content if isinstance(content, str) else " ".join(content)
            if len(whole) > SENTENCE_WORDS and len(words_of(whole)) > SENTENCE_WORDS:
                self.warnings.append(f"{_SHORTENED}, as that at {self.unit} {self.line}")
        self.items.append(Item(self.place(), self.line, None if name == "" else name, content))

    def add(self, task: Task, found: Sentence | Passage, name: Any = None) -> None:
        """A sentence with no id gets its number, and an annotation with no label is dropped."""
        sentence = found.sentence if isinstance(found, Passage) else found
        if not self.options.by_character and (fault := too_long(sentence)):
            if not task.labels_texts:
                raise Fault(fault)
            self.note(_SHORTENED)
            sentence = shortened(sentence)
        if asked := self.options.predicting:
            if asked.marks_spans and not asked.reads_like(task):
                fault = f"this file's task is {task}, but the model's is {asked}."
                raise InputError(fault, self.path)
            passage = found if isinstance(found, Passage) else Passage.spaced(sentence)
            return self.offer(passage, sentence.id or name)
        if self.task not in (None, task):
            fault = f"this example's task is {task}, but the first one's is {self.task}."
            raise Fault(f"{fault} Mark all examples alike.")
        if not (self.options.reads_ids or "id" in self.options.columns) or name in (None, ""):
            name = len(self.sentences) + 1
        self.task, name = task, sentence.id or str(name)
        labelled = tuple(annotation for annotation in sentence.annotations if annotation.label)
        origin = Origin(str(self.path), self.line)
        sentence = Sentence(name, sentence.words, labelled, sentence.parse, sentence.second, origin)
        return self.sentences.append(sentence)

    def add_tagged(
        self, words: Sequence[str], tags: Sequence[str], lines: Sequence[int] = (), name: Any = None
    ) -> None:
        """Tags are decoded at the end, when the scheme is known. `lines` has each word's line."""
        lines = lines or [self.line] * len(words)
        self.line = lines[0]
        if len(words) > _LONG_SENTENCE:
            self.note(f"sentences of {_LONG_SENTENCE + 1:,} words or more may lack a break")
        self.add(NER, Sentence("", tuple(words)), name)
        if not self.options.predicting:
            self.tags.append((tuple(tags), array("I", lines)))

    def add_mentions(self, words: Sequence[str], mentions: Iterable[Mark]) -> None:
        """Add a sentence whose entities are ranges of words."""
        kept = sorted(self.without_overlaps(mentions, len(words)), key=lambda mark: mark[:2])
        entities = (Annotation(mark.label, (Span(mark.start, mark.end),)) for mark in kept)
        self.add(NER, Sentence("", tuple(words), tuple(entities)))

    def without_overlaps(self, marks: Iterable[Mark], length: int) -> Iterator[Mark]:
        """Tags cannot express an overlap, so to train, the longer stays, or else the earlier."""
        taken = bytearray(length)
        for mark in sorted(marks, key=lambda mark: (mark.start - mark.end, mark.start)):
            if taken.find(1, mark.start, mark.end) >= 0 and not self.options.by_character:
                self.leave_out("entities that overlap a longer or earlier one", mark.line)
            else:
                taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
                yield mark

    def add_text(
        self, text: str, labels: Any = None, second: str = "", category: str = "", name: Any = None
    ) -> None:
        """Add a text or a pair. Arguments make it a relation, and terms or a category aspects.

        `labels` is a cell as the file has it. Only a plain text may have several.
        """
        if self.options.predicting:
            takes_two = self.options.predicts_texts or self.options.aspects == "categories"
            self.offer((text, category or second) if takes_two and text.strip() else text, name)
        elif is_blank(text):
            self.leave_out("examples with no text")
        elif has_arguments(text):
            self.add(RELATION, self.unmarked(text, ARGUMENTS, as_label(labels)), name)
        elif has_terms(text):
            self.add_aspects("terms", self.unmarked(text, TERMS, as_label(labels)))
        elif category:
            aspect = Annotation(as_label(labels), category=category)
            self.add_aspects("categories", Passage.of(text, tokenize(text), [aspect]))
        else:
            about = tuple(map(Annotation, as_labels(labels)))
            self.lists_labels |= len(about) > 1 or (isinstance(labels, list) and bool(about))
            self.add(TEXT, Sentence("", words_of(text), about, second=words_of(second)), name)

    def unmarked(self, text: str, markers: Sequence[str], label: str, name: str = "") -> Passage:
        try:
            return Passage.marked(text, markers, label, name)
        except InputError as error:
            raise Fault(str(error)) from None

    def add_terms(self, text: str, terms: Sequence[Mark], name: str = "") -> None:
        """Add a text whose aspect terms are ranges of characters."""
        tokens, aspects = tokenize(text, (edge for term in terms for edge in term[:2])), []
        for term in terms:
            if (span := span_of(tokens, term.start, term.end)) is None:
                raise Fault(f"there is no word from {term.start} to {term.end}.")
            aspects.append(Annotation(term.label, (span,)))
        self.add_aspects("terms", Passage.of(text, tokens, aspects, name))

    def add_aspects(self, layer: AspectLayer, passage: Passage) -> None:
        if self.aspects not in (None, layer):
            raise Fault("aspect terms and categories are mixed. Keep one kind.")
        self.aspects = layer
        self.add(ASPECT, passage)

    def reading(self) -> Reading:
        noted = (
            f"{what}: {count:,}, the first at {self._first_noted[what]}"
            for what, count in self._noted.items()
        )
        if self.columns:
            self.details["columns"] = ",".join(map("=".join, self.columns.items()))
        task, asked = self.task or NER, self.options.task
        return Reading(
            asked if asked and asked.reads_like(task) else task,
            self.format,
            tuple(self.sentences),
            warnings=(*dict.fromkeys(self.warnings), *noted),
            aspects=self.aspects,
            scheme=self.scheme,
            repairs=self.repairs,
            has_only_ids=self.has_only_ids,
            details=self.details,
            options=self.options,
            left_out=self._left_out,
            columns=self.columns,
            unread=tuple(self.unread),
            unit=self.unit,
            label_values=self.label_values,
        )
