"""From raw text to results, through any model."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from .calibration import confidences, rows_behind
from .decoders import decode, present, redecide
from .errors import InputError
from .labels import UNIVERSUM
from .model import Scorer
from .raw_text import Passage, Request, request
from .scores import Scores, logit
from .sentences import NO_UNIVERSUM, Annotation, Sentence, Span
from .subwords import batches
from .unicode_forms import NormalisingTokenizer, normalise_text
from .words import tokenize

Prediction = dict[str, Any]


class Predictor:
    """Splits raw text into words, has a model score them, and decodes results with offsets."""

    def __init__(self, model: Scorer):
        self.model, self.task = model, model.task.name
        tokenizer = model.word_tokenizer or tokenize
        self.tokenizer = NormalisingTokenizer(tokenizer) if model.normalises_unicode else tokenizer

    def predict(
        self,
        texts: str | Iterable[Any],
        threshold: float | None = None,
        top: int | None = None,
    ) -> list[Prediction]:
        """Return a result for each text, with character offsets and scores.

        `texts` may also be a frame or records, whose columns are told apart as a file's are.

        An answer that scores less than `threshold` is withheld: an entity is left out, and any
        other label becomes the Universum, or None if the model has none. `top` adds a list of that
        many of the likeliest labels to each answer, or to the result if it has a list of `labels`.
        """
        return list(self.answer(self._requests(texts), threshold, top))

    def _requests(self, data: Any) -> list[Request]:
        if not isinstance(data, Iterable):
            raise InputError(
                f"expected texts, records or a frame, but found {type(data).__name__}."
            )
        if isinstance(data, Mapping) or hasattr(data, "columns"):
            return self._requests_of_records(data)
        rows, model = [data] if isinstance(data, str) else list(data), self.model
        if any(isinstance(row, Mapping) for row in rows):
            return self._requests_of_records(rows)
        texts = map(_content, rows)
        return [request(t, model.task, model.aspects, self.tokenizer, model.pairs) for t in texts]

    def _requests_of_records(self, rows: Any) -> list[Request]:
        """Refuse records, as the runtime has no readers. A subclass can find the text's column."""
        raise InputError("pass the column that has the texts, and not whole rows.")

    def answer(
        self, requests: Sequence[Request], threshold: float | None = None, top: int | None = None
    ) -> Iterator[Prediction]:
        """Yield a result for each request. A document's has the entities of all its sentences."""
        check_limits(threshold, top)
        passages = [passage for asked in requests for passage in asked.passages]
        sizes = [length(passage.sentence) for passage in passages]
        groups = batches(sizes, self.model.words_at_once)
        if self.model.task.multi_label:
            rows = chain.from_iterable(self._score(passages[g])[1].probabilities for g in groups)
            for text, parts in requests:
                yield self._label_set(text, next(rows) if parts else None, threshold, top)
            return
        answers = chain.from_iterable(self._answers(passages[g], threshold, top) for g in groups)
        for text, parts in requests:
            found = list(chain.from_iterable(islice(answers, len(parts))))
            yield self.model.task.result(text, found, bool(top))

    def _score(self, passages: Sequence[Passage]) -> tuple[list[Sentence], Scores]:
        is_whole = self.model.task.labels_texts and self.model.normalises_unicode
        sentences = [_in_normalised_words(p) if is_whole else p.sentence for p in passages]
        return sentences, redecide(self.model.score(sentences), self.model.decoder)

    def _label_set(
        self, text: str, row: np.ndarray | None, threshold: float | None, top: int | None
    ) -> Prediction:
        """List a text's labels, the likeliest first. A blank text has no row of scores."""
        model, ranked, count = self.model, [], 0
        if row is not None:
            count = len(present(row))
            order = 1 + np.argsort(-row[1:], kind="stable")[: max(count, top or 0)]
            scores = (
                model.calibration.accepted(logit(row[order])) if model.calibration else row[order]
            )
            for index, score in zip(order.tolist(), scores.tolist(), strict=True):
                name = model.labels.names[index]
                ranked.append(
                    {"label": model.label_values.get(name, name), "score": round(score, 4)}
                )
        labels = [dict(found) for found in ranked[:count] if found["score"] >= (threshold or 0)]
        return model.task.result(text, labels) | ({"top": ranked[:top]} if top else {})

    def _answers(
        self, passages: Sequence[Passage], threshold: float | None, top: int | None
    ) -> Iterator[list[Prediction]]:
        sentences, scores = self._score(passages)
        predicted, universum = decode(sentences, scores), scores.labels.names[UNIVERSUM]
        evidence = zip(rows_behind(scores, predicted), confidences(scores, predicted), strict=True)
        for source, sentence, behind in zip(passages, predicted, evidence, strict=True):
            answers = []
            for annotation, rows, log_odds in zip(sentence.annotations, *behind, strict=True):
                if calibration := self.model.calibration:
                    score = calibration.chance(log_odds, annotation.label == universum)
                else:
                    score = float(scores.probabilities[rows, scores.decisions[rows]].mean())
                answer = _describe(annotation, source, round(score, 4))
                if top:
                    answer["top"] = self._likeliest(scores, rows, annotation.label, score, top)
                if threshold and answer["score"] < threshold:
                    if self.model.task.finds:
                        continue
                    answer["label"] = None if universum == NO_UNIVERSUM else universum
                for choice in (answer, *answer.get("top", ())):
                    choice["label"] = self.model.label_values.get(choice["label"], choice["label"])
                answers.append(answer)
            yield answers

    def _likeliest(
        self, scores: Scores, rows: np.ndarray, label: str, score: float, count: int
    ) -> list[Prediction]:
        """Rank the labels. Once calibrated, the runners-up share the chance of a wrong answer."""
        names, shares = scores.labels.names, scores.probabilities[rows].mean(0, dtype=float)
        if scores.labels.unit == "token":  # A type has the tags B and I.
            names = (names[UNIVERSUM], *(tag[2:] for tag in names[1::2]))
            shares = np.r_[shares[UNIVERSUM], shares[1::2] + shares[2::2]]
        left_out = {label, NO_UNIVERSUM, *([names[UNIVERSUM]] if self.model.task.finds else [])}
        others = [at for at in np.argsort(-shares, kind="stable") if names[at] not in left_out]
        if self.model.calibration:
            shares[names.index(label)] = 0
            shares *= (1 - score) / max(shares.sum(), 1e-300)
        # A head may decide against its highest score, and its answer still comes first.
        ranked = [(label, score)]
        ranked += [(names[at], min(float(shares[at]), score)) for at in others[: count - 1]]
        return [{"label": name, "score": round(value, 4)} for name, value in ranked]


def _content(row: Any) -> Any:
    """Read a missing value as a blank text, and a row of an array or a frame as its cells."""
    if isinstance(row, np.ndarray | list | tuple):
        return _content(row[0]) if len(row) == 1 else tuple(map(_content, row))
    is_missing = row is None or type(row).__name__ == "NAType"  # That is pandas's.
    return "" if is_missing or (isinstance(row, Real) and math.isnan(row)) else row


def _in_normalised_words(passage: Passage) -> Sentence:
    """Split a whole text's normalised form into words. No offset is reported, so none must fit."""
    if normalise_text(passage.text) == passage.text:
        return passage.sentence
    end = passage.offsets[-1][1] if passage.sentence.second else len(passage.text)
    parts = (tokenize(normalise_text(part)) for part in (passage.text[:end], passage.text[end:]))
    words, second = (tuple(token.text for token in part) for part in parts)
    return replace(passage.sentence, words=words, second=second, parse=None)


def length(sentence: Sentence) -> int:
    return len(sentence.words) + len(sentence.second)


def check_limits(threshold: object, top: object) -> None:
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise InputError(f"the threshold is a number from 0 to 1, such as 0.8, not {threshold!r}.")
    if top is not None and not (isinstance(top, Integral) and int(top) >= 1):
        raise InputError(f"top is how many labels to list: 1 or more, not {top!r}.")


def _describe(annotation: Annotation, source: Passage, score: float) -> Prediction:
    def located(span: Span) -> Prediction:
        start, end = source.offsets[span.start][0], source.offsets[span.end - 1][1]
        return {"start": start, "end": end, "text": source.text[start:end]}

    described: Prediction = {"label": annotation.label, "score": score}
    places = list(map(located, annotation.spans))
    if annotation.category:
        described["category"] = annotation.category
    return described | ({"arguments": places} if len(places) > 1 else places[0] if places else {})
