"""From an experiment file to its plan. Nothing is downloaded, trained or written."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

from outclass.data.datasets import DatasetInfo, describe_dataset
from outclass.errors import InputError, suggest
from outclass.experiment.choices import Choice
from outclass.experiment.plan import Axes, Entry, Plan
from outclass.experiment.pretrained import Pretrained, identify
from outclass.experiment.runs import EvaluationSet, Run, RunSpec
from outclass.experiment.schema import Experiment, Study
from outclass.experiment.yaml_file import YamlFile
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import resolve

MOST_RUNS = 200_000


def read_plan(path: Path) -> Plan:
    file = YamlFile(path)
    experiment = file.validate(Experiment)
    if (asked := sum(map(_count, experiment.studies.values()))) > MOST_RUNS:
        message = f"the grid has {asked:,} runs; the limit is {MOST_RUNS:,}. Split the experiment."
        raise file.error(message, ["studies"])

    plan, encoder = Plan(experiment), cache(identify)
    for name, study in experiment.studies.items():
        for dataset in study.datasets:
            if dataset not in experiment.datasets:
                advice = suggest(dataset, experiment.datasets)
                message = f"'{dataset}' is not listed under the file's own 'datasets'. {advice}"
                raise file.error(message, ["studies", name, "datasets"])
            options = experiment.datasets[dataset]
            if dataset not in plan.datasets:
                try:
                    plan.datasets[dataset] = describe_dataset(dataset, options)
                except InputError as error:
                    raise file.error(str(error), ["datasets", dataset]) from None
            chosen = encoder(study.encoder or options.encoder or experiment.encoder)
            _expand(plan, name, plan.datasets[dataset], chosen)
    if not plan.runs:
        reasons = "".join(f"\n  {one.what}: {one.reason}" for one in plan.skipped)
        raise file.error(f"nothing can run.{reasons}", ["studies"])
    return plan


def _count(study: Study) -> int:
    axes = (study.datasets, study.baselines, study.heads, study.recipe, study.sizes)
    return math.prod(map(len, axes)) * study.partitions * study.seeds


def _expand(plan: Plan, name: str, dataset: DatasetInfo, encoder: Pretrained) -> None:
    study = plan.experiment.studies[name]
    if not (available := dataset.sentences[study.evaluate_on]):
        plan.skip(name, dataset.name, f"it has no {study.evaluate_on} sentences")
        return
    limit = study.test_size or plan.experiment.test_size or available
    evaluations = (EvaluationSet(study.evaluate_on, limit if limit < available else None),)
    training = plan.experiment.training.given() | study.training.given()

    pairs, sizes = list(_pairs(plan, name, dataset)), list(_sizes(plan, name, dataset))
    for (baseline, head), recipe, (size, sentences) in product(pairs, study.recipe, sizes):
        setup = resolve(
            baseline.name,
            head.name,
            sentences,
            recipe,
            baseline_options=baseline.options,
            head_options=head.options,
            training=training | baseline.training | head.training,
        )
        variant = ", ".join(filter(None, (baseline.variant, head.variant)))
        axes = Axes(
            name, dataset.name, baseline.name, head.name, size, recipe, encoder.name, variant
        )
        for partition, seed in product(range(study.partitions), range(study.seeds)):
            spec = RunSpec(
                data=dataset.digest,
                encoder=encoder.identity,
                setup=setup,
                sentences=sentences,
                partition=partition,
                seed=seed,
            )
            run = Run(spec, dataset.name, encoder, list(evaluations), study.keep_weights)
            plan.entries.append(Entry(axes, partition, seed, plan.include(run), evaluations))


def _pairs(plan: Plan, name: str, dataset: DatasetInfo) -> Iterator[tuple[Choice, Choice]]:
    """The baselines and heads that have a meaning together on this dataset."""
    study = plan.experiment.studies[name]
    for baseline in study.baselines:
        network = baseline_spec(baseline.name)
        if reason := network.objection(dataset):
            plan.skip(name, f"{baseline.name} on {dataset.name}", reason)
            continue
        for head in study.heads:
            if reason := head_spec(head.name).objection(network, dataset):
                plan.skip(name, f"{head.name} on {baseline.name} for {dataset.name}", reason)
            else:
                yield baseline, head


def _sizes(plan: Plan, name: str, dataset: DatasetInfo) -> Iterator[tuple[str, int]]:
    available = dataset.sentences["train"]
    for size in plan.experiment.studies[name].sizes:
        if size == "all" or size <= available:
            yield str(size), available if size == "all" else size
        else:
            reason = f"it has only {available:,} training sentences"
            plan.skip(name, f"size {size} of {dataset.name}", reason)
