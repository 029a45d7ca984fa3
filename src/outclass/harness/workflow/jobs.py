"""Packs runs into jobs. Short runs share one, because importing transformers takes seconds."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, groupby
from pathlib import Path

from outclass.files import read_json
from outclass.harness.experiment.cost import START_SECONDS
from outclass.harness.runs.kinds import Run, TrainedRun
from outclass.harness.workflow.remaining import Remaining

# Seconds are estimates for one CPU core.
_FULL_JOB = 3600  # A GPU takes a few minutes for this.
_LONG_RUN = 120  # Such a run is worth the cores that would otherwise be idle.
_MOST_JOBS = 500  # Beyond about this many, jobs grow, because each costs the scheduler time.
_MOST_NAMES = 3  # A folder's name has a limit.
_MOST_THREADS = 8  # A small batch gains nothing from more.

_LIBRARIES_MB = 4000  # This holds torch with CUDA, and a dataset.
_MB_PER_MILLION_WEIGHTS = 40  # This includes embeddings, the best epoch's copy and a checkpoint.
_START_MINUTES = 10  # Imports are slow on a shared file system.
_GPU_SPEEDUP = 10  # An H100 gained about this with the default encoder, and more with BERT.


@dataclass(eq=False)
class Job:
    """Holds runs of one dataset, for the rule `train` or, if they need no model, for `derive`."""

    rule: str
    runs: list[Run] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)  # Each run has its estimate here.
    after: tuple["Job", ...] = ()  # These make the runs that this job reads.
    threads: int = 1
    position: int = 0  # Jobs that train start in this order.
    manifest: Path = Path()  # The job's one output has each run's status, by key.

    @property
    def title(self) -> str:
        """Name the job after its runs, with ranges of numbers or a few names where they differ."""

        def named(part: str) -> str:
            names = dict.fromkeys(getattr(run.spec.setup, part).name for run in self.runs)
            return "+".join(list(names)[:_MOST_NAMES])

        def spanned(setting: str) -> str:
            values = sorted(getattr(run.spec, setting) for run in self.runs)
            return "..".join(map(str, dict.fromkeys([values[0], values[-1]])))

        sample = f"n{spanned('sentences')}-p{spanned('partition')}-s{spanned('seed')}"
        return f"{self.runs[0].dataset}/{named('baseline')}/{named('head')}/{sample}"

    @property
    def statuses(self) -> dict[str, str]:
        """Give each run's status by its key, or none until the job has ended."""
        return read_json(self.manifest) if self.manifest.exists() else {}

    def memory_mb(self, attempt: int) -> int:
        """Give the memory to ask of a scheduler. Attempts count from 1, and each asks for more."""
        models = (run for run in self.runs if self.rule == "train" and isinstance(run, TrainedRun))
        millions = max((run.encoder.million_weights for run in models), default=0)
        return math.ceil(_LIBRARIES_MB + _MB_PER_MILLION_WEIGHTS * millions) * attempt

    def minutes(self, attempt: int) -> int:
        """Give the time to ask of a scheduler.

        The first hour counts in full: short runs gain little from a GPU, and the estimate may
        already rest on runs that a GPU made.
        """
        first = min(sum(self.seconds), _FULL_JOB)
        rest = (sum(self.seconds) - first) / (_GPU_SPEEDUP if self.rule == "train" else 1)
        return (_START_MINUTES + math.ceil((first + rest) / 60)) * 2 ** (attempt - 1)


def pack(runs: Sequence[Run], remaining: Remaining) -> list[Job]:
    """Pack the runs into jobs. Those that train come first, in the order of their runs."""
    jobs = _training_jobs(list(filter(remaining.needs_model, runs)), remaining)
    for position, job in enumerate(jobs):
        job.position, job.threads = position, (experiment := remaining.plan.experiment).threads
        if "threads" not in experiment.model_fields_set and max(job.seconds) > _LONG_RUN:
            job.threads = min(max(remaining.cores // len(jobs), 1), _MOST_THREADS)

    makers = {run.key: job for job in jobs for run in job.runs}
    derived: dict[object, Job] = {}
    for run in filterfalse(remaining.needs_model, runs):  # A run comes after its members.
        after = tuple(dict.fromkeys(makers[m.key] for m in run.members if m.key in makers))
        job = makers[run.key] = derived.setdefault((run.dataset, after), Job("derive", after=after))
        job.runs.append(run)
        job.seconds.append(remaining.seconds[run.key])
    return [*jobs, *derived.values()]


def _training_jobs(runs: Sequence[Run], remaining: Remaining) -> list[Job]:
    """Of a few lengths of job, take the one with which the workers would finish first."""

    def finishing_time(jobs: list[Job]) -> float:
        loads = [0.0] * remaining.workers
        for job in jobs:
            heapq.heapreplace(loads, loads[0] + START_SECONDS + sum(job.seconds))
        return max(loads)

    total = sum(remaining.seconds[run.key] for run in runs)
    longest = max(_FULL_JOB, total / _MOST_JOBS)
    lengths = {min(total / remaining.workers / waves, longest) for waves in (1, 2, 3, 4)}
    stretches = [list(same) for _, same in groupby(runs, lambda run: run.dataset)]
    packings = (
        [job for stretch in stretches for job in _split(stretch, remaining, length)]
        for length in sorted(lengths, reverse=True)
    )
    return min(packings, key=finishing_time)


def _split(runs: list[Run], remaining: Remaining, length: float) -> list[Job]:
    """Split into jobs of about this length, in order. Only a pair that is longer is taken apart."""

    def seconds(some: Iterable[Run]) -> list[float]:
        return [remaining.seconds[run.key] for run in some]

    pieces: list[list[Run]] = []
    for _, grouped in groupby(runs, lambda run: remaining.pairs[run.key]):
        pair = list(grouped)
        pieces += [pair] if sum(seconds(pair)) <= length * (1 + 1e-6) else [[run] for run in pair]
    total, passed = sum(seconds(runs)), 0.0
    count = math.ceil(total / length - 1e-6)
    parts: dict[object, list[Run]] = defaultdict(list)
    for piece in pieces:
        duration = sum(seconds(piece))
        is_long = len(piece) == 1 and duration > max(length, _FULL_JOB) / 2
        parts[piece[0].key if is_long else int((passed + duration / 2) / total * count)] += piece
        passed += duration
    return [Job("train", part, seconds(part)) for part in parts.values()]
