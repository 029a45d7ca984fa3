"""What looking up the nearest word or text of each vector in a few-example head gives back."""

from collections.abc import Sequence

import numpy as np

from benchmarks.shared import Figures, corpus, encoder_folder
from outclass.datasets.dataset import Dataset
from outclass.datasets.sampling import partition
from outclass.methods.setup import resolve
from outclass.runtime.heads.arrays import unit
from outclass.runtime.sentences import Sentence
from outclass.training.model import Model
from outclass.training.steps import fit

SENTENCES, INTENTS, CANDIDATES = 50, 20, 20


def fitted(baseline: str, head: str, dataset: Dataset, sample: Sequence[Sentence]) -> Model:
    setup = resolve(baseline, head, len(sample))
    return fit(setup, encoder_folder(), dataset, sample, 0).model


def stored_vectors(model: Model) -> np.ndarray:
    """Every row, and every stretch of a column, that is as wide as the encoder's vectors."""
    width = model.baseline.encoder.width
    arrays = [array.numpy() for array in model.head.buffers() if array.ndim == 2]
    columns = [part.T for a in arrays for part in np.split(a, range(width, len(a), width))]
    return unit(np.vstack([a for a in (*arrays, *columns) if a.shape[1] == width]))


def entity_words(sentences: Sequence[Sentence]) -> set[str]:
    spans = [(s.words, a.spans[0]) for s in sentences for a in s.annotations]
    return {word.lower() for words, span in spans for word in words[span.start : span.end]}


def look_up_words() -> dict[str, str]:
    dataset = corpus("conll2003")
    sentences = partition(dataset.splits["train"], 3 * SENTENCES, 0)
    model = fitted("word-vectors", "two-stage", dataset, sentences[:SENTENCES])
    words = sorted(filter(str.isalpha, model.baseline.encoder.splitter.tokenizer.get_vocab()))
    rows = model.represent([Sentence(word, (word,), ()) for word in words]).features.numpy()
    vectors = rows[:, model.head.get_buffer("is_flag").numpy() == 0]
    vectors = unit((vectors - vectors.mean(0)) / model.head.get_buffer("spread").numpy())
    found = {words[n] for n in (stored_vectors(model) @ vectors.T).argmax(1)}
    own = entity_words(sentences[:SENTENCES]) & set(words)
    others = entity_words(sentences[SENTENCES:]) & set(words) - own
    wanted = {"the sample": own, "other sentences": others}
    return {name: f"{len(words & found)} of {len(words)}" for name, words in wanted.items()}


def look_up_texts(shots: int) -> dict[str, float]:
    dataset, by_label = corpus("banking77"), dict[str, list[Sentence]]()
    for sentence in partition(dataset.splits["train"], len(dataset.splits["train"]), 0):
        by_label.setdefault(sentence.annotations[0].label, []).append(sentence)
    pool = [s for texts in list(by_label.values())[:INTENTS] for s in texts[:CANDIDATES]]
    is_own = np.arange(len(pool)) % CANDIDATES < shots
    model = fitted("text-vectors", "prototypes", dataset, [pool[n] for n in np.flatnonzero(is_own)])
    rows = model.represent(pool)
    cosines = stored_vectors(model) @ unit(rows.features.numpy()).T
    scores = model.score_rows(rows).probabilities[np.arange(len(pool)), rows.gold.numpy()]
    tops = scores.reshape(INTENTS, CANDIDATES).argmax(1)
    return {
        "greatest cosine to a training text": float(cosines[:, is_own].max()),
        "greatest cosine to another": float(cosines[:, ~is_own].max()),
        f"labels, of {INTENTS}, whose top text is a training text": (tops < shots).sum(),
    }


def main() -> Figures:
    yield "two-stage, entity words found", look_up_words()
    for shots in (1, 5):
        yield f"prototypes, {shots} a label", look_up_texts(shots)
