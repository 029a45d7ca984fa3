"""Makes a perturbed test set."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from random import Random

from outclass.datasets.dataset import Dataset
from outclass.files import digest
from outclass.harness.robustness import builtin, flint, parses
from outclass.harness.robustness.checking import is_intact
from outclass.harness.robustness.choice import TRANSFORMATIONS, Perturbation
from outclass.harness.robustness.lists import find_list
from outclass.harness.robustness.process import Transform, running_textflint
from outclass.runtime.sentences import Sentence


@dataclass(frozen=True)
class Perturbed:
    """Holds the sentences that a transformation really changed, with their annotations intact."""

    sentences: tuple[Sentence, ...]
    origins: tuple[int, ...]  # each one's index among the clean sentences
    total: int  # how many clean sentences there were
    broken: int  # how many were dropped, since the engine failed or the check did
    engine: str
    stand_ins: tuple[str, ...]  # a phrase for each list or model that is a substitute
    resources: dict[str, str]  # each list's sha256


def perturb(
    dataset: Dataset,
    sentences: Sequence[Sentence],
    perturbation: Perturbation,
    downloads: Path,
    worker: Transform | None = None,
) -> Perturbed:
    """Perturb the sentences. Calls that share a `worker` start TextFlint only once."""
    name, own = perturbation.name, dict(perturbation.lists)
    transformation = TRANSFORMATIONS[perturbation.engine][name]
    lists = {key: find_list(key, own.get(key), dataset, downloads) for key in transformation.lists}
    tables = {key: found.table for key, found in lists.items()}
    # With a seed for each sentence, a part of a test set is perturbed as it is in the whole.
    seeds = [digest([perturbation.seed, name, s.id, s.words]) for s in sentences]

    results: Sequence[Sentence | None]
    if perturbation.engine == "builtin":
        change = builtin.transformation(name, dataset, tables)
        results = list(map(change, sentences, map(Random, seeds)))
        engine, stand_ins = "builtin", []
    else:
        with nullcontext(worker) if worker else running_textflint() as running:
            results = flint.transform(running, name, dataset.task, tables, sentences, seeds)
        substitutes = [found.substitute for found in lists.values() if found.substitute]
        engine, stand_ins = flint.ENGINE, [*substitutes, *flint.SUBSTITUTE_MODELS.get(name, ())]

    if any(sentence.parse for sentence in sentences):
        stand_ins.append(parses.STAND_IN)

    effect = transformation.effect_on(dataset.task)
    intact = {
        index: result
        for index, result in enumerate(results)
        if result and is_intact(sentences[index], result, effect)
    }
    changed = {i: result for i, result in intact.items() if result.words != sentences[i].words}
    return Perturbed(
        sentences=tuple(
            parses.with_parse_of(sentences[i], result) for i, result in changed.items()
        ),
        origins=tuple(changed),
        total=len(sentences),
        broken=len(sentences) - len(intact),
        engine=engine,
        stand_ins=tuple(stand_ins),
        resources={key: found.sha256 for key, found in lists.items()},
    )
