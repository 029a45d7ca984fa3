"""Progress across jobs. Each job notes its own in a file, which works on a cluster too."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from outclass.files import read_json, write_json
from outclass.harness.workflow.jobs import Job

_NOTE_SECONDS = 2


class Tracker:
    """A job's side: how many runs it has finished, and how much of its estimated time."""

    def __init__(self, manifest: Path, job: Job):
        self.path, self.seconds = _note_file(manifest), job.seconds
        self.finished, self.behind, self.noted = 0, 0.0, 0.0

    def within_run(self, share: float) -> None:
        if time.monotonic() - self.noted > _NOTE_SECONDS:
            self._note(self.behind + share * self.seconds[self.finished])

    def run_ended(self) -> None:
        self.behind += self.seconds[self.finished]
        self.finished += 1
        self._note(self.behind)

    def _note(self, seconds: float) -> None:
        self.noted = time.monotonic()
        with suppress(OSError):  # never worth a run
            write_json(self.path, {"runs": self.finished, "seconds": seconds})


def progress_of(jobs: Mapping[Path, Job]) -> tuple[str, float]:
    """The watcher's side: what is being done, and the share of the work that is."""
    notes = []
    for manifest in jobs:
        with suppress(OSError, ValueError):
            notes.append(read_json(_note_file(manifest)))
    finished = sum(note["runs"] for note in notes)
    if finished == (total := sum(len(job.runs) for job in jobs.values())):
        return "Writing the report", 1.0
    seconds = sum(sum(job.seconds) for job in jobs.values())
    return f"{finished:,} of {total:,} runs", sum(note["seconds"] for note in notes) / seconds


def _note_file(manifest: Path) -> Path:
    return manifest.with_suffix(".progress")
