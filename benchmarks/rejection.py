"""How many texts of hidden intents a model rejects, beside what `fit` says to expect.

A model learns from some of a corpus's intents, and is shown test texts of those intents, of the
others, and CLINC150's out-of-scope ones. Each figure is a mean over random choices of the intents.
"""

from statistics import fmean

from benchmarks.shared import Figures, corpus
from outclass.datasets.sampling import partition
from outclass.formats import InMemory
from outclass.model import fitting
from outclass.runtime.sentences import Sentence
from outclass.specify import specify


def main(repeats: int = 5, texts: int = 500) -> Figures:
    clinc = corpus("clinc150")
    unrelated = [s for s in clinc.splits["test"] if _label(s) == clinc.universum]
    for name in ("banking77", "clinc150"):
        for shots, intents in ((5, len(corpus(name).labels) // 2), (10, 20)):
            trials = [_trial(name, intents, shots, unrelated, texts, n) for n in range(repeats)]
            means = {figure: fmean(trial[figure] for trial in trials) for figure in trials[0]}
            yield f"{name}, {intents} intents with {shots} examples each", means


def _trial(
    name: str, intents: int, shots: int, unrelated: list[Sentence], texts: int, repeat: int
) -> dict[str, float]:
    dataset = corpus(name)
    known = partition(dataset.labels, intents, repeat)
    pairs = [
        (" ".join(sentence.words), label)
        for label in known
        for sentence in partition(_having(dataset.splits["train"], {label}), shots, repeat)
    ]
    model, validation = fitting.fit(specify([InMemory(pairs)], {"universum": "other"}, {}))
    assert validation is not None
    groups = {
        "hidden": _having(dataset.splits["test"], set(dataset.labels) - set(known)),
        "known": _having(dataset.splits["test"], set(known)),
        "unrelated": unrelated,
    }
    found = {"expected": 100 * fmean(validation.rejection().values())}
    for kind, sentences in groups.items():
        asked = [dataset.task.without_labels(s) for s in partition(sentences, texts, repeat)]
        found[f"{kind}_rejected"] = 100 * fmean(model.score(asked).decisions == 0)
    return found | {"error": abs(found["expected"] - found["hidden_rejected"])}


def _label(sentence: Sentence) -> str:
    return sentence.annotations[0].label


def _having(sentences: tuple[Sentence, ...], labels: set[str]) -> list[Sentence]:
    return [sentence for sentence in sentences if _label(sentence) in labels]
