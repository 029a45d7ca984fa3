"""Text to predict on, with the place of each word in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from outclass.data.readers import AspectLayer, ReadOptions, read_file
from outclass.data.records import PLACEHOLDER, Annotation, Sentence, Task
from outclass.data.text import read_text, span_of, tokenize
from outclass.errors import InputError

RAW = "raw"


@dataclass(frozen=True)
class Passage:
    """`offsets` has the half-open character range in `text` of each of `sentence.words`.

    The `text` of a pair is both texts with a tab between.
    """

    text: str
    sentence: Sentence
    offsets: tuple[tuple[int, int], ...]


def passage(
    item: str | tuple[str, str], task: Task, aspects: AspectLayer | None = None
) -> Passage | None:
    """Raw text as a model's input, or None if it is blank. Examples get placeholder labels."""
    takes_two = task == "text" or (task == "aspect" and aspects == "categories")
    if isinstance(item, str):
        parts = item.split("\t") if takes_two else [item]
    elif takes_two:
        parts = list(item)
    else:
        raise InputError(f"the task {task} takes one text, not a pair.")
    if not any(part.strip() for part in parts):
        return None
    text, second = parts[0], parts[-1] if len(parts) > 1 else ""
    marks: list[list[tuple[int, int]]] = [[]]
    if task == "relation":
        text, found = _unmark(text, ("e1", "e2"))
        marks = [[found["e1"][0], found["e2"][0]]]
    elif task == "aspect" and not takes_two:
        text, found = _unmark(text, ("aspect",))
        marks = [[each] for each in found["aspect"]]
    tokens = tokenize(text, (at for mark in marks for pair in mark for at in pair))
    category = second.strip() if task == "aspect" and takes_two else None
    annotations = tuple(
        Annotation(PLACEHOLDER, tuple(s for p in mark if (s := span_of(tokens, *p))), category)
        for mark in marks
        if task != "ner"
    )
    pair = tuple(token.text for token in tokenize(second)) if task == "text" else ()
    sentence = Sentence("1", tuple(token.text for token in tokens), annotations, second=pair)
    offsets = tuple((token.start, token.end) for token in tokens)
    return Passage(f"{text}\t{second}" if pair else text, sentence, offsets)


def read_passages(
    path: Path, task: Task, aspects: AspectLayer | None = None, format: str | None = None
) -> list[Passage]:
    """Raw text, a passage a line, or a data file."""
    if format in (None, RAW):
        lines = enumerate(read_text(path).split("\n"), start=1)
        return [
            replace(one, sentence=replace(one.sentence, id=str(number)))
            for number, line in lines
            if (one := passage(line, task, aspects))
        ]
    return [_spaced(each) for each in read_file(path, ReadOptions(format, aspects)).sentences]


def _spaced(sentence: Sentence) -> Passage:
    starts = accumulate((len(word) + 1 for word in sentence.words), initial=0)
    offsets = tuple((at, at + len(word)) for at, word in zip(starts, sentence.words, strict=False))
    return Passage(" ".join(sentence.words), sentence, offsets)


def _unmark(marked: str, names: Sequence[str]) -> tuple[str, dict[str, list[tuple[int, int]]]]:
    pieces = re.split(f"(</?(?:{'|'.join(names)})>)", marked)
    places = list(zip(pieces[1::2], accumulate(map(len, pieces[::2])), strict=False))
    found = {}
    for name in names:
        starts, ends = ([at for m, at in places if m == f"<{side}{name}>"] for side in ("", "/"))
        if not starts or len(starts) != len(ends):
            raise InputError(f"mark the words with <{name}>...</{name}>.")
        found[name] = list(zip(starts, ends, strict=True))
    return "".join(pieces[::2]), found
