"""Puts sentences and lists into TextFlint's terms, and its results into ours."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from outclass.datasets.parser import NAME as SPACY_MODEL
from outclass.harness.robustness.editing import (
    annotated_words,
    free_spans,
    relocated,
    shifted,
    sole_roles,
)
from outclass.harness.robustness.environment import TEXTFLINT_VERSION
from outclass.harness.robustness.formats import ANY, Table, table_of
from outclass.harness.robustness.process import Transform
from outclass.runtime.sentences import OUTSIDE, Sentence, Span
from outclass.runtime.tags import from_tags
from outclass.runtime.tasks import Task

ENGINE = f"TextFlint {TEXTFLINT_VERSION}"
SUBSTITUTE_MODELS = {"SwapEnt": [f"spaCy's {SPACY_MODEL} for en_core_web_lg"]}
_SPACY_TYPES = {"PER": "PERSON", "ORG": "ORGANIZATION", "LOC": "LOCATION"}
_SWAPPED_TYPES = {
    **dict.fromkeys(("per", "person"), "PER"),
    **dict.fromkeys(("org", "organization", "organisation", "corporation"), "ORG"),
    **dict.fromkeys(("loc", "location", "gpe"), "LOC"),
}
_Fields = dict[str, Any]


class _Request(NamedTuple):
    """Holds a sample for TextFlint, and makes a sentence of its result."""

    sample: _Fields
    read: Callable[[_Fields], Sentence]


def transform(
    worker: Transform,
    name: str,
    task: Task,
    lists: Mapping[str, Table],
    sentences: Sequence[Sentence],
    seeds: Sequence[str],
) -> list[Sentence | None]:
    """Have TextFlint perturb the sentences.

    Each sentence comes back changed or as it was, or as None if the result is of no use.
    """
    types = {kind for table in lists.values() for kind in map(_swapped_type, table) if kind}
    requests = {
        index: request
        for index, sentence in enumerate(sentences)
        if (request := _request(name, task, types, sentence))
    }
    samples = [{**request.sample, "seed": seeds[index]} for index, request in requests.items()]
    answers = worker(name, dict(map(_cache_file, lists, lists.values())), samples)
    results: list[Sentence | None] = list(sentences)
    for (index, request), answer in zip(requests.items(), answers, strict=True):
        try:
            if answer != {}:
                results[index] = None if answer is None else request.read(answer)
        except ValueError:  # Its spans or labels are not those of the sentence.
            results[index] = None
    return results


def _swapped_type(label: str) -> str | None:
    return _SWAPPED_TYPES.get(label.lower())


def _cache_file(name: str, table: Table) -> tuple[str, str]:
    """Give the place where TextFlint looks for a list, and the text that it expects there."""
    rows = [(key, value) for key, values in table.items() for value in values]
    match name:
        case "misspellings":
            lines = (" ".join([word, *wrong]) for word, wrong in table.items())
            return "UT_DATA/spelling_en.txt", "\n".join(lines)
        case "beginnings":
            return "UT_DATA/beginning.txt", "\n".join(table[ANY])
        case "endings":
            return "UT_DATA/proverb.txt", "\n".join(table[ANY])
        case "cross-category" | "oov":
            lines = (f"{text} {_swapped_type(kind) or 'MISC'}" for kind, text in rows)
            place = "OOVentities" if name == "oov" else "Multientity"
            return f"NER_DATA/{place}", "\n".join(lines)
        case "arguments":
            typed = ((_SPACY_TYPES.get(_swapped_type(k) or "", k), text) for k, text in rows)
            return "RE_DATA/lowfreq.json", json.dumps(table_of(typed))
        case "clauses":
            return "clauses.json", json.dumps(table)
    raise KeyError(name)


def _request(name: str, task: Task, types: set[str], sentence: Sentence) -> _Request | None:
    match name:
        case "SpellingError":
            return _spelling(sentence, protect=not task.finds_spans)
        case "AppendIrr":
            return _whole(sentence)
        case "CrossCategory" | "OOV":
            return _entities(sentence, types)
    return _relation(sentence)


def _tagged(sentence: Sentence, entities: Mapping[Span, str]) -> _Fields:
    tags = [OUTSIDE] * len(sentence.words)
    for span, kind in entities.items():
        tags[span.start : span.end] = [f"B-{kind}", *[f"I-{kind}"] * (len(span) - 1)]
    return {"x": sentence.words, "y": tags}


def _spelling(sentence: Sentence, protect: bool) -> _Request:
    """Ask for misspellings and, with `protect`, shield the annotated words.

    TextFlint shields a relation's arguments but not entities. Any annotation can be shielded.
    """
    protected = sorted(annotated_words(sentence)) if protect else []
    sample = {**_tagged(sentence, {}), "protected": protected}
    return _Request(sample, lambda result: shifted(sentence, result["x"]))


def _whole(sentence: Sentence) -> _Request:
    """Ask for a change around the whole sentence.

    It is sent as one entity, since TextFlint misplaces arguments at a sentence's edge.
    """

    def read(result: _Fields) -> Sentence:
        return shifted(sentence, result["x"], result["y"].index("B-MISC"))

    return _Request(_tagged(sentence, {Span(0, len(sentence.words)): "MISC"}), read)


def _entities(sentence: Sentence, types: set[str]) -> _Request:
    """Ask for other names in place of the entities.

    TextFlint raises on a type that it has no names for, but leaves MISC alone.
    """
    sent = {
        span: kind if (kind := _swapped_type(label)) and kind in types else "MISC"
        for span, (label, _) in sole_roles(sentence).items()
    }

    def read(result: _Fields) -> Sentence:
        found = from_tags(result["y"], strict=True)
        if [entity.label for entity in found] != list(sent.values()):
            raise ValueError("the entities' types have changed")
        moves = {span: entity.spans[0] for span, entity in zip(sent, found, strict=True)}
        return relocated(sentence, result["x"], moves)

    return _Request(_tagged(sentence, sent), read)


def _relation(sentence: Sentence) -> _Request | None:
    """Ask about the first relation whose arguments overlap nothing, as TextFlint takes only one."""
    free = set(free_spans(sentence))
    relation = next((r for r in sentence.annotations if len(free & set(r.spans)) == 2), None)
    if relation is None:
        return None
    arguments = dict(zip(("subj", "obj"), relation.spans, strict=True))

    def read(result: _Fields) -> Sentence:
        if result["y"] != relation.label:
            raise ValueError("the relation's label has changed")
        moves = {old: Span(result[k][0], result[k][1] + 1) for k, old in arguments.items()}
        return relocated(sentence, result["x"], moves)

    places = {role: [span.start, span.end - 1] for role, span in arguments.items()}
    return _Request({"x": sentence.words, "y": relation.label, **places}, read)
