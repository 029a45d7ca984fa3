"""Gathers what a reader finds, so that all formats are checked alike.

That is sentences with their labels or, for a model to answer, items. The builder keeps the file and
the line that a reader has come to, and gives that place to each example, warning and `Fault`.
"""

import shlex
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar
from unicodedata import normalize

from outclass.formats.base import (
    Content,
    Document,
    Fault,
    Item,
    Mark,
    Reading,
    ReadOptions,
    Role,
    located,
)
from outclass.formats.excerpts import excerpt
from outclass.formats.label_values import (
    SEVERAL_LABELS,
    Meanings,
    joined_labels,
    renamed,
    tidy_direction,
)
from outclass.formats.text import encoding_warnings, read_encoded
from outclass.runtime.errors import InputError
from outclass.runtime.marked_text import has_arguments, has_terms, unmark_arguments, unmark_terms
from outclass.runtime.raw_text import Passage
from outclass.runtime.sentences import (
    SENTENCE_WORDS,
    Annotation,
    AspectLayer,
    Origin,
    Sentence,
    Span,
    labels_in,
    shortened,
    too_long,
)
from outclass.runtime.tags import Scheme, detect_scheme, from_tags, ill_formed
from outclass.runtime.tasks import ASPECT, NER, RELATION, TEXT, Task
from outclass.runtime.words import is_blank, span_of, tokenize

T = TypeVar("T")

_OVERLAPPING = "entities that overlap a longer or earlier one"
_LONG_SENTENCE = 1000
_UNKNOWN_TAG = "sentences with a word whose tag or type is unknown"
_CUT = f"texts of more than {SENTENCE_WORDS:,} words are read only that far"


class Builder:
    def __init__(self, path: Path, options: ReadOptions):
        self.path, self.options, self.format = path, options, ""
        self.line = 0  # none, between the examples
        self.warnings: list[str] = []
        self.details: dict[str, str] = {}
        self.columns: dict[Role, str] = {}
        self.unread: list[str] = []
        self.items: list[Item] = []
        self.aspects: AspectLayer | None = None
        self._task: Task | None = None
        self._scheme: Scheme | None = None
        self._repairs = 0
        self._sentences: list[tuple[int, Sentence]] = []  # each with its line
        self._tags: list[tuple[Sequence[str], Sequence[int]]] = []
        self._noted: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()
        self._first_noted: dict[str, str] = {}
        self._named_path = path  # a reader of several files moves `path` from one to the next

    def __len__(self) -> int:
        return len(self._sentences) + len(self.items)

    def each(self, numbered: Iterable[tuple[int, T]]) -> Iterator[T]:
        """Goes to the line of each in turn."""
        outer = self.line
        for self.line, value in numbered:
            yield value
        self.line = outer

    @contextmanager
    def locating(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            raise InputError(str(fault), self.path, fault.line or self.line or None) from None

    def text_of(self, path: Path) -> tuple[str, str]:
        """A file's text and encoding. The first that is not UTF-8 gets a warning."""
        text, encoding = read_encoded(path, self.options.encoding)
        if encoding != "utf-8" and "encoding" not in self.details:
            self.details["encoding"] = encoding
            place = "" if path == self._named_path else f"in {path.name}, "
            if not self.options.encoding:
                self.warnings += (place + warning for warning in encoding_warnings(text, encoding))
        return text, encoding

    def note(self, what: str, line: int = 0, example: str = "") -> None:
        """Count something that was mended, for one warning about all of its kind."""
        self._noted[what] += 1
        place = f"{line or self.line}" + f" of {self.path.name}" * (self.path != self._named_path)
        self._first_noted.setdefault(what, f"{place}: {example}" if example else place)

    def leave_out(self, what: str, line: int = 0, example: str = "") -> None:
        kind, bracket, remedy = what.partition(" (")
        self._left_out[kind] += 1
        self.note(f"{kind} were left out{bracket}{remedy}", line, example)

    def choose_task(self, held: Sequence[Task], possible: Sequence[Task] = ()) -> Task:
        """The one that was asked for, if the file has it, or else the first that it holds."""
        asked = self.options.predicting or self.options.task
        for task in (*held, *possible):
            if asked and asked.reads_like(task):
                return task
        for other in () if self.options.predicting else held[1:]:
            what = "labels of texts" if other.labels_texts else other.key
            self.warnings.append(f"there are {what} too (to read them instead, add --task {other})")
        return held[0]

    def offer(self, content: Content, name: Any = None) -> None:
        """Something for a model to answer."""
        texts = [content.text] if isinstance(content, Document) else content
        if self.options.predicts_texts and not isinstance(texts, Passage):
            whole = texts if isinstance(texts, str) else " ".join(texts)
            if len(whole) > SENTENCE_WORDS and len(_words(whole)) > SENTENCE_WORDS:
                self.warnings.append(f"{_CUT}, as that at line {self.line}")
        self.items.append(Item(self.path, self.line, None if name == "" else name, content))

    def add(self, task: Task, found: Sentence | Passage, name: Any = None) -> None:
        """A sentence without an id gets its number."""
        sentence = found.sentence if isinstance(found, Passage) else found
        asked = self.options.predicting
        if not self.options.by_character and (fault := too_long(sentence)):
            if not task.labels_texts:
                raise Fault(fault)
            self.note(_CUT)
            sentence = shortened(sentence)
        if asked and asked.marks_spans and not asked.reads_like(task):
            raise InputError(f"this file's task is {task}, but the model's is {asked}.", self.path)
        if asked:
            passage = found if isinstance(found, Passage) else _spaced(sentence)
            return self.offer(passage, sentence.id or name)
        if self._task not in (None, task):
            fault = f"this example's task is {task}, but the first one's is {self._task}."
            raise Fault(f"{fault} Mark all examples alike.")
        self._task, name = task, sentence.id or str(len(self._sentences) + 1)
        sentence = replace(sentence, id=name, origin=Origin(str(self.path), self.line))
        return self._sentences.append((self.line, sentence))

    def add_tagged(
        self, words: Sequence[str], tags: Sequence[str], lines: Sequence[int] = (), name: Any = None
    ) -> None:
        """Tags are decoded at the end, when the scheme is known. `lines` has each word's."""
        lines = lines or [self.line] * len(words)
        self.line = lines[0]
        if len(words) > _LONG_SENTENCE:
            self.note(f"sentences of {_LONG_SENTENCE + 1:,} words or more may lack a break")
        self.add(NER, Sentence("", tuple(words)), name)
        if not self.options.predicting:
            self._tags.append((tuple(tags), array("I", lines)))

    def add_mentions(self, words: Sequence[str], mentions: Iterable[Mark]) -> None:
        """Entities as ranges of words."""
        kept = sorted(self.without_overlaps(mentions, len(words)), key=lambda mark: mark[:2])
        entities = (Annotation(mark.label, (Span(mark.start, mark.end),)) for mark in kept)
        self.add(NER, Sentence("", tuple(words), tuple(entities)))

    def without_overlaps(self, marks: Iterable[Mark], length: int) -> Iterator[Mark]:
        """Tags cannot express an overlap, so to train, the longer stays, or else the earlier."""
        taken = bytearray(length)
        for mark in sorted(marks, key=lambda mark: (mark.start - mark.end, mark.start)):
            if taken.find(1, mark.start, mark.end) >= 0 and not self.options.by_character:
                self.leave_out(_OVERLAPPING, mark.line)
            else:
                taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
                yield mark

    def add_text(
        self, text: str, label: str = "", second: str = "", category: str = "", name: Any = None
    ) -> None:
        """A text or a pair with its label, which may be empty.

        Marked arguments make a relation, and marked terms or a category make aspects.
        """
        if self.options.predicting:
            takes_two = self.options.predicts_texts or self.options.aspects == "categories"
            self.offer((text, category or second) if takes_two and text.strip() else text, name)
        elif is_blank(text):
            self.leave_out("examples with no text")
        elif has_arguments(text):
            self.add_relation(text, label)
        elif has_terms(text):
            with located(self.path, self.line, InputError):
                text, tokens, spans = unmark_terms(text)
            terms = (Annotation(label, (span,)) for span in spans if label)
            self.add_aspects("terms", Passage.of(text, tokens, terms))
        elif category:
            about = (Annotation(label, category=category),) if label else ()
            self.add_aspects("categories", Passage.of(text, tokenize(text), about))
        else:
            labels = (Annotation(label),) if label else ()
            self.add(TEXT, Sentence("", _words(text), labels, second=_words(second)))

    def add_relation(self, marked: str, label: str, name: str = "") -> None:
        with located(self.path, self.line, InputError):
            text, tokens, spans = unmark_arguments(marked)
        relation = [Annotation(tidy_direction(label), spans)] if label else []
        self.add(RELATION, Passage.of(text, tokens, relation, name))

    def add_terms(self, text: str, terms: Sequence[Mark], name: str = "") -> None:
        """Aspect terms as ranges of characters, each with its label."""
        tokens, aspects = tokenize(text, (edge for term in terms for edge in term[:2])), []
        for term in terms:
            if (span := span_of(tokens, term.start, term.end)) is None:
                raise Fault(f"there is no word from {term.start} to {term.end}.")
            aspects += [Annotation(term.label, (span,))] if term.label else []
        self.add_aspects("terms", Passage.of(text, tokens, aspects, name))

    def add_aspects(self, layer: AspectLayer, passage: Passage) -> None:
        if self.aspects not in (None, layer):
            raise Fault("aspect terms and categories are mixed. Keep one kind.")
        self.aspects = layer
        self.add(ASPECT, passage)

    def finish(self) -> Reading:
        self.line = 0
        with self.locating():
            self._sentences = list(self._with_entities() if self._tags else self._with_names())
        self._note_doubtful_labels()
        noted = (
            f"{what}: {count:,}, the first at line {self._first_noted[what]}"
            for what, count in self._noted.items()
        )
        if self.columns:
            self.details["columns"] = ",".join(map("=".join, self.columns.items()))
        task, asked = self._task or NER, self.options.task
        return Reading(
            asked if asked and asked.reads_like(task) else task,
            self.format,
            warnings=(*dict.fromkeys(self.warnings), *noted),
            aspects=self.aspects,
            scheme=self._scheme,
            repairs=self._repairs,
            details=self.details,
            left_out=self._left_out,
            columns=self.columns,
            unread=tuple(self.unread),
        ).having(self._sentences)

    def _with_entities(self) -> Iterator[tuple[int, Sentence]]:
        places = (place for tags, lines in self._tags for place in zip(tags, lines, strict=True))
        names = Meanings(places, self.path, self.options, self.details).of_tags()
        sequences = [[names[tag] for tag in tags] for tags, _ in self._tags]
        self._scheme = scheme = detect_scheme(filter(all, sequences), self.options.schemes)
        strict = self.options.strict
        what = f"entities with ill-formed {scheme} tags were {'left out' if strict else 'repaired'}"
        every = zip(self._sentences, sequences, self._tags, strict=True)
        for (line, sentence), tags, (given, lines) in every:
            if not all(tags):
                self.leave_out(_UNKNOWN_TAG, lines[at := tags.index("")], excerpt(given[at]))
                continue
            for word in ill_formed(tags, scheme):
                self.note(what, lines[word])
            yield line, replace(sentence, annotations=from_tags(tags, strict, scheme))
        self._repairs = self._noted[what]

    def _with_names(self) -> Iterator[tuple[int, Sentence]]:
        places = ((a.label, line) for line, s in self._sentences for a in s.annotations)
        meanings = Meanings(places, self.path, self.options, self.details)
        task = self._task or NER
        names = meanings.of_labels(task, self.columns.get("label", ""))
        if task.has_one_answer and not self.options.answers:
            self._check_for_joined({names[label]: line for label, line in meanings.lines.items()})
        for sentence in self.each(self._sentences):
            marks = [a.label for a in sentence.annotations if not names[a.label]]
            # Without that entity, its words would pass for words outside entities.
            if marks and task.finds:
                self.leave_out(_UNKNOWN_TAG, example=excerpt(marks[0]))
                continue
            if marks:
                remedy = f"if it is a class, add --keep={shlex.quote(marks[0])}"
                self.note(f"the label {marks[0]} was read as no label ({remedy})")
            yield self.line, renamed(sentence, names)

    def _check_for_joined(self, lines: dict[str, int]) -> None:
        for label, is_proven in joined_labels(list(filter(None, lines))).items():
            if is_proven:
                fault = f"{excerpt(label)} is several labels, but an example has one."
                raise Fault(f"{fault} {SEVERAL_LABELS}", lines[label])
            what = "labels that may be several in one cell were each read as one class"
            self.note(what, lines[label], excerpt(label))

    def _note_doubtful_labels(self) -> None:
        spellings, first = defaultdict(list), dict[object, object]()
        for label in sorted(labels_in(sentence for _, sentence in self._sentences)):
            spellings[normalize("NFKC", label).casefold().rstrip(".")].append(label)
        for label in (*spellings.get("unknown", ()), *spellings.get("unk", ())):
            if label not in self.options.keep:
                remedy = f"if it means no label, add --leave-out={label}"
                self.warnings.append(f"the label {label} was read as a class ({remedy})")
        what = "labels that differ only in case, width or a full stop are kept apart"
        self.warnings += (f"{what}: {', '.join(s)}" for s in spellings.values() if len(s) > 1)
        for line, sentence in self._sentences:
            labels = sentence.annotations if self._task and self._task.labels_texts else ()
            if labels and first.setdefault((sentence.words, sentence.second), labels) != labels:
                self.note("texts that come again with another label", line)


def _spaced(sentence: Sentence) -> Passage:
    ends = accumulate(len(word) + 1 for word in sentence.words)
    offsets = ((end - 1 - len(w), end - 1) for end, w in zip(ends, sentence.words, strict=True))
    return Passage(" ".join(sentence.words), sentence, tuple(offsets))


def _words(text: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(text))
