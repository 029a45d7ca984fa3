"""The built-in engine needs nothing installed, and takes any entity types."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import TypeVar

from outclass.datasets.dataset import Dataset
from outclass.harness.robustness.editing import (
    annotated_words,
    free_spans,
    shifted,
    sole_roles,
    spliced,
)
from outclass.harness.robustness.formats import ANY, Table
from outclass.runtime.sentences import Sentence, Span

T = TypeVar("T")
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    key: row[max(0, i - 1) : i] + row[i + 1 : i + 2]
    for row in _KEYBOARD
    for i, key in enumerate(row)
}


def pick(items: Sequence[T], random: Random) -> T:
    # Of Python's generator, only random() is promised to give the same numbers in every version.
    return items[int(random.random() * len(items))]


def can_mistype(word: str) -> bool:
    return len(word) >= 4 and word.isalpha()


def mistype(word: str, random: Random) -> str:
    """Drop, double or transpose an inner letter, or hit the key beside it."""
    index = pick(range(1, len(word) - 1), random)
    head, letter, tail = word[:index], word[index], word[index + 1 :]
    slips = [head + tail, head + 2 * letter + tail, head + tail[0] + letter + tail[1:]]
    if letter in _NEIGHBOURS:
        slips.append(head + pick(_NEIGHBOURS[letter], random) + tail)
    return pick([slip for slip in slips if slip != word], random)


TYPO_RATE = 0.3
_Change = Callable[[Sentence, Random], Sentence]


def transformation(name: str, dataset: Dataset, lists: Mapping[str, Table]) -> _Change:
    """Give a function that perturbs a sentence, or returns it as it is if it cannot."""
    match name:
        case "typos":
            return _add_typos
        case "distractor":
            return partial(_surround, lists["beginnings"][ANY], lists["endings"][ANY])
        case "swap-entity":
            return partial(_swap_entities, lists["entities"])
        case "insert-clause":
            return partial(_insert_clauses, lists["clauses"])
        case "swap-argument":
            return partial(_swap_argument, _arguments(dataset.splits["train"]))
    raise KeyError(name)


def _add_typos(sentence: Sentence, random: Random) -> Sentence:
    words, annotated = list(sentence.words), annotated_words(sentence)
    open_words = [i for i, word in enumerate(words) if i not in annotated and can_mistype(word)]
    open_words.sort(key=lambda _: random.random())
    for index in open_words[: max(1, round(TYPO_RATE * len(open_words)))]:
        words[index] = mistype(words[index], random)
    return shifted(sentence, words)


def _surround(
    beginnings: Sequence[str], endings: Sequence[str], sentence: Sentence, random: Random
) -> Sentence:
    before, after = pick(beginnings, random).split(), pick(endings, random).split()
    return shifted(sentence, [*before, *sentence.words, *after], len(before))


def _swap_entities(names: Table, sentence: Sentence, random: Random) -> Sentence:
    edits = {
        span: (pick(others, random).split(), ())
        for span, (label, _) in sole_roles(sentence).items()
        if (others := _others(names.get(label, ()), sentence, span))
    }
    return spliced(sentence, edits)


def _insert_clauses(clauses: Table, sentence: Sentence, random: Random) -> Sentence:
    edits = {}
    for span in free_spans(sentence):
        argument = sentence.text_of(span)
        if choices := clauses.get(" ".join(argument)) or clauses.get(ANY):
            edits[span] = (argument, pick(choices, random).split())
    return spliced(sentence, edits)


def _arguments(sentences: Sequence[Sentence]) -> dict[tuple[str, int], list[str]]:
    """Collect the different arguments that each place of each relation has."""
    found: dict[tuple[str, int], set[str]] = {}
    for sentence in sentences:
        for relation in sentence.annotations:
            for place, span in enumerate(relation.spans):
                text = " ".join(sentence.text_of(span))
                found.setdefault((relation.label, place), set()).add(text)
    return {role: sorted(texts) for role, texts in found.items()}


def _swap_argument(
    arguments: Mapping[tuple[str, int], Sequence[str]], sentence: Sentence, random: Random
) -> Sentence:
    # Only one is swapped, since a whole pair from the training split could be known by heart.
    options = [
        (span, others)
        for span, role in sole_roles(sentence).items()
        if (others := _others(arguments.get(role, ()), sentence, span))
    ]
    if not options:
        return sentence
    span, others = pick(options, random)
    return spliced(sentence, {span: (pick(others, random).split(), ())})


def _others(names: Sequence[str], sentence: Sentence, span: Span) -> list[str]:
    own = " ".join(sentence.text_of(span))
    return [name for name in names if name != own]
