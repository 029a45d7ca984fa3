"""Text to predict on, with the place of each word in it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .documents import split_sentences
from .errors import InputError
from .marked_text import unmark_arguments, unmark_terms
from .sentences import (
    PLACEHOLDER,
    SENTENCE_WORDS,
    Annotation,
    AspectLayer,
    Sentence,
    shortened,
    too_long,
)
from .tasks import Task
from .words import Cut, Token, is_blank, tokenize

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Passage:
    """`offsets` has the half-open character range in `text` of each of `sentence.words`.

    The `text` of a pair is both texts with a tab between. The sentences of one document or
    PubTator abstract share its whole text.
    """

    text: str
    sentence: Sentence
    offsets: tuple[tuple[int, int], ...]

    @classmethod
    def of(
        cls, text: str, tokens: Sequence[Token], about: Iterable[Annotation] = (), name: str = ""
    ) -> "Passage":
        sentence = Sentence(name, tuple(token.text for token in tokens), tuple(about))
        return cls(text, sentence, tuple((token.start, token.end) for token in tokens))


class Request(NamedTuple):
    """What one result answers: no passage if the text is blank, and many if it is a document."""

    text: str
    passages: tuple[Passage, ...]


def passage(
    item: str | tuple[str, str],
    task: Task,
    aspects: AspectLayer | None = None,
    cut: Cut = tokenize,
    pairs: bool | None = None,
) -> Passage | None:
    """Raw text as a model's input, or None if it is blank. Examples get placeholder labels.

    `cut` gives the words in which to find entities. `pairs` is whether the model reads pairs.
    """
    by_category = task.marks_spans and aspects == "categories"
    text, other = parts_of(item, by_category or (task.labels_texts and pairs))
    if is_blank(text):
        if not is_blank(other):
            raise InputError("the first of the two texts is blank. Write both.")
        return None
    second: tuple[str, ...] = ()
    if task.spans == 2:
        text, tokens, spans = unmark_arguments(text)
        annotations: tuple[Annotation, ...] = (Annotation(PLACEHOLDER, spans),)
    elif by_category:
        if not other.strip():
            raise InputError("name the aspect category after the text, with a tab between.")
        tokens, annotations = tokenize(text), (Annotation(PLACEHOLDER, category=other.strip()),)
    elif task.marks_spans:
        text, tokens, spans = unmark_terms(text)
        annotations = tuple(Annotation(PLACEHOLDER, (span,)) for span in spans)
    elif task.finds_spans:
        tokens, annotations = cut(text), ()
    else:
        tokens, annotations = tokenize(text), ()
        second = tuple(token.text for token in tokenize(other))
    sentence = Sentence("1", tuple(token.text for token in tokens), annotations, second=second)
    if task.labels_texts:
        sentence = task.without_labels(shortened(sentence))
    elif fault := too_long(sentence):
        raise InputError(fault)
    offsets = tuple((token.start, token.end) for token in tokens[: len(sentence.words)])
    return Passage(f"{text}\t{other}" if second else text, sentence, offsets)


def request(
    content: str | tuple[str, str],
    task: Task,
    aspects: AspectLayer | None = None,
    cut: Cut = tokenize,
    pairs: bool | None = None,
) -> Request:
    """A text in which to find entities is split into sentences if it is too long to be one."""
    if task.finds_spans and isinstance(content, str) and _is_too_long(content, cut):
        return in_sentences(_whole(content), cut)
    if found := passage(content, task, aspects, cut, pairs):
        return Request(found.text, (found,))
    return Request(content if isinstance(content, str) else content[0], ())


def parts_of(item: object, takes_two: bool | None) -> tuple[str, str]:
    """A model that does not say whether it reads pairs gets one if there is a single tab."""
    if isinstance(item, str):
        parts = _whole(item).strip("\n").rstrip("\t").split("\t")
        if takes_two and len(parts) > 2:
            raise InputError("there are several tabs. Use one, between the two parts of a pair.")
        return (parts[0], parts[1]) if len(parts) == 2 and takes_two is not False else (item, "")
    match item:
        case (str(first), str(second)) if takes_two is not False or not second:
            return _whole(first), _whole(second)
    expected = "a text" if takes_two is False else "a text or a pair of texts"
    raise InputError(f"expected {expected}, but found {type(item).__name__} {item!r:.60}.")


def _whole(text: str) -> str:
    if half := _SURROGATE.search(text):
        raise InputError(
            f"a text has half of a character, {half[0]!r}, at offset {half.start()}. "
            "It was cut short or decoded wrongly; remove that character."
        )
    return text


def _is_too_long(text: str, cut: Cut) -> bool:
    return len(text) > SENTENCE_WORDS and len(cut(text)) > SENTENCE_WORDS


def in_sentences(text: str, cut: Cut) -> Request:
    passages = (Passage.of(text, tokens, name="1") for tokens in split_sentences(text, cut))
    return Request(text, tuple(passages))
