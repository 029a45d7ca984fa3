"""From stored scores to annotations. A decoder trains nothing, so it is outside a run's key."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .heads.crf import ChainWeights, LinearChain
from .labels import UNIVERSUM, Labels
from .scores import Scores
from .sentences import Annotation, DecoderName, Sentence, Span
from .tags import from_tags


def redecide(scores: Scores, decoder: DecoderName) -> Scores:
    """Apply a decoder to the scores.

    `greedy` keeps the head's decisions. `valid` mends each sentence whose tags break IOB2.
    """
    if decoder == "greedy" or scores.labels.unit != "token":
        return scores
    allowed, decisions = transitions(scores.labels), scores.decisions.copy()
    barred = np.where(allowed, 0, -1e30)
    weights = ChainWeights(barred, barred[UNIVERSUM], 0)
    sentence_of = scores.where[:, 0]
    previous = np.where(scores.where[:, 1] == 0, UNIVERSUM, np.roll(decisions, 1))
    for sentence in np.unique(sentence_of[~allowed[previous, decisions]]):
        rows = slice(*sentence_of.searchsorted([sentence, sentence + 1]))
        logs = np.log(np.maximum(scores.probabilities[rows], 1e-38), dtype=float)
        # A head with a threshold can decide against its highest score, and its decision leads.
        logs[np.arange(len(logs)), decisions[rows]] = logs.max(1) + 1e-6
        decisions[rows] = LinearChain(np, logs, np.array([len(logs)]), weights).best_path()
    return scores.with_decisions(decisions)


def transitions(labels: Labels) -> np.ndarray:
    """[from, to]: whether one tag may follow another. An `I-` tag continues its own type."""
    names = labels.names
    return np.array([[not b.startswith("I-") or a[2:] == b[2:] for b in names] for a in names])


def decode(sentences: Sequence[Sentence], scores: Scores) -> list[Sentence]:
    """Return the sentences with the model's annotations in place of their own."""
    names, log_odds = scores.labels.names, scores.decision_log_odds()
    predicted = []
    for sentence, rows in zip(sentences, scores.rows_by_sentence(len(sentences)), strict=True):
        if scores.labels.unit == "span":
            annotations = _without_overlaps(scores, log_odds, rows)
        elif scores.labels.multi_label:
            found = present(scores.probabilities[rows[0]])
            annotations = tuple(Annotation(names[label]) for label in found)
        else:
            chosen = [names[decision] for decision in scores.decisions[rows].tolist()]
            if scores.labels.unit == "token":
                annotations = from_tags(chosen)
            else:
                pairs = zip(sentence.annotations, chosen, strict=True)
                annotations = tuple(replace(given, label=label) for given, label in pairs)
        predicted.append(replace(sentence, annotations=annotations))
    return predicted


def present(probabilities: np.ndarray) -> list[int]:
    """List the targets of a text that may have several, from its row of scores."""
    return (np.flatnonzero(probabilities[1:] >= 0.5) + 1).tolist()


def _without_overlaps(
    scores: Scores, log_odds: np.ndarray, rows: np.ndarray
) -> tuple[Annotation, ...]:
    """Accept spans from the most probable down, unless one overlaps an accepted span.

    They are ranked by log-odds, since many have a probability of exactly 1 in float32.
    """
    rows = rows[scores.decisions[rows] != UNIVERSUM]
    accepted: dict[Span, str] = {}
    for row in rows[np.argsort(-log_odds[rows], kind="stable")]:
        span = Span(*scores.where[row, 1:].tolist())
        if not any(span.overlaps(other) for other in accepted):
            accepted[span] = scores.labels.names[scores.decisions[row]]
    return tuple(Annotation(label, (span,)) for span, label in sorted(accepted.items()))
