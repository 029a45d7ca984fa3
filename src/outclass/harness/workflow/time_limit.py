"""`outclass run --hours`: a job asks before each run whether it would still end in time."""

import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from outclass.files import read_json
from outclass.harness.runs.kinds import Run
from outclass.harness.workflow.jobs import Job

_SETTLING = 30  # seconds


def runs_in_time(job: Job, deadline: float, earlier: Sequence[Path]) -> Iterator[Run]:
    """The job's runs, until one would end after the deadline at the pace of those before it.

    `earlier` has the manifests of the jobs that come first. No run overtakes one that they left.
    """
    started, estimated = time.time(), 0.0
    for run, seconds in zip(job.runs, job.seconds, strict=True):
        if deadline < math.inf and job.rule == "train":
            spent = time.time() - started
            # The first run pays for the imports, so it says little about a short run's pace.
            pace = (spent + _SETTLING) / (estimated + _SETTLING)
            if time.time() + pace * seconds > deadline or any(map(_was_cut_short, earlier)):
                return
        yield run
        estimated += seconds


def _was_cut_short(manifest: Path) -> bool:
    return manifest.exists() and "missing" in read_json(manifest).values()
