"""Places in a sentence by its letters, which hold however the text is cut into words.

A letter is any character but white space.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from outclass.runtime.sentences import Annotation, Sentence, Span

Target = tuple[tuple[tuple[int, int], ...], str]


def letters(words: Iterable[str]) -> str:
    return "".join("".join(words).split())


def targets(sentence: Sentence) -> list[Target]:
    """What each annotation is about: its ranges of letters, and any category."""
    edges = _edges(sentence.words)

    def ranges(one: Annotation) -> tuple[tuple[int, int], ...]:
        before, after = one.margins
        return tuple((edges[span.start] + before, edges[span.end] - after) for span in one.spans)

    return [(ranges(one), one.category or "") for one in sentence.annotations]


def words_for_both(first: Sentence, second: Sentence) -> tuple[str, ...]:
    """The first's words, cut again wherever a span of the second begins or ends inside one."""
    own = set(_edges(first.words))
    needed = {at for ranges, _ in targets(second) for edges in ranges for at in edges}
    if needed <= own:
        return first.words
    text = letters(first.words)
    return tuple(text[start:end] for start, end in pairwise(sorted(own | needed)))


def in_words(sentence: Sentence, words: tuple[str, ...]) -> Sentence:
    """The sentence cut into other words, which must part wherever its spans do."""
    if words == sentence.words:
        return sentence
    edges = _edges(words)

    def span(start: int, end: int) -> Span:
        # A word of white space alone has no letters, and its span must not be empty.
        first = min(bisect_right(edges, start), len(words)) - 1
        return Span(first, max(bisect_left(edges, end), first + 1))

    annotations = tuple(
        replace(one, spans=tuple(span(*each) for each in ranges), margins=(0, 0))
        for one, (ranges, _) in zip(sentence.annotations, targets(sentence), strict=True)
    )
    return replace(sentence, words=words, annotations=annotations, parse=None)


def _edges(words: Sequence[str]) -> list[int]:
    return list(accumulate((len(letters([word])) for word in words), initial=0))
