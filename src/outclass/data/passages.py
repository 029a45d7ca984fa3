"""Text to predict on, with the place of each word in it."""

from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from outclass.data.marked_text import unmark_arguments, unmark_terms
from outclass.data.readers import Reading, ReadOptions, evident_format, read_file
from outclass.data.readers.base import Source, located
from outclass.data.records import PLACEHOLDER, Annotation, AspectLayer, Sentence, Task, too_long
from outclass.data.text import read_text, tokenize
from outclass.errors import InputError

RAW = "raw"


@dataclass(frozen=True)
class Passage:
    """`offsets` has the half-open character range in `text` of each of `sentence.words`.

    The `text` of a pair is both texts with a tab between. The sentences of one PubTator abstract
    share its whole text.
    """

    text: str
    sentence: Sentence
    offsets: tuple[tuple[int, int], ...]


def passage(
    item: str | tuple[str, str], task: Task, aspects: AspectLayer | None = None
) -> Passage | None:
    """Raw text as a model's input, or None if it is blank. Examples get placeholder labels."""
    by_category = task == "aspect" and aspects == "categories"
    text, other = _parts(item, takes_two=task == "text" or by_category)
    if not text.strip():
        if other.strip():
            raise InputError("the first of the two texts is blank. Write both.")
        return None
    second: tuple[str, ...] = ()
    if task == "relation":
        text, tokens, spans = unmark_arguments(text)
        annotations: tuple[Annotation, ...] = (Annotation(PLACEHOLDER, spans),)
    elif by_category:
        if not other.strip():
            raise InputError("name the aspect category after the text, with a tab between.")
        tokens, annotations = tokenize(text), (Annotation(PLACEHOLDER, category=other.strip()),)
    elif task == "aspect":
        text, tokens, spans = unmark_terms(text)
        annotations = tuple(Annotation(PLACEHOLDER, (span,)) for span in spans)
    else:
        tokens = tokenize(text)
        annotations = (Annotation(PLACEHOLDER),) if task == "text" else ()
        second = tuple(token.text for token in tokenize(other))
    sentence = Sentence("1", tuple(token.text for token in tokens), annotations, second=second)
    if fault := too_long(sentence):
        raise InputError(fault)
    offsets = tuple((token.start, token.end) for token in tokens)
    return Passage(f"{text}\t{other}" if second else text, sentence, offsets)


def read_passages(
    path: Path, task: Task, aspects: AspectLayer | None = None, format: str | None = None
) -> list[Passage]:
    """A data file, whose labels are not read, or else raw text with a passage a line.

    A file counts as data only if its name or its structure leaves no doubt.
    """
    if format in (None, RAW) and not (format is None and path.is_dir()):
        text = read_text(path)
        format = format or evident_format(text, path)
        if format in (None, RAW):
            found = (
                _at_line(line, str(number), task, aspects, path, number)
                for number, line in enumerate(text.split("\n"), start=1)
            )
            return [each for each in found if each]
    reading = read_file(path, ReadOptions(format, aspects, predicting=task))
    return _from_reading(reading, task, aspects, path)


def _parts(item: object, takes_two: bool) -> tuple[str, str]:
    if isinstance(item, str):
        parts = item.strip("\n").rstrip("\t").split("\t") if takes_two and "\t" in item else [item]
        if len(parts) > 2:
            raise InputError("there are several tabs. Use one, between the two parts of a pair.")
        return parts[0], "".join(parts[1:])
    match item:
        case (str(first), str(second)) if takes_two:
            return first, second
    expected = "a text or a pair of texts" if takes_two else "a text"
    raise InputError(f"expected {expected}, but found {type(item).__name__} {item!r:.60}.")


def _at_line(
    item: str | tuple[str, str],
    name: str,
    task: Task,
    aspects: AspectLayer | None,
    path: Path,
    line: int,
) -> Passage | None:
    with located(path, line):
        found = passage(item, task, aspects)
    return found and replace(found, sentence=replace(found.sentence, id=name))


def _from_reading(
    reading: Reading, task: Task, aspects: AspectLayer | None, path: Path
) -> list[Passage]:
    if task in ("relation", "aspect") and reading.task not in (task, "text"):
        raise InputError(f"this file's task is {reading.task}, but the model's is {task}.", path)
    sources = reading.sources or [_spaced(sentence) for sentence in reading.sentences]
    passages = []
    for sentence, source, line in zip(reading.sentences, sources, reading.lines, strict=True):
        if reading.task == "text":  # a cell or a field, which may hold markers as a raw line does
            takes_two = task == "text" or aspects == "categories"
            item = (source.text, source.second) if takes_two else source.text
            if found := _at_line(item, sentence.id, task, aspects, path, line):
                passages.append(found)
            continue
        examples = {"ner": (), "text": (Annotation(PLACEHOLDER),)}.get(task, sentence.annotations)
        blank = tuple(replace(example, label=PLACEHOLDER) for example in examples)
        if blank or task == "ner":  # a sentence without aspects has nothing to label
            passages.append(
                Passage(source.text, replace(sentence, annotations=blank), source.offsets)
            )
    return passages


def _spaced(sentence: Sentence) -> Source:
    starts = accumulate((len(word) + 1 for word in sentence.words), initial=0)
    offsets = tuple((at, at + len(word)) for at, word in zip(starts, sentence.words, strict=False))
    return Source(" ".join(sentence.words), offsets)
