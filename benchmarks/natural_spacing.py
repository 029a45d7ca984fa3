"""Whether a model of tokenised text does as well on text with natural spacing.

Run as `OUTCLASS_DATA=FOLDER python benchmarks/natural_spacing.py`. docs/predict.md has the method.
"""

import argparse
from collections.abc import Sequence

from few_examples import corpus
from measuring import describe, require_corpus
from sides import tagged

import outclass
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="conll2003")
    parser.add_argument("--encoder", help="by default, that of `fit`")
    parser.add_argument("--sentences", type=int, default=200, help="to train on")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--most", type=int, default=1000, help="sentences of that split")
    options = parser.parse_args()
    from sacremoses import MosesDetokenizer  # of the `benchmark` extra; --help works without it

    require_corpus()
    splits = corpus(options.corpus).splits
    sample = tagged(partition(splits["train"], options.sentences, 0))
    records = [{"tokens": words, "tags": tags} for words, tags in sample]
    model = outclass.fit(records, encoder=options.encoder)
    gold, joiner = fixed_sample(splits[options.split], options.most), MosesDetokenizer("en")
    texts = [joiner.detokenize(one.words, unescape=False) for one in gold]
    found = {
        "tokenised": f1(
            gold, list(model.answer([Request(p.text, (p,)) for p in map(as_given, gold)]))
        )
    }
    found["natural"] = f1(gold, model.predict(texts))
    model.tokenizer = tokenize
    found["natural, cut as by a model of format 1"] = f1(gold, model.predict(texts))
    print(describe({options.corpus: found}))


if __name__ == "__main__":
    main()
