"""Runs that train nothing: their scores come from other runs, or from another tool."""

import time
from typing import Any

from outclass.errors import InputError
from outclass.methods.registry import head_spec
from outclass.runs.inputs import RunData
from outclass.runs.kinds import Run
from outclass.runs.store import Store, StoredRun
from outclass.scoring.metrics import main_metric
from outclass.scoring.scores import Scores, average


def derive(run: Run, data: RunData, store: Store, draft: StoredRun) -> None:
    """The best trial of a tuned run, an ensemble, or a derived head."""
    finished = {}
    for number, member in enumerate(run.members):
        if not store.need(member) and (stored := store.open(member)):
            finished[number] = stored
        elif not run.choice or store.setback(member).status != "diverged":  # then it just loses
            raise InputError(f"it needs {member.name}: {store.setback(member).note}")
    if not (members := list(finished.values())):
        raise InputError(f"every trial diverged: {store.setback(run.members[0]).note}")
    spent = sum(member.read("provenance")["train_seconds"] for member in members)
    tuning: dict[str, Any] = {}
    if run.choice:
        members, tuning = _choose(run, data, finished)
    made = [member.read("provenance") for member in members]
    provenance: dict[str, Any] = made[0] | tuning | {"train_seconds": spent}
    provenance["predict_seconds"] = draft.read("provenance").get("predict_seconds", {})
    head = head_spec(run.spec.setup.head.name)
    for evaluation in run.evaluations:
        start = time.perf_counter()
        scores = [Scores.load(member.scores(evaluation)) for member in members]
        if head.derived_from:
            draft.write_scores(evaluation, head.load()(*scores))
        else:
            draft.write_scores(evaluation, scores[0] if run.choice else average(scores))
        theirs = sum(one["predict_seconds"][evaluation.key] for one in made)
        provenance["predict_seconds"][evaluation.key] = theirs + time.perf_counter() - start
    draft.write("provenance", provenance)


def _choose(
    run: Run, data: RunData, trials: dict[int, StoredRun]
) -> tuple[list[StoredRun], dict[str, Any]]:
    """The first trial with the best dev score. No other score is read."""
    assert run.choice is not None
    metric = main_metric(data.dataset.metric)
    measured = {number: trial.read("metrics")[run.choice.key] for number, trial in trials.items()}
    best = max(trials, key=lambda number: measured[number]["overall"][metric])
    used = max(measured[best]["sentences"], trials[best].read("provenance")["dev_sentences"])
    chosen = {"trial": best, "dev_value": measured[best]["overall"][metric]}
    return [trials[best]], {"dev_sentences": used, "tuning": chosen}
