"""The items of a file, as text to predict on."""

from dataclasses import replace
from pathlib import Path

from outclass.formats import ReadOptions
from outclass.formats.base import Document, Item, located
from outclass.formats.items import read_items
from outclass.formats.streams import Note
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import Passage, Request, in_sentences, request
from outclass.runtime.sentences import AspectLayer
from outclass.runtime.tasks import Task
from outclass.runtime.words import Cut, tokenize


def request_of(item: Item, task: Task, aspects: AspectLayer | None, cut: Cut) -> Request:
    content = item.content
    with located(item.path, item.line, InputError):
        if isinstance(content, Passage):
            return Request(content.text, _given(content, task))
        if isinstance(content, Document):
            if task.finds_spans:
                return in_sentences(content.text, cut)
            content = (content.text, "") if task.labels_texts else content.text  # tabs make no pair
        return request(content, task, aspects, cut)


def read_passages(
    path: Path,
    task: Task,
    aspects: AspectLayer | None = None,
    format: str | None = None,
    encoding: str | None = None,
    note: Note | None = None,
    cut: Cut = tokenize,
) -> list[Passage]:
    """All the passages of a file at once. A sentence without an id of its own gets its line."""
    passages = []
    options = ReadOptions(format, aspects, encoding=encoding, predicting=task, cut=cut)
    for batch in read_items(path, options, note):
        for item in batch.items:
            name = str(item.line if item.id is None else item.id)
            for one in request_of(item, task, aspects, cut).passages:
                passages.append(replace(one, sentence=replace(one.sentence, id=name)))
    return passages


def _given(given: Passage, task: Task) -> tuple[Passage, ...]:
    sentence = task.without_labels(given.sentence)
    # A sentence without aspects has nothing to label.
    return (replace(given, sentence=sentence),) if sentence.annotations or task.finds else ()
