"""Gathers what a reader finds, so that all formats are checked alike.

That is sentences with their labels or, for a model to answer, items.
"""

import shlex
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any
from unicodedata import normalize

from outclass.data.excerpts import excerpt
from outclass.data.marked_text import has_arguments, has_terms, unmark_arguments, unmark_terms
from outclass.data.records import (
    SENTENCE_WORDS,
    Annotation,
    AspectLayer,
    Origin,
    Sentence,
    Span,
    Task,
    labels_in,
    shortened,
    too_long,
)
from outclass.data.tags import Scheme, detect_scheme, from_tags, ill_formed
from outclass.data.text import encoding_warnings, read_encoded
from outclass.data.words import is_blank, span_of, tokenize
from outclass.errors import InputError
from outclass.formats.base import (
    Content,
    Document,
    Given,
    Item,
    Reading,
    ReadOptions,
    Role,
    Source,
    located,
)
from outclass.formats.label_values import SEVERAL_LABELS, Meanings, joined_labels, tidy_direction
from outclass.formats.names import plain

OVERLAPPING = "entities that overlap a longer or earlier one"
_LONG_SENTENCE = 1000
_UNKNOWN_TAG = "sentences with a word whose tag or type is unknown"
_CUT = f"texts of more than {SENTENCE_WORDS:,} words are read only that far"
_SCALES = ("sentiment", "polarity")  # columns in which -1 means negative
_LABELS: dict[Task, str] = {"ner": "entities", "relation": "relations", "text": "labels of texts"}


class Builder:
    def __init__(self, path: Path, options: ReadOptions, format: str = ""):
        self.path, self.options, self.format = path, options, format
        self.warnings: list[str] = []
        self.details: dict[str, str] = {}
        self.columns: dict[Role, str] = {}
        self.unread: list[str] = []
        self.items: list[Item] = []
        self.aspects: AspectLayer | None = None
        self._task: Task | None = None
        self._sentences: list[Sentence] = []
        self._lines: list[int] = []
        self._tags: list[tuple[Sequence[str], Sequence[int]]] = []
        self._noted: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()
        self._first_noted: dict[str, str] = {}
        self._named_path = path  # a reader of several files moves `path` from one to the next

    def __len__(self) -> int:
        return len(self._sentences) + len(self.items)

    def text_of(self, path: Path) -> tuple[str, str]:
        """A file's text and encoding. The first that is not UTF-8 gets a warning."""
        text, encoding = read_encoded(path, self.options.encoding)
        if encoding != "utf-8" and "encoding" not in self.details:
            self.details["encoding"] = encoding
            place = "" if path == self._named_path else f"in {path.name}, "
            if not self.options.encoding:
                self.warnings += (place + warning for warning in encoding_warnings(text, encoding))
        return text, encoding

    def note(self, what: str, line: int, example: str = "") -> None:
        """Count something that was mended, for one warning about all of its kind."""
        self._noted[what] += 1
        place = f"{line}" if self.path == self._named_path else f"{line} of {self.path.name}"
        self._first_noted.setdefault(what, f"{place}: {example}" if example else place)

    def leave_out(self, what: str, line: int, example: str = "") -> None:
        self._left_out[what.partition(" (")[0]] += 1
        kind, bracket, remedy = what.partition(" (")
        self.note(f"{kind} were left out{bracket}{remedy}", line, example)

    def choose_task(self, held: Sequence[Task], possible: Sequence[Task] = ()) -> Task:
        """The one that was asked for, if the file has it, or else the first that it holds."""
        asked = self.options.predicting or self.options.task
        if asked is not None and asked in (*held, *possible):
            return asked
        for other in () if self.options.predicting else held[1:]:
            self.warnings.append(
                f"there are {_LABELS[other]} too (to read them instead, add --task {other})"
            )
        return held[0]

    def offer(self, content: Content, line: int, name: Any = None) -> None:
        """Something for a model to answer."""
        texts = [content.text] if isinstance(content, Document) else content
        if self.options.predicting == "text" and not isinstance(texts, Given):
            whole = texts if isinstance(texts, str) else " ".join(texts)
            if len(whole) > SENTENCE_WORDS and len(_words(whole)) > SENTENCE_WORDS:
                self.warnings.append(f"{_CUT}, as that at line {line}")
        self.items.append(Item(self.path, line, None if name == "" else name, content))

    def add(
        self,
        task: Task,
        sentence: Sentence,
        line: int,
        source: Source | None = None,
        name: Any = None,
    ) -> None:
        """A sentence without an id gets its number. `source` has the text of its words."""
        asked = self.options.predicting
        if not self.options.by_character and (fault := too_long(sentence)):
            if task != "text":
                raise InputError(fault, self.path, line)
            self.note(_CUT, line)
            sentence = shortened(sentence)
        if asked in ("relation", "aspect") and task != asked:
            raise InputError(f"this file's task is {task}, but the model's is {asked}.", self.path)
        if asked:
            given = Given(sentence, source or Source.spaced(sentence.words))
            return self.offer(given, line, sentence.id or name)
        if self._task not in (None, task):
            fault = f"this example's task is {task}, but the first one's is {self._task}."
            raise InputError(f"{fault} Mark all examples alike.", self.path, line)
        self._task, name = task, sentence.id or str(len(self._sentences) + 1)
        self._sentences.append(replace(sentence, id=name, origin=Origin(str(self.path), line)))
        return self._lines.append(line)

    def add_tagged(
        self, words: Sequence[str], tags: Sequence[str], lines: Sequence[int], name: Any = None
    ) -> None:
        """Tags are decoded at the end, when the scheme is known. `lines` has each word's."""
        if len(words) > _LONG_SENTENCE:
            what = f"sentences of {_LONG_SENTENCE + 1:,} words or more may lack a break"
            self.note(what, lines[0])
        self.add("ner", Sentence("", tuple(words)), lines[0], name=name)
        if not self.options.predicting:
            self._tags.append((tuple(tags), array("I", lines)))

    def add_mentions(
        self, words: Sequence[str], mentions: Iterable[tuple[str, int, int]], lines: Sequence[int]
    ) -> None:
        """Entities as ranges of words. To train, the longer of two that overlap stays."""
        taken, kept = bytearray(len(words)), []
        for label, start, end in sorted(
            mentions, key=lambda found: (found[1] - found[2], found[1])
        ):
            if taken.find(1, start, end) >= 0 and not self.options.by_character:
                self.leave_out(OVERLAPPING, lines[start])
            else:
                taken[start:end] = b"\1" * (end - start)
                kept.append(Annotation(label, (Span(start, end),)))
        entities = tuple(sorted(kept, key=lambda entity: entity.spans))
        self.add("ner", Sentence("", tuple(words), entities), lines[0])

    def add_text(
        self, text: str, second: str, label: str, line: int, category: str = "", name: Any = None
    ) -> None:
        """A text or a pair with its label, which may be empty.

        Marked arguments make a relation, and marked terms or a category make aspects.
        """
        if self.options.predicting:
            takes_two = self.options.predicting == "text" or self.options.aspects == "categories"
            self.offer(
                (text, category or second) if takes_two and text.strip() else text, line, name
            )
        elif is_blank(text):
            self.leave_out("examples with no text", line)
        elif has_arguments(text):
            with located(self.path, line):
                _, tokens, spans = unmark_arguments(text)
            marked = (Annotation(tidy_direction(label), spans),) if label else ()
            self.add("relation", Sentence("", tuple(token.text for token in tokens), marked), line)
        elif has_terms(text):
            with located(self.path, line):
                text, tokens, spans = unmark_terms(text)
            edges = ((tokens[span.start].start, tokens[span.end - 1].end) for span in spans)
            self.add_terms(text, [(start, end, label) for start, end in edges], line)
        elif category:
            about = (Annotation(label, category=category),) if label else ()
            self._add_aspects("categories", Sentence("", _words(text), about), line)
        else:
            labels = (Annotation(label),) if label else ()
            self.add("text", Sentence("", _words(text), labels, second=_words(second)), line)

    def add_terms(
        self, text: str, terms: Sequence[tuple[int, int, str]], line: int, name: str = ""
    ) -> None:
        """Aspect terms as ranges of characters, each with its label."""
        tokens, aspects = tokenize(text, (edge for term in terms for edge in term[:2])), []
        for start, end, label in terms:
            if (span := span_of(tokens, start, end)) is None:
                raise InputError(f"there is no word from {start} to {end}.", self.path, line)
            aspects += [Annotation(label, (span,))] if label else []
        sentence = Sentence(name, tuple(token.text for token in tokens), tuple(aspects))
        self._add_aspects("terms", sentence, line, Source.of(text, tokens))

    def _add_aspects(
        self, layer: AspectLayer, sentence: Sentence, line: int, source: Source | None = None
    ) -> None:
        if self.aspects not in (None, layer):
            fault = "aspect terms and categories are mixed. Keep one kind."
            raise InputError(fault, self.path, line)
        self.aspects = layer
        self.add("aspect", sentence, line, source)

    def finish(self) -> Reading:
        scheme, repairs = self._decode_tags() if self._tags else (None, 0)
        if not self._tags:
            self._name_labels()
        self._note_doubtful_labels()
        noted = (
            f"{what}: {count:,}, the first at line {self._first_noted[what]}"
            for what, count in self._noted.items()
        )
        if self.columns:
            self.details["columns"] = ",".join(map("=".join, self.columns.items()))
        return Reading(
            self._task or "ner",
            self.format,
            tuple(self._sentences),
            tuple(self._lines),
            (*dict.fromkeys(self.warnings), *noted),
            aspects=self.aspects,
            scheme=scheme,
            repairs=repairs,
            details=self.details,
            left_out=self._left_out,
            columns=self.columns,
            unread=tuple(self.unread),
        )

    def _meanings(self, lines: Iterable[tuple[str, int]]) -> Meanings:
        first: dict[str, int] = {}
        for label, line in lines:
            first.setdefault(label, line)
        return Meanings(first, self.path, self.options, self.details)

    def _decode_tags(self) -> tuple[Scheme, int]:
        places = (place for tags, lines in self._tags for place in zip(tags, lines, strict=True))
        names, strict = self._meanings(places).of_tags(), self.options.strict
        sequences = [[names[tag] for tag in tags] for tags, _ in self._tags]
        scheme = detect_scheme(filter(all, sequences), self.options.schemes)
        what = f"entities with ill-formed {scheme} tags were {'left out' if strict else 'repaired'}"
        for index, (tags, (given, lines)) in enumerate(zip(sequences, self._tags, strict=True)):
            if not all(tags):
                self.leave_out(_UNKNOWN_TAG, lines[at := tags.index("")], excerpt(given[at]))
                continue
            entities = from_tags(tags, strict, scheme)
            self._sentences[index] = replace(self._sentences[index], annotations=entities)
            for word in ill_formed(tags, scheme):
                self.note(what, lines[word])
        self._keep(list(map(all, sequences)))
        return scheme, self._noted[what]

    def _name_labels(self) -> None:
        places = list(zip(self._sentences, self._lines, strict=True))
        meanings = self._meanings((a.label, line) for s, line in places for a in s.annotations)
        names = meanings.of_labels(
            self._task or "ner", plain(self.columns.get("label", "")) in _SCALES
        )
        if self._task == "text" and not self.options.answers:
            self._check_for_joined({names[label]: line for label, line in meanings.lines.items()})
        kept = []
        for index, (sentence, line) in enumerate(places):
            marks = [a.label for a in sentence.annotations if not names[a.label]]
            # Without that entity, its words would pass for words outside entities.
            kept.append(not marks or self._task != "ner")
            if not kept[-1]:
                self.leave_out(_UNKNOWN_TAG, line, excerpt(marks[0]))
            elif marks:
                remedy = f"if it is a class, add --keep={shlex.quote(marks[0])}"
                self.note(f"the label {marks[0]} was read as no label ({remedy})", line)
            if any(a.label != names[a.label] for a in sentence.annotations):
                named = (replace(a, label=n) for a in sentence.annotations if (n := names[a.label]))
                self._sentences[index] = replace(sentence, annotations=tuple(named))
        self._keep(kept)

    def _keep(self, kept: Sequence[bool]) -> None:
        self._sentences = list(compress(self._sentences, kept))
        self._lines = list(compress(self._lines, kept))

    def _check_for_joined(self, lines: dict[str, int]) -> None:
        for label, is_proven in joined_labels(list(filter(None, lines))).items():
            if is_proven:
                fault = f"{excerpt(label)} is several labels, but an example has one."
                raise InputError(f"{fault} {SEVERAL_LABELS}", self.path, lines[label])
            what = "labels that may be several in one cell were each read as one class"
            self.note(what, lines[label], excerpt(label))

    def _note_doubtful_labels(self) -> None:
        spellings, first = defaultdict(list), dict[object, object]()
        for label in sorted(labels_in(self._sentences)):
            spellings[normalize("NFKC", label).casefold().rstrip(".")].append(label)
        for label in (*spellings.get("unknown", ()), *spellings.get("unk", ())):
            if label not in self.options.keep:
                remedy = f"if it means no label, add --leave-out={label}"
                self.warnings.append(f"the label {label} was read as a class ({remedy})")
        what = "labels that differ only in case, width or a full stop are kept apart"
        self.warnings += (f"{what}: {', '.join(s)}" for s in spellings.values() if len(s) > 1)
        for sentence, line in zip(self._sentences, self._lines, strict=True):
            labels = sentence.annotations if self._task == "text" else ()
            if labels and first.setdefault((sentence.words, sentence.second), labels) != labels:
                self.note("texts that come again with another label", line)


def _words(text: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(text))
