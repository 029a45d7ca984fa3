"""SemEval-2010 Task 8: a sentence with <e1> and <e2> marked, its label, an optional comment."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from outclass.data.readers.base import Format, Reading, ReadOptions, excerpt
from outclass.data.records import Annotation, Sentence, Span
from outclass.data.text import span_of, tokenize
from outclass.errors import InputError

_MARKERS = ("<e1>", "</e1>", "<e2>", "</e2>")
_MARKER = re.compile("(</?e[12]>)")
_NUMBERED = re.compile(r"([^\s\"<]+(?= *\t)|\d+)\s+(.+)")
_DIRECTION = re.compile(r"\s*\(\s*(e[12])\s*,\s*(e[12])\s*\)$")
_SHAPE = '1<TAB>"The <e1>fire</e1> came from a <e2>spark</e2>."'


class Answer(NamedTuple):
    """A line of the task's answer format, `id<TAB>label`."""

    label: str
    line: int


def recognises(text: str) -> bool:
    return any("<e1>" in line and "<e2>" in line for line in text.split("\n"))


def read(text: str, path: Path, options: ReadOptions) -> Reading:
    sentences = []
    first_lines: dict[str, int] = {}
    rows = (row for row in _rows(text) if not row[1].lower().startswith("comment:"))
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
        words, spans = _unmark(marked, path, number)
        _, label = next(rows, (number, ""))
        if not label or _MARKER.search(label):
            raise InputError(
                f"sentence {name} has no label. Write it on the next line.", path, number
            )
        sentences.append(Sentence(name, words, (Annotation(_tidy(label), spans),)))
    return Reading("relation", FORMAT.name, tuple(sentences), tuple(first_lines.values()))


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
        answers[name] = Answer(_tidy(label), number)
    return answers


def undirected(label: str) -> str:
    """`Cause-Effect` for `Cause-Effect(e2,e1)`."""
    return label.removesuffix("(e1,e2)").removesuffix("(e2,e1)")


def _rows(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, text.split("\n")), start=1)
    return ((number, line) for number, line in lines if line)


def _tidy(label: str) -> str:
    return _DIRECTION.sub(r"(\1,\2)", label)


def _repeated(name: str, first: int, path: Path, line: int) -> InputError:
    return InputError(f"id {name} is also at line {first}. Use each id once.", path, line)


def _unmark(marked: str, path: Path, line: int) -> tuple[tuple[str, ...], tuple[Span, ...]]:
    if marked[0] in '"“' and marked[-1] in '"”':
        marked = marked[1:-1]
    pieces = _MARKER.split(marked)
    if sorted(pieces[1::2]) != sorted(_MARKERS):
        raise InputError(
            "a sentence needs <e1>...</e1> and <e2>...</e2> once each, all on one line.", path, line
        )
    text, offsets = pieces[0], {}
    for marker, following in zip(pieces[1::2], pieces[2::2], strict=True):
        offsets[marker] = len(text)
        text += following
    tokens = tokenize(text, offsets.values())
    spans = []
    for argument in ("e1", "e2"):
        span = span_of(tokens, offsets[f"<{argument}>"], offsets[f"</{argument}>"])
        if span is None:
            raise InputError(f"put a word between <{argument}> and </{argument}>.", path, line)
        spans.append(span)
    return tuple(token.text for token in tokens), tuple(spans)


FORMAT = Format(
    "semeval", f"SemEval-2010 relations, {_SHAPE} with the label on the next line", recognises, read
)
