"""Run TextFlint's six transformations on two test sets, twice and in separate processes."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.shared import Figures
from outclass.datasets.spec import DatasetOptions, describe_dataset, load_dataset
from outclass.datasets.storage import read_stored, write_stored
from outclass.files import cache_folder
from outclass.harness.robustness.choice import Robustness, choose
from outclass.harness.robustness.perturbing import Perturbed, perturb
from outclass.harness.robustness.process import running_textflint
from outclass.runtime.sentences import Sentence

CORPORA = ("conll2003", "semeval2010-task8")
SWAPS = ("CrossCategory", "OOV", "SwapEnt")


def one_round(folder: Path) -> Iterator[tuple[str, str, tuple[Sentence, ...], Path]]:
    options, downloads = DatasetOptions(accept_terms=True), cache_folder() / "downloads"
    with running_textflint() as worker:
        for corpus in CORPORA:
            dataset = load_dataset(corpus, options, downloads)
            clean = dataset.splits["test"]
            chosen, _ = choose(Robustness(engine="textflint"), describe_dataset(corpus, options))
            for perturbation in chosen:
                path = folder / corpus / f"{perturbation.name}.json"
                write_stored(perturb(dataset, clean, perturbation, downloads, worker), path)
                yield corpus, perturbation.name, clean, path


def invariant(corpus: str, name: str, sentence: Sentence) -> object:
    """What the transformation must keep, worked out apart from the package's own check."""
    spans = [span for annotation in sentence.annotations for span in annotation.spans]
    labels = [annotation.label for annotation in sentence.annotations]
    if name in SWAPS:
        words = list(sentence.words)
        for number, span in sorted(enumerate(spans), key=lambda pair: pair[1], reverse=True):
            words[span.start : span.end] = [f"<{number}>"]
        return labels, words
    if name == "SpellingError" and corpus == "conll2003":
        return labels, spans, len(sentence.words)
    return labels, [sentence.text_of(span) for span in spans]


def main() -> Figures:
    first, second = (list(one_round(Path(name))) for name in ("first", "second"))
    for (corpus, name, clean, path), (*_, again) in zip(first, second, strict=True):
        result = read_stored(Perturbed, path)
        broken = sum(
            invariant(corpus, name, clean[origin]) != invariant(corpus, name, sentence)
            for origin, sentence in zip(result.origins, result.sentences, strict=True)
        )
        figures = {
            "changed": f"{len(result.sentences):,} of {result.total:,}",
            "dropped": result.broken,
            "broken": broken,
            "identical": path.read_bytes() == again.read_bytes(),
            "stand-ins": list(result.stand_ins),
        }
        yield f"{corpus}, {name}", figures
