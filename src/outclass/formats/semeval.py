"""SemEval-2010 Task 8: a sentence with <e1> and <e2> marked, its label, an optional comment."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from outclass.formats.base import Fault, Format, Reading, ReadOptions, filled_lines
from outclass.formats.builder import Builder
from outclass.formats.excerpts import excerpt
from outclass.formats.label_values import tidy_direction
from outclass.runtime.marked_text import has_arguments
from outclass.runtime.sentences import PLACEHOLDER, Annotation, Sentence
from outclass.runtime.tasks import RELATION

_MARKER = re.compile("(</?e[12]>)")
_NUMBERED = re.compile(r"([^\s\"<]+(?= *\t)|\d+)\s+(.+)")
_SHAPE = '1<TAB>"The <e1>fire</e1> came from a <e2>spark</e2>."'


def recognises(text: str) -> bool:
    return any(has_arguments(line) for line in text.split("\n"))


def read(text: str, builder: Builder) -> None:
    rows = (row for row in filled_lines(text) if not row[1].lstrip().lower().startswith("comment:"))
    if predicting := builder.options.predicting:
        rows = (row for row in rows if _MARKER.search(row[1]) or '"' in row[1])
    for name, marked in _by_id(builder, rows, f"an id and a sentence, as in {_SHAPE}", _MARKER):
        if marked[0] in '"“' and marked[-1] in '"”':
            marked = marked[1:-1]
        label = PLACEHOLDER if predicting else next(rows, (0, ""))[1].strip()
        builder.add_relation(marked, label, name)
        if not label or _MARKER.search(label):
            raise Fault(f"sentence {name} has no label. Write it on the next line.")


def read_answers(text: str, path: Path) -> Reading:
    """The task's key, or its format for predictions. Neither has texts, so the ids stand in."""
    with (builder := Builder(path, ReadOptions())).locating():
        answers = [
            (builder.line, Sentence(name, (name,), (Annotation(tidy_direction(label)),)))
            for name, label in _by_id(builder, filled_lines(text), "an id, a tab and a label")
        ]
    return Reading(RELATION, FORMAT.name).having(answers)


def _by_id(
    builder: Builder, rows: Iterable[tuple[int, str]], expected: str, sign: re.Pattern | str = ""
) -> Iterator[tuple[str, str]]:
    first_lines: dict[str, int] = {}
    for line in map(str.strip, builder.each(rows)):
        if not (match := _NUMBERED.fullmatch(line)) or not re.search(sign, line):
            raise Fault(f"expected {expected}, but found {excerpt(line)}.")
        if (first := first_lines.setdefault(match[1], builder.line)) != builder.line:
            raise Fault(f"id {match[1]} is also at line {first}. Use each id once.")
        yield match[1], match[2]


FORMAT = Format(
    "semeval", f"SemEval-2010 relations, {_SHAPE} with the label on the next line", recognises, read
)
