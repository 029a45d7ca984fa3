"""Describes an experiment's design for its report."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from outclass.harness.experiment.caveats import score_warnings
from outclass.harness.experiment.cell import EXTERNAL, variant_name
from outclass.harness.experiment.finding import FILES
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs.kinds import RelabelledRun
from outclass.methods.registry import baseline_spec, head_spec
from outclass.metrics.official import main_metric
from outclass.runtime.sentences import NO_UNIVERSUM


def describe(plan: Plan) -> dict[str, Any]:
    """Give the content of a report's `experiment.json`."""
    experiment, facts = plan.experiment, ("terms", "credit", "demonstration", "sentences", "own")
    datasets = {
        name: {fact: getattr(info, fact) for fact in facts}
        | {"task": info.task.name, "metric": main_metric(info.metric)}
        | {"universum": None if info.universum == NO_UNIVERSUM else info.universum}
        | {"alias": experiment.datasets[name].corpus not in (None, name)}
        for name, info in plan.datasets.items()
    }
    # The folders outside the working one are not for a report.
    file = plan.file.resolve()
    homes = (home for home in (Path.cwd().resolve(), FILES.resolve()) if file.is_relative_to(home))
    relabelled = {c.head for c, e in plan.firsts().items() if isinstance(e.run, RelabelledRun)}
    return {
        "name": experiment.name,
        "file": file.relative_to(next(homes, file.parent)).as_posix(),
        "relabelling_heads": sorted(relabelled),
        "studies": {name: _describe_study(plan, name) for name in experiment.studies},
        "datasets": datasets,
        "notes": [*notes(plan), *score_warnings(plan, bool(experiment.quotes))],
        "test": experiment.test,
        "variants": plan.variants,
        "contrasts": list(map(asdict, plan.contrasts)),
    }


def _describe_study(plan: Plan, name: str) -> dict[str, Any]:
    study, cells = plan.experiment.studies[name], plan.firsts(name)
    # Where a sweep varies `freeze` or any other setting, its variants' names say so.
    thawed = {
        cell.head for cell, entry in cells.items() if not entry.run.spec.setup.training.freeze
    }
    given = {*plan.experiment.training.given(), *study.training.given()}
    settled = (plan.choices[cell] for cell in cells if cell in plan.choices)
    for choice in (*study.baselines, *study.heads, *settled):
        given |= {*choice.options, *choice.training} - {*choice.variant}
    given -= {key for choice in study.baselines for key in baseline_spec(choice.name).substitutes}
    sizes = {cell.dataset: entry.evaluations[0].size for cell, entry in cells.items()}
    return {
        "reference": study.reference_head,
        "description": study.description,
        "substitutes": _substitutes(plan, name),
        "hidden": study.hide or [],
        "claims": [paper for paper in study.claims or () if isinstance(paper, str)],
        "own_claims": [file.model_dump() for file in plan.own_claims.get(name, ())],
        "overrides": [*sorted(given), *(["whatever tuning chose"] if study.tuning else [])],
        "frozen": list(dict.fromkeys(cell.head for cell in cells if cell.head not in thawed)),
        "test_samples": {dataset: size for dataset, size in sizes.items() if size},
    }


def _substitutes(plan: Plan, study: str) -> dict[str, str]:
    """Say, for each baseline that lacks a part of its original, what stands in for that part."""
    parsed = {cell.baseline for cell, entry in plan.firsts(study).items() if entry.run.spec.parser}
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for baseline in plan.experiment.studies[study].baselines:
        for option, substitute in baseline_spec(baseline.name).substitutes.items():
            if not baseline.options.get(option):
                found[baseline.name][substitute] = None
        if baseline.name in parsed:
            found[baseline.name]["spaCy's parses stand in where the data has none"] = None
    return {name: " and ".join(parts) for name, parts in found.items()}


def notes(plan: Plan) -> list[str]:
    """List what a reader must know before any finding."""
    return list(dict.fromkeys([*_data_notes(plan), *_method_notes(plan), *_test_notes(plan)]))


def _data_notes(plan: Plan) -> Iterator[str]:
    yield from (f"{name} is left out: {reason}." for name, reason in plan.absent.items())
    for name, info in plan.datasets.items():
        if info.universum == NO_UNIVERSUM:
            yield (
                f"{name} has no Universum, so every example has one of its labels. To allow for "
                f"'none of these', set 'universum' under datasets.{name}; that label needs no "
                "examples."
            )
        if info.lacks_universum:
            yield (
                f"{name} has no example of '{info.universum}', so no score here shows how well a "
                "head rejects such texts, and heads that never reject look best. Label a few to "
                "measure it."
            )
    for name, study in plan.experiment.studies.items():
        for tool in (
            tool for tool in study.external if len(tool.predictions) == 1 and not tool.folder
        ):
            yield (
                f"{tool.name} has only one file of predictions, so comparisons with it do not "
                "allow for chance in its training."
            )
        if plan.is_cross_validated(name) and (study.test_size or plan.experiment.test_size):
            yield (
                f"Study {name} tests on whole folds; test_size does not apply to cross-validation."
            )
        if study.unlabelled and not any(head_spec(head.name).self_trains for head in study.heads):
            yield f"Study {name} sets 'unlabelled', but none of its heads learns from such text."


def _method_notes(plan: Plan) -> Iterator[str]:
    lacking = (
        item for name in plan.experiment.studies for item in _substitutes(plan, name).items()
    )
    yield from sorted(f"In {baseline}, {what}." for baseline, what in lacking)
    for head, recipe in sorted({(c.head, c.recipe) for c in plan.cells if c.baseline != EXTERNAL}):
        for how in (how for name, how in head_spec(head).variants.items() if name == recipe):
            yield (
                f"Under the {recipe} recipe, {head} is our variant and not the paper's method: "
                f"{how}."
            )
    for cell, choice in plan.choices.items():
        if choice.settled:
            yield (
                f"In study {cell.study}, {choice.name} takes {variant_name(choice.settled)} "
                f"from the dev scores of {' and '.join(choice.sources)}."
            )


def _test_notes(plan: Plan) -> list[str]:
    studies: dict[str, dict[str, None]] = defaultdict(dict)
    for cell, entry in plan.firsts().items():
        if (clean := entry.evaluations[0]).size or clean.split != "test":
            whole = plan.datasets[cell.dataset].sentences[clean.split]
            part = f"a fixed sample of {clean.size:,} of its" if clean.size else "its"
            note = f"{cell.dataset} is scored on {part} {whole:,} {clean.split} sentences"
            studies[note][cell.study] = None
    return [f"{note} ({', '.join(names)})." for note, names in studies.items()]
