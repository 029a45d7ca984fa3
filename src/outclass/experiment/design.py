"""The comparisons that a plan makes, and what a reader should be told of its design."""

import re
from collections import Counter, defaultdict
from itertools import combinations

from outclass.experiment.cell import EXTERNAL, Cell
from outclass.experiment.contrasts import Contrast, pair_cells
from outclass.experiment.plan import Plan
from outclass.experiment.power import design_warnings
from outclass.experiment.schema import Experiment, Study
from outclass.methods.registry import baseline_spec, head_spec
from outclass.runs.kinds import Run
from outclass.scoring.metrics import main_metric


def contrasts(plan: Plan) -> list[Contrast]:
    found, crossed = [], _cross_validated(plan)
    variants: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in plan.entries:
        variants[entry.axes.study][entry.axes.variant] = None
    for name, study in plan.experiment.studies.items():
        found += [Contrast(name, c.candidate.given(), c.reference.given()) for c in study.compare]
        found.append(Contrast(name, {}, {"head": study.reference_head}))
        for variant in variants[name]:
            if (single := re.sub(r"(, )?ensemble=\d+$", "", variant)) != variant:
                found.append(Contrast(name, {"variant": variant}, {"variant": single}))
        for tool in study.external:
            theirs = {"head": tool.name, "baseline": EXTERNAL, "recipe": ""}
            found.append(Contrast(name, theirs, {"head": study.reference_head}))
        # With one small file the question is which head to use, so each meets every other.
        if name in crossed:
            heads = dict.fromkeys(head.name for head in study.heads)
            found += [Contrast(name, {"head": b}, {"head": a}) for a, b in combinations(heads, 2)]
    return found


def statistical_warnings(plan: Plan) -> list[str]:
    points = dict.fromkeys(entry.axes for entry in plan.entries)
    metrics = {name: main_metric(info.metric) for name, info in plan.datasets.items()}
    cells = [Cell(**axes._asdict(), test_set="", metric=metrics[axes.dataset]) for axes in points]
    candidates = [candidate for candidate, _ in pair_cells(cells, contrasts(plan))]
    crossed, warnings = _cross_validated(plan), []
    for name, study in plan.experiment.studies.items():
        folds = study.folds if name in crossed else 0
        if folds:
            names = {axes.dataset for axes in points if axes.study == name}
            folds = min(plan.datasets[dataset].filled(folds) for dataset in names)
        pairs = folds * study.repeats or (study.partitions if study.partitions > 1 else study.seeds)
        families = Counter(cell.metric for cell in candidates if cell.study == name)
        largest = max(families.values(), default=0)
        found = design_warnings(pairs, largest, plan.experiment.test, folds)
        warnings += [f"Study {name}: {warning}" for warning in found]
    flattered = {
        (entry.axes.study, entry.axes.head)
        for entry in plan.entries
        if entry.evaluations[0].split == "dev" and chooses_on_dev(entry.run)
    }
    return warnings + [
        f"Study {name}: {head} is scored on dev sentences that it chose by, which flatters it."
        for name, head in sorted(flattered)
    ]


def chooses_on_dev(run: Run) -> bool:
    setup = run.spec.setup
    return not run.predictions and (
        setup.training.select_on_dev or head_spec(setup.head.name).calibrates_on_dev
    )


def _cross_validated(plan: Plan) -> set[str]:
    return {entry.axes.study for entry in plan.entries if entry.run.spec.folds}


def _sampling_notes(plan: Plan) -> list[str]:
    samples = dict.fromkeys(
        (entry.axes.study, entry.axes.dataset, entry.evaluations[0]) for entry in plan.entries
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
        f"{tool.name} is one file of predictions, so comparisons omit its training noise."
        for study in studies
        for tool in study.external
        if len(tool.predictions) == 1
    ]
    whole = [
        f"Study {name} tests on whole folds; test_size does not apply to cross-validation."
        for name in sorted(_cross_validated(plan))
        if plan.experiment.studies[name].test_size or plan.experiment.test_size
    ]
    return [*absent, *fixed, *whole, *sorted(standing_in), *_sampling_notes(plan)]


def substitutes(plan: Plan, study: str) -> dict[str, str]:
    """For each baseline that lacks a part of its original, what stands in for that part."""
    parsed = {e.axes.baseline for e in plan.entries if e.axes.study == study and e.run.spec.parser}
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for baseline in plan.experiment.studies[study].baselines:
        for option, substitute in baseline_spec(baseline.name).substitutes.items():
            if not baseline.options.get(option):
                found[baseline.name][substitute] = None
        if baseline.name in parsed:
            found[baseline.name]["spaCy's parses stand in where the data has none"] = None
    return {name: " and ".join(parts) for name, parts in found.items()}


def overrides(experiment: Experiment, study: Study) -> list[str]:
    """The settings that replace a recipe's. What a sweep varies is in its variants' names."""
    keys = [*experiment.training.given(), *study.training.given()]
    for choice in (*study.baselines, *study.heads):
        keys += [key for key in choice.options | choice.training if f"{key}=" not in choice.variant]
    originals = {key for one in study.baselines for key in baseline_spec(one.name).substitutes}
    searched = ["whatever tuning chose"] if study.tuning else []
    return [*sorted(set(keys) - originals), *searched]


def sample_sizes(plan: Plan, study: str) -> dict[str, int]:
    clean = {e.axes.dataset: e.evaluations[0] for e in plan.entries if e.axes.study == study}
    return {dataset: one.size for dataset, one in clean.items() if one.size}
