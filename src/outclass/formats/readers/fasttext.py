"""Reads fastText: a text a line, in which each word that starts with __label__ is a label."""

import re

from outclass.formats.builder import Builder
from outclass.formats.text import filled_lines

EXPECTED = "a text a line, with its label as __label__NAME"
# fastText's own scripts put a comma after the label, which is no part of the text.
_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?:\s+,(?!\S))?")


def confirms(text: str) -> bool:
    lines = [line for line in text.split("\n", 200)[:200] if line.strip()]
    found = [label[1].rstrip(",") for line in lines if (label := _LABEL.search(line))]
    return 2 * sum("," not in label for label in found) > len(lines)  # Otherwise it is CSV.


def read(text: str, builder: Builder) -> None:
    for line in builder.walk(filled_lines(text)):
        glued = (label for found in _LABEL.findall(line) for label in found.split("__label__"))
        builder.add_text(_LABEL.sub("", line).strip(), [label.rstrip(",") for label in glued])
