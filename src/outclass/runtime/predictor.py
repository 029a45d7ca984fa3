"""A saved model, as its user calls it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

import numpy as np

from .calibration import Calibration, confidences, rows_behind
from .decoders import DecoderName, decode, redecide
from .errors import InputError
from .exported import ExportedModel, is_export
from .labels import UNIVERSUM
from .raw_text import Passage, Request, request
from .scores import Scores
from .sentences import NO_UNIVERSUM, Annotation, AspectLayer, Sentence, Span
from .tasks import Task
from .unicode_forms import PlainCut, plain_form
from .word_tokenizer import Cutting
from .words import Cut, tokenize

Prediction = dict[str, Any]

_WORDS_AT_ONCE = 10_000  # whose candidates are in memory together


class Scorer(Protocol):
    """What a predictor needs of a model."""

    task: Task
    aspects: AspectLayer | None
    decoder: DecoderName
    calibration: Calibration | None
    cutting: Cutting | None
    pairs: bool | None
    label_values: dict[str, Any]
    reads_plain_form: bool

    @property
    def needs_parse(self) -> bool: ...

    def score(self, sentences: Sequence[Sentence]) -> Scores: ...

    def save(self, folder: Path) -> None: ...

    def files(self) -> dict[str, bytes]: ...


class Predictor:
    def __init__(self, model: Scorer):
        self.model, self.task, self.aspects = model, model.task.name, model.aspects
        self.pairs, cut = model.pairs, model.cutting or tokenize
        self.cut: Cut = PlainCut(cut) if model.reads_plain_form else cut

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the saved form, so it opens on any device and in later releases."""
        return _unpickle, (self.model.files(),)

    @classmethod
    def open(
        cls, folder: Path, trust_plugins: bool = False, threads: int | None = None
    ) -> "Predictor":
        """`threads` is for a process that does nothing else, whose settings it changes."""
        if is_export(folder):
            return cls(ExportedModel(folder, threads))
        from outclass.training.device import tune_process
        from outclass.training.model import Model

        if threads:
            tune_process(threads)
        return cls(Model.load(folder, trust_plugins))

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write a folder that `outclass.load` opens. `overwrite` replaces only a saved model."""
        from outclass.model.model_folder import model_folder

        with model_folder(Path(path), overwrite).draft() as draft:
            self.model.save(draft)

    def predict(
        self,
        texts: str | Iterable[Any],
        threshold: float | None = None,
        top: int | None = None,
    ) -> list[Prediction]:
        """A result for each text, with character offsets and scores.

        `texts` may also be a frame or records, whose columns are told apart as a file's are.

        An answer that scores less than `threshold` is withheld: an entity is left out, and any
        other label becomes the Universum, or None if the model has none. `top` adds a list of that
        many of the likeliest labels to each answer.
        """
        return list(self.answer(self._requests(texts), threshold, top))

    def _requests(self, data: Any) -> list[Request]:
        if not isinstance(data, Iterable):
            raise InputError(
                f"expected texts, records or a frame, but found {type(data).__name__}."
            )
        rows: Any = data
        if not (isinstance(data, Mapping) or hasattr(data, "columns")):
            rows = [data] if isinstance(data, str) else list(data)
            if not any(isinstance(row, Mapping) for row in rows):
                texts, task = map(_content, rows), self.model.task
                return [request(t, task, self.aspects, self.cut, self.pairs) for t in texts]
        if not __name__.startswith("outclass."):  # an export's copy of this code has no readers
            raise InputError("pass the column that has the texts, and not whole rows.")
        from outclass.model.rows import requests_of

        return requests_of(rows, self)

    def answer(
        self, requests: Sequence[Request], threshold: float | None = None, top: int | None = None
    ) -> Iterator[Prediction]:
        """A result for each request. That of a document has the entities of all its sentences."""
        check_limits(threshold, top)
        task = self.model.task
        groups = _grouped(chain.from_iterable(one.passages for one in requests))
        results = chain.from_iterable(self.label(group, threshold, top) for group in groups)
        for text, passages in requests:
            if len(parts := list(islice(results, len(passages)))) == 1:
                yield parts[0]
            else:
                answers = [answer for part in parts for answer in part[task.key]]
                yield task.result(text, answers, bool(top))

    def label(
        self, passages: Sequence[Passage], threshold: float | None = None, top: int | None = None
    ) -> list[Prediction]:
        check_limits(threshold, top)
        is_recut = self.model.task.labels_texts and self.model.reads_plain_form
        sentences = tuple(_recut(item) if is_recut else item.sentence for item in passages)
        if self.model.needs_parse:
            from outclass.datasets.parser import with_parses

            sentences = with_parses(sentences)
        scores = redecide(self.model.score(sentences), self.model.decoder)
        predicted, universum = decode(sentences, scores), scores.labels.names[UNIVERSUM]
        evidence = zip(rows_behind(scores, predicted), confidences(scores, predicted), strict=True)
        results = []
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
            results.append(self.model.task.result(source.text, answers))
        return results

    def _likeliest(
        self, scores: Scores, rows: np.ndarray, label: str, score: float, count: int
    ) -> list[Prediction]:
        """The answer and its runners-up, which once calibrated share the chance of an error."""
        names, shares = scores.labels.names, scores.probabilities[rows].mean(0, dtype=float)
        if scores.labels.unit == "token":  # a type has the tags B and I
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
    """A missing value is a blank text, and a row of an array or a frame is its cells."""
    if isinstance(row, np.ndarray | list | tuple):
        return _content(row[0]) if len(row) == 1 else tuple(map(_content, row))
    is_missing = row is None or type(row).__name__ == "NAType"  # as pandas has it
    return "" if is_missing or (isinstance(row, Real) and math.isnan(row)) else row


def _unpickle(files: dict[str, bytes]) -> Predictor:
    with TemporaryDirectory() as scratch:
        for name, content in files.items():
            (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        # Whoever opens a pickle already runs the code that it names.
        predictor = Predictor.open(Path(scratch), trust_plugins=True)
    if isinstance(predictor.model, ExportedModel):
        predictor.model.held = files
    return predictor


def _recut(passage: Passage) -> Sentence:
    """A whole text in the words of its plain form. No offset is reported, so none must fit."""
    if plain_form(passage.text) == passage.text:
        return passage.sentence
    end = passage.offsets[-1][1] if passage.sentence.second else len(passage.text)
    parts = (tokenize(plain_form(part)) for part in (passage.text[:end], passage.text[end:]))
    words, second = (tuple(token.text for token in part) for part in parts)
    return replace(passage.sentence, words=words, second=second, parse=None)


def _grouped(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    group, words = [], 0
    for one in passages:
        group.append(one)
        words += len(one.sentence.words) + len(one.sentence.second)
        if words >= _WORDS_AT_ONCE:
            yield group
            group, words = [], 0
    if group:
        yield group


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
