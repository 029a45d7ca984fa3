"""From raw text to a model's input, with the place of each word in that text.

What a label is about is marked in the text, as in `the <e1>smoke</e1> of a <e2>fire</e2>`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from .documents import split_sentences
from .errors import InputError
from .sentences import Annotation, AspectLayer, Sentence, Span, shortened, too_long
from .tasks import Task
from .words import Token, Tokenize, is_blank, span_of, tokenize, words_of

ARGUMENTS, TERMS = ("e1", "e2"), ("aspect",)  # These are the names of the markers.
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

    @classmethod
    def spaced(cls, sentence: Sentence) -> "Passage":
        """Give a sentence the text in which a space parts its words."""
        ends = accumulate(len(word) + 1 for word in sentence.words)
        offsets = ((end - 1 - len(w), end - 1) for end, w in zip(ends, sentence.words, strict=True))
        return cls(" ".join(sentence.words), sentence, tuple(offsets))

    @classmethod
    def marked(cls, marked: str, names: Sequence[str], label: str, name: str = "") -> "Passage":
        """Take the markers out of a text. They mark the `ARGUMENTS` of one relation, or `TERMS`."""
        pieces = re.split(f"(</?(?:{'|'.join(names)})>)", marked)
        text, markers = "".join(pieces[::2]), pieces[1::2]
        places = list(accumulate(map(len, pieces[:-1:2])))
        if names == ARGUMENTS:
            if sorted(markers) != sorted(order := ["<e1>", "</e1>", "<e2>", "</e2>"]):
                raise InputError(
                    "a sentence needs <e1>...</e1> and <e2>...</e2> once each, all on one line."
                )
            markers, places = order, [places[markers.index(marker)] for marker in order]
        elif markers != ["<aspect>", "</aspect>"] * max(len(markers) // 2, 1):
            raise InputError("mark each term, as in 'The <aspect>tea</aspect> was cold'.")
        tokens, spans = tokenize(text, places), []
        for at in range(0, len(places), 2):
            if (span := span_of(tokens, places[at], places[at + 1])) is None:
                raise InputError(f"put a word between {markers[at]} and {markers[at + 1]}.")
            spans.append(span)
        groups = [tuple(spans)] if names == ARGUMENTS else [(span,) for span in spans]
        return cls.of(text, tokens, (Annotation(label, group) for group in groups), name)

    def range_of(self, span: Span) -> tuple[int, int]:
        return self.offsets[span.start][0], self.offsets[span.end - 1][1]


class Request(NamedTuple):
    """Holds the passages that one result answers: none for a blank text, many for a document."""

    text: str
    passages: tuple[Passage, ...]


def has_arguments(text: str) -> bool:
    return "<e1>" in text and "<e2>" in text


def has_terms(text: str) -> bool:
    return "<aspect>" in text and "</aspect>" in text


def with_markers(text: str, ranges: Sequence[tuple[int, int]], names: Sequence[str]) -> str:
    """Mark these ranges of characters as the `ARGUMENTS` of a relation, or as `TERMS`."""
    markers = []
    for (start, end), name in zip(ranges, [*names] * len(ranges), strict=False):
        markers += [(start, f"<{name}>"), (end, f"</{name}>")]
    for at, marker in sorted(markers, reverse=True):
        text = text[:at] + marker + text[at:]
    return text


def request(
    content: str | tuple[str, str],
    task: Task,
    aspects: AspectLayer | None = None,
    tokenizer: Tokenize = tokenize,
    pairs: bool | None = None,
) -> Request:
    """Turn raw text into a model's input, in which given examples have placeholder labels.

    `tokenizer` gives the words in which to find entities, in several sentences if they are too
    many for one. `pairs` is whether the model reads pairs of texts.
    """
    by_category = task.marks_spans and aspects == "categories"
    text, other = _parts(content, by_category or (task.labels_texts and pairs))
    if is_blank(text):
        if not is_blank(other):
            raise InputError("the first of the two texts is blank. Write both.")
        return Request(content if isinstance(content, str) else content[0], ())
    if by_category and not other.strip():
        raise InputError("name the aspect category after the text, with a tab between.")
    if by_category:
        found = Passage.of(text, tokenize(text), [Annotation("", category=other.strip())])
    elif task.marks_spans:
        found = Passage.marked(text, ARGUMENTS if task.spans == 2 else TERMS, "")
    else:
        found = Passage.of(text, tokenizer(text) if task.finds_spans else tokenize(text))
    sentence, text = task.without_labels(replace(found.sentence, id="1")), found.text
    if task.labels_texts:
        sentence = shortened(replace(sentence, second=words_of(other)))
        text = f"{text}\t{other}" if sentence.second else text
    elif fault := too_long(sentence):
        if task.finds_spans:
            return in_sentences(text, tokenizer)
        raise InputError(fault)
    return Request(text, (Passage(text, sentence, found.offsets[: len(sentence.words)]),))


def in_sentences(text: str, tokenizer: Tokenize) -> Request:
    passages = (Passage.of(text, tokens, name="1") for tokens in split_sentences(text, tokenizer))
    return Request(text, tuple(passages))


def _parts(item: object, takes_two: bool | None) -> tuple[str, str]:
    """Split an item into a text and its second part.

    A model that does not say whether it reads pairs gets one if there is a single tab.
    """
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
