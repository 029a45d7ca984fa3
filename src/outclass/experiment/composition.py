"""How a cell's run is put together: derived from an ensemble of tuned runs of plain ones."""

from dataclasses import dataclass, replace

from outclass.data.datasets import DatasetInfo
from outclass.data.parser import PARSER
from outclass.experiment.choices import Choice
from outclass.experiment.samples import Sample
from outclass.experiment.schema import Study
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.setup import Setup, resolve
from outclass.methods.training import RecipeName
from outclass.runs.kinds import EvaluationSet, Run, RunSpec
from outclass.runs.pretrained import Pretrained


@dataclass(frozen=True)
class Conditions:
    """What all of a study's runs on one dataset share."""

    study: Study
    dataset: DatasetInfo
    encoder: Pretrained
    evaluations: tuple[EvaluationSet, ...]
    training: dict[str, object]
    folds: int | None
    held_for_dev: int | None


class Composer:
    def __init__(
        self, shared: Conditions, baseline: Choice, head: Choice, recipe: RecipeName, sample: Sample
    ):
        self.shared, self.sample = shared, sample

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
        lacks_parse = baseline_spec(baseline.name).needs_parse and not shared.dataset.parsed
        self.parser = PARSER if lacks_parse else None

    def run(self, partition: int, seed: int, ensemble: int) -> Run:
        """An ensemble's members are ordinary runs, which no other seed's ensemble shares."""
        seeds = range(seed * ensemble, (seed + 1) * ensemble)
        members = [self._tuned(partition, own) for own in seeds]
        run = self._of(self.trials[0], partition, seed, members) if ensemble > 1 else members[0]
        return self._of(self.derived, partition, seed, [run]) if self.derived else run

    def _tuned(self, partition: int, seed: int) -> Run:
        trials = [self._of(setup, partition, seed, []) for setup in self.trials]
        if not (tuning := self.shared.study.tuning):
            return trials[0]
        dev = EvaluationSet("dev", tuning.dev_size, for_choosing=True)
        for trial in trials:
            trial.evaluations.append(dev)
        return replace(self._of(self.trials[0], partition, seed, trials, dev.key), choice=dev)

    def _of(
        self,
        setup: Setup,
        partition: int,
        seed: int,
        members: list[Run],
        chosen_on: str | None = None,
    ) -> Run:
        shared = self.shared
        spec = RunSpec(
            data=shared.dataset.digest,
            encoder=shared.encoder.identity,
            setup=setup,
            sentences=self.sample.sentences,
            partition=partition,
            seed=seed,
            entity_share=self.sample.entity_share,
            folds=shared.folds,
            held_for_dev=shared.held_for_dev,
            chosen_on=chosen_on,
            hidden=tuple(sorted(shared.study.hide or ())) or None,
            parser=self.parser,
            members=tuple(member.key for member in members) or None,
        )
        keep_weights = shared.study.keep_weights and not members
        return Run(
            spec,
            shared.dataset.name,
            shared.encoder,
            list(shared.evaluations),
            keep_weights,
            members,
        )
