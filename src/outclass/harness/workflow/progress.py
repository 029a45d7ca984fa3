"""Tracks how far the jobs have got. Each notes that in a file, which works on a cluster too."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from outclass.files import read_json, write_json
from outclass.harness.runs.kinds import Run
from outclass.harness.workflow.jobs import Job

_NOTE_SECONDS = 2
_SETTLING_SECONDS = 30


def runs_in_time(
    job: Job, deadline: float, earlier: Sequence[Job]
) -> Iterator[tuple[Run, Callable[[float], None]]]:
    """Yield each run, with a function that notes the share of it that is done.

    Training stops at a run that would end after the deadline at the pace of those before it.
    No run overtakes one that an `earlier` job has left.
    """
    started = noted = time.time()

    def note(done: int, share: float) -> None:
        nonlocal noted
        if share == 1 or time.time() - noted > _NOTE_SECONDS:
            noted, seconds = time.time(), sum(job.seconds[:done]) + share * job.seconds[done]
            with suppress(OSError):  # A note is never worth a run.
                write_json(job.manifest.with_suffix(".progress"), [done + int(share), seconds])

    for done, (run, seconds) in enumerate(zip(job.runs, job.seconds, strict=True)):
        if job.rule == "train" and deadline < float("inf"):
            # The first run pays for the imports, so it says little about a short run's pace.
            spent = time.time() - started + _SETTLING_SECONDS
            ends = time.time() + seconds * spent / (sum(job.seconds[:done]) + _SETTLING_SECONDS)
            if ends > deadline or any("missing" in other.statuses.values() for other in earlier):
                return
        yield run, partial(note, done)
        note(done, 1)


def progress_of(jobs: Sequence[Job]) -> tuple[str, float]:
    """Say what is being done, and the share of the work that is done."""
    notes = []
    for job in jobs:
        with suppress(OSError, ValueError):
            notes.append(read_json(job.manifest.with_suffix(".progress")))
    done, total = sum(runs for runs, _ in notes), sum(len(job.runs) for job in jobs)
    if done == total:
        return "Writing the report", 1.0
    share = sum(seconds for _, seconds in notes) / sum(sum(job.seconds) for job in jobs)
    return f"{done:,} of {total:,} runs", share
