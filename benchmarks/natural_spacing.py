"""Whether a model of tokenised text does as well on text with natural spacing."""

from collections.abc import Sequence
from typing import Annotated, Literal

import typer

import outclass
from benchmarks.shared import Figures, corpus, tagged
from outclass.datasets.sampling import fixed_sample, partition
from outclass.formats.alignment import letters, targets
from outclass.runtime.predictor import Prediction
from outclass.runtime.raw_text import Passage, Request
from outclass.runtime.sentences import Sentence
from outclass.runtime.words import tokenize


def f1(gold: Sequence[Sentence], results: Sequence[Prediction]) -> float:
    """Entities are placed by counting letters, which holds for any spacing."""
    expected, found = set(), set()
    for number, (sentence, result) in enumerate(zip(gold, results, strict=True)):
        text = result["text"]
        assert letters([text]) == letters(sentence.words)
        for entity, (ranges, _) in zip(sentence.annotations, targets(sentence), strict=True):
            expected.add((number, entity.label, *ranges[0]))
        for one in result["entities"]:
            edges = (len(letters([text[: one[edge]]])) for edge in ("start", "end"))
            found.add((number, one["label"], *edges))
    return 200 * len(expected & found) / (len(expected) + len(found))


def as_given(sentence: Sentence) -> Passage:
    offsets, at = [], 0
    for word in sentence.words:
        offsets.append((at, at + len(word)))
        at += len(word) + 1
    return Passage(" ".join(sentence.words), Sentence("1", sentence.words), tuple(offsets))


def main(
    name: Annotated[str, typer.Option("--corpus")] = "conll2003",
    encoder: str | None = None,
    sentences: int = 200,
    split: Literal["dev", "test"] = "test",
    most: int = 1000,
) -> Figures:
    from sacremoses import MosesDetokenizer  # It is of the `benchmark` extra, which --help lacks.

    splits = corpus(name).splits
    model = outclass.fit(tagged(partition(splits["train"], sentences, 0)), encoder=encoder)
    gold, joiner = fixed_sample(splits[split], most), MosesDetokenizer("en")
    texts = [joiner.detokenize(one.words, unescape=False) for one in gold]
    found = {
        "tokenised": f1(
            gold, list(model.answer([Request(p.text, (p,)) for p in map(as_given, gold)]))
        )
    }
    found["natural"] = f1(gold, model.predict(texts))
    model.tokenizer = tokenize
    found["natural, cut as by a model of format 1"] = f1(gold, model.predict(texts))
    yield name, found
