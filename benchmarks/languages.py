"""The encoder that `fit` chooses for Danish entities and German intents, beside named ones."""

from benchmarks.shared import Figures, corpus, tagged
from outclass.datasets.sampling import partition
from outclass.formats import InMemory
from outclass.model import fitting
from outclass.runtime.decoders import redecide
from outclass.specify import specify
from outclass.training.steps import quality

_MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
_RIVALS = {
    "uner-danish": (_MULTILINGUAL, "google-bert/bert-base-uncased"),
    "xsid-german": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        _MULTILINGUAL,
        "sentence-transformers/all-mpnet-base-v2",
    ),
}


def main(examples: int = 200) -> Figures:
    for name, rivals in _RIVALS.items():
        dataset = corpus(name)
        sample, gold = partition(dataset.splits["train"], examples, 0), dataset.splits["test"]
        texts = [(" ".join(s.words), a.label) for s in sample for a in s.annotations]
        records = InMemory(tagged(sample) if dataset.task.finds else texts)
        for encoder in (None, *rivals):
            spec = specify([records], {}, {"encoder": encoder})
            scores = redecide(fitting.fit(spec)[0].score(gold), spec.decoder)
            title = f"{name}, {spec.encoder.name}{'' if encoder else ' (chosen)'}"
            yield title, {dataset.metric: 100 * quality(dataset, gold, scores)}
