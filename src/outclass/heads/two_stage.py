"""Entities from few examples: first where they are, whatever their type, and then their types.

All types share what is learnt about boundaries, and a type is judged from a whole span.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax

from outclass.heads.base import Candidates
from outclass.heads.full_batch import FullBatch, Represent, penalised, rows_of
from outclass.methods.heads import TwoStageOptions
from outclass.runtime.heads.arrays import Answer
from outclass.runtime.heads.kernel import random_landmarks
from outclass.runtime.heads.span_chain import TAG_SCORES, forward_backward, tags_of
from outclass.runtime.heads.two_stage import BIAS, OWN, WIDTH, Words, answer
from outclass.runtime.sentences import Sentence

_BLOCK_WORDS = 16_000  # whose features are held at once


class TwoStage(FullBatch):
    Options = TwoStageOptions

    def solve(
        self,
        represent: Represent,
        sample: Sequence[Sentence],
        names: Sequence[Sentence] = (),
        unlabelled: Sequence[Sentence] = (),
    ) -> None:
        """Each block of a large sample moves the boundaries' weights on from where they were."""
        solutions: list[np.ndarray] = []
        vectors, types = [], []
        for block in _blocks(sample):
            own_vectors, own_types = self._learn_block(represent(block), is_first=not solutions)
            solutions.append(self.array("boundaries"))
            vectors.append(own_vectors)
            types.append(own_types)
        # The later solutions have seen more of the sample, and their mean favours no block.
        self.store(boundaries=np.average(solutions, 0, weights=range(1, len(solutions) + 1)))
        weights = np.ones(sum(map(len, types)))
        self._fit_types(np.vstack(vectors), np.concatenate(types), weights)
        if not (unlabelled and len(weights)):
            return
        chances = []
        for block in _blocks(unlabelled):
            words = self._words(represent(block))
            spans, joint = words.typed_spans()
            sure = joint.sum(1) > 0.5
            vectors.append(words.spans(spans[sure]))
            types.append(joint[sure].argmax(1))
            chances += joint[sure].max(1).tolist()
        # The guesses together count as much as the sample, and each by its probability.
        guessed = np.array(chances) * min(1, len(weights) / max(len(chances), 1))
        self._fit_types(np.vstack(vectors), np.concatenate(types), np.r_[weights, guessed])

    def answer(self, batch: Candidates) -> Answer:
        return answer(self.array, self.options, rows_of(batch), batch.where)

    def _words(self, batch: Candidates) -> Words:
        return Words(self.array, self.options, rows_of(batch), batch.where)

    def _learn_block(self, batch: Candidates, is_first: bool) -> tuple[np.ndarray, np.ndarray]:
        """Fit the boundaries, and return the entities' vectors and types."""
        words = self._start(batch) if is_first else self._words(batch)
        spans, types = _entities(batch.gold.cpu().numpy())
        self._fit_boundaries(words, tags_of(spans, len(batch.gold)))
        return words.spans(spans), types

    def _start(self, batch: Candidates) -> Words:
        """The first block standardises all features."""
        rows = rows_of(batch)
        is_flag = ((rows == 0) | (rows == 1)).all(0)
        dense = rows.compress(~is_flag, 1)
        width = dense.shape[1]
        spread = dense.std(0).clip(1e-3) * (width / WIDTH) ** 0.5
        self.store(is_flag=is_flag, mean=dense.mean(0), spread=spread)
        self.store(landmarks=random_landmarks(self.options.landmarks, width))
        centre = (words := self._words(batch)).extras.mean(0)
        self.store(centre=centre, boundaries=np.zeros((3 * width + len(centre) + 1, 3)))
        return words

    def _fit_boundaries(self, words: Words, tags: np.ndarray) -> None:
        """A conditional random field that knows no types."""
        gold = np.eye(5)[tags]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logits = words.tag_logits(weights)
            chain = forward_backward(logits, words.lengths)
            errors = ((chain.forward * chain.backward - gold) @ TAG_SCORES.T).astype(np.float32)
            sides = [words.near * words.shifted(errors, step) for step in (-1, 1)]
            by_vector = np.hstack([OWN * errors, *sides]).T @ words.vectors
            by_extra = (errors.T @ words.extras).T - np.outer(self.array("centre"), errors.sum(0))
            gradient = [*np.split(by_vector.T, 3, axis=1), by_extra, BIAS * errors.sum(0)]
            return chain.log_total - (logits * gold).sum(), np.vstack(gradient)

        self.store(boundaries=penalised(loss, self.array("boundaries"), self.options.boundary_c))

    def _fit_types(self, rows: np.ndarray, types: np.ndarray, weights: np.ndarray) -> None:
        """A logistic regression in which every type that has an example weighs the same."""
        count = len(self.labels) // 2
        totals = np.bincount(types, weights, count)
        absent = np.where(totals > 0, 0, -1e4)
        balanced = (weights * weights.sum() / max((totals > 0).sum(), 1) / totals[types])[:, None]
        centre, gold = rows.sum(0) / max(len(rows), 1), np.eye(count)[types]
        design = np.full((len(rows), rows.shape[1] + 1), BIAS, np.float32)
        np.subtract(rows, centre, out=design[:, :-1])

        def loss(solution: np.ndarray) -> tuple[float, np.ndarray]:
            logs = log_softmax(design @ solution + absent, 1)
            errors = ((np.exp(logs) - gold) * balanced).astype(np.float32)
            return -(logs * gold * balanced).sum(), design.T @ errors

        found = penalised(loss, np.zeros((design.shape[1], count)), self.options.type_c)
        self.store(types=found[:-1], type_bias=BIAS * found[-1] - centre @ found[:-1] + absent)


def _blocks(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    """Parts of a bounded size, among which the sentences with entities are dealt evenly."""
    count = math.ceil(sum(len(sentence.words) for sentence in sentences) / _BLOCK_WORDS)
    dealt = sorted(sentences, key=lambda sentence: -len(sentence.annotations))
    return [dealt[start::count] for start in range(min(count, len(dealt)))]


def _entities(tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Half-open ranges of rows and their types, where type k has the tags 2k + 1 and 2k + 2."""
    starts = np.flatnonzero((tags > 0) & (tags % 2 == 1))
    breaks = np.flatnonzero(np.r_[(tags <= 0) | (tags % 2 == 1), True])
    return np.c_[starts, breaks[breaks.searchsorted(starts, "right")]], tags[starts] // 2
