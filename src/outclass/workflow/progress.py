"""Progress across jobs. Each job notes its own in a file, which works on a cluster too."""

import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from outclass.experiment.cost import duration
from outclass.files import read_json, write_json
from outclass.workflow.bundles import Bundle

_NOTE_SECONDS = 2


class Tracker:
    """A job's side: how many runs it has finished, and how much of its estimated time."""

    def __init__(self, path: Path, bundle: Bundle):
        self.path, self.jobs = path, bundle.jobs
        self.finished, self.behind, self.noted = 0, 0.0, 0.0

    def within_run(self, share: float) -> None:
        if time.monotonic() - self.noted > _NOTE_SECONDS:
            self._note(self.behind + share * self.jobs[self.finished].seconds)

    def run_ended(self) -> None:
        self.behind += self.jobs[self.finished].seconds
        self.finished += 1
        self._note(self.behind)

    def _note(self, seconds: float) -> None:
        self.noted = time.monotonic()
        with suppress(OSError):  # never worth a run
            write_json(self.path, {"runs": self.finished, "seconds": seconds})


def status(bundles: Mapping[Path, Bundle], elapsed: float) -> str | None:
    """One line for all jobs, from their notes at these paths."""
    notes = []
    for path in bundles:
        with suppress(OSError, ValueError):
            notes.append(read_json(path))
    done = sum(note["seconds"] for note in notes) / sum(one.seconds for one in bundles.values())
    finished = sum(note["runs"] for note in notes)
    total = sum(len(bundle.jobs) for bundle in bundles.values())
    if not done or finished == total:
        return None
    left = duration(elapsed * (1 - done) / done)
    return f"{finished} of {total} runs, {done:.0%} of the work; about {left} left"


def watch(bundles: Mapping[Path, Bundle]) -> None:
    """Print the status until the process ends, less often as time goes on."""

    def report() -> None:
        start = time.monotonic()
        while True:
            time.sleep(min(15 + (time.monotonic() - start) / 20, 120))
            if line := status(bundles, time.monotonic() - start):
                print(line, file=sys.stderr, flush=True)

    threading.Thread(target=report, daemon=True).start()
