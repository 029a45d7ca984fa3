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


class Status:
    """The watcher's side: one line for all jobs, from their notes at these paths."""

    def __init__(self, bundles: Mapping[Path, Bundle]):
        self.bundles = bundles
        self.first: tuple[float, float] | None = None  # when work was first seen, and how much

    def line(self, now: float) -> str | None:
        notes = []
        for path in self.bundles:
            with suppress(OSError, ValueError):
                notes.append(read_json(path))
        bundles = self.bundles.values()
        done = sum(note["seconds"] for note in notes) / sum(one.seconds for one in bundles)
        finished = sum(note["runs"] for note in notes)
        total = sum(len(bundle.jobs) for bundle in bundles)
        if not done or finished == total:
            return None
        line = f"{finished} of {total} runs, {done:.0%} of the work"
        # Downloads, imports and a cluster's queue come first, and say nothing of the pace.
        since, before = self.first = self.first or (now, done)
        if done <= before:
            return line
        return f"{line}; about {duration((now - since) * (1 - done) / (done - before))} left"


def watch(bundles: Mapping[Path, Bundle]) -> None:
    """Print the status until the process ends, less often as time goes on."""

    def report() -> None:
        start, status = time.monotonic(), Status(bundles)
        while True:
            time.sleep(min(15 + (time.monotonic() - start) / 20, 120))
            if line := status.line(time.monotonic()):
                print(line, file=sys.stderr, flush=True)

    threading.Thread(target=report, daemon=True).start()
