"""PubTator: a title line, an abstract line, and a line for each mention with its offsets."""

import re
from collections import Counter
from dataclasses import dataclass, field

from outclass.data.excerpts import excerpt
from outclass.errors import InputError
from outclass.formats.base import Format
from outclass.formats.builder import Builder
from outclass.formats.label_files import is_number
from outclass.formats.offsets import Mark
from outclass.formats.spans import add_marked

_PART = re.compile(r"([^\s|]+)\|([ta])\|(.*)")


@dataclass
class _Document:
    name: str
    line: int
    parts: list[str]
    marks: list[Mark] = field(default_factory=list)


def _recognises(text: str) -> bool:
    first = _PART.match(text.lstrip())
    return first is not None and first[2] == "t"


def _read(text: str, builder: Builder) -> None:
    path, options = builder.path, builder.options
    documents: list[_Document] = []
    for number, line in enumerate(text.split("\n"), start=1):
        part, fields = _PART.match(line.lstrip()), [each.strip() for each in line.split("\t")]
        current = documents[-1] if documents else None
        if not line.strip():
            continue
        if part and part[2] == "t":
            documents.append(_Document(part[1], number, [part[3]]))
        elif part and current and part[1] == current.name and len(current.parts) == 1:
            current.parts.append(part[3])
        elif current and fields[0] == current.name and _is_mention(fields):
            current.marks.append(Mark(int(fields[1]), int(fields[2]), fields[4], number, fields[3]))
        elif current and fields[0] == current.name and len(fields) > 3 and fields[1][:1].isalpha():
            builder.leave_out("relations between concepts", number)
        else:
            raise InputError(f"expected {FORMAT.description}, not {excerpt(line)}.", path, number)
    seen: Counter[str] = Counter()
    for document in documents:
        name = document.name
        if seen[name]:
            builder.note("documents whose id is used before were read again", document.line)
            name = f"{name}-{seen[name] + 1}"
        seen[document.name] += 1
        marks = [] if options.predicting else document.marks
        # Offsets count one character between the title and the abstract.
        add_marked(builder, "\n".join(document.parts), marks, document.line, name, True)


def _is_mention(fields: list[str]) -> bool:
    return len(fields) > 4 and is_number(fields[1]) and is_number(fields[2]) and bool(fields[4])


FORMAT = Format(
    "pubtator",
    "lines ID|t|title and ID|a|abstract, then ID, start, end, mention and type with tabs between",
    _recognises,
    _read,
)
