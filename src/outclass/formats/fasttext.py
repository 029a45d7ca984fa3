"""fastText: a text a line, in which the word that starts with __label__ is its label."""

import re
from pathlib import Path

from outclass.data.excerpts import excerpt
from outclass.errors import InputError
from outclass.formats.base import Format, Reading, ReadOptions
from outclass.formats.builder import Builder

# fastText's own scripts put a comma after the label, which is no part of the text.
_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?:\s+,(?!\S))?")


def _recognises(text: str) -> bool:
    lines = [line for line in text.split("\n", 200)[:200] if line.strip()]
    found = [label[1].rstrip(",") for line in lines if (label := _LABEL.search(line))]
    return 2 * sum("," not in label for label in found) > len(lines)  # or else it is CSV


def _read(text: str, path: Path, options: ReadOptions) -> Reading:
    builder = Builder(path, options)
    for number, line in enumerate(text.split("\n"), start=1):
        labels = list(dict.fromkeys(label.rstrip(",") for label in _LABEL.findall(line)))
        if len(labels) > 1 and not options.predicting:
            raise InputError(
                f"this line has several labels, {excerpt(labels[0])} and {excerpt(labels[1])}. "
                "Keep one; outclass gives a text one label.",
                path,
                number,
            )
        if line.strip():
            builder.add_text(_LABEL.sub("", line).strip(), "", "".join(labels), number)
    return builder.finish(FORMAT.name)


FORMAT = Format("fasttext", "a text a line, with its label as __label__NAME", _recognises, _read)
