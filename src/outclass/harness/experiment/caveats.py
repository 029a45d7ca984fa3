"""Every warning that bears on a plan's scores. `outclass plan` and the page show this one list."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from outclass.datasets.dataset import Dataset
from outclass.datasets.folds import fold_members
from outclass.datasets.partitions import hidden_labels, learnable, without
from outclass.datasets.sampling import partition as training_sample
from outclass.datasets.spec import read_test_file
from outclass.datasets.splits import overlaps
from outclass.formats.errors import without_excerpts
from outclass.formats.overrides import as_keys
from outclass.harness.experiment.design import statistical_warnings
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.samples import Sampler
from outclass.harness.runs.derive import read_imported
from outclass.harness.runs.kinds import ImportedRun
from outclass.harness.runs.store import Store
from outclass.methods.registry import baseline_spec, head_spec
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Sentence, labels_in


def score_warnings(plan: Plan, quotes: bool = True) -> list[str]:
    """They give counts, labels, ids and line numbers and, with `quotes`, bits of the text."""
    found, store = [], Store()
    for name, info in plan.datasets.items():
        sampler = Sampler(info, plan.experiment.datasets[name], store)
        of_files = [*info.warnings, *_test_set_warnings(plan, sampler)]
        of_files += _prediction_warnings(plan, sampler)
        of_files = of_files if quotes else list(map(without_excerpts, of_files))
        found += [f"Dataset {name}, {as_keys(warning)}." for warning in of_files]
        for study in plan.experiment.studies:
            of_samples = [*_fewer_folds(plan, study, name), *_sample_warnings(plan, study, sampler)]
            found += [f"Study {study}: {warning}" for warning in of_samples]
    return [*found, *_mismatches(plan), *statistical_warnings(plan)]


def _mismatches(plan: Plan) -> Iterator[str]:
    cells = (entry.cell for entry in plan.entries if not isinstance(entry.run, ImportedRun))
    for study, baseline, head in dict.fromkeys((c.study, c.baseline, c.head) for c in cells):
        if why := head_spec(head).mismatches.get(baseline_spec(baseline).unit):
            yield f"Study {study}: {head} on {baseline} is no fair test of {head}: {why}."


def _test_set_warnings(plan: Plan, sampler: Sampler) -> Iterator[str]:
    for own in plan.own_sets[sampler.dataset.name]:
        reading = read_test_file(sampler.dataset, own.path, sampler.options)
        place = f"test set {own.name}"
        yield from (f"{place}: {warning}" for warning in reading.warnings)
        if dataset := sampler.local(True):
            for split in ("train", "dev"):
                yield from overlaps({split: dataset.splits[split], place: reading.sentences})
            known = labels_in(dataset.splits["train"]) | {dataset.universum}
            if unseen := sorted(labels_in(reading.sentences) - known):
                yield f"{place}: labels missing from training are still scored: {', '.join(unseen)}"


def _prediction_warnings(plan: Plan, sampler: Sampler) -> Iterator[str]:
    """What is mended in reading other tools' predictions."""
    info = sampler.dataset
    files = {
        (entry.cell.head, entry.run.predictions, entry.evaluations[0].split): None
        for entry in plan.entries
        if entry.cell.dataset == info.name and isinstance(entry.run, ImportedRun)
    }
    if not files or not (dataset := sampler.local(True)):
        return
    for tool, path, split in files:
        with suppress(InputError):  # a file that cannot be read fails its own run, and no other
            read = read_imported(path, dataset, split)
            yield from (f"{path.name} of {tool}: {warning}" for warning in read.warnings)


def _fewer_folds(plan: Plan, study: str, dataset: str) -> Iterator[str]:
    entries = (e for e in plan.entries if (e.cell.study, e.cell.dataset) == (study, dataset))
    if not (folds := next((entry.run.spec.folds for entry in entries), None)):
        return
    info, asked = plan.datasets[dataset], plan.folds_asked[study]
    if info.filled(folds) < folds:
        cause = (
            f"copies share a fold, and only {info.distinct} of its sentences differ, "
            "so the other folds are empty. Add different sentences, or lower 'folds'"
        )
    else:
        cause = "this is a smoke test. Run without --smoke for all of them"
    if info.filled(folds) < asked:
        yield f"{dataset} is tested on {info.filled(folds)} folds, not {asked}: {cause}."


def _sample_warnings(plan: Plan, study: str, sampler: Sampler) -> Iterator[str]:
    """What a fold or a small sample takes away from the user's training file."""
    name = sampler.dataset.name
    samples = {
        (entry.cell.size, entry.partition): entry.run.spec
        for entry in plan.entries
        if (entry.cell.study, entry.cell.dataset, entry.cell.entity_share) == (study, name, "")
        and not isinstance(entry.run, ImportedRun)
    }
    if not samples or not sampler.dataset.own or not (dataset := sampler.local(True)):
        return
    settings = plan.experiment.studies[study]
    hidden = hidden_labels(dataset, settings.hide or ())
    labels = labels_in(without(dataset, hidden).splits["train"])
    folds, held = sampler.folds(settings), sampler.held_for_dev(settings)

    @cache
    def pool(partition: int) -> list[Sentence]:
        tested = fold_members(dataset.splits["train"], folds, partition) if folds else ()
        train = _visible(learnable(dataset, tested, held), hidden)
        return training_sample(train, len(train), partition)

    for size in dict.fromkeys(size for size, _ in samples):
        drawn = [pool(n)[: spec.sentences] for (one, n), spec in samples.items() if one == size]
        if lacking := [absent for sample in drawn if (absent := labels - labels_in(sample))]:
            yield (
                f"at size {size} of {name}, {len(lacking)} of {len(drawn)} training samples lack "
                f"labels that are still scored: {', '.join(sorted(set().union(*lacking)))}. "
                "Add examples of them, or train on more sentences."
            )
        if size != "all" and (fewest := min(map(len, drawn))) < int(size):
            yield (
                f"at size {size} of {name}, a fold leaves only {fewest:,} sentences to train on, "
                "as copies share a fold. Remove the copies, or lower the size."
            )


def _visible(dataset: Dataset, hidden: frozenset[str]) -> list[Sentence]:
    return [one for one in dataset.splits["train"] if labels_in([one]).isdisjoint(hidden)]
