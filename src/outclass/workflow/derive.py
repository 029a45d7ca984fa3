"""Runs that train nothing: their scores come from other runs' stored scores."""

import time
from typing import Any

from outclass.errors import InputError
from outclass.evaluation.ensemble import average
from outclass.evaluation.scores import Scores
from outclass.experiment.runs import Run
from outclass.experiment.store import Store, StoredRun
from outclass.methods.registry import head_spec


def derive(run: Run, store: Store, draft: StoredRun) -> None:
    members, head = [], head_spec(run.spec.setup.head.name)
    for member in run.members:
        if store.need(member) or not (stored := store.open(member)):
            raise InputError(f"it needs {member.name}: {store.setback(member).note}")
        members.append(stored)
    made = [member.read("provenance") for member in members]
    provenance: dict[str, Any] = made[0] | {
        "train_seconds": sum(one["train_seconds"] for one in made),
        "predict_seconds": {},
    }
    for evaluation in run.evaluations:
        start = time.perf_counter()
        scores = [Scores.load(member.scores(evaluation)) for member in members]
        draft.write_scores(
            evaluation, head.load()(*scores) if head.derived_from else average(scores)
        )
        theirs = sum(one["predict_seconds"][evaluation.key] for one in made)
        provenance["predict_seconds"][evaluation.key] = theirs + time.perf_counter() - start
    draft.write("provenance", provenance)
