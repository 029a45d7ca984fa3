"""From a user's file to sentences, by one path for every command.

`detection` tells the format, and that format's module in `readers` hands what it finds to a
`Builder`. Tables and JSON get there through `records`, which decides what each column holds.
`labels` then works out what the labels stand for. `unlabelled` reads text for a model to answer.
"""

from dataclasses import replace

from outclass.formats.builder import Builder
from outclass.formats.detection import FORMATS, read_source, reader
from outclass.formats.reading import InMemory, Reading, ReadOptions, Source
from outclass.runtime.errors import InputError

__all__ = ["FORMATS", "InMemory", "ReadOptions", "Reading", "Source", "read_file"]


def read_file(source: Source, options: ReadOptions | None = None) -> Reading:
    """Read labelled data, telling its format from its content unless the options name one."""
    from outclass.formats.labels import resolve_labels  # Predicting starts sooner without it.

    options = options or ReadOptions()
    with (builder := Builder(source, options)).locating():
        read_source(builder)
        resolve_labels(builder)
    reading = replace(builder.reading(), options=options)
    if not reading.sentences:
        causes = "".join(f" Note that {warning}." for warning in reading.warnings)
        expected = reader(reading.format).EXPECTED
        raise InputError(f"the file has no sentences. Expected {expected}.{causes}", str(source))
    return reading
