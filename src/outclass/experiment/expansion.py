"""One study's runs on one dataset."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from outclass.data.parser import PARSER
from outclass.errors import InputError
from outclass.experiment.choices import Choice
from outclass.experiment.plan import Axes, Entry, Plan
from outclass.experiment.pretrained import Pretrained
from outclass.experiment.runs import EvaluationSet, Run, RunSpec
from outclass.experiment.samples import Sample, Sampler
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import Setup, resolve
from outclass.methods.training import RecipeName
from outclass.robustness import choose


class Expansion:
    def __init__(self, plan: Plan, name: str, sampler: Sampler, encoder: Pretrained):
        self.plan, self.name, self.sampler, self.encoder = plan, name, sampler, encoder
        self.study, self.dataset = plan.experiment.studies[name], sampler.dataset
        self.skip = partial(plan.skip, name)
        self.evaluations = tuple(self._evaluations())

    def _evaluations(self) -> Iterator[EvaluationSet]:
        """The clean set comes first."""
        available = self.dataset.sentences[self.study.evaluate_on]
        limit = self.study.test_size or self.plan.experiment.test_size or available
        yield (clean := EvaluationSet(self.study.evaluate_on, limit if limit < available else None))
        own_sets = self.plan.own_sets[self.dataset.name]
        if self.study.robustness:
            suitable, refused = choose(self.study.robustness, self.dataset)
            for name, reason in refused.items():
                self.skip(f"{name} on {self.dataset.name}", reason)
            if twice := {one.name for one in suitable} & {one.name for one in own_sets}:
                raise InputError(
                    f"the test set '{min(twice)}' has a transformation's name. Rename it."
                )
            yield from (replace(clean, perturbation=one) for one in suitable)
        if clean.split == "test":
            yield from (EvaluationSet(own=one) for one in own_sets)

    def add_runs(self) -> None:
        if not self.dataset.sentences[self.study.evaluate_on]:
            self.skip(self.dataset.name, f"it has no {self.study.evaluate_on} sentences")
            return
        pairs, samples = list(self._pairs()), list(self.sampler.samples(self.study, self.skip))
        for (baseline, head), recipe, sample in product(pairs, self.study.recipe, samples):
            setups = self._setups(baseline, head, recipe, sample)
            for members in sorted({1, head.ensemble or self.study.ensemble}):
                variant = (baseline.variant, head.variant, f"ensemble={members}" * (members > 1))
                axes = Axes(
                    self.name,
                    self.dataset.name,
                    baseline.name,
                    head.name,
                    sample.size,
                    recipe,
                    self.encoder.name,
                    ", ".join(filter(None, variant)),
                    str(sample.entity_share or ""),
                )
                for partition, seed in product(sample.partitions, range(self.study.seeds)):
                    run = self.plan.include(self._run(setups, sample, partition, seed, members))
                    self.plan.entries.append(Entry(axes, partition, seed, run, self.evaluations))

    def _pairs(self) -> Iterator[tuple[Choice, Choice]]:
        """The baselines and heads that have a meaning together on this dataset."""
        for baseline in self.study.baselines:
            network = baseline_spec(baseline.name)
            if reason := network.objection(self.dataset):
                self.skip(f"{baseline.name} on {self.dataset.name}", reason)
                continue
            for head in self.study.heads:
                if head.baselines and baseline.name not in head.baselines:
                    continue
                if reason := head_spec(head.name).objection(network, self.dataset):
                    self.skip(f"{head.name} on {baseline.name} for {self.dataset.name}", reason)
                else:
                    yield baseline, head

    def _setups(
        self, baseline: Choice, head: Choice, recipe: RecipeName, sample: Sample
    ) -> list[Setup]:
        """The head's own, and then that of the head from which it is derived."""
        shared = self.plan.experiment.training.given() | self.study.training.given()
        source = head_spec(head.name).derived_from
        return [
            resolve(
                baseline.name,
                name,
                sample.sentences,
                recipe,
                baseline_options=baseline.options,
                head_options=options,
                training=shared | baseline.training | head.training,
            )
            for name, options in ((head.name, head.options), (source, {}))
            if name
        ]

    def _run(
        self, setups: list[Setup], sample: Sample, partition: int, seed: int, count: int
    ) -> Run:
        """One model, or an ensemble of ordinary runs that no other seed's ensemble shares."""
        setup, *source = setups
        if source:
            members = [self._run(source, sample, partition, seed, count)]
        else:
            seeds = range(seed * count, (seed + 1) * count) if count > 1 else ()
            members = [self._run(setups, sample, partition, own, 1) for own in seeds]
        lacks_parse = baseline_spec(setup.baseline.name).needs_parse and not self.dataset.parsed
        spec = RunSpec(
            data=self.dataset.digest,
            encoder=self.encoder.identity,
            setup=setup,
            sentences=sample.sentences,
            partition=partition,
            seed=seed,
            entity_share=sample.entity_share,
            hidden=tuple(sorted(self.study.hide or ())) or None,
            parser=PARSER if lacks_parse else None,
            members=tuple(member.key for member in members) or None,
        )
        keep_weights = self.study.keep_weights and not members
        return Run(
            spec, self.dataset.name, self.encoder, list(self.evaluations), keep_weights, members
        )
