"""Several labels for a text: train on one fold of NLU++ banking, and test on the other folds.

The method's settings were chosen on folds 14 to 19, which `--dev` uses in place of 0 to 13.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.shared import PEERS, Figures, corpus, encoder_folder, timed
from outclass.datasets.dataset import Dataset
from outclass.methods.setup import resolve
from outclass.metrics.breakdown import breakdown
from outclass.metrics.official import count
from outclass.runtime.decoders import decode
from outclass.runtime.sentences import Annotation, Sentence, labels_in
from outclass.runtime.tasks import MULTI_LABEL

Sentences = tuple[Sentence, ...]


def main(
    dev: bool = False, folds: int = 5, encoder: str = MULTI_LABEL.encoder, setfit_pairs: int = 0
) -> Figures:
    """With `setfit_pairs`, SetFit runs too, with so many pairs of each kind for an example."""
    nlu = corpus("nlupp-banking")
    texts = nlu.splits["dev"] if dev else nlu.splits["train"] + nlu.splits["test"]
    numbers = {label: str(number) for number, label in enumerate(nlu.labels)}
    numbered = tuple(
        replace(s, annotations=tuple(Annotation(numbers[a.label]) for a in s.annotations))
        for s in texts
    )
    for title, head, given in (
        ("keywords", "keywords", texts),
        ("keywords, with numbers for names", "keywords", numbered),
        ("ova-bce", "ova-bce", texts),
    ):
        splits = _splits(given)[:folds]
        yield title, _summary([_ours(nlu, head, encoder, *split) for split in splits])
    if setfit_pairs:
        runs = []
        for fold, split in enumerate(_splits(texts)[:folds]):
            runs.append(_setfit(encoder, setfit_pairs, *split))
            yield f"setfit, fold {fold}", runs[-1]
        for head in runs[0]:
            yield f"setfit, with the {head} head", _summary([run[head] for run in runs])


def _splits(texts: Sentences) -> list[tuple[Sentences, Sentences]]:
    """Each fold is a file."""
    files = [sentence.origin and sentence.origin.file for sentence in texts]
    return [
        (
            tuple(s for s, own in zip(texts, files, strict=True) if own == file),
            tuple(s for s, own in zip(texts, files, strict=True) if own != file),
        )
        for file in dict.fromkeys(files)
    ]


def _ours(nlu: Dataset, head: str, encoder: str, train: Sentences, test: Sentences) -> dict:
    from outclass.training.steps import fit

    dataset = replace(nlu, splits={"train": train, "dev": ()})
    setup = resolve(MULTI_LABEL.baseline, head, len(train), training={"freeze": True})
    fitted = fit(setup, encoder_folder(encoder), dataset, train, 0, vectors=Path("vectors"))
    return _scores(test, tuple(decode(test, fitted.model.score(test))))


def _setfit(encoder: str, pairs: int, train: Sentences, test: Sentences) -> dict:
    labels = sorted(labels_in(train))
    given = {
        "text": [" ".join(sentence.words) for sentence in train],
        "label": [[int(label in labels_in([s])) for label in labels] for s in train],
    }
    Path("train.json").write_text(json.dumps(given))
    Path("test.json").write_text(json.dumps([" ".join(sentence.words) for sentence in test]))
    used = timed(sys.executable, PEERS / "with_setfit_labels.py", encoder, pairs)
    figures = {}
    for head, answers in json.loads(Path("answers.json").read_text()).items():
        predicted = tuple(
            replace(sentence, annotations=tuple(Annotation(labels[index]) for index in found))
            for sentence, found in zip(test, answers, strict=True)
        )
        figures[head] = _scores(test, predicted) | {"cpu_seconds": used["cpu_seconds"]}
    return figures


def _scores(gold: Sentences, predicted: Sentences) -> dict[str, float]:
    more = breakdown(MULTI_LABEL, MULTI_LABEL.absence, gold, predicted)
    micro = count("micro-f1", MULTI_LABEL.absence, gold, predicted).overall()["f1"]
    return {"micro_f1": 100 * micro} | {key: 100 * more[key] for key in ("macro_f1", "exact_match")}


def _summary(runs: list[dict[str, float]]) -> dict[str, object]:
    micro = [run["micro_f1"] for run in runs]
    spread = {"deviation": stdev(micro)} if len(runs) > 1 else {}
    return {key: fmean(run[key] for run in runs) for key in runs[0]} | spread | {"by_fold": micro}
