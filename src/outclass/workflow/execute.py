"""Carry out a bundle's runs. One that fails is recorded, and the rest go on."""

import platform
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from outclass.data.imbalance import EntityCounts
from outclass.data.records import Dataset
from outclass.data.storage import read_dataset
from outclass.errors import DivergedError, InputError
from outclass.files import remove_drafts, write_json
from outclass.methods.plugins import load_plugin
from outclass.methods.registry import head_spec
from outclass.runs import layout
from outclass.runs.inputs import RunData, as_fetched, perturbed_set
from outclass.runs.kinds import Run
from outclass.runs.pretrained import fetch
from outclass.runs.store import Setback, Store, StoredRun
from outclass.scoring.measures import measure, score_subset
from outclass.scoring.scores import Scores
from outclass.workflow.bundles import Bundle
from outclass.workflow.derive import derive
from outclass.workflow.external import store_external
from outclass.workflow.progress import Tracker
from outclass.workflow.work import progress_file

if TYPE_CHECKING:
    from outclass.training.model import Model

_LIBRARIES = ("outclass", "torch", "transformers", "numpy", "scikit-learn")


def run_bundle(bundle_file: Path, manifest: Path) -> None:
    bundle, store = Bundle.read(bundle_file), Store()
    for plugin in bundle.plugins:
        load_plugin(plugin)
    tracker = Tracker(progress_file(bundle_file), bundle)
    datasets = lru_cache(maxsize=1)(read_dataset)
    outcomes = {}
    for job in bundle.jobs:
        run = job.run
        try:
            with _exclusively(run, store):
                complete(run, datasets(job.dataset), store, bundle.threads, tracker.within_run)
            outcomes[run.key] = "ok"
        except Exception as error:
            traceback.print_exc()
            store.record(run, setback := _setback(error))
            outcomes[run.key] = setback.status
        print(f"{run.name}: {outcomes[run.key]}", flush=True)
        tracker.run_ended()
    write_json(manifest, outcomes)


@contextmanager
def _exclusively(run: Run, store: Store) -> Iterator[None]:
    """Another experiment, or a job that outlived its workflow, may be at the same run."""
    with FileLock(layout.LOCKS / run.key):
        remove_drafts(store.folder(run))
        remove_drafts(_checkpoint(run))
        yield
        _checkpoint(run).unlink(missing_ok=True)


def _checkpoint(run: Run) -> Path:
    return layout.CHECKPOINTS / f"{run.key}.safetensors"


def complete(
    run: Run, dataset: Dataset, store: Store, threads: int, progress: Callable[[float], None]
) -> None:
    """Do what the stored run lacks. Measuring again needs no model, and so no torch."""
    if (need := store.need(run)) is None:
        return
    data = RunData(dataset, run.spec)
    with store.editing(run) as draft:
        if need == "derive" and run.predictions:
            store_external(run, data, draft)
        elif need == "derive":
            derive(run, data, store, draft)
        elif need != "measure":
            from outclass.training.device import share_cards, tune_process
            from outclass.training.model import Model

            tune_process(threads)
            share_cards(layout.LOCKS)
            model = (
                _train(run, data, draft, progress) if need == "train" else Model.load(draft.model)
            )
            _predict(model, run, data, draft)
        _measure(run, data, draft)


def _measure(run: Run, data: RunData, draft: StoredRun) -> None:
    metrics = draft.read("metrics")
    one_vs_all = not run.predictions and head_spec(run.spec.setup.head.name).one_vs_all
    for evaluation in run.evaluations:
        sentences, scores = data.sentences(evaluation), Scores.load(draft.scores(evaluation))
        metrics[evaluation.key] = measure(data.dataset, sentences, scores, one_vs_all, data.hidden)
        if evaluation.perturbation:
            made, clean = perturbed_set(run.spec.data, evaluation), evaluation.clean
            before = Scores.load(draft.scores(clean))
            metrics[evaluation.key] |= {
                "clean": score_subset(
                    data.dataset, data.gold(clean), before, data.origins(evaluation)
                ),
                "engine": made.engine,
                "stand_ins": made.stand_ins,
                "resources": made.resources,
            }
    draft.write("metrics", metrics)


def _train(run: Run, data: RunData, draft: StoredRun, progress: Callable[[float], None]) -> "Model":
    from outclass.training.device import describe
    from outclass.training.fit import fit

    spec, encoder = run.spec, as_fetched(run.encoder)
    sample = data.sample()
    fitted = fit(
        spec.setup,
        fetch(encoder),
        data.learnable,
        sample,
        spec.torch_seed,
        progress,
        _checkpoint(run),
    )
    if run.keep_weights:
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


def _predict(model: "Model", run: Run, data: RunData, draft: StoredRun) -> None:
    provenance = draft.read("provenance")
    for evaluation in run.evaluations:
        if evaluation.key not in provenance["predict_seconds"]:
            start = time.perf_counter()
            scores = model.score(data.gold(evaluation, run.test_set_parser), geometry=True)
            provenance["predict_seconds"][evaluation.key] = time.perf_counter() - start
            draft.write_scores(evaluation, scores)
    draft.write("provenance", provenance)


def _setback(error: Exception) -> Setback:
    if isinstance(error, DivergedError):
        return Setback("diverged", str(error))
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        advice = "Lower batch_size or max_length, or run fewer jobs on each card."
        return Setback("failed", f"out of memory. {advice}")
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return Setback("failed", f"{kind}{error}"[:500])
