"""Reads the JSON Lines that `outclass predict` writes, as predictions for a gold file."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from outclass.advice import option
from outclass.formats.builder import Builder
from outclass.formats.detection import recognises
from outclass.formats.errors import Fault, unexpected
from outclass.formats.json_text import parse_values
from outclass.formats.labels import resolve_labels
from outclass.formats.reading import Reading, ReadOptions
from outclass.formats.records.cells import Record, Records, as_label, cell_items, one_spelling
from outclass.formats.records.reader import RecordReader
from outclass.formats.text import read_text
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import Passage, has_arguments
from outclass.runtime.sentences import NO_UNIVERSUM, Annotation
from outclass.runtime.tasks import TASKS, Task
from outclass.runtime.words import span_of, tokenize

_OTHER_KEYS = {"line", "id", "text", "score", "top"}


def read_output(path: Path, gold: Reading) -> Reading | None:
    """Read the results for texts that are not blank, or give None for a file of another kind.

    A null label, for a text that the model did not answer, becomes `NO_UNIVERSUM`.
    """
    try:
        text = read_text(path)
        values = parse_values(text) if recognises("json", text) else iter(())
        records = list(islice(values, 1))
        if records and any(_is_result(records[0][1], task) for task in TASKS.values()):
            records += values
    except InputError:  # The gold file's options may suit it. If not, its reader says why.
        return None
    tasks = [t for t in TASKS.values() if records and all(_is_result(r, t) for _, r in records)]
    # A list that is always empty does not show whose it is.
    if not tasks or (gold.task not in tasks and not any(_answers(r, tasks[0]) for _, r in records)):
        return None
    if gold.task not in tasks:
        flag = (
            option("multi_label", True) if tasks[0].multi_label else option("task", tasks[0].name)
        )
        raise Fault(
            f"this file's task is {tasks[0]}, but gold's is {gold.task}. "
            f"Predict with a model for that task or, if gold has its labels too, add {flag}."
        )
    filled = [(line, record) for line, record in records if record["text"].strip()]
    by_character = gold.options.by_character or not gold.task.finds_spans
    builder = Builder(path, ReadOptions(by_character=by_character, is_prediction=True))
    with builder.locating():
        if gold.task.finds_spans:
            RecordReader(builder).read(list(_documents(filled, gold)))
            resolve_labels(builder)
        else:
            for record in builder.walk(filled):
                builder.add(gold.task, _examples(record, gold.task, builder.line))
    first = next((a for sentence in builder.sentences for a in sentence.annotations), None)
    layer = "terms" if first and first.spans else "categories"
    if first and gold.aspects not in (None, layer):
        raise Fault(
            f"these are predictions for aspect {layer}, but gold's {gold.aspects} were read. "
            f"If it has {layer}, add {option('aspects', layer)}."
        )
    # The warnings are about where spans cut words, which is no fault in a prediction.
    return replace(builder.reading(), task=gold.task, format="json", warnings=())


def _answers(record: Record, task: Task) -> Any:
    return [record] if task.has_one_answer else record[task.key]


def _is_result(record: Any, task: Task) -> bool:
    """Other tools write scores too, beside further keys, numbered labels or marked arguments."""
    return (
        isinstance(record, dict)
        and isinstance(record.get("text"), str)
        and record.keys() - _OTHER_KEYS == {task.key}
        and (isinstance(record.get("label"), str | None) or "line" in record)
        and not (task.labels_texts and has_arguments(record["text"]))
        and isinstance(answers := _answers(record, task), list)
        and all(isinstance(answer, dict) and "score" in answer for answer in answers)
    )


def _documents(records: Records, gold: Reading) -> Iterator[tuple[int, Record]]:
    """Each sentence of a PubTator abstract has a result, with the whole abstract as its text."""
    joins = gold.format == "pubtator"
    for _, run in groupby(records, lambda r: (r[1]["text"], r[1].get("line")) if joins else id(r)):
        lines, parts = zip(*run, strict=True)
        entities = [entity for part in parts for entity in part["entities"]]
        yield lines[0], {"text": parts[0]["text"], "entities": entities}


def _examples(record: Record, task: Task, line: int) -> Passage:
    text, answers = record["text"], _answers(record, task)
    ranges = [[] if task.labels_texts else list(_ranges(a, len(text))) for a in answers]
    tokens = tokenize(text, (at for places in ranges for edges in places for at in edges))
    annotations = []
    for answer, places in zip(answers, ranges, strict=True):
        label, category = answer.get("label"), answer.get("category") if task.spans == 1 else None
        spans = tuple(span for edges in places if (span := span_of(tokens, *edges)))
        if not isinstance(category, str | None):
            raise unexpected("a category's name", answer)
        name = one_spelling(as_label(label) or NO_UNIVERSUM)
        annotations.append(Annotation(name, spans, category))
    annotations.sort(key=lambda annotation: annotation.label if task.multi_label else "")
    return Passage.of(text, tokens, annotations, str(record.get("id", record.get("line", line))))


def _ranges(answer: Record, length: int) -> Iterator[tuple[int, int]]:
    for place in cell_items(answer.get("arguments", [answer] if "start" in answer else [])):
        match place:
            case {"start": int(start), "end": int(end)} if 0 <= start < end <= length:
                yield start, end
            case _:
                raise unexpected("a start and an end within the text", place)
