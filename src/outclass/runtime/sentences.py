"""The records that every task shares."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from typing import Literal, NamedTuple

AspectLayer = Literal["terms", "categories"]
Metric = Literal["entity-f1", "semeval-f1", "micro-f1", "macro-f1", "accuracy"]
DecoderName = Literal["greedy", "valid"]
OUTSIDE = "O"
NO_UNIVERSUM = "(none)"  # This stands for the Universum of a dataset that has none.
NO_LABEL = "(no label)"  # This is the Universum where a text may have several labels.
PLACEHOLDER = "?"  # This is the label of an example that is yet to be predicted.


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Words `start` up to, but not including, `end`."""

    start: int
    end: int

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise ValueError(f"[{self.start}, {self.end}) is not a span of words")

    def __len__(self) -> int:
        return self.end - self.start

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Annotation:
    """A label and what it is about.

    An entity or an aspect term has one span, a relation has two (its first and second argument),
    and an aspect category or the label of a whole text has none.

    An entity that starts or ends inside a word has `margins`: how many characters of its first and
    last word are not its own. A model learns the whole words, but no prediction of them equals it.
    """

    label: str
    spans: tuple[Span, ...] = ()
    category: str | None = None
    margins: tuple[int, int] = (0, 0)


@dataclass(frozen=True, slots=True)
class Parse:
    """Each word's head, which is -1 for a root, and its relation to that head."""

    heads: tuple[int, ...]
    relations: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.relations) != len(self.heads):
            raise ValueError("a parse needs a head and a relation for each word")
        if any(not -1 <= head < len(self.heads) for head in self.heads):
            raise ValueError("a word's head lies outside the sentence")
        rooted = {-1}
        for word in range(len(self.heads)):
            climbed = set()
            while word not in rooted:
                if word in climbed:
                    raise ValueError("the heads form a cycle")
                climbed.add(word)
                word = self.heads[word]
            rooted |= climbed


class Origin(NamedTuple):
    """The file that a sentence was read from, and the line on which it starts."""

    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words with their annotations. Predictions are sentences too."""

    id: str
    words: tuple[str, ...]
    annotations: tuple[Annotation, ...] = ()
    parse: Parse | None = None
    second: tuple[str, ...] = ()  # the other text of a pair
    # Never compared, stored or hashed, so that moving a file or a line changes no run's key.
    origin: Origin | None = field(
        default=None, compare=False, repr=False, metadata={"exclude": True}
    )

    def __post_init__(self) -> None:
        if not self.words:
            raise ValueError(f"sentence {self.id} has no words")
        if self.parse and len(self.parse.heads) != len(self.words):
            raise ValueError(f"the parse of sentence {self.id} is of other words")
        for annotation in self.annotations:
            if any(span.end > len(self.words) for span in annotation.spans):
                raise ValueError(f"a span of sentence {self.id} runs past its last word")

    def text_of(self, span: Span) -> tuple[str, ...]:
        return self.words[span.start : span.end]


def fingerprint(sentence: Sentence) -> str:
    """Identify a text whatever its case, spacing and labels, without holding the text."""
    text = "\t".join("".join(words) for words in (sentence.words, sentence.second))
    return blake2b(text.casefold().encode(errors="replace"), digest_size=8).hexdigest()


def labels_in(sentences: Iterable[Sentence]) -> set[str]:
    return {annotation.label for sentence in sentences for annotation in sentence.annotations}


FILE_BYTES = 500_000_000
SENTENCE_WORDS = 10_000
MOST_LABELS = 5_000
NESTING = 100  # levels of JSON or XML

TOO_DEEP = f"this is nested more than {NESTING} levels deep. Remove what is not text or labels."


def shortened(sentence: Sentence) -> Sentence:
    """Cut a long text that has one label to its start. Each of a pair may keep half the limit."""
    if not too_long(sentence):
        return sentence
    words = sentence.words[: max(SENTENCE_WORDS // 2, SENTENCE_WORDS - len(sentence.second))]
    return replace(sentence, words=words, second=sentence.second[: SENTENCE_WORDS - len(words)])


def too_long(sentence: Sentence) -> str | None:
    """Return a message for the user if the sentence has too many words."""
    words = len(sentence.words) + len(sentence.second)
    if words <= SENTENCE_WORDS:
        return None
    return (
        f"this sentence has {words:,} words, and the limit is {SENTENCE_WORDS:,}. Split it; "
        "in a file with a word a line, put a blank line after each sentence."
    )
