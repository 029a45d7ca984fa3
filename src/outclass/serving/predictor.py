"""A saved model, as its user calls it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from outclass.data.parser import with_parses
from outclass.data.passages import Passage, passage
from outclass.data.records import Annotation, Span
from outclass.methods.registry import baseline_spec
from outclass.scoring.decoders import decode, redecide
from outclass.scoring.scores import Scores
from outclass.training.model import Model

Prediction = dict[str, Any]


class Predictor:
    def __init__(self, folder: Path, trust_plugins: bool = False):
        self._model = Model.load(folder, trust_plugins)
        self.task, self.aspects = self._model.task, self._model.aspects

    def predict(self, texts: str | Iterable[str | tuple[str, str]]) -> list[Prediction]:
        """A result for each text, with character offsets and scores."""
        items = [texts] if isinstance(texts, str) else list(texts)
        passages = [passage(item, self.task, self.aspects) for item in items]
        found = iter(self.label([one for one in passages if one]))
        pairs = zip(items, passages, strict=True)
        return [next(found) if one else self._result(str(item), []) for item, one in pairs]

    def label(self, passages: Sequence[Passage]) -> list[Prediction]:
        sentences = tuple(one.sentence for one in passages)
        if baseline_spec(self._model.setup.baseline.name).needs_parse:
            sentences = with_parses(sentences)
        scores = redecide(self._model.score(sentences), self._model.decoder)
        results = []
        groups = scores.rows_by_sentence(len(sentences))
        for one, predicted, rows in zip(passages, decode(sentences, scores), groups, strict=True):
            described = [
                _describe(annotation, one, _confidence(scores, rows, number, annotation))
                for number, annotation in enumerate(predicted.annotations)
            ]
            results.append(self._result(one.text, described))
        return results

    def _result(self, text: str, found: list[Prediction]) -> Prediction:
        if self.task in ("ner", "aspect"):
            return {"text": text, "entities" if self.task == "ner" else "aspects": found}
        if self.task == "relation":
            return {"text": text, "relations": found}
        return {"text": text} | (found[0] if found else {"label": None, "score": None})


def _confidence(scores: Scores, rows: np.ndarray, number: int, annotation: Annotation) -> float:
    """The head's score for its decision; for a tagged entity, the mean over its words."""
    if scores.labels.unit == "example":
        rows = rows[number : number + 1]
    else:
        span, (starts, ends) = annotation.spans[0], scores.where[rows, 1:].T
        within = (span.start <= starts) & (ends <= span.end)
        rows = rows[within & (ends - starts == (len(span) if scores.labels.unit == "span" else 1))]
    return round(float(scores.probabilities[rows, scores.decisions[rows]].mean()), 4)


def _describe(annotation: Annotation, source: Passage, score: float) -> Prediction:
    def located(span: Span) -> Prediction:
        start, end = source.offsets[span.start][0], source.offsets[span.end - 1][1]
        return {"start": start, "end": end, "text": source.text[start:end]}

    described: Prediction = {"label": annotation.label, "score": score}
    places = list(map(located, annotation.spans))
    if annotation.category:
        described["category"] = annotation.category
    return described | ({"arguments": places} if len(places) > 1 else places[0] if places else {})
