"""Lines predicted sentences up with gold ones, however each file cuts its text into words.

Places in a sentence are counted in letters, and a letter is any character but white space.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise, zip_longest

from outclass.formats.errors import Fault, excerpt
from outclass.formats.labels import renamed
from outclass.formats.reading import Reading, line_of
from outclass.runtime.sentences import Annotation, Sentence, Span, labels_in

Target = tuple[tuple[tuple[int, int], ...], str]
_SAME_SENTENCES = "Predict the gold file's sentences, with the same words in the same order."


def by_id(results: Reading, gold: Reading) -> Reading:
    """Give each gold sentence the labels of the result that has its id."""
    answers: dict[str, Sentence] = {}
    for result in (s for s in results.sentences if s.annotations or gold.task.finds):
        if answers.setdefault(result.id, result).annotations != result.annotations:
            raise Fault(f"id {result.id} has two predictions. Keep one.", line_of(result))
    known = Counter(sentence.id for sentence in gold.sentences)
    if twice := next((name for name, count in known.items() if count > 1), None):
        raise Fault(f"the gold file has id {twice} twice. Give these predictions their texts.")
    strays = [answer for name, answer in answers.items() if name not in known]
    if len(strays) > sum(gold.left_out.values()):
        remedy = "Check that the two files belong together."
        raise Fault(f"the gold file has no id {strays[0].id}. {remedy}", line_of(strays[0]))
    if missing := [sentence.id for sentence in gold.labelled if sentence.id not in answers]:
        fault = f"{len(missing):,} of {len(known):,} ids have no prediction, first {missing[0]}."
        raise Fault(f"{fault} Give every id a label.")

    def answered(truth: Sentence) -> Sentence:
        if truth.id not in answers:
            return truth
        if gold.task.finds:
            return replace(truth, annotations=answers[truth.id].annotations)
        labels = dict.fromkeys(labels_in([truth]), answers[truth.id].annotations[-1].label)
        return renamed(truth, labels)

    sentences = tuple(map(answered, gold.sentences))
    return Reading(gold.task, gold.format, sentences, results.warnings)


def by_text(results: Reading, gold: Reading) -> Reading:
    """Find a result for each gold sentence, since rows that have no label are answered too."""

    def question(sentence: Sentence) -> Hashable:
        about = () if gold.task.finds else tuple(sorted(targets(sentence)))
        return letters(sentence.words + sentence.second), about

    waiting: defaultdict[Hashable, deque[Sentence]] = defaultdict(deque)
    for sentence in results.sentences:
        if sentence.annotations or gold.task.finds:
            waiting[question(sentence)].append(sentence)
    chosen = []
    for line, truth in zip(gold.lines, gold.sentences, strict=True):
        if not truth.annotations and not gold.task.finds:
            chosen.append(truth)
        elif answers := waiting[question(truth)]:
            chosen.append(answers.popleft())
        else:
            raise Fault(
                f"there is no prediction for the gold sentence at line {line}, "
                f"{excerpt(' '.join(truth.words))}. Run `outclass predict` on the gold file."
            )
    warnings = results.warnings
    if spare := [line_of(answer) for answers in waiting.values() for answer in answers]:
        what = "results with no gold label were left out"
        warnings += (f"{what}: {len(spare):,}, the first at line {min(spare)}",)
    return replace(results, sentences=tuple(chosen), warnings=warnings)


def aligned(predicted: Reading, gold: Reading) -> Reading:
    """Put the predictions in gold's order and in its words."""
    if predicted.task != gold.task:
        raise Fault(f"this file's task is {predicted.task}, but gold's is {gold.task}.")
    try:
        return _in_order(predicted, gold)
    except Fault:
        # A tool may sort its input, and it also answers the sentences that gold left out.
        if gold.left_out or len(predicted.sentences) == len(gold.sentences):
            with suppress(Fault):
                return _in_order(by_text(predicted, gold), gold)
        raise


def _in_order(predicted: Reading, gold: Reading) -> Reading:
    every = zip(gold.sentences, predicted.sentences, gold.lines, strict=False)
    sentences = (_aligned(truth, guess, line, gold) for truth, guess, line in every)
    if (found := len(predicted.sentences)) == (wanted := len(gold.sentences)):
        return replace(predicted, sentences=tuple(sentences))
    counts = f"the number of sentences is {found:,}, but in the gold file {wanted:,}"
    try:
        list(sentences)
    except Fault as first:
        raise Fault(f"{counts}, and {first}", first.line) from None
    raise Fault(f"{counts}. {_SAME_SENTENCES}")


def _aligned(truth: Sentence, guess: Sentence, gold_line: int, gold: Reading) -> Sentence:
    if (guess.words, guess.second) == (truth.words, truth.second):  # Most files need no letters.
        if gold.task.finds and not any(any(entity.margins) for entity in guess.annotations):
            return guess
        if gold.task.has_one_answer and len(guess.annotations) == len(truth.annotations):
            return guess
    place, line = f"the gold sentence at line {gold_line}", line_of(guess)
    guess = _widened_alike(truth, guess)
    words = _words_for_both(truth, guess) if gold.task.finds_spans else truth.words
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
    if gold.task.finds:
        return in_words(guess, words)
    if gold.task.has_one_answer and not truth.annotations:
        return truth
    waiting: defaultdict[Target, deque[str]] = defaultdict(deque)
    for annotation, target in zip(guess.annotations, found := targets(guess), strict=True):
        waiting[target].append(annotation.label)
    if sorted(found) != sorted(wanted := targets(truth)):
        raise Fault(
            f"this sentence marks other arguments or aspects than {place}, or none. "
            "Keep the gold file's and change only their labels.",
            line,
        )
    pairs = zip(truth.annotations, wanted, strict=True)
    answers = (replace(annotation, label=waiting[target].popleft()) for annotation, target in pairs)
    return replace(truth, annotations=tuple(answers))


def _widened_alike(truth: Sentence, guess: Sentence) -> Sentence:
    """A run keeps answers for whole words, also where they lie inside one just as gold does."""
    if not any(any(annotation.margins) for annotation in truth.annotations):
        return guess
    pairs = zip(targets(truth), truth.annotations, strict=True)
    inexact = {target for target, annotation in pairs if any(annotation.margins)}
    pairs = zip(targets(guess), guess.annotations, strict=True)
    widened = (replace(a, margins=(0, 0)) if target in inexact else a for target, a in pairs)
    return replace(guess, annotations=tuple(widened))


def _difference(truth: Sentence, guess: Sentence) -> str:
    pairs = zip_longest(guess.words + guess.second, truth.words + truth.second)
    number, pair = next((n, pair) for n, pair in enumerate(pairs, start=1) if pair[0] != pair[1])
    found, expected = ("missing" if word is None else excerpt(word) for word in pair)
    return f"word {number} of this sentence is {found}, but {expected}"


def _words_for_both(first: Sentence, second: Sentence) -> tuple[str, ...]:
    """Cut the first's words again wherever a span of the second begins or ends inside one."""
    own = set(_edges(first.words))
    needed = {at for ranges, _ in targets(second) for edges in ranges for at in edges}
    if needed <= own:
        return first.words
    text = letters(first.words)
    return tuple(text[start:end] for start, end in pairwise(sorted(own | needed)))


def in_words(sentence: Sentence, words: tuple[str, ...]) -> Sentence:
    """Cut a sentence into other words, which must part wherever its spans do."""
    if words == sentence.words:
        return sentence
    edges = _edges(words)

    def span(start: int, end: int) -> Span:
        # A word of white space alone has no letters, and its span must not be empty.
        first = min(bisect_right(edges, start), len(words)) - 1
        return Span(first, max(bisect_left(edges, end), first + 1))

    annotations = tuple(
        replace(annotation, spans=tuple(span(*place) for place in ranges), margins=(0, 0))
        for annotation, (ranges, _) in zip(sentence.annotations, targets(sentence), strict=True)
    )
    return replace(sentence, words=words, annotations=annotations, parse=None)


def targets(sentence: Sentence) -> list[Target]:
    """Tell what each annotation is about: its ranges of letters, and any category."""
    edges = _edges(sentence.words)

    def ranges(annotation: Annotation) -> tuple[tuple[int, int], ...]:
        before, after = annotation.margins
        return tuple((edges[s.start] + before, edges[s.end] - after) for s in annotation.spans)

    return [(ranges(annotation), annotation.category or "") for annotation in sentence.annotations]


def letters(words: Iterable[str]) -> str:
    return "".join("".join(words).split())


def _edges(words: Sequence[str]) -> list[int]:
    return list(accumulate((len(letters([word])) for word in words), initial=0))
