"""Writes sentences in formats that other tools read, and that outclass reads back."""

import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from outclass.runtime.errors import InputError
from outclass.runtime.json_lines import as_json
from outclass.runtime.raw_text import ARGUMENTS, Passage, with_markers
from outclass.runtime.sentences import Sentence
from outclass.runtime.tags import to_tags
from outclass.runtime.tasks import Task

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_file(sentences: Sequence[Sentence], task: Task) -> tuple[str, str]:
    """Give a file's suffix and its text: SemEval-2014's XML for aspects, and else JSON Lines.

    A text is its words with spaces between them. Relations have TACRED's keys.
    """
    if task.marks_spans and task.spans == 1:
        return ".xml", _as_xml(sentences)
    return ".jsonl", "".join(as_json({"id": s.id} | _record(s, task)) + "\n" for s in sentences)


def _record(sentence: Sentence, task: Task) -> dict[str, Any]:
    if task.finds_spans:
        return {"tokens": sentence.words, "ner_tags": to_tags(sentence)}
    if task.marks_spans:
        return _relation(sentence)
    texts = {"text": " ".join(sentence.words)}
    texts |= {"second": " ".join(sentence.second)} if sentence.second else {}
    labels = [annotation.label for annotation in sentence.annotations]
    return {**texts, task.key: labels if task.finds else labels[0]}


def _relation(sentence: Sentence) -> dict[str, Any]:
    (relation,), passage = sentence.annotations, Passage.spaced(sentence)
    text = with_markers(passage.text, list(map(passage.range_of, relation.spans)), ARGUMENTS)
    record: dict[str, Any] = {"text": text, "relation": relation.label, "token": sentence.words}
    for name, span in zip(("subj", "obj"), relation.spans, strict=True):
        record |= {f"{name}_start": span.start, f"{name}_end": span.end - 1}
    if parse := sentence.parse:
        record["stanford_head"] = [head + 1 for head in parse.heads]
        record["stanford_deprel"] = parse.relations
    return record


def _as_xml(sentences: Sequence[Sentence]) -> str:
    root = Element("sentences")
    for sentence in sentences:
        passage, element = Passage.spaced(sentence), SubElement(root, "sentence", id=sentence.id)
        if found := _NOT_IN_XML.search(passage.text):
            fault = f"sentence {sentence.id} has the character {found[0]!r}, which XML cannot hold."
            raise InputError(f"{fault} Remove it from your data.")
        SubElement(element, "text").text = passage.text
        has_terms = any(aspect.spans for aspect in sentence.annotations)
        aspects = SubElement(element, "aspectTerms" if has_terms else "aspectCategories")
        for aspect in sentence.annotations:
            about = {"category": aspect.category or ""}
            for start, end in map(passage.range_of, aspect.spans):
                about = {"term": passage.text[start:end], "from": str(start), "to": str(end)}
            tag = "aspectTerm" if has_terms else "aspectCategory"
            SubElement(aspects, tag, about, polarity=aspect.label)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
