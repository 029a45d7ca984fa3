"""Reads a user's file into sentences, by one path for every command.

`detection` tells the format, and that format's module in `readers` hands what it finds to a
`Builder`. Tables and JSON get there through `records`, which decides what each column holds.
`labels` then works out what the labels stand for. `unlabelled` reads text for a model to answer.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from outclass.formats.builder import Builder
from outclass.formats.detection import FORMATS, read_source, reader
from outclass.formats.reading import InMemory, Reading, ReadOptions, Source
from outclass.runtime.errors import InputError
from outclass.runtime.word_tokenizer import WordTokenizer

__all__ = ["FORMATS", "InMemory", "ReadOptions", "Reading", "Source", "read_alike", "read_file"]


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


def read_alike(sources: Mapping[str, Source], options: ReadOptions) -> dict[str, Reading]:
    """Read each split's file with the task and the tokenizer of the training file."""
    given = replace(options, split="train")
    first = read_file(sources["train"], replace(given, shares_columns=len(sources) > 1))
    tokenizer = cache(lambda: WordTokenizer.of(first.sentences))  # Most files bring their words.
    options, readings = replace(first.alike, tokenizer=lambda text: tokenizer()(text)), {}
    for split, source in sources.items():
        alike = replace(options, split=split.split()[0])
        readings[split] = reading = first if split == "train" else read_file(source, alike)
        if reading.task != first.task:
            fault = f"this file's task is {reading.task}, but the training file's is {first.task}."
            raise InputError(f"{fault} Name files of one task.", str(source))
    read = {name.casefold() for reading in readings.values() for name in reading.columns.values()}
    if len(sources) > 1 and not {name.casefold() for name in given.columns.values()} <= read:
        read_file(sources["train"], given)  # This says so if no file has a column of that name.
    return readings
