"""Chooses a file's Universum and its metric from its labels."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches

from outclass.advice import option
from outclass.formats.records.cells import one_spelling
from outclass.runtime.errors import InputError, suggest
from outclass.runtime.labels import undirected
from outclass.runtime.sentences import NO_UNIVERSUM, Metric, Sentence
from outclass.runtime.tasks import Task

_SLIP = 0.8  # This is the similarity of five letters with two of them swapped.


def choose_universum(task: Task, labels: Collection[str], given: str | None) -> str:
    """Choose a dataset's Universum, which needs no examples. Without a name, there is none."""
    given = given and one_spelling(given)
    if (
        (task.finds and given is None)
        or task.finds_spans
        or given in labels
        or (given is None and _usual(task, labels))
    ):
        return universum_among(task, labels, given)
    if given is None or given == NO_UNIVERSUM:
        return task.absence if task.finds else NO_UNIVERSUM
    if not given.strip():
        raise InputError("the Universum's name is empty. Name it, or leave it unset.")
    spellings = {label.casefold(): label for label in sorted(labels)}
    if near := get_close_matches(given.casefold(), spellings, n=1, cutoff=_SLIP):
        raise InputError(
            f"the Universum '{given}' is not a label. Did you mean '{spellings[near[0]]}'? "
            "For a Universum without examples, choose a name less like a label."
        )
    return given


def universum_among(task: Task, labels: Collection[str], given: str | None) -> str:
    """Return the given Universum if it is a label, else the one label with a usual name for it."""
    given = given and one_spelling(given)
    if task.finds and given in (None, task.absence):
        return task.absence
    if task.finds_spans:
        raise InputError(f"the Universum of entity tags is always {task.absence}, not '{given}'.")
    if given is not None:
        if given not in labels:
            raise InputError(f"the Universum '{given}' is not a label. {suggest(given, labels)}")
        return given
    if len(usual := _usual(task, labels)) != 1:
        raise InputError(
            "which label means 'none of the others'? "
            f"Set {option('universum')} to one of: {', '.join(usual or sorted(labels))}."
        )
    return usual[0]


def without_universum(
    task: Task, universum: str, sentences: Sequence[Sentence]
) -> tuple[Sentence, ...]:
    """Remove the Universum from the labels of texts that may have several."""
    if not task.multi_label:
        return tuple(sentences)
    return tuple(
        replace(s, annotations=tuple(a for a in s.annotations if a.label != universum))
        for s in sentences
    )


def _usual(task: Task, labels: Collection[str]) -> list[str]:
    return [
        label
        for label in sorted(labels)
        if "".join(filter(str.isalnum, label.lower())) in task.universum_names
    ]


def choose_metric(
    task: Task, labels: Collection[str], given: Metric | None, universum: str | None = None
) -> Metric:
    """Return the given metric if it suits the task, else the usual one for such labels."""
    if given is not None:
        if given not in task.metrics:
            raise InputError(
                f"the metric {given} does not suit the task {task}. "
                f"Choose from: {', '.join(task.metrics)}."
            )
        return given
    if universum == NO_UNIVERSUM:
        return "accuracy"
    if "semeval-f1" in task.metrics and any(undirected(label) != label for label in labels):
        return "semeval-f1"
    return task.metrics[0]
