"""Gathers what a reader finds into sentences, so that all formats are checked alike."""

import re
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from outclass.data.marked_text import has_arguments, has_terms, unmark_arguments, unmark_terms
from outclass.data.records import OUTSIDE, Annotation, AspectLayer, Sentence, Task
from outclass.data.tags import Scheme, detect_scheme, from_tags, ill_formed, is_tag
from outclass.data.words import Token, tokenize
from outclass.errors import InputError
from outclass.formats.base import Reading, ReadOptions, Source, excerpt, located
from outclass.formats.label_files import LabelNames, is_number
from outclass.formats.label_studio import refuse_address
from outclass.formats.label_values import (
    UNLABELLED,
    has_unlabelled,
    joined_labels,
    one_spelling,
)
from outclass.formats.roles import plain
from outclass.formats.semeval import tidy_label

_MISSPELT_TAG = re.compile(r"[BIESLUM][-_.:].*|.*[-_][BI]|[0o_-]", re.IGNORECASE)
_LONG_SENTENCE = 1000
_MINUS_ONE = (
    "-1 was read as 'no label' (if it is a class, name the numbers in labels.txt, as in "
    "'-1 negative'), so examples were left out"
)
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
        self._first_noted: dict[str, str] = {}
        self._named_path = path  # a reader of several files moves `path` from one to the next

    def __len__(self) -> int:
        return len(self._sentences)

    def note(self, what: str, line: int, example: str = "") -> None:
        """Count something that was mended or left out, for one warning about all of its kind."""
        self._noted[what] += 1
        place = f"{line}" if self.path == self._named_path else f"{line} of {self.path.name}"
        self._first_noted.setdefault(what, f"{place}: {example}" if example else place)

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
            self.note("examples with no text were left out", line)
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
            self._settle_labels()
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
        )

    def _decode_tags(self) -> tuple[Scheme, int]:
        meanings = self._tag_meanings()
        sequences = [[meanings[tag] for tag in tags] for tags, _ in self._tags]
        strict, scheme = self.options.strict, detect_scheme(sequences, self.options.schemes)
        what = f"entities with ill-formed {scheme} tags were {'left out' if strict else 'repaired'}"
        for index, (tags, (_, lines)) in enumerate(zip(sequences, self._tags, strict=True)):
            entities = from_tags(tags, strict, scheme)
            self._sentences[index] = replace(self._sentences[index], annotations=entities)
            for word in ill_formed(tags, scheme):
                self.note(what, lines[word])
        return scheme, self._noted[what]

    def _tag_meanings(self) -> dict[str, str]:
        """Each tag as written, which may be a number or a bare type, and the tag it stands for."""
        places: dict[str, int] = {}
        for tags, lines in self._tags:
            for tag, line in zip(tags, lines, strict=True):
                places.setdefault(tag, line)
        names = self._named(places)
        if all(map(is_number, names.values())):
            raise InputError(
                "the tags are numbers. List their names in order, one a line, in labels.txt "
                "beside this file, or set label_file.",
                self.path,
            )
        types = set(names.values()) - {OUTSIDE}
        is_bare = not any(is_tag(name) or _MISSPELT_TAG.fullmatch(name) for name in types)
        if self.options.schemes == ("IO",) or (is_bare and OUTSIDE in names.values()):
            names = {
                tag: name if name == OUTSIDE or name[1:2] == "-" else f"I-{name}"
                for tag, name in names.items()
            }
        for tag, name in names.items():
            if not is_tag(name):
                raise InputError(
                    f"{excerpt(tag)} is not a tag. Write O (the letter), or a prefix and a type as "
                    "in B-PER. Remove any title line; if the tags are elsewhere, set columns.",
                    self.path,
                    places[tag],
                )
        return names

    def _settle_labels(self) -> None:
        places: dict[str, int] = {}
        for sentence, line in zip(self._sentences, self._lines, strict=True):
            for annotation in sentence.annotations:
                places.setdefault(annotation.label, line)
        names = self._named(places)
        if self._task == "text" and not self.options.answers:
            self._check_for_joined({name: places[label] for label, name in names.items()})
        if all(label == name for label, name in names.items()):
            return
        for index, (sentence, line) in enumerate(zip(self._sentences, self._lines, strict=True)):
            kept = [
                replace(a, label=names[a.label]) for a in sentence.annotations if names[a.label]
            ]
            if len(kept) < len(sentence.annotations):
                self.note(_MINUS_ONE, line)
            self._sentences[index] = replace(sentence, annotations=tuple(kept))

    def _check_for_joined(self, places: dict[str, int]) -> None:
        for label, is_proven in joined_labels(places).items():
            if is_proven:
                raise InputError(
                    f"{excerpt(label)} is several labels, but an example has one. Keep one, or "
                    "join them with + to make them a class of their own.",
                    self.path,
                    places[label],
                )
            what = "labels that may be several in one cell were each read as one class"
            self.note(what, places[label], excerpt(label))

    def _named(self, places: dict[str, int]) -> dict[str, str]:
        """What each label stands for: its name if it is a number, or nothing if it marks none."""
        spelt = {label: one_spelling(label) for label in places}
        if not places or not all(map(is_number, spelt.values())):
            return spelt
        file = LabelNames.find(self.path, self.options.label_file, self.options.encoding)
        kept: dict[str, str] = {}  # what the label file does not name
        if self._task == "text" and not (file and int(UNLABELLED) in file.names):
            if self.options.answers:
                kept[UNLABELLED] = UNLABELLED
            elif file or (
                has_unlabelled(set(spelt.values())) and plain(self.label_column) not in _SCALES
            ):
                kept[UNLABELLED] = ""
        if file:
            self.details["label_file"] = str(file.path)
        return {
            label: file.name(number, self.path, places[label])
            if file and number not in kept
            else kept.get(number, number)
            for label, number in spelt.items()
        }


def _words(text: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(text))
