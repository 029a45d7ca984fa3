"""Dependency parses that a user supplies in CoNLL-U."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from outclass.formats.errors import excerpt, located
from outclass.formats.readers.conllu import blocks_in, unexpected_word
from outclass.formats.text import read_text
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Parse, Sentence, Span


class Treebank:
    """Finds a sentence by its characters, so the files' order and tokenisation may differ."""

    def __init__(self, paths: Sequence[Path]):
        self.paths = paths
        self.trees: dict[str, Sentence] = {}
        for path in paths:
            with located(path):
                self.trees |= {"".join(tree.words): tree for tree in _read(path)}

    def attach(self, sentence: Sentence) -> Sentence:
        """Put the sentence in the parser's words, and move its spans to the same characters."""
        if (tree := self.trees.get("".join(sentence.words))) is None:
            text = excerpt(" ".join(sentence.words))
            raise InputError(f"no parse of sentence {sentence.id}, {text}. Add one.", self.paths[0])
        old, new = ([0, *accumulate(map(len, side.words))] for side in (sentence, tree))

        def moved(span: Span) -> Span:
            return Span(bisect_right(new, old[span.start]) - 1, bisect_left(new, old[span.end]))

        annotations = tuple(
            replace(a, spans=tuple(map(moved, a.spans))) for a in sentence.annotations
        )
        return replace(tree, id=sentence.id, annotations=annotations, origin=sentence.origin)


def _read(path: Path) -> Iterator[Sentence]:
    for block in blocks_in(read_text(path)):
        words, end = block.words, block.lines[-1].number
        for count, word in enumerate(words, start=1):
            if not word.head.isdecimal():
                raise unexpected_word(count, word.head, word.number)
        try:
            parse = Parse(tuple(int(w.head) - 1 for w in words), tuple(w.relation for w in words))
        except ValueError as error:
            raise InputError(f"in the sentence that ends here, {error}.", path, end) from None
        yield Sentence(str(end), tuple(word.form.replace(" ", "") for word in words), parse=parse)
