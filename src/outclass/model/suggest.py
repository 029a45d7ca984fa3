"""From a pool of unlabelled items to those worth labelling next, with the model's own answers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import torch

from outclass.datasets.parser import with_parses
from outclass.formats.spans import LONG_TEXT
from outclass.model.selection import Doubts, by_worth, likeness
from outclass.runtime.decoders import decode, redecide
from outclass.runtime.labels import Unit
from outclass.runtime.raw_text import Passage
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Annotation, Sentence
from outclass.runtime.subwords import Text
from outclass.runtime.unicode_forms import in_plain_form
from outclass.runtime.words import Token, sentence_starts
from outclass.training.model import Model
from outclass.training.seen import text_key

_SCORED_WORDS = 10_000  # at a time, so that memory does not follow the size of the pool
_ENCODED_WORDS = 500


def new_items(passages: Iterable[Passage], is_known: Callable[[str], bool]) -> list[Passage]:
    """Without repeats, and without the texts whose `text_key` is known."""
    items: dict[tuple[str, tuple[Annotation, ...]], Passage] = {}
    for one in passages:
        if not is_known(text_key(one.sentence)):
            for item in _items_in(one):
                if not is_known(text := text_key(item.sentence)):
                    items.setdefault((text, item.sentence.annotations), item)
    return list(items.values())


def _items_in(passage: Passage) -> Iterator[Passage]:
    """Each aspect is an item. A long text for entities is split, as it will be when read back."""
    sentence, offsets = passage.sentence, passage.offsets
    if sentence.annotations:
        for asked in sentence.annotations:
            yield replace(passage, sentence=replace(sentence, annotations=(asked,)))
    elif len(offsets) <= LONG_TEXT:
        yield passage
    else:
        tokens = [Token(word, *at) for word, at in zip(sentence.words, offsets, strict=True)]
        for start, end in pairwise([0, *sentence_starts(passage.text, tokens), len(tokens)]):
            part = Sentence(sentence.id, sentence.words[start:end])
            yield replace(passage, sentence=part, offsets=offsets[start:end])


def suggest(
    model: Model,
    pool: Sequence[Passage],
    count: int,
    progress: Callable[[float], None] = lambda share: None,
) -> list[Passage]:
    """The best `count` items, the best first, with the model's annotations."""
    sentences, parts = [one.sentence for one in pool], []
    for batch in _batches(sentences, _SCORED_WORDS):
        doubts = Doubts.of(_score(model, sentences[batch])).shortlist(count)
        parts.append(Doubts(doubts.where + np.array([batch.start, 0, 0]), doubts.values))
        progress(batch.stop / len(pool))
    doubts = Doubts(*map(np.concatenate, zip(*parts, strict=True)))
    numbers = choose(model, sentences, doubts, count)
    chosen = [sentences[number] for number in numbers]
    labelled = [
        one
        for batch in _batches(chosen, _SCORED_WORDS)
        for one in decode(chosen[batch], redecide(_score(model, chosen[batch]), model.decoder))
    ]
    return [replace(pool[n], sentence=one) for n, one in zip(numbers, labelled, strict=True)]


def choose(model: Model, sentences: Sequence[Sentence], doubts: Doubts, count: int) -> list[int]:
    listed = doubts.shortlist(count)
    alike = likeness(vectors_at(model, sentences, listed.where))
    return list(islice(by_worth(listed, alike, list(map(length, sentences))), count))


def length(sentence: Sentence) -> int:
    return len(sentence.words) + len(sentence.second)


@torch.no_grad()
def vectors_at(model: Model, sentences: Sequence[Sentence], where: np.ndarray) -> np.ndarray:
    """The encoder's mean over each candidate's words. A head's rows may be only its logits."""
    numbers, owners = np.unique(where[:, 0], return_inverse=True)
    read, found = in_plain_form([sentences[number] for number in numbers]), []
    for batch in _batches(read, _ENCODED_WORDS):
        rows = slice(*owners.searchsorted([batch.start, batch.stop]))
        ranges = [_words(sentences[n], model.labels.unit, *at) for n, *at in where[rows].tolist()]
        encoded = model.baseline.encoder([Text(one.words, one.second) for one in read[batch]])
        found.append(encoded.mean_of(ranges, (owners[rows] - batch.start).tolist()).cpu().numpy())
    return np.concatenate(found)


def _words(sentence: Sentence, unit: Unit, start: int, end: int) -> tuple[int, int]:
    if unit != "example":
        return start, end
    if spans := sentence.annotations[start].spans:
        return min(span.start for span in spans), max(span.end for span in spans)
    return 0, length(sentence)


def _score(model: Model, sentences: Sequence[Sentence]) -> Scores:
    return model.score(with_parses(sentences) if model.needs_parse else sentences)


def _batches(sentences: Sequence[Sentence], words: int) -> Iterator[slice]:
    start = total = 0
    for end, sentence in enumerate(sentences, start=1):
        total += length(sentence)
        if total >= words or end == len(sentences):
            yield slice(start, end)
            start, total = end, 0
