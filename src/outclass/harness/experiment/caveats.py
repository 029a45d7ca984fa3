"""Finds every warning that bears on a plan's scores, for `outclass plan` and the page alike."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from outclass.advice import advising
from outclass.datasets.partitions import without
from outclass.datasets.splits import overlaps
from outclass.formats.errors import without_excerpts
from outclass.harness.experiment.cell import EXTERNAL
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.power import power_warnings
from outclass.harness.experiment.samples import Sampler
from outclass.harness.experiment.yaml_file import as_key
from outclass.harness.runs.derive import read_imported
from outclass.harness.runs.inputs import RunData
from outclass.harness.runs.kinds import ImportedRun
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import chooses_on_dev
from outclass.runtime.sentences import labels_in


@advising(as_key)
def score_warnings(plan: Plan, quotes: bool = True) -> list[str]:
    """List the warnings, with counts, labels, ids, lines and, with `quotes`, bits of the text."""
    found = []
    for name, info in plan.datasets.items():
        of_files = [*info.warnings, *_test_set_warnings(plan, name), *_repairs(plan, name)]
        of_files = of_files if quotes else list(map(without_excerpts, of_files))
        found += [f"Dataset {name}, {warning}." for warning in of_files]
        for study in dict.fromkeys(cell.study for cell in plan.cells if cell.dataset == name):
            sampler = Sampler(plan, study, name)
            of_samples = [*_fewer_folds(sampler), *_sample_warnings(sampler)]
            found += [f"Study {study}: {warning}" for warning in of_samples]
    return [*found, *dict.fromkeys(_method_warnings(plan)), *power_warnings(plan)]


def _method_warnings(plan: Plan) -> Iterator[str]:
    for cell, entry in plan.firsts().items():
        if cell.baseline == EXTERNAL:
            continue
        place, head = f"Study {cell.study}: {cell.head}", head_spec(cell.head)
        if why := head.mismatches.get(baseline_spec(cell.baseline).unit):
            yield f"{place} on {cell.baseline} is no fair test of {cell.head}: {why}."
        if entry.evaluations[0].split == "dev" and chooses_on_dev(entry.run.spec.setup):
            yield (
                f"{place} is scored on the dev sentences that were used to choose its settings, "
                "so its score is too high."
            )


def _test_set_warnings(plan: Plan, name: str) -> Iterator[str]:
    for own in plan.own_sets[name]:
        place, sentences = f"test set {own.name}", plan.own_data.test_sets[own]
        yield from (f"{place}: {warning}" for warning in own.warnings)
        if dataset := plan.load(name):
            for split in ("train", "dev"):
                yield from overlaps({split: dataset.splits[split], place: sentences})
            known = labels_in(dataset.splits["train"]) | {dataset.universum}
            if unseen := sorted(labels_in(sentences) - known):
                yield f"{place}: labels missing from training are still scored: {', '.join(unseen)}"


def _repairs(plan: Plan, name: str) -> Iterator[str]:
    """Say what is mended in each tool's predictions. Those that do not fit stop the experiment."""
    mended: dict[str, dict[Path, tuple[str, ...]]] = defaultdict(dict)
    for run in plan.runs.values():
        if isinstance(run, ImportedRun) and run.dataset == name and (dataset := plan.load(name)):
            for evaluation in run.evaluations:
                if warnings := read_imported(run, RunData(dataset, run.spec), evaluation).warnings:
                    mended[run.spec.setup.head.name][run.predictions] = warnings
    for tool, files in mended.items():
        # Most of a tool's files have the same kinds of fault, so the first with each kind is named.
        kinds = defaultdict(list)
        for path, warnings in files.items():
            for warning in warnings:
                kinds[warning.partition(":")[0]].append(f"{path.name} of {tool}: {warning}")
        for first, *others in kinds.values():
            yield first + f" (and likewise {len(others)} more of its files)" * bool(others)


def _fewer_folds(sampler: Sampler) -> Iterator[str]:
    info, asked = sampler.info, sampler.plan.folds_asked[sampler.name]
    if not sampler.folds or (filled := info.filled(sampler.folds)) == asked:
        return
    cause = "this is a smoke test. Run without --smoke for all of them"
    if filled < sampler.folds:
        cause = (
            f"copies share a fold, and only {info.distinct} of its sentences differ, "
            "so the other folds are empty. Add different sentences, or lower 'folds'"
        )
    yield f"{info.name} is tested on {filled} folds, not {asked}: {cause}."


def _sample_warnings(sampler: Sampler) -> Iterator[str]:
    """Say what a fold or a small sample takes away from the user's training file."""
    name = sampler.info.name
    if (
        sampler.study.shots
        or not sampler.info.own
        or not (pools := {n: p for n in sampler.tested if (p := sampler.pool(n))})
    ):
        return
    first = next(iter(pools.values()))
    labels = labels_in(without(first.dataset, first.hidden).splits["train"])
    sizes = {
        cell.size: entry.run.spec.sentences
        for cell, entry in sampler.plan.firsts(sampler.name).items()
        if (cell.dataset, cell.entity_share) == (name, "") and cell.baseline != EXTERNAL
    }
    for size, sentences in sizes.items():
        drawn = [pool.draw(partition, sentences) for partition, pool in pools.items()]
        if lacking := [absent for sample in drawn if (absent := labels - labels_in(sample))]:
            yield (
                f"at size {size} of {name}, {len(lacking)} of {len(drawn)} training samples lack "
                f"labels that are still scored: {', '.join(sorted(set().union(*lacking)))}. "
                "Add examples of them, or train on more sentences."
            )
        if size != "all" and (fewest := min(map(len, drawn))) < sentences:
            yield (
                f"at size {size} of {name}, a fold leaves only {fewest:,} sentences to train on, "
                "as copies share a fold. Remove the copies, or lower the size."
            )
