"""Gathers what a reader finds into sentences, so that all formats are checked alike."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

from outclass.data.excerpts import excerpt
from outclass.data.marked_text import has_arguments, has_terms, unmark_arguments, unmark_terms
from outclass.data.records import Annotation, AspectLayer, Sentence, Task
from outclass.data.tags import Scheme, detect_scheme, from_tags, ill_formed
from outclass.data.words import Token, tokenize
from outclass.errors import InputError
from outclass.formats.base import Reading, ReadOptions, Source, located
from outclass.formats.label_studio import refuse_address
from outclass.formats.label_values import SEVERAL_LABELS, Meanings, joined_labels
from outclass.formats.roles import plain
from outclass.formats.semeval import tidy_label

_LONG_SENTENCE = 1000
_UNKNOWN_TAG = "sentences with a word whose tag or type is unknown"
_KEEP = "if it is a class, add --keep="
_SCALES = ("sentiment", "polarity")  # columns in which -1 means negative


class Builder:
    def __init__(self, path: Path, options: ReadOptions):
        self.path, self.options = path, options
        self.warnings: list[str] = []
        self.details: dict[str, str] = {}
        self.label_column = ""
        self._task: Task | None = None
        self._aspects: AspectLayer | None = None
        self._sentences: list[Sentence] = []
        self._lines: list[int] = []
        self._sources: list[Source] = []
        self._tags: list[tuple[Sequence[str], Sequence[int]]] = []
        self._noted: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()
        self._first_noted: dict[str, str] = {}
        self._named_path = path  # a reader of several files moves `path` from one to the next

    def __len__(self) -> int:
        return len(self._sentences)

    def note(self, what: str, line: int, example: str = "") -> None:
        """Count something that was mended or left out, for one warning about all of its kind."""
        self._noted[what] += 1
        place = f"{line}" if self.path == self._named_path else f"{line} of {self.path.name}"
        self._first_noted.setdefault(what, f"{place}: {example}" if example else place)

    def leave_out(self, what: str, line: int, example: str = "") -> None:
        self._left_out[what] += 1
        self.note(f"{what} were left out", line, example)

    def add(self, task: Task, sentence: Sentence, line: int) -> None:
        """A sentence without an id gets its number."""
        if self._task not in (None, task):
            raise InputError(
                f"this example's task is {task}, but the first one's is {self._task}. "
                "Mark all examples alike.",
                self.path,
                line,
            )
        self._task = task
        name = sentence.id or str(len(self._sentences) + 1)
        self._sentences.append(replace(sentence, id=name))
        self._lines.append(line)

    def add_tokens(
        self, task: Task, sentence: Sentence, line: int, text: str, tokens: Sequence[Token]
    ) -> None:
        """A sentence whose words were cut from `text`."""
        self.add(task, sentence, line)
        if self.options.predicting:
            self._sources.append(Source.of(text, tokens))

    def add_tagged(self, words: Sequence[str], tags: Sequence[str], lines: Sequence[int]) -> None:
        """Tags are decoded at the end, when the scheme is known. `lines` has each word's."""
        if len(words) > _LONG_SENTENCE:
            self.note(
                f"sentences of {_LONG_SENTENCE + 1:,} words or more may lack a break", lines[0]
            )
        refuse_address(words[0], self.path, lines[0])
        self.add("ner", Sentence("", tuple(words)), lines[0])
        if not self.options.predicting:
            self._tags.append((tuple(tags), array("I", lines)))

    def add_text(self, text: str, second: str, label: str, line: int, category: str = "") -> None:
        """A text or a pair with its label, which may be empty.

        Marked arguments make a relation, and marked terms or a category make aspects.
        """
        refuse_address(text, self.path, line)
        if not text.strip():
            self.leave_out("examples with no text", line)
        elif self.options.predicting:
            self.add("text", Sentence("", _words(text)), line)
            self._sources.append(Source(text, (), second))
        elif has_arguments(text):
            with located(self.path, line):
                _, tokens, spans = unmark_arguments(text)
            marked = (Annotation(tidy_label(label), spans),) if label else ()
            self.add("relation", Sentence("", tuple(token.text for token in tokens), marked), line)
        elif has_terms(text):
            with located(self.path, line):
                _, tokens, spans = unmark_terms(text)
            terms = tuple(Annotation(label, (span,)) for span in spans if label)
            self._add_aspects(
                "terms", Sentence("", tuple(token.text for token in tokens), terms), line
            )
        elif category:
            about = (Annotation(label, category=category),) if label else ()
            self._add_aspects("categories", Sentence("", _words(text), about), line)
        else:
            labels = (Annotation(label),) if label else ()
            self.add("text", Sentence("", _words(text), labels, second=_words(second)), line)

    def _add_aspects(self, layer: AspectLayer, sentence: Sentence, line: int) -> None:
        if self._aspects not in (None, layer):
            raise InputError(
                "aspect terms and categories are mixed. Keep one kind.", self.path, line
            )
        self._aspects = layer
        self.add("aspect", sentence, line)

    def finish(self, format: str) -> Reading:
        scheme, repairs = self._decode_tags() if self._tags else (None, 0)
        if not self._tags:
            self._name_labels()
        noted = (
            f"{what}: {count:,}, the first at line {self._first_noted[what]}"
            for what, count in self._noted.items()
        )
        return Reading(
            self._task or "ner",
            format,
            tuple(self._sentences),
            tuple(self._lines),
            (*self.warnings, *noted),
            aspects=self._aspects,
            scheme=scheme,
            repairs=repairs,
            details=self.details,
            sources=tuple(self._sources),
            left_out=self._left_out,
        )

    def _decode_tags(self) -> tuple[Scheme, int]:
        lines: dict[str, int] = {}
        for tags, places in self._tags:
            for tag, line in zip(tags, places, strict=True):
                lines.setdefault(tag, line)
        names = (meanings := Meanings(lines, self.path, self.options)).of_tags()
        self.details |= meanings.details
        sequences = [[names[tag] for tag in tags] for tags, _ in self._tags]
        strict = self.options.strict
        scheme = detect_scheme(filter(all, sequences), self.options.schemes)
        what = f"entities with ill-formed {scheme} tags were {'left out' if strict else 'repaired'}"
        decoded: list[Sentence | None] = []
        for sentence, tags, (given, places) in zip(
            self._sentences, sequences, self._tags, strict=True
        ):
            if "" in tags:
                self.leave_out(_UNKNOWN_TAG, places[at := tags.index("")], excerpt(given[at]))
                decoded.append(None)
                continue
            decoded.append(replace(sentence, annotations=from_tags(tags, strict, scheme)))
            for word in ill_formed(tags, scheme):
                self.note(what, places[word])
        self._keep(decoded)
        return scheme, self._noted[what]

    def _name_labels(self) -> None:
        lines: dict[str, int] = {}
        for sentence, line in zip(self._sentences, self._lines, strict=True):
            for annotation in sentence.annotations:
                lines.setdefault(annotation.label, line)
        meanings = Meanings(lines, self.path, self.options)
        names = meanings.of_labels(self._task or "ner", plain(self.label_column) in _SCALES)
        self.details |= meanings.details
        if self._task == "text" and not self.options.answers:
            self._check_for_joined({name: lines[label] for label, name in names.items() if name})
        if all(label == name for label, name in names.items()):
            return
        named: list[Sentence | None] = []
        for sentence, line in zip(self._sentences, self._lines, strict=True):
            marks = [a.label for a in sentence.annotations if not names[a.label]]
            if marks:
                self.note(f"the label {marks[0]} was read as no label; {_KEEP}{marks[0]}", line)
            kept = (replace(a, label=n) for a in sentence.annotations if (n := names[a.label]))
            if marks and self._task == "ner":  # its words would pass for words outside entities
                self.leave_out(_UNKNOWN_TAG, line)
                named.append(None)
            else:
                named.append(replace(sentence, annotations=tuple(kept)))
        self._keep(named)

    def _keep(self, sentences: Sequence[Sentence | None]) -> None:
        self._lines = list(compress(self._lines, sentences))
        self._sentences = list(filter(None, sentences))

    def _check_for_joined(self, lines: dict[str, int]) -> None:
        for label, is_proven in joined_labels(lines).items():
            if is_proven:
                fault = f"{excerpt(label)} is several labels, but an example has one."
                raise InputError(f"{fault} {SEVERAL_LABELS}", self.path, lines[label])
            what = "labels that may be several in one cell were each read as one class"
            self.note(what, lines[label], excerpt(label))


def _words(text: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(text))
