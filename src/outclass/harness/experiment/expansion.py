"""One study's runs on one dataset, each put together from the runs that it derives from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, product
from typing import TypedDict

from outclass.datasets.parser import PARSER
from outclass.datasets.spec import DatasetInfo
from outclass.encoders.pretrained import Pretrained
from outclass.files import text_sha256
from outclass.harness.experiment.cell import EXTERNAL, Cell
from outclass.harness.experiment.plan import Entry, Plan
from outclass.harness.experiment.samples import Sample, Sampler
from outclass.harness.experiment.schema import External, Study
from outclass.harness.experiment.settling import settle
from outclass.harness.experiment.sweeps import Choice
from outclass.harness.robustness import choose
from outclass.harness.runs.kinds import (
    EnsembleRun,
    EvaluationSet,
    ImportedRun,
    RelabelledRun,
    Run,
    RunSpec,
    TrainedRun,
    TunedRun,
)
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import Method, Setup, resolve
from outclass.methods.training import RecipeName, Training
from outclass.runtime.errors import InputError


@dataclass(frozen=True)
class Conditions:
    """What all of a study's runs on one dataset share."""

    study: Study
    dataset: DatasetInfo
    evaluations: tuple[EvaluationSet, ...]
    training: dict[str, object]
    folds: int | None
    held_for_dev: int | None


class _RunFields(TypedDict):
    spec: RunSpec
    dataset: str
    evaluations: list[EvaluationSet]


class Composer:
    def __init__(
        self,
        shared: Conditions,
        encoder: Pretrained,
        baseline: Choice,
        head: Choice,
        recipe: RecipeName,
        sample: Sample,
    ):
        self.shared, self.encoder, self.sample = shared, encoder, sample
        self.waits_for = head.waits_for

        def setup(name: str, options: dict[str, object], training: dict[str, object]) -> Setup:
            return resolve(
                baseline.name,
                name,
                sample.sentences,
                recipe,
                baseline_options=baseline.options,
                head_options=options,
                training=shared.training | baseline.training | head.training | training,
            )

        source, tuning = head_spec(head.name).derived_from, shared.study.tuning
        self.derived = setup(head.name, head.options, {}) if source else None
        trained, options = (source, {}) if source else (head.name, head.options)
        if tuning and head_spec(trained).full_batch and trained not in tuning.spaces:
            raise InputError(
                f"{trained} has no learning rate to try. List tuning.spaces.{trained}."
            )
        trials = tuning.trials_of(trained) if tuning else [Choice(trained)]
        self.trials = [setup(trained, options | one.options, one.training) for one in trials]
        self.parser = PARSER if baseline_spec(baseline.name).needs_parse else None

    def run(self, partition: int, seed: int, ensemble: int) -> Run:
        """An ensemble's members are ordinary runs, which no other seed's ensemble shares."""
        seeds = range(seed * ensemble, (seed + 1) * ensemble)
        members = [self._tuned(partition, own) for own in seeds]
        run = members[0]
        if ensemble > 1:
            fields = self._fields(self.trials[0], partition, seed, members)
            run = EnsembleRun(**fields, members=members)
        if self.derived:
            run = RelabelledRun(**self._fields(self.derived, partition, seed, [run]), members=[run])
        return run

    def _tuned(self, partition: int, seed: int) -> Run:
        trials: list[Run] = [
            TrainedRun(
                **self._fields(setup, partition, seed),
                encoder=self.encoder,
                keep_weights=self.shared.study.keep_weights,
                test_set_parser=self.parser,
            )
            for setup in self.trials
        ]
        if not (tuning := self.shared.study.tuning):
            return trials[0]
        dev = EvaluationSet("dev", tuning.dev_size, for_choosing=True)
        for trial in trials:
            trial.evaluations.append(dev)
        fields = self._fields(self.trials[0], partition, seed, trials, dev.key)
        return TunedRun(**fields, members=trials, dev=dev)

    def _fields(
        self,
        setup: Setup,
        partition: int,
        seed: int,
        members: Sequence[Run] = (),
        chosen_on: str | None = None,
    ) -> _RunFields:
        shared = self.shared
        uses_dev = setup.training.select_on_dev or head_spec(setup.head.name).calibrates_on_dev
        lacks_dev = uses_dev and not shared.dataset.sentences["dev"]
        holds_out = bool(shared.held_for_dev or lacks_dev or setup.head.options.get("held_out"))
        spec = RunSpec(
            data=shared.dataset.digest,
            encoder=self.encoder.identity,
            setup=setup,
            sentences=self.sample.sentences,
            partition=partition,
            seed=seed,
            entity_share=self.sample.entity_share,
            folds=shared.folds,
            held_for_dev=shared.held_for_dev,
            copies=shared.dataset.copies_behind(shared.folds, holds_out),
            chosen_on=chosen_on,
            hidden=tuple(sorted(shared.study.hide or ())) or None,
            parser=None if shared.dataset.parsed else self.parser,
            unlabelled=shared.study.unlabelled if head_spec(setup.head.name).self_trains else None,
            members=tuple(member.key for member in members) or None,
            waits_for=self.waits_for,
        )
        return {"spec": spec, "dataset": shared.dataset.name, "evaluations": [*shared.evaluations]}


class Expansion:
    def __init__(self, plan: Plan, name: str, sampler: Sampler, encoders: Mapping[str, Pretrained]):
        self.plan, self.name, self.sampler, self.encoders = plan, name, sampler, encoders
        self.study, self.dataset = plan.experiment.studies[name], sampler.dataset
        self.skip = partial(plan.skip, name)
        self.folds = sampler.folds(self.study)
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
        if not self.folds and not self.dataset.sentences[self.study.evaluate_on]:
            self.skip(self.dataset.name, f"it has no {self.study.evaluate_on} sentences")
            return
        pairs = list(self._pairs())
        samples = self.sampler.samples(self.study, self.skip, self.plan.sample_records)
        training = self.plan.experiment.training.given() | self.study.training.given()
        held = self.sampler.held_for_dev(self.study)
        shared = Conditions(self.study, self.dataset, self.evaluations, training, self.folds, held)
        methods = [(b, h, recipe) for b, h in pairs for recipe in h.recipe or self.study.recipe]
        for encoder, (baseline, head, recipe), sample in product(self.encoders, methods, samples):
            composer = Composer(shared, self.encoders[encoder], baseline, head, recipe, sample)
            for members in sorted({1, head.ensemble or self.study.ensemble}):
                ensemble = {"ensemble": members} if members > 1 else {}
                cell = Cell(
                    study=self.name,
                    dataset=self.dataset.name,
                    baseline=baseline.name,
                    head=head.name,
                    size=sample.size,
                    recipe=recipe,
                    encoder=encoder,
                    variant=self.plan.name_variant(baseline.variant, head.variant, ensemble),
                    entity_share=str(sample.entity_share or ""),
                )
                runs = {
                    repeat: self.plan.include(composer.run(*repeat, members))
                    for repeat in product(sample.partitions, self.study.seeds)
                }
                for decoder, (repeat, run) in product(self.study.decoder, runs.items()):
                    run.decoders.add(decoder)
                    decoded = cell._replace(decoder=decoder)
                    self.plan.choices[decoded] = head
                    self.plan.entries.append(Entry(decoded, *repeat, run, self.evaluations))
        for tool in self.study.external:
            if (tool.dataset or self.study.datasets[0]) == self.dataset.name:
                self._add_external(tool)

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
                    continue
                try:
                    yield baseline, settle(head, self.plan, self.sampler.store)
                except InputError as error:  # a result must not make the whole file unreadable
                    self.skip(head.name, str(error).removesuffix("."))

    def _add_external(self, tool: External) -> None:
        partitions, clean = self.sampler.partitions(self.study), self.evaluations[0]
        if len(tool.predictions) not in (1, len(partitions)):
            raise InputError(
                f"give {tool.name} one file, or one for each of the {len(partitions)} partitions."
            )
        size = tool.size or self.study.sizes[-1]
        cell = Cell(self.name, self.dataset.name, EXTERNAL, tool.name, str(size))
        # One file is one run, except that each fold scores its own part of it.
        count = len(partitions) if self.folds else len(tool.predictions)
        tested = set(self.sampler.tested(self.study))
        for partition, path in zip(partitions[:count], cycle(tool.predictions)):
            if partition not in tested:
                continue
            setup = Setup(
                baseline=Method(name=EXTERNAL, version=1, options={}),
                head=Method(name=tool.name, version=1, options={}, source=text_sha256(path)),
                training=Training(),
            )
            spec = RunSpec(
                data=self.dataset.digest,
                encoder="",
                setup=setup,
                sentences=self.dataset.sentences["train"] if size == "all" else size,
                partition=partition,
                seed=0,
                folds=self.folds,
                copies=self.dataset.copies_behind(self.folds),
                hidden=tuple(sorted(self.study.hide or ())) or None,
            )
            run = self.plan.include(
                ImportedRun(
                    spec=spec, dataset=self.dataset.name, evaluations=[clean], predictions=path
                )
            )
            seeds = self.study.seeds if count > 1 else self.study.seeds[:1]
            self.plan.entries += [Entry(cell, partition, seed, run, (clean,)) for seed in seeds]
