"""Carry out a bundle's runs. One that fails is recorded, and the rest go on."""

import platform
import time
import traceback
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from outclass.data.hiding import as_universum, hidden_labels, without
from outclass.data.imbalance import EntityCounts
from outclass.data.records import Dataset
from outclass.data.storage import read_dataset
from outclass.errors import DivergedError, InputError
from outclass.evaluation.measures import measure, score_subset
from outclass.evaluation.scores import Scores
from outclass.experiment.pretrained import fetch
from outclass.experiment.runs import Run
from outclass.experiment.store import Setback, Store, StoredRun
from outclass.files import write_json
from outclass.methods.registry import head_spec
from outclass.workflow import inputs
from outclass.workflow.bundles import Bundle
from outclass.workflow.derive import derive
from outclass.workflow.progress import Tracker
from outclass.workflow.work import progress_file

if TYPE_CHECKING:
    from outclass.training.model import Model

_LIBRARIES = ("outclass", "torch", "transformers", "numpy", "scikit-learn")


def run_bundle(bundle_file: Path, manifest: Path) -> None:
    bundle, store = Bundle.read(bundle_file), Store()
    tracker = Tracker(progress_file(bundle_file), bundle)
    datasets = lru_cache(maxsize=1)(read_dataset)
    outcomes = {}
    for job in bundle.jobs:
        run = job.run
        try:
            complete(run, datasets(job.dataset), store, bundle.threads, tracker.within_run)
            outcomes[run.key] = "ok"
        except Exception as error:
            traceback.print_exc()
            store.record(run, setback := _setback(error))
            outcomes[run.key] = setback.status
        print(f"{run.name}: {outcomes[run.key]}", flush=True)
        tracker.run_ended()
    write_json(manifest, outcomes)


def complete(
    run: Run, dataset: Dataset, store: Store, threads: int, progress: Callable[[float], None]
) -> None:
    """Do what the stored run lacks. Measuring again needs no model, and so no torch."""
    if (need := store.need(run)) is None:
        return
    hidden = hidden_labels(dataset, run.spec.hidden or ())
    with store.editing(run) as draft:
        if need == "derive":
            derive(run, store, draft)
        elif need != "measure":
            from outclass.training.device import tune_process
            from outclass.training.model import Model

            tune_process(threads)
            if need == "train":
                model = _train(run, without(dataset, hidden), draft, progress)
            else:
                model = Model.load(draft.model)
            _predict(model, run, dataset, hidden, draft)
        _measure(run, dataset, hidden, draft)


def _measure(run: Run, dataset: Dataset, hidden: Collection[str], draft: StoredRun) -> None:
    metrics, one_vs_all = draft.read("metrics"), head_spec(run.spec.setup.head.name).one_vs_all
    for evaluation in run.evaluations:
        gold = inputs.evaluation_sentences(dataset, run.spec.data, evaluation)
        scores = Scores.load(draft.scores(evaluation))
        metrics[evaluation.key] = measure(dataset, gold, scores, one_vs_all, hidden)
        if evaluation.perturbation:
            made = inputs.perturbed_set(run.spec.data, evaluation)
            clean = as_universum(dataset, inputs.split_sentences(dataset, evaluation), hidden)
            before = score_subset(
                dataset, clean, Scores.load(draft.scores(evaluation.clean)), made.origins
            )
            metrics[evaluation.key] |= {
                "clean": before,
                "engine": made.engine,
                "stand_ins": made.stand_ins,
                "resources": made.resources,
            }
    draft.write("metrics", metrics)


def _train(
    run: Run, dataset: Dataset, draft: StoredRun, progress: Callable[[float], None]
) -> "Model":
    from outclass.training.device import describe
    from outclass.training.fit import fit

    spec, encoder = run.spec, inputs.as_fetched(run.encoder)
    sample = inputs.training_sample(dataset, spec)
    fitted = fit(spec.setup, fetch(encoder), dataset, sample, spec.torch_seed, progress)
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
        "predict_seconds": {},
    }
    if spec.entity_share:
        provenance["entity_share_reached"] = EntityCounts(sample).share
    draft.write("provenance", provenance)
    return fitted.model


def _predict(
    model: "Model", run: Run, dataset: Dataset, hidden: Collection[str], draft: StoredRun
) -> None:
    provenance = draft.read("provenance")
    for evaluation in run.evaluations:
        if evaluation.key not in provenance["predict_seconds"]:
            start = time.perf_counter()
            sentences = inputs.evaluation_sentences(
                dataset, run.spec.data, evaluation, run.test_set_parser
            )
            scores = model.score(as_universum(dataset, sentences, hidden), geometry=True)
            provenance["predict_seconds"][evaluation.key] = time.perf_counter() - start
            draft.write_scores(evaluation, scores)
    draft.write("provenance", provenance)


def _setback(error: Exception) -> Setback:
    if isinstance(error, DivergedError):
        return Setback("diverged", str(error))
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return Setback("failed", f"{kind}{error}"[:500])
