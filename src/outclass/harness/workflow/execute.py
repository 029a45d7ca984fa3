"""Carries out a job's runs: trains, scores, measures and stores each. A failure stops no other."""

import platform
import time
import traceback
from collections.abc import Callable
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from outclass.datasets.partitions import EntityCounts
from outclass.datasets.storage import read_dataset
from outclass.encoders.pretrained import fetch
from outclass.files import digest, write_json
from outclass.harness.runs import layout
from outclass.harness.runs.derive import derive, import_predictions
from outclass.harness.runs.edits import require_as_planned
from outclass.harness.runs.inputs import RunData, perturbed_set
from outclass.harness.runs.kinds import EvaluationSet, ImportedRun, Run, TrainedRun
from outclass.harness.runs.records import now
from outclass.harness.runs.store import Need, Store, StoredRun
from outclass.harness.workflow.jobs import Job
from outclass.harness.workflow.progress import runs_in_time
from outclass.harness.workflow.schedule import Schedule
from outclass.methods.registry import head_spec, load_plugin
from outclass.metrics.measures import measure, score_subset
from outclass.runtime.decoders import redecide
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import DecoderName

if TYPE_CHECKING:
    from outclass.training.model import Model

_LIBRARIES = ("outclass", "torch", "transformers", "numpy", "scikit-learn")
_Progress = Callable[[float], None]


def run_job(schedule: Schedule, job: Job, threads: int) -> None:
    plan, store, datasets = schedule.plan, Store(), lru_cache(maxsize=1)(read_dataset)
    for plugin in plan.experiment.plugins:
        load_plugin(plugin)
    if job.rule == "train":
        from outclass.training.device import claim_card, tune_process

        tune_process(threads)
        claim_card(layout.LOCKS)
    statuses = dict.fromkeys((run.key for run in job.runs), "missing")
    earlier = schedule.pending[: job.position]
    for run, progress in runs_in_time(job, schedule.deadline, earlier):
        planned = schedule.remaining.needs.get(run.key, "measure")
        if planned == "derive" and any(_is_left_for_later(member, store) for member in run.members):
            continue
        try:
            # Another experiment, or a job that outlived its workflow, may be at the same run.
            with FileLock(layout.LOCKS / run.key):
                store.refresh(run)
                if need := store.need(run, scores=planned != "measure"):
                    file = layout.dataset_file(plan.datasets[run.dataset], run.spec.parser)
                    _complete(run, need, RunData(datasets(file), run.spec), store, progress)
                layout.checkpoint_file(run).unlink(missing_ok=True)
            statuses[run.key] = "ok"
        except Exception as error:
            traceback.print_exc()
            statuses[run.key] = store.fail(run, error).status
        print(f"{run.name}: {statuses[run.key]}", flush=True)
    write_json(job.manifest, statuses)


def _is_left_for_later(run: Run, store: Store) -> bool:
    return bool(store.need(run, scores=True)) and store.failure(run).status == "missing"


def _complete(run: Run, need: Need, data: RunData, store: Store, progress: _Progress) -> None:
    """Do what the stored run lacks. The store then adds its records."""
    if need != "measure":
        require_as_planned(run)
    with store.editing(run) as draft:
        if need == "derive" and isinstance(run, ImportedRun):
            import_predictions(run, data, draft)
        elif need == "derive":
            derive(run, data, store, draft)
        elif need != "measure" and isinstance(run, TrainedRun):
            from outclass.training.model import Model

            trains = need == "train"
            model = _train(run, data, draft, progress) if trains else Model.load(draft.model)
            _predict(model, run, data, draft)
        scored = [tested for tested in run.evaluations if draft.scores(tested).exists()]
        metrics = {tested.key: _measure(run, data, draft, tested) for tested in scored}
        draft.write("metrics", draft.read("metrics") | metrics)


def _train(run: TrainedRun, data: RunData, draft: StoredRun, progress: _Progress) -> "Model":
    from outclass.training.device import describe
    from outclass.training.steps import fit

    spec, encoder, sample = run.spec, run.encoder, data.sample
    fitted = fit(
        spec.setup,
        fetch(encoder),
        data.learnable,
        sample,
        spec.torch_seed,
        progress,
        layout.checkpoint_file(run),
        unlabelled=data.unlabelled,
        vectors=layout.VECTORS / digest(encoder.identity),
    )
    if run.keep_weights:
        fitted.model.record_training_texts(sample)
        fitted.model.save(draft.model)
    # The new model scores the sets that are wanted now, and the others stay as they are.
    scored = draft.read("provenance").get("predict_seconds", {})
    wanted = {tested.key for tested in run.evaluations}
    provenance = {
        "finished": now(),
        "versions": {name: version(name) for name in _LIBRARIES}
        | {"python": platform.python_version()},
        "device": describe(fitted.model.device, fitted.model.precision),
        "precision": fitted.model.precision,
        "encoder": f"{encoder.name}@{encoder.revision}",
        "train_sentences": len(sample),
        "dev_sentences": fitted.dev_sentences,
        "train_seconds": fitted.seconds,
        "history": fitted.history,
        "predict_seconds": {key: seconds for key, seconds in scored.items() if key not in wanted},
    }
    if spec.entity_share:
        provenance["entity_share_reached"] = EntityCounts(sample).share
    draft.write("provenance", provenance)
    return fitted.model


def _predict(model: "Model", run: TrainedRun, data: RunData, draft: StoredRun) -> None:
    provenance = draft.read("provenance")
    for tested in run.evaluations:
        if tested.key not in provenance["predict_seconds"]:
            start = time.perf_counter()
            scores = model.score(data.gold(tested, run.test_set_parser), geometry=True)
            provenance["predict_seconds"][tested.key] = time.perf_counter() - start
            draft.write_scores(tested, scores)
    draft.write("provenance", provenance)


def _measure(run: Run, data: RunData, draft: StoredRun, tested: EvaluationSet) -> dict[str, Any]:
    one_vs_all = not isinstance(run, ImportedRun) and head_spec(run.spec.setup.head.name).one_vs_all
    sentences, stored = data.sentences(tested), Scores.load(draft.scores(tested))

    def under(decoder: DecoderName) -> dict[str, Any]:
        scores = redecide(stored, decoder)
        measured = measure(data.dataset, sentences, scores, one_vs_all, data.hidden)
        if not tested.perturbation:
            return measured
        made, clean = perturbed_set(run.spec.data, tested), tested.clean
        before = redecide(Scores.load(draft.scores(clean)), decoder)
        return measured | {
            "clean": score_subset(data.dataset, data.gold(clean), before, data.origins(tested)),
            "engine": made.engine,
            "stand_ins": made.stand_ins,
            "resources": made.resources,
        }

    others = {decoder: under(decoder) for decoder in sorted(run.decoders - {"greedy"})}
    return under("greedy") | ({"decoders": others} if others else {})
