"""The JSON Lines that `outclass predict` writes, as predictions for a gold file."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from outclass.formats import Reading, ReadOptions, pubtator
from outclass.formats.base import Fault, Record, Records
from outclass.formats.builder import Builder
from outclass.formats.cells import label_in, unexpected
from outclass.formats.excerpts import excerpt
from outclass.formats.json_text import looks_like_json, parse_records
from outclass.formats.label_values import one_spelling, renamed
from outclass.formats.letters import letters, targets
from outclass.formats.records import RecordReader
from outclass.formats.text import read_text
from outclass.runtime.errors import InputError
from outclass.runtime.marked_text import has_arguments
from outclass.runtime.sentences import NO_UNIVERSUM, Annotation, AspectLayer, Sentence
from outclass.runtime.tasks import TASKS, Task
from outclass.runtime.words import span_of, tokenize

_OTHER_KEYS = {"line", "id", "text", "score", "top"}


def read_output(path: Path, gold: Reading) -> Reading | None:
    """The results for texts that are not blank, or None if the file is of another kind.

    A null label, for a text that the model did not answer, becomes `NO_UNIVERSUM`.
    """
    try:
        text = read_text(path)
        records = list(parse_records(text)) if looks_like_json(text) else []
    except InputError:  # the gold file's options may suit it; if not, its reader says why
        return None
    found = [t for t in TASKS.values() if records and all(_is_result(one, t) for _, one in records)]
    if not found:
        return None
    if gold.task not in found:
        raise Fault(
            f"this file's task is {found[0]}, but gold's is {gold.task}. "
            f"Predict with a model for that task or, if gold has both, add --task {found[0]}."
        )
    filled = [(line, record) for line, record in records if record["text"].strip()]
    builder = Builder(path, ReadOptions(by_character=gold.options.by_character, answers=True))
    with builder.locating():
        if gold.task.finds_spans:
            RecordReader(builder).read(list(_documents(filled, gold)))
            # Its warnings are about where spans cut words, which is no fault in a prediction.
            return replace(builder.finish(), format="json", warnings=())
        sentences = [_examples(record, gold.task, builder.line) for record in builder.each(filled)]
    layer = next((_layer(one) for each in sentences for one in each.annotations), gold.aspects)
    if gold.aspects and layer != gold.aspects:
        raise Fault(
            f"these are predictions for aspect {layer}, but gold's {gold.aspects} were read. "
            f"If it has {layer}, add --aspects {layer}."
        )
    return Reading(gold.task, "json", tuple(sentences), tuple(line for line, _ in filled))


def for_gold(results: Reading, gold: Reading) -> Reading:
    """A result for each gold sentence: `predict` also answers the rows that have no label."""

    def question(sentence: Sentence) -> Hashable:
        about = () if gold.task.finds else tuple(sorted(targets(sentence)))
        return letters(sentence.words + sentence.second), about

    waiting: defaultdict[Hashable, deque[tuple[int, Sentence]]] = defaultdict(deque)
    for line, sentence in results.numbered:
        if sentence.annotations or gold.task.finds:
            waiting[question(sentence)].append((line, sentence))
    chosen = []
    for line, truth in gold.numbered:
        if not truth.annotations and not gold.task.finds:
            chosen.append((line, truth))
        elif answers := waiting[question(truth)]:
            chosen.append(answers.popleft())
        else:
            raise Fault(
                f"there is no prediction for the gold sentence at line {line}, "
                f"{excerpt(' '.join(truth.words))}. Run `outclass predict` on the gold file."
            )
    warnings: tuple[str, ...] = ()
    if spare := [line for answers in waiting.values() for line, _ in answers]:
        what = "results with no gold label were left out"
        warnings = (f"{what}: {len(spare):,}, the first at line {min(spare)}",)
    return replace(results.having(chosen), warnings=warnings)


def unanswered_as(universum: str, sentence: Sentence) -> Sentence:
    """To give no answer is to reject."""
    return renamed(sentence, {NO_UNIVERSUM: universum})


def _layer(aspect: Annotation) -> AspectLayer:
    return "terms" if aspect.spans else "categories"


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
        and all(isinstance(one, dict) and "score" in one for one in answers)
    )


def _documents(records: Records, gold: Reading) -> Iterator[tuple[int, Record]]:
    """Each sentence of a PubTator abstract has a result, with the whole abstract as its text."""
    joins = gold.format == pubtator.FORMAT.name
    for _, group in groupby(
        enumerate(records),
        lambda each: (each[1][1]["text"], each[1][1].get("line")) if joins else each[0],
    ):
        lines, parts = zip(*(record for _, record in group), strict=True)
        entities = [entity for part in parts for entity in part["entities"]]
        yield lines[0], {"text": parts[0]["text"], "entities": entities}


def _examples(record: Record, task: Task, line: int) -> Sentence:
    text, answers = record["text"], _answers(record, task)
    ranges = [[] if task.labels_texts else _ranges(one, len(text)) for one in answers]
    tokens = tokenize(text, (at for each in ranges for edges in each for at in edges))
    annotations = []
    for answer, each in zip(answers, ranges, strict=True):
        label, category = answer.get("label"), answer.get("category") if task.spans == 1 else None
        spans = tuple(span for edges in each if (span := span_of(tokens, *edges)))
        if not isinstance(category, str | None):
            raise unexpected("a category's name", answer)
        name = one_spelling(label_in(label) or NO_UNIVERSUM)
        annotations.append(Annotation(name, spans, category))
    name = str(record.get("id", record.get("line", line)))
    return Sentence(name, tuple(token.text for token in tokens), tuple(annotations))


def _ranges(answer: Record, length: int) -> list[tuple[int, int]]:
    places = answer.get("arguments", [answer] if "start" in answer else [])
    ranges = []
    for place in places if isinstance(places, list) else [None]:
        match place:
            case {"start": int(start), "end": int(end)} if 0 <= start < end <= length:
                ranges.append((start, end))
            case _:
                raise unexpected("a start and an end within the text", place)
    return ranges
