"""Estimates a run's time and size, for planning, packing and the time left."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import median

from outclass.harness.experiment.plan import Plan
from outclass.harness.runs.kinds import Run, TrainedRun
from outclass.harness.runs.store import Store
from outclass.methods.registry import baseline_spec

START_SECONDS = 8.0  # Importing torch and transformers costs each job this.
DERIVING_SECONDS = 0.2
# This is about the default encoder's pace on one CPU core. Stored runs replace it with their own.
_SECONDS_PER_UNIT = 1.1e-3
_STEP = 3.0  # A training pass costs three forward passes.
_UPDATE = 4.0  # an optimiser step, in sentences' forward passes
_FROZEN = 0.2  # looking vectors up and a last layer, in millions of weights
_ROWS_PER_SENTENCE = {"token": 20, "span": 150, "example": 2, "text": 1}
_MEASURED_RUNS = 20


class Estimator:
    """Scales a count of forward passes by the pace of like runs in the store, if it has any."""

    def __init__(self, plan: Plan, store: Store, done: Iterable[Run]):
        self.plan = plan
        trained = (run for run in plan.runs.values() if isinstance(run, TrainedRun))
        self.frozen = Counter(_kind(run) for run in trained if run.spec.setup.training.freeze)
        timed: dict[tuple[str, ...], list[float]] = defaultdict(list)
        for run in (run for run in done if isinstance(run, TrainedRun)):
            # A record may come from another machine, so only runs stored here set the pace.
            if len(paces := timed[_kind(run)]) < _MEASURED_RUNS and (stored := store.open(run)):
                paces.append(stored.read("provenance")["train_seconds"] / self._training(run))
        self.paces = {kind: median(paces) for kind, paces in timed.items() if paces}
        self.pace = median(self.paces.values()) if self.paces else _SECONDS_PER_UNIT

    def seconds(self, run: TrainedRun, trains: bool = True) -> float:
        units = self._scored(run) * self._forward(run)
        if run.spec.setup.training.freeze:  # It has a share of the one pass through the encoder.
            read = self._scored(run) + run.spec.sentences + (run.spec.unlabelled or 0)
            units += read * run.encoder.million_weights / self.frozen[_kind(run)]
        units += self._training(run) if trains else 0
        return units * self.paces.get(_kind(run), self.pace)

    def megabytes(self, run: TrainedRun) -> float:
        rows = _ROWS_PER_SENTENCE[baseline_spec(run.spec.setup.baseline.name).unit]
        weights = 4 * run.encoder.million_weights + 70 if run.keep_weights else 0
        return 0.02 + self._scored(run) * rows * 40e-6 + weights

    def _scored(self, run: TrainedRun) -> int:
        sizes = self.plan.datasets[run.dataset].sentences
        fold = sizes["train"] // run.spec.folds if run.spec.folds else 0
        return sum(
            tested.own.sentences if tested.own else tested.size or sizes[tested.split] or fold
            for tested in run.evaluations
        )

    def _training(self, run: TrainedRun) -> float:
        training = run.spec.setup.training
        epoch = run.spec.sentences * (_STEP + _UPDATE / training.batch_size)
        options = run.spec.setup.head.options
        epoch *= 3 if options.get("grouped") else 1
        if training.select_on_dev:
            dev = self.plan.datasets[run.dataset].sentences["dev"]
            epoch += min(dev, training.dev_size or dev)
        if options.get("extra_epochs"):
            epoch *= 1 + options.get("pretraining", options.get("exposure", 0))
        if options.get("held_out"):  # It trains without them, and then again with them.
            epoch *= 2 - options["held_out"]
        passes = training.epochs * epoch + (run.spec.unlabelled or 0)
        return passes * self._forward(run)

    @staticmethod
    def _forward(run: TrainedRun) -> float:
        return _FROZEN if run.spec.setup.training.freeze else run.encoder.million_weights


def _kind(run: Run) -> tuple[str, ...]:
    setup = run.spec.setup
    return run.spec.data, run.spec.encoder, setup.baseline.name, str(setup.training.freeze)
