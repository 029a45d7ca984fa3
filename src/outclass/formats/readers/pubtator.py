"""Reads PubTator: a title line, an abstract line, and a line for each mention with its offsets."""

import re
from collections import Counter

from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault, excerpt
from outclass.formats.records.cells import is_number
from outclass.formats.spans import add_marked
from outclass.formats.text import filled_lines

EXPECTED = "lines ID|t|title and ID|a|abstract, then ID, start, end, mention and type between tabs"
_PART = re.compile(r"([^\s|]+)\|([ta])\|(.*)")


def read(text: str, builder: Builder) -> None:
    documents: list[tuple[int, tuple[str, list[str], list[Mark]]]] = []
    for line in builder.walk(filled_lines(text)):
        part, fields = _PART.match(line.lstrip()), [field.strip() for field in line.split("\t")]
        name, parts, marks = documents[-1][1] if documents else (None, [], [])
        if part and part[2] == "t":
            documents.append((builder.line, (part[1], [part[3]], [])))
        elif part and part[1] == name and len(parts) == 1:
            parts.append(part[3])
        elif fields[0] == name and _is_mention(fields):
            start, end, quote, label = fields[1:5]
            marks.append(Mark(int(start), int(end), label, builder.line, quote))
        elif fields[0] == name and len(fields) > 3 and fields[1][:1].isalpha():
            builder.leave_out("relations between concepts")
        else:
            raise Fault(f"expected {EXPECTED}, not {excerpt(line)}.")
    seen: Counter[str] = Counter()
    for name, parts, marks in builder.walk(documents):
        seen[name] += 1
        if seen[name] > 1:
            builder.note("documents whose id is used before were read again")
            name = f"{name}-{seen[name]}"
        # Offsets count one character between the title and the abstract.
        marks = [] if builder.options.predicting else marks
        add_marked(builder, "\n".join(parts), marks, name, always_split=True)


def _is_mention(fields: list[str]) -> bool:
    return len(fields) > 4 and is_number(fields[1]) and is_number(fields[2]) and bool(fields[4])
