"""Carry out a job's runs. One that fails is recorded, and the rest go on."""

import platform
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from outclass.datasets.dataset import Dataset
from outclass.datasets.partitions import EntityCounts
from outclass.datasets.storage import read_dataset
from outclass.encoders.pretrained import Pretrained, fetch
from outclass.files import digest, remove_drafts, write_json
from outclass.harness.runs import layout
from outclass.harness.runs.derive import derive, import_predictions
from outclass.harness.runs.inputs import RunData, perturbed_set
from outclass.harness.runs.kinds import (
    DerivedRun,
    EvaluationSet,
    ImportedRun,
    Run,
    TrainedRun,
    members_of,
)
from outclass.harness.runs.store import Failure, Need, Store, StoredRun
from outclass.harness.workflow.time_limit import runs_in_time
from outclass.harness.workflow.tracking import Tracker
from outclass.harness.workflow.work import Work
from outclass.methods.registry import head_spec, load_plugin
from outclass.metrics.measures import measure, score_subset
from outclass.runtime.decoders import DecoderName, redecide
from outclass.runtime.errors import DivergedError, InputError
from outclass.runtime.scores import Scores

if TYPE_CHECKING:
    from outclass.training.model import Model
    from outclass.training.steps import Fitted

_LIBRARIES = ("outclass", "torch", "transformers", "numpy", "scikit-learn")


def run_job(work: Work, manifest: Path, threads: int) -> None:
    job, store = work.jobs[manifest], Store()
    for plugin in work.plan.experiment.plugins:
        load_plugin(plugin)
    datasets, tracker, outcomes = lru_cache(maxsize=1)(read_dataset), Tracker(manifest, job), {}
    earlier = list(takewhile(manifest.__ne__, work.jobs))
    for run in runs_in_time(job, work.deadline, earlier):
        # The time limit may have left a member for later, and this run then waits with it.
        if job.rule == "derive" and _awaits_member(run, work.remaining.needs[run.key], store):
            continue
        try:
            with _exclusively(run, store):
                # Another process may have made the run since this one was planned.
                if need := store.need(run, scores=work.remaining.needs[run.key] != "measure"):
                    dataset = datasets(work.dataset_file(run))
                    complete(run, need, dataset, store, threads, tracker.within_run)
            outcomes[run.key] = "ok"
        except Exception as error:
            traceback.print_exc()
            failure, shared_note = _failure(error)
            store.fail(run, failure, shared_note)
            outcomes[run.key] = failure.status
        print(f"{run.name}: {outcomes[run.key]}", flush=True)
        tracker.run_ended()
    write_json(manifest, {run.key: outcomes.get(run.key, "missing") for run in job.runs})


def _awaits_member(run: Run, need: Need, store: Store) -> bool:
    lacking = (member for member in members_of(run) if store.need(member, scores=True))
    return need == "derive" and any(store.failure(each).status == "missing" for each in lacking)


@contextmanager
def _exclusively(run: Run, store: Store) -> Iterator[None]:
    """Another experiment, or a job that outlived its workflow, may be at the same run."""
    with FileLock(layout.LOCKS / run.key):
        remove_drafts(store.folder(run).parent)
        remove_drafts(layout.CHECKPOINTS)
        yield
        _checkpoint(run).unlink(missing_ok=True)


def _checkpoint(run: Run) -> Path:
    return layout.CHECKPOINTS / f"{run.key}.pt"


def complete(
    run: Run,
    need: Need,
    dataset: Dataset,
    store: Store,
    threads: int,
    progress: Callable[[float], None],
) -> None:
    """Do what the stored run lacks. Measuring again needs no model, and so no torch."""
    data = RunData(dataset, run.spec)
    with store.editing(run) as draft:
        if need == "measure":
            pass
        elif isinstance(run, ImportedRun):
            import_predictions(run, data, draft)
        elif isinstance(run, DerivedRun):
            derive(run, data, store, draft)
        elif isinstance(run, TrainedRun):
            from outclass.training.device import claim_card, tune_process
            from outclass.training.model import Model

            tune_process(threads)
            claim_card(layout.LOCKS)
            model = (
                _train(run, data, draft, progress) if need == "train" else Model.load(draft.model)
            )
            _predict(model, run, data, draft)
        scored = [evaluation for evaluation in run.evaluations if draft.scores(evaluation).exists()]
        metrics = {evaluation.key: _measure(run, data, draft, evaluation) for evaluation in scored}
        draft.write("metrics", draft.read("metrics") | metrics)


def _measure(
    run: Run, data: RunData, draft: StoredRun, evaluation: EvaluationSet
) -> dict[str, Any]:
    one_vs_all = not isinstance(run, ImportedRun) and head_spec(run.spec.setup.head.name).one_vs_all
    sentences, stored = data.sentences(evaluation), Scores.load(draft.scores(evaluation))

    def under(decoder: DecoderName) -> dict[str, Any]:
        scores = redecide(stored, decoder)
        measured = measure(data.dataset, sentences, scores, one_vs_all, data.hidden)
        if not evaluation.perturbation:
            return measured
        made, clean = perturbed_set(run.spec.data, evaluation), evaluation.clean
        before = redecide(Scores.load(draft.scores(clean)), decoder)
        return measured | {
            "clean": score_subset(data.dataset, data.gold(clean), before, data.origins(evaluation)),
            "engine": made.engine,
            "stand_ins": made.stand_ins,
            "resources": made.resources,
        }

    others = {decoder: under(decoder) for decoder in sorted(run.decoders - {"greedy"})}
    return under("greedy") | ({"decoders": others} if others else {})


def train_model(
    data: RunData,
    encoder: Pretrained,
    progress: Callable[[float], None],
    checkpoint: Path | None = None,
    vectors: Path = layout.VECTORS,
) -> "Fitted":
    """For a run of a study and for a model to keep alike."""
    from outclass.training.steps import fit

    return fit(
        data.spec.setup,
        fetch(encoder),
        data.learnable,
        data.sample,
        data.spec.torch_seed,
        progress,
        checkpoint,
        unlabelled=data.unlabelled,
        vectors=vectors / digest(encoder.identity),
    )


def _train(
    run: TrainedRun, data: RunData, draft: StoredRun, progress: Callable[[float], None]
) -> "Model":
    from outclass.training.device import describe

    spec, encoder, sample = run.spec, run.encoder, data.sample
    fitted = train_model(data, encoder, progress, _checkpoint(run))
    if run.keep_weights:
        fitted.model.remember(sample)
        fitted.model.save(draft.model)
    provenance = {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {name: version(name) for name in _LIBRARIES}
        | {"python": platform.python_version()},
        "device": describe(fitted.model.device, spec.setup.training.precision),
        "encoder": f"{encoder.name}@{encoder.revision}",
        "train_sentences": len(sample),
        "dev_sentences": fitted.dev_sentences,
        "train_seconds": fitted.seconds,
        "history": fitted.history,
        # The sets that are wanted now are scored again by the new model; others stay as they are.
        "predict_seconds": {
            key: seconds
            for key, seconds in draft.read("provenance").get("predict_seconds", {}).items()
            if key not in {evaluation.key for evaluation in run.evaluations}
        },
    }
    if spec.entity_share:
        provenance["entity_share_reached"] = EntityCounts(sample).share
    draft.write("provenance", provenance)
    return fitted.model


def _predict(model: "Model", run: TrainedRun, data: RunData, draft: StoredRun) -> None:
    provenance = draft.read("provenance")
    for evaluation in run.evaluations:
        if evaluation.key not in provenance["predict_seconds"]:
            start = time.perf_counter()
            scores = model.score(data.gold(evaluation, run.test_set_parser), geometry=True)
            provenance["predict_seconds"][evaluation.key] = time.perf_counter() - start
            draft.write_scores(evaluation, scores)
    draft.write("provenance", provenance)


def _failure(error: Exception) -> tuple[Failure, str]:
    """With a note for its record, which holds nothing of the data or the machine."""
    if isinstance(error, DivergedError):
        return Failure("diverged", str(error)), str(error)
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        note = "out of memory. Lower batch_size or max_length, or run fewer jobs on each card."
        return Failure("failed", note), note
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    cause = getattr(error, "strerror", None) or kind.removesuffix(": ") or "its input was refused"
    return Failure("failed", f"{kind}{error}"[:500]), f"{cause}. The job's log has the details."
