"""Adds one study's cells on one dataset to a plan, each with its runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from outclass.datasets.parser import PARSER
from outclass.encoders.pretrained import Pretrained
from outclass.harness.experiment.cell import Cell
from outclass.harness.experiment.plan import Entry
from outclass.harness.experiment.samples import Sample, Sampler
from outclass.harness.experiment.settling import settle
from outclass.harness.experiment.sweeps import Choice
from outclass.harness.robustness.choice import choose
from outclass.harness.runs.kinds import (
    EnsembleRun,
    EvaluationSet,
    RelabelledRun,
    Run,
    RunSpec,
    TrainedRun,
    TunedRun,
)
from outclass.harness.runs.store import Store
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import chooses_on_dev, resolve
from outclass.methods.training import RecipeName
from outclass.runtime.errors import InputError


class Expansion:
    """Crosses a study's methods with its samples of one dataset."""

    def __init__(self, sampler: Sampler, store: Store):
        self.sampler, self.plan, self.name, self.store = sampler, sampler.plan, sampler.name, store
        self.study, self.dataset = sampler.study, sampler.info
        self.skip = partial(self.plan.skip, self.name)
        self.evaluations = tuple(self._evaluations())

    def _evaluations(self) -> Iterator[EvaluationSet]:
        yield (clean := self.sampler.clean)
        own_sets = self.plan.own_sets[self.dataset.name]
        if self.study.robustness:
            suitable, refused = choose(self.study.robustness, self.dataset)
            for name, reason in refused.items():
                self.skip(f"{name} on {self.dataset.name}", reason)
            for name in {change.name for change in suitable} & {own.name for own in own_sets}:
                raise InputError(f"the test set '{name}' has a transformation's name. Rename it.")
            yield from (replace(clean, perturbation=change) for change in suitable)
        if clean.split == "test":
            yield from (EvaluationSet(own=own) for own in own_sets)

    def add_cells(self, encoders: Mapping[str, Pretrained], samples: list[Sample]) -> None:
        """Add a cell for each method, sample and encoder, which is given by its name in tables."""
        methods = list(self._methods())
        for encoder, (baseline, head, recipe), sample in product(encoders, methods, samples):
            cell = Cell(self.name, self.dataset.name, baseline.name, head.name, sample.size, recipe)
            cell = cell._replace(encoder=encoder, entity_share=str(sample.entity_share or ""))
            spec_of = partial(self._spec, encoders[encoder], baseline, head, recipe, sample)
            trials = list(map(spec_of, self._trials(head)))
            relabelled = spec_of(head) if head_spec(head.name).derived_from else None
            for size in sorted({1, head.ensemble or self.study.ensemble}):
                ensemble = {"ensemble": size} if size > 1 else {}
                variant = self.plan.name_variant(baseline.variant, head.variant, ensemble)
                for partition, seed in product(sample.partitions, self.study.seeds):
                    # An ensemble's members are ordinary runs, which no other seed's ensemble has.
                    seeds = range(seed * size, (seed + 1) * size)
                    members = [
                        self._trained(trials, encoders[encoder], partition, s) for s in seeds
                    ]
                    run = members[0]
                    if ensemble:
                        run = self._run(EnsembleRun, trials[0], partition, seed, members)
                    if relabelled:
                        run = self._run(RelabelledRun, relabelled, partition, seed, [run])
                    self._add(cell._replace(variant=variant), head, self.plan.include(run))

    def _add(self, cell: Cell, head: Choice, run: Run) -> None:
        """Add the runs to a cell for each decoder, so that those cells share them."""
        run.decoders.update(self.study.decoder)
        for decoded in (cell._replace(decoder=decoder) for decoder in self.study.decoder):
            self.plan.choices[decoded] = head
            entry = Entry(decoded, run.spec.partition, run.spec.seed, run, self.evaluations)
            self.plan.cells[decoded].append(entry)

    def _methods(self) -> Iterator[tuple[Choice, Choice, RecipeName]]:
        """Pair the baselines and heads that have a meaning together here, under each recipe."""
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
                    continue
                try:
                    settled = settle(head, self.plan, self.store)
                    yield from product([baseline], [settled], head.recipe or self.study.recipe)
                except InputError as error:  # A result must not make the whole file unreadable.
                    self.skip(head.name, str(error).removesuffix("."))

    def _trials(self, head: Choice) -> list[Choice]:
        """List what is trained for a head. One that trains nothing reads another head's scores."""
        source, tuning = head_spec(head.name).derived_from, self.study.tuning
        name, options = (source, {}) if source else (head.name, head.options)
        trials = tuning.trials_of(name) if tuning else [Choice(name)]
        return [replace(trial, options=options | trial.options) for trial in trials]

    def _spec(
        self,
        encoder: Pretrained,
        baseline: Choice,
        head: Choice,
        recipe: RecipeName,
        sample: Sample,
        trial: Choice,
    ) -> RunSpec:
        """Give the spec of all of a trial's runs, but for their partition and seed."""
        shared = self.plan.experiment.training.given() | self.study.training.given()
        setup = resolve(
            baseline.name,
            trial.name,
            sample.sentences,
            recipe,
            baseline_options=baseline.options,
            head_options=trial.options,
            training=shared | baseline.training | head.training | trial.training,
        )
        lacks_dev = chooses_on_dev(setup) and not self.dataset.sentences["dev"]
        needs_parser = baseline_spec(baseline.name).needs_parse and not self.dataset.parsed
        return self.sampler.spec(
            sample,
            setup,
            holds_out=bool(lacks_dev or setup.head.options.get("held_out")),
            encoder=encoder.identity,
            parser=PARSER if needs_parser else None,
            unlabelled=self.study.unlabelled if head_spec(trial.name).self_trains else None,
            waits_for=head.waits_for,
        )

    def _trained(self, specs: list[RunSpec], encoder: Pretrained, partition: int, seed: int) -> Run:
        """Give the one trial's run or, with tuning, the run that chooses among the trials."""
        parser = PARSER if baseline_spec(specs[0].setup.baseline.name).needs_parse else None
        own = {
            "encoder": encoder,
            "keep_weights": self.study.keep_weights,
            "test_set_parser": parser,
        }
        trials = [self._run(TrainedRun, spec, partition, seed, (), **own) for spec in specs]
        if not (dev := self.sampler.dev):
            return trials[0]
        for trial in trials:
            trial.evaluations.append(dev)
        spec = specs[0].model_copy(update={"chosen_on": dev.key})
        return self._run(TunedRun, spec, partition, seed, trials, dev=dev)

    def _run(
        self,
        kind: type[Run],
        spec: RunSpec,
        partition: int,
        seed: int,
        members: Sequence[Run] = (),
        **own: Any,
    ) -> Run:
        keys = tuple(member.key for member in members) or None
        spec = spec.model_copy(update={"partition": partition, "seed": seed, "members": keys})
        return kind(spec, self.dataset.name, [*self.evaluations], [*members], **own)
