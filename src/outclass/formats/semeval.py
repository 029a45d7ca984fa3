"""SemEval-2010 Task 8: a sentence with <e1> and <e2> marked, its label, an optional comment."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from outclass.data.excerpts import excerpt
from outclass.data.marked_text import has_arguments, unmark_arguments
from outclass.data.records import PLACEHOLDER, Annotation, Sentence
from outclass.errors import InputError
from outclass.formats.base import Format, Source, located
from outclass.formats.builder import Builder
from outclass.formats.label_values import tidy_direction

_MARKER = re.compile("(</?e[12]>)")
_NUMBERED = re.compile(r"([^\s\"<]+(?= *\t)|\d+)\s+(.+)")
_SHAPE = '1<TAB>"The <e1>fire</e1> came from a <e2>spark</e2>."'


class Answer(NamedTuple):
    """A line of the task's answer format, `id<TAB>label`."""

    label: str
    line: int


def recognises(text: str) -> bool:
    return any(has_arguments(line) for line in text.split("\n"))


def read(text: str, builder: Builder) -> None:
    path, options = builder.path, builder.options
    first_lines: dict[str, int] = {}
    rows = (row for row in _rows(text) if not row[1].lower().startswith("comment:"))
    if options.predicting:
        rows = (row for row in rows if _MARKER.search(row[1]) or '"' in row[1])
    for number, line in rows:
        match = _NUMBERED.fullmatch(line)
        if not match or not _MARKER.search(line):
            raise InputError(
                f"expected an id and a sentence, as in {_SHAPE}, but found {excerpt(line)}.",
                path,
                number,
            )
        name, marked = match.groups()
        if name in first_lines:
            raise _repeated(name, first_lines[name], path, number)
        first_lines[name] = number
        if marked[0] in '"“' and marked[-1] in '"”':
            marked = marked[1:-1]
        with located(path, number):
            plain, tokens, spans = unmark_arguments(marked)
        label = PLACEHOLDER if options.predicting else next(rows, (number, ""))[1]
        if not label or _MARKER.search(label):
            raise InputError(
                f"sentence {name} has no label. Write it on the next line.", path, number
            )
        words, relation = (token.text for token in tokens), Annotation(tidy_direction(label), spans)
        sentence = Sentence(name, tuple(words), (relation,))
        builder.add("relation", sentence, number, Source.of(plain, tokens))


def read_answers(text: str, path: Path) -> dict[str, Answer]:
    """The task's format for predictions: an id and a label on each line."""
    answers: dict[str, Answer] = {}
    for number, line in _rows(text):
        if not (match := _NUMBERED.fullmatch(line)):
            raise InputError(
                f"expected an id, a tab and a label, but found {excerpt(line)}.", path, number
            )
        name, label = match.groups()
        if name in answers:
            raise _repeated(name, answers[name].line, path, number)
        answers[name] = Answer(tidy_direction(label), number)
    return answers


def undirected(label: str) -> str:
    """`Cause-Effect` for `Cause-Effect(e2,e1)`."""
    return label.removesuffix("(e1,e2)").removesuffix("(e2,e1)")


def _rows(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, text.split("\n")), start=1)
    return ((number, line) for number, line in lines if line)


def _repeated(name: str, first: int, path: Path, line: int) -> InputError:
    return InputError(f"id {name} is also at line {first}. Use each id once.", path, line)


FORMAT = Format(
    "semeval", f"SemEval-2010 relations, {_SHAPE} with the label on the next line", recognises, read
)
