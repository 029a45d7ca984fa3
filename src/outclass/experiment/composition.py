"""How a cell's run is put together: derived from an ensemble of tuned runs of plain ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from outclass.data.datasets import DatasetInfo
from outclass.data.parser import PARSER
from outclass.experiment.samples import Sample
from outclass.experiment.schema import Study
from outclass.experiment.sweeps import Choice
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import Setup, resolve
from outclass.methods.training import RecipeName
from outclass.runs.kinds import (
    EnsembleRun,
    EvaluationSet,
    RelabelledRun,
    Run,
    RunSpec,
    TrainedRun,
    TunedRun,
)
from outclass.runs.pretrained import Pretrained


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
            chosen_on=chosen_on,
            hidden=tuple(sorted(shared.study.hide or ())) or None,
            parser=None if shared.dataset.parsed else self.parser,
            members=tuple(member.key for member in members) or None,
        )
        return {"spec": spec, "dataset": shared.dataset.name, "evaluations": [*shared.evaluations]}
