"""A file of predictions, lined up with its gold file."""

import re
from collections import defaultdict, deque
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from outclass.formats import Reading, ReadOptions, read_file, semeval
from outclass.formats.base import Fault, located
from outclass.formats.detection import is_plain_text
from outclass.formats.excerpts import excerpt
from outclass.formats.label_values import renamed
from outclass.formats.letters import Target, in_words, letters, targets, words_for_both
from outclass.formats.predict_output import for_gold, read_output
from outclass.formats.text import read_encoded
from outclass.runtime.labels import undirected
from outclass.runtime.sentences import NO_UNIVERSUM, Annotation, Sentence, labels_in
from outclass.runtime.tags import Scheme

_KEY_LINE = re.compile(r"\s*\d+[ \t]+\S+[ \t]*$", re.MULTILINE)
_MOST_NAMED = 20
_SAME_SENTENCES = "Predict the gold file's sentences, with the same words in the same order."


def read_gold(path: Path, options: ReadOptions) -> Reading:
    """A labelled file, or an answer key of `id<TAB>label` lines as SemEval's scorer takes."""
    may_be_key = not (options.format or options.columns) and is_plain_text(path, options)
    if not may_be_key or not _KEY_LINE.match(text := read_encoded(path, options.encoding)[0]):
        return read_file(path, options)
    return semeval.read_answers(text, path)


def read_predictions(path: Path, gold: Reading, strict: bool = False) -> Reading:
    """One predicted sentence for each gold one, in its words.

    If gold was read `by_character`, an entity may cut one of them in two.
    """
    with located(path):
        if (results := read_output(path, gold)) is None:
            predicted = _read(path, gold, strict)
        else:
            predicted = _from_answers(results, gold) if _is_key(gold) else for_gold(results, gold)
        return _in_labels_of(gold, _aligned(_without_left_out(predicted, gold), gold))


def _in_labels_of(gold: Reading, predicted: Reading) -> Reading:
    gold_labels = labels_in(gold.sentences)
    # JSON writes true, pandas True and Excel TRUE.
    truths = {label.lower(): label for label in gold_labels if label.lower() in ("true", "false")}
    if truths and len(truths) == len(gold_labels):
        names = {name: truths.get(name.lower(), name) for name in labels_in(predicted.sentences)}
        predicted = predicted.having((n, renamed(s, names)) for n, s in predicted.numbered)
    if unknown := sorted(labels_in(predicted.sentences) - gold_labels - {NO_UNIVERSUM}):
        if any(undirected(label) in gold_labels for label in unknown):
            raise Fault(
                "the predicted relations have directions, but the gold file's have none. "
                "Use gold labels with directions; SemEval's are in TEST_FILE_FULL.TXT."
            )
        if len(unknown) > _MOST_NAMED:
            unknown[_MOST_NAMED:] = [f"and {len(unknown) - _MOST_NAMED:,} more"]
        warning = f"labels that the gold file lacks count as wrong: {', '.join(unknown)}"
        predicted = replace(predicted, warnings=(*predicted.warnings, warning))
    return predicted


def _read(path: Path, gold: Reading, strict: bool) -> Reading:
    """With gold's options. For relations the file may be `id<TAB>label` lines."""
    if gold.task.spans == 2 and is_plain_text(path, replace(gold.options, format=None)):
        text = read_encoded(path, gold.options.encoding)[0]
        return _from_answers(semeval.read_answers(text, path), gold)
    # Any stray I- tag is well formed in IOB1, so that scheme is considered only if gold has it.
    schemes: tuple[Scheme, ...] = (gold.scheme or "IOB2", "IOB2", "BIOES", "BILOU", "BMES")
    options = replace(gold.alike, strict=strict, answers=True)
    return read_file(path, replace(options, schemes=tuple(dict.fromkeys(schemes))))


def _is_key(gold: Reading) -> bool:
    relations = (one for sentence in gold.sentences for one in sentence.annotations)
    return gold.task.spans == 2 and not any(one.spans for one in relations)


def _from_answers(results: Reading, gold: Reading) -> Reading:
    """Each gold sentence with the label of the result that has its id."""
    answers = {s.id: (line, a.label) for line, s in results.numbered for a in s.annotations}
    known = {sentence.id for sentence in gold.sentences}
    for name, (line, _) in answers.items():
        if name not in known:
            remedy = "Check that the two files belong together."
            raise Fault(f"the gold file has no id {name}. {remedy}", line)
    if missing := [sentence.id for sentence in gold.sentences if sentence.id not in answers]:
        fault = f"{len(missing):,} of {len(known):,} ids have no prediction, first {missing[0]}."
        raise Fault(f"{fault} Give every id a label.")
    return Reading(gold.task, gold.format).having(
        (answers[s.id][0], renamed(s, dict.fromkeys(labels_in([s]), answers[s.id][1])))
        for s in gold.sentences
    )


def _without_left_out(predicted: Reading, gold: Reading) -> Reading:
    """A tool also answers the sentences that were left out of gold, whose labels are unknown."""
    if not gold.left_out or len(predicted.sentences) <= len(gold.sentences):
        return predicted
    wanted, kept = deque(letters(truth.words + truth.second) for truth in gold.sentences), []
    for line, guess in predicted.numbered:
        if wanted and letters(guess.words + guess.second) == wanted[0]:
            wanted.popleft()
            kept.append((line, guess))
    return predicted if wanted else predicted.having(kept)


def _aligned(predicted: Reading, gold: Reading) -> Reading:
    if predicted.task != gold.task:
        raise Fault(f"this file's task is {predicted.task}, but gold's is {gold.task}.")
    sentences = []
    for (gold_line, truth), (line, guess) in zip(gold.numbered, predicted.numbered, strict=False):
        place = f"the gold sentence at line {gold_line}"
        guess = _widened_alike(truth, guess)
        words = words_for_both(truth, guess) if gold.task.finds_spans else truth.words
        if words != truth.words == guess.words:
            raise Fault(
                f"an entity starts or ends inside a word of {place}, and a study compares whole "
                "words. Widen it, or score this file with `outclass score`.",
                line,
            )
        if letters(truth.words + truth.second) != letters(guess.words + guess.second) or (
            words != truth.words and not gold.options.by_character
        ):
            raise Fault(f"{_difference(truth, guess)} in {place}. {_SAME_SENTENCES}", line)
        if gold.task.finds_spans:
            sentences.append(in_words(guess, words))
        elif gold.task.has_one_answer and not truth.annotations:
            sentences.append(truth)
        elif (answers := _in_order_of(truth, guess)) is not None:
            sentences.append(replace(truth, annotations=answers))
        else:
            raise Fault(
                f"this sentence marks other arguments or aspects than {place}, or none. "
                "Keep the gold file's and change only their labels.",
                line,
            )
    if len(predicted.sentences) != len(gold.sentences):
        raise Fault(
            f"the number of sentences is {len(predicted.sentences):,}, but in the gold file "
            f"{len(gold.sentences):,}. {_SAME_SENTENCES}"
        )
    return replace(predicted, sentences=tuple(sentences))


def _widened_alike(truth: Sentence, guess: Sentence) -> Sentence:
    """A run keeps answers for whole words, also where they lie inside one just as gold does."""
    if not any(any(one.margins) for one in truth.annotations):
        return guess
    pairs = zip(targets(truth), truth.annotations, strict=True)
    inexact = {target for target, one in pairs if any(one.margins)}
    pairs = zip(targets(guess), guess.annotations, strict=True)
    widened = (replace(a, margins=(0, 0)) if target in inexact else a for target, a in pairs)
    return replace(guess, annotations=tuple(widened))


def _difference(truth: Sentence, guess: Sentence) -> str:
    pairs = zip_longest(guess.words + guess.second, truth.words + truth.second)
    number, pair = next((n, pair) for n, pair in enumerate(pairs, start=1) if pair[0] != pair[1])
    found, expected = ("missing" if word is None else excerpt(word) for word in pair)
    return f"word {number} of this sentence is {found}, but {expected}"


def _in_order_of(truth: Sentence, guess: Sentence) -> tuple[Annotation, ...] | None:
    """The truth's annotations with the guess's labels, or None if they are about other things."""
    waiting: defaultdict[Target, deque[str]] = defaultdict(deque)
    for annotation, target in zip(guess.annotations, targets(guess), strict=True):
        waiting[target].append(annotation.label)
    answers = tuple(
        replace(annotation, label=waiting[target].popleft())
        for annotation, target in zip(truth.annotations, targets(truth), strict=True)
        if waiting[target]
    )
    return answers if len(answers) == len(truth.annotations) == len(guess.annotations) else None
