"""Readers of labelled files. A new format is one module and one entry in `FORMATS`."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from outclass.data.readers import columns, mams, ontonotes, semeval
from outclass.data.readers.base import AspectLayer, Format, Reading, ReadOptions
from outclass.data.records import labels_in
from outclass.data.text import read_text
from outclass.errors import InputError, suggest

__all__ = ["FORMATS", "AspectLayer", "ReadOptions", "Reading", "read_file"]

# Detection tries them in this order, the most distinctive first.
FORMATS = {
    each.name: each for each in (mams.FORMAT, semeval.FORMAT, ontonotes.FORMAT, columns.FORMAT)
}
_DETECTION_CHARACTERS = 100_000


def read_file(path: Path, options: ReadOptions | None = None) -> Reading:
    """Read a labelled file, telling its format from its content unless the options name one."""
    options = options or ReadOptions()
    if options.format is not None and options.format not in FORMATS:
        raise InputError(f"unknown format '{options.format}'. {suggest(options.format, FORMATS)}")
    if path.is_dir() and (parts := sorted(path.rglob(ontonotes.FILE_PATTERN))):
        return _joined([read_file(part, options) for part in parts])
    text = read_text(path)
    chosen = FORMATS[options.format] if options.format else _detect(text, path)
    reading = chosen.read(text, path, options)
    if not reading.sentences:
        raise InputError(f"the file has no sentences. Expected {chosen.description}.", path)
    return replace(reading, warnings=(*reading.warnings, *_near_duplicates(reading)))


def _joined(parts: list[Reading]) -> Reading:
    sentences = [sentence for part in parts for sentence in part.sentences]
    return replace(
        parts[0],
        sentences=tuple(replace(one, id=str(n)) for n, one in enumerate(sentences, start=1)),
        lines=tuple(line for part in parts for line in part.lines),
        warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
    )


def _near_duplicates(reading: Reading) -> list[str]:
    spellings = defaultdict(list)
    for label in sorted(labels_in(reading.sentences)):
        spellings[label.casefold()].append(label)
    return [
        f"labels that differ only in case are kept apart: {', '.join(labels)}"
        for labels in spellings.values()
        if len(labels) > 1
    ]


def _detect(text: str, path: Path) -> Format:
    for candidate in FORMATS.values():
        if candidate.recognises(text[:_DETECTION_CHARACTERS]):
            return candidate
    known = "".join(f"\n  {name}: {each.description}" for name, each in FORMATS.items())
    raise InputError(f"the format is not recognised. Convert the file to one of:{known}", path)
