"""The comparisons that a plan makes, and what a reader should be told of its design."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any

from outclass.encoders.pretrained import identify
from outclass.harness.experiment.cell import EXTERNAL, Cell, variant_name
from outclass.harness.experiment.contrasts import Contrast, pair_cells
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.power import design_warnings
from outclass.harness.experiment.schema import Side
from outclass.harness.runs.kinds import ImportedRun, RelabelledRun, Run
from outclass.methods.registry import baseline_spec, head_spec
from outclass.metrics.official import main_metric
from outclass.runtime.errors import InputError, suggest
from outclass.runtime.sentences import NO_UNIVERSUM


def contrasts(plan: Plan, name: str) -> list[Contrast]:
    """What a study compares. The first of several encoders or decoders is their reference."""
    study = plan.experiment.studies[name]
    cells = dict.fromkeys(entry.cell for entry in plan.entries if entry.cell.study == name)
    encoders = list(dict.fromkeys(cell.encoder for cell in cells if cell.encoder))
    sides = [(_named(c.candidate, encoders), _named(c.reference, encoders)) for c in study.compare]
    sides.append(({}, {"head": study.reference_head}))
    sides += [({"variant": many}, {"variant": one}) for many, one in _ensembles(plan, cells)]
    for tool in study.external:
        theirs = {"head": tool.name, "baseline": EXTERNAL, "recipe": ""}
        sides.append((theirs, {"head": study.reference_head}))
    # With one small file the question is which head to use, so each meets every other.
    if name in _cross_validated(plan):
        heads = dict.fromkeys(head.name for head in study.heads)
        sides += [({"head": b}, {"head": a}) for a, b in combinations(heads, 2)]
    for axis, values in (("encoder", encoders), ("decoder", list(study.decoder))):
        sides += [({axis: other}, {axis: values[0]}) for other in values[1:]]
    return [Contrast(name, *pair) for pair in sides]


def _named(side: Side, encoders: list[str]) -> dict[str, str]:
    """The side's selection, with its encoder as the cells name it."""
    if not side.encoder or not encoders:
        return side.given()
    found = identify(side.encoder)
    for name in (f"{found.name}@{found.revision[:12]}", found.name):
        if name in encoders:
            return side.given() | {"encoder": name}
    raise InputError(f"the study has no encoder '{found.name}'. {suggest(found.name, encoders)}")


def _ensembles(plan: Plan, cells: Iterable[Cell]) -> Iterator[tuple[str, str]]:
    """The variant of each ensemble, with that of its members."""
    variants = {cell.variant: plan.variants.get(cell.variant, {}) for cell in cells}
    for name, settings in variants.items():
        if "ensemble" in settings:
            single = {key: value for key, value in settings.items() if key != "ensemble"}
            yield from ((name, other) for other, theirs in variants.items() if theirs == single)


def statistical_warnings(plan: Plan) -> list[str]:
    cells = dict.fromkeys(entry.cell for entry in plan.entries)
    largest = _largest_families(plan)
    crossed, concerned = _cross_validated(plan), defaultdict(list)
    for name, study in plan.experiment.studies.items():
        folds = study.folds if name in crossed else 0
        datasets = {cell.dataset for cell in cells if cell.study == name}
        if folds:
            folds = min(plan.datasets[dataset].filled(folds) for dataset in datasets)
        drawn = min(
            (len(plan.datasets[dataset].partitions(study.partitions)) for dataset in datasets),
            default=len(study.partitions),
        )
        pairs = folds * study.repeats or (drawn if drawn > 1 else len(study.seeds))
        for warning in design_warnings(pairs, largest[name], plan.experiment.test, folds):
            concerned[warning].append(name)
    warnings = [
        f"{'Studies' if len(names) > 1 else 'Study'} {', '.join(names)}: {warning}"
        for warning, names in concerned.items()
    ]
    flattered = {
        (entry.cell.study, entry.cell.head)
        for entry in plan.entries
        if entry.evaluations[0].split == "dev" and chooses_on_dev(entry.run)
    }
    return warnings + [
        f"Study {name}: {head} is scored on the dev sentences that were used to choose its "
        "settings, so its score is too high."
        for name, head in sorted(flattered)
    ]


def _largest_families(plan: Plan) -> Counter[str]:
    """For each study, the most comparisons that Holm's correction covers along with one of its own.

    As in `analysis.comparisons`, a family spans the studies, and what several list counts once.
    """
    runs, splits = defaultdict(set), {}
    for entry in plan.entries:
        runs[entry.cell].add((entry.run.key, entry.evaluations[0].key, entry.cell.decoder))
        splits[entry.cell] = entry.evaluations[0].split
    families, used = defaultdict(set), set()
    for candidate, reference in pair_cells(runs, plan.contrasts):
        family = candidate.dataset, splits[candidate]
        families[family].add(frozenset(frozenset(runs[cell]) for cell in (candidate, reference)))
        used.add((candidate.study, family))
    largest: Counter[str] = Counter()
    for study, family in used:
        largest[study] = max(largest[study], len(families[family]))
    return largest


def chooses_on_dev(run: Run) -> bool:
    setup = run.spec.setup
    return not isinstance(run, ImportedRun) and (
        setup.training.select_on_dev or head_spec(setup.head.name).calibrates_on_dev
    )


def _cross_validated(plan: Plan) -> set[str]:
    return {entry.cell.study for entry in plan.entries if entry.run.spec.folds}


def _sampling_notes(plan: Plan) -> list[str]:
    samples = dict.fromkeys(
        (entry.cell.study, entry.cell.dataset, entry.evaluations[0]) for entry in plan.entries
    )
    studies: dict[str, list[str]] = {}
    for study, dataset, clean in samples:
        if clean.size or clean.split != "test":
            whole = plan.datasets[dataset].sentences[clean.split]
            part = f"a fixed sample of {clean.size:,} of its" if clean.size else "its"
            note = f"{dataset} is scored on {part} {whole:,} {clean.split} sentences"
            studies.setdefault(note, []).append(study)
    return [f"{note} ({', '.join(names)})." for note, names in studies.items()]


def notes(plan: Plan) -> list[str]:
    absent = [f"{name} is left out: {reason}." for name, reason in plan.absent.items()]
    studies = plan.experiment.studies.values()
    standing_in = {
        f"In {baseline}, {what}."
        for study in plan.experiment.studies
        for baseline, what in substitutes(plan, study).items()
    }
    fixed = [
        f"{tool.name} has only one file of predictions, so comparisons with it do not allow for "
        "chance in its training."
        for study in studies
        for tool in study.external
        if len(tool.predictions) == 1
    ]
    whole = [
        f"Study {name} tests on whole folds; test_size does not apply to cross-validation."
        for name in sorted(_cross_validated(plan))
        if plan.experiment.studies[name].test_size or plan.experiment.test_size
    ]
    closed = [
        f"{name} has no Universum, so every example has one of its labels. To allow for "
        f"'none of these', set 'universum' under datasets.{name}; that label needs no examples."
        for name, info in plan.datasets.items()
        if info.universum == NO_UNIVERSUM
    ]
    closed += [
        f"{name} has no example of '{info.universum}', so no score here shows how well a head "
        "rejects such texts, and heads that never reject look best. Label a few to measure it."
        for name, info in plan.datasets.items()
        if info.lacks_universum
    ]
    unread = [
        f"Study {name} sets 'unlabelled', but none of its heads learns from such sentences."
        for name, study in plan.experiment.studies.items()
        if study.unlabelled and not any(head_spec(head.name).self_trains for head in study.heads)
    ]
    departures = [*sorted(standing_in), *_variant_notes(plan), *_settled_notes(plan)]
    return [*absent, *closed, *fixed, *whole, *unread, *departures, *_sampling_notes(plan)]


def _variant_notes(plan: Plan) -> list[str]:
    trained = (entry.cell for entry in plan.entries if not isinstance(entry.run, ImportedRun))
    return [
        f"Under the {recipe} recipe, {head} is our variant and not the paper's method: {how}."
        for head, recipe in sorted({(cell.head, cell.recipe) for cell in trained})
        for name, how in head_spec(head).variants.items()
        if name == recipe
    ]


def substitutes(plan: Plan, study: str) -> dict[str, str]:
    """For each baseline that lacks a part of its original, what stands in for that part."""
    parsed = {e.cell.baseline for e in plan.entries if e.cell.study == study and e.run.spec.parser}
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for baseline in plan.experiment.studies[study].baselines:
        for option, substitute in baseline_spec(baseline.name).substitutes.items():
            if not baseline.options.get(option):
                found[baseline.name][substitute] = None
        if baseline.name in parsed:
            found[baseline.name]["spaCy's parses stand in where the data has none"] = None
    return {name: " and ".join(parts) for name, parts in found.items()}


def overrides(plan: Plan, name: str) -> list[str]:
    """The settings that replace a recipe's. What a sweep varies is in its variants' names."""
    experiment, study = plan.experiment, plan.experiment.studies[name]
    keys = [*experiment.training.given(), *study.training.given()]
    settled = (choice for cell, choice in plan.choices.items() if cell.study == name)
    for choice in (*study.baselines, *study.heads, *settled):
        keys += [key for key in choice.options | choice.training if key not in choice.variant]
    originals = {key for one in study.baselines for key in baseline_spec(one.name).substitutes}
    searched = ["whatever tuning chose"] if study.tuning else []
    return [*sorted(set(keys) - originals), *searched]


def frozen_heads(plan: Plan, study: str) -> list[str]:
    """Where a sweep varies `freeze`, its variants' names say so."""
    frozen: dict[str, bool] = {}
    for entry in plan.entries:
        if entry.cell.study == study:
            is_frozen = bool(entry.run.spec.setup.training.freeze)
            frozen[entry.cell.head] = frozen.get(entry.cell.head, True) and is_frozen
    return [head for head, always in frozen.items() if always]


def _settled_notes(plan: Plan) -> list[str]:
    notes = (
        f"In study {cell.study}, {choice.name} takes {variant_name(choice.settled)} "
        f"from the dev scores of {' and '.join(choice.sources)}."
        for cell, choice in plan.choices.items()
        if choice.settled
    )
    return list(dict.fromkeys(notes))


def sample_sizes(plan: Plan, study: str) -> dict[str, int]:
    clean = {e.cell.dataset: e.evaluations[0] for e in plan.entries if e.cell.study == study}
    return {dataset: one.size for dataset, one in clean.items() if one.size}


def _shareable(file: Path) -> str:
    """The path from the working folder. The folders outside that one are not for a report."""
    whole, here = file.resolve(), Path.cwd().resolve()
    return str(whole.relative_to(here)) if whole.is_relative_to(here) else file.name


def describe(plan: Plan) -> dict[str, Any]:
    """What a report says of its experiment, as `analysis.about.About` takes it."""
    experiment = plan.experiment
    studies = {
        name: {
            "reference": study.reference_head,
            "description": study.description,
            "substitutes": substitutes(plan, name),
            "hidden": study.hide or [],
            "claims": [paper for paper in study.claims or () if isinstance(paper, str)],
            "own_claims": [file.model_dump() for file in plan.own_claims.get(name, ())],
            "overrides": overrides(plan, name),
            "frozen": frozen_heads(plan, name),
            "test_samples": sample_sizes(plan, name),
        }
        for name, study in experiment.studies.items()
    }
    facts = ("terms", "credit", "demonstration", "sentences", "own")
    datasets = {
        name: {fact: getattr(info, fact) for fact in facts}
        | {"task": info.task.name, "metric": main_metric(info.metric)}
        | {"universum": None if info.universum == NO_UNIVERSUM else info.universum}
        | {"alias": experiment.datasets[name].corpus not in (None, name)}
        for name, info in plan.datasets.items()
    }
    relabelled = {entry.cell.head for entry in plan.entries if isinstance(entry.run, RelabelledRun)}
    return {
        "name": experiment.name,
        "file": _shareable(plan.file) if any(info.own for info in plan.datasets.values()) else "",
        "relabelling_heads": sorted(relabelled),
        "studies": studies,
        "datasets": datasets,
        "notes": notes(plan),
        "test": experiment.test,
        "variants": plan.variants,
        "contrasts": list(map(asdict, plan.contrasts)),
    }
