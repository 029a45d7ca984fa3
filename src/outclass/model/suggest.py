"""From a pool of unlabelled items to those worth labelling next, with the model's own answers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from outclass.formats.spans import LONG_TEXT
from outclass.model.selection import Uncertainty, greedy_order, similarities
from outclass.runtime.bloom_filter import text_key
from outclass.runtime.decoders import decode, redecide
from outclass.runtime.labels import Unit
from outclass.runtime.model import Scorer
from outclass.runtime.predictor import length
from outclass.runtime.raw_text import Passage
from outclass.runtime.sentences import Annotation, Sentence
from outclass.runtime.subwords import Text, batches
from outclass.runtime.unicode_forms import normalise_words
from outclass.runtime.words import Token, sentence_starts

_ENCODED_WORDS = 500


def new_items(passages: Iterable[Passage], is_known: Callable[[str], bool]) -> list[Passage]:
    """Leave out repeats, and the texts whose `text_key` is known."""
    items: dict[tuple[str, tuple[Annotation, ...]], Passage] = {}
    for passage in passages:
        if not is_known(text_key(passage.sentence)):
            for item in _items_in(passage):
                if not is_known(text := text_key(item.sentence)):
                    items.setdefault((text, item.sentence.annotations), item)
    return list(items.values())


def _items_in(passage: Passage) -> Iterator[Passage]:
    """Yield the items to label in a passage.

    Each aspect is an item. A long text for entities is split, as it will be when read back.
    """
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
    model: Scorer,
    pool: Sequence[Passage],
    count: int,
    progress: Callable[[float], None] = lambda share: None,
) -> list[Passage]:
    """Return the best `count` items, the best first, with the model's annotations."""
    sentences, parts = [passage.sentence for passage in pool], []
    for batch in _batches(sentences, model.words_at_once):
        where, values = Uncertainty.of(model.score(sentences[batch])).shortlist(count)
        parts.append((where + np.array([batch.start, 0, 0]), values))
        progress(batch.stop / len(pool))
    uncertainty = Uncertainty(*map(np.concatenate, zip(*parts, strict=True)))
    numbers = choose(model, sentences, uncertainty, count)
    chosen, labelled = [sentences[number] for number in numbers], []
    for batch in _batches(chosen, model.words_at_once):
        labelled += decode(chosen[batch], redecide(model.score(chosen[batch]), model.decoder))
    return [replace(pool[n], sentence=s) for n, s in zip(numbers, labelled, strict=True)]


def choose(
    model: Scorer, sentences: Sequence[Sentence], uncertainty: Uncertainty, count: int
) -> list[int]:
    listed = uncertainty.shortlist(count)
    similarity = similarities(vectors_at(model, sentences, listed.where))
    return list(islice(greedy_order(listed, similarity, list(map(length, sentences))), count))


def vectors_at(model: Scorer, sentences: Sequence[Sentence], where: np.ndarray) -> np.ndarray:
    """Average the encoder's states over each candidate. A head's rows may be only its logits."""
    numbers, owners = np.unique(where[:, 0], return_inverse=True)
    read, found = normalise_words([sentences[number] for number in numbers]), []
    for batch in _batches(read, _ENCODED_WORDS):
        rows = slice(*owners.searchsorted([batch.start, batch.stop]))
        ranges = [_words(sentences[n], model.labels.unit, *at) for n, *at in where[rows].tolist()]
        texts = [Text(sentence.words, sentence.second) for sentence in read[batch]]
        found.append(model.embed(texts, ranges, (owners[rows] - batch.start).tolist()))
    return np.concatenate(found)


def _words(sentence: Sentence, unit: Unit, start: int, end: int) -> tuple[int, int]:
    if unit in ("token", "span"):
        return start, end
    if spans := sentence.annotations[start].spans:
        return min(span.start for span in spans), max(span.end for span in spans)
    return 0, length(sentence)


def _batches(sentences: Sequence[Sentence], words: int) -> Iterator[slice]:
    return batches(list(map(length, sentences)), words)
