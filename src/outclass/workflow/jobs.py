"""The runs that remain, packed into jobs: short ones of one method together, a long one alone."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from outclass.experiment.cost import Estimator
from outclass.experiment.plan import Plan
from outclass.files import digest
from outclass.runs.kinds import Run, TrainedRun, members_of
from outclass.runs.store import Store

# Seconds are estimates for one CPU core.
_FULL_JOB = 3600  # a GPU takes a minute or two
_LONG_RUN = 120  # worth the cores that would otherwise be idle
_START = 8  # what importing torch and transformers costs each job
_DERIVING = 0.2
_MOST_JOBS = 500  # beyond about this many, jobs grow, as each costs the scheduler time
_MOST_THREADS = 8  # a small batch gains nothing from more

_LIBRARIES_MB = 4000  # torch with CUDA, and a dataset
_MB_PER_MILLION_WEIGHTS = 40  # with embeddings, the best epoch's copy and a checkpoint
_START_MINUTES = 10  # imports are slow on a shared file system
_GPU_SPEEDUP = 10  # over one core; assumed, and meant to be low


@dataclass(eq=False)
class Job:
    """Runs of one dataset, baseline and head. `derive` reads stored scores, and needs no model."""

    rule: Literal["train", "derive"]
    runs: list[Run] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)  # for each run
    after: tuple["Job", ...] = ()  # those that make the runs that these read
    threads: int = 1

    def wildcards(self) -> dict[str, str]:
        """Where the runs differ in size, partition or seed, that wildcard is their range."""

        def spanned(setting: str) -> str:
            values = sorted(getattr(run.spec, setting) for run in self.runs)
            return "..".join(map(str, dict.fromkeys([values[0], values[-1]])))

        return dict(zip(("dataset", "baseline", "head"), _method(self.runs[0]), strict=True)) | {
            "size": spanned("sentences"),
            "partition": spanned("partition"),
            "seed": spanned("seed"),
            "runs": digest([run.key for run in self.runs])[:8],
        }

    def memory_mb(self, attempt: int) -> int:
        """What to ask of a scheduler. Attempts count from 1, and each asks for more."""
        models = (run for run in self.runs if self.rule == "train" and isinstance(run, TrainedRun))
        millions = max((run.encoder.million_weights for run in models), default=0)
        return math.ceil(_LIBRARIES_MB + _MB_PER_MILLION_WEIGHTS * millions) * attempt

    def minutes(self, attempt: int) -> int:
        """The first hour counts in full: short runs gain little from a GPU, and the estimate may
        already rest on runs that a GPU made.
        """
        first = min(sum(self.seconds), _FULL_JOB)
        rest = (sum(self.seconds) - first) / (_GPU_SPEEDUP if self.rule == "train" else 1)
        return (_START_MINUTES + math.ceil((first + rest) / 60)) * 2 ** (attempt - 1)


class Remaining:
    """A plan set against the store."""

    def __init__(self, plan: Plan, store: Store):
        self.plan = plan
        self.needs = store.needs(plan.runs.values())
        done = (run for key, run in plan.runs.items() if key not in self.needs)
        self.estimator = Estimator(plan, store, done)
        self.seconds = dict.fromkeys(self.needs, _DERIVING)
        for key, need in self.needs.items():
            if isinstance(run := plan.runs[key], TrainedRun) and need != "measure":
                self.seconds[key] = self.estimator.seconds(run, need == "train")

    def jobs(self, cores: int, wanted: Run | None = None) -> list[Job]:
        """For all that remains, or for one run and those that it reads. Later ones wait longer."""
        keys = self.needs if wanted is None else self._ancestry(wanted)
        runs = [self.plan.runs[key] for key in keys]
        with_model = {key for key in keys if self.needs[key] in ("train", "predict")}
        experiment = self.plan.experiment
        trained = [run for run in runs if run.key in with_model]
        jobs = _pack(trained, self.seconds, max(cores // experiment.threads, 1))
        for job in jobs:
            job.threads = experiment.threads
            if "threads" not in experiment.model_fields_set and max(job.seconds) > _LONG_RUN:
                job.threads = min(max(cores // len(jobs), 1), _MOST_THREADS)

        makers = {run.key: job for job in jobs for run in job.runs}
        derived: dict[object, Job] = {}
        for run in (run for run in runs if run.key not in with_model):  # members come first
            after = tuple(dict.fromkeys(makers[m.key] for m in members_of(run) if m.key in makers))
            job = derived.setdefault((_method(run), after), Job("derive", after=after))
            job.runs.append(run)
            job.seconds.append(_DERIVING)
            makers[run.key] = job
        return [*jobs, *derived.values()]

    def _ancestry(self, run: Run) -> dict[str, None]:
        if run.key not in self.needs:
            return {}
        members = (key for member in members_of(run) for key in self._ancestry(member))
        return dict.fromkeys([*members, run.key])


def _method(run: Run) -> tuple[str, str, str]:
    return run.dataset, run.spec.setup.baseline.name, run.spec.setup.head.name


def _pack(runs: Iterable[Run], seconds: Mapping[str, float], workers: int) -> list[Job]:
    """Of a few lengths of job, take the one with which the workers would finish first."""
    groups = defaultdict(list)
    for run in sorted(runs, key=lambda run: (run.spec.partition, run.spec.sentences)):
        groups[_method(run), run.spec.encoder].append(run)
    total = sum(seconds[run.key] for group in groups.values() for run in group)
    longest = max(_FULL_JOB, total / _MOST_JOBS)
    lengths = {min(total / workers / waves, longest) for waves in (1, 2, 3, 4)}
    packings = [
        [job for group in groups.values() for job in _split(group, seconds, length)]
        for length in sorted(lengths, reverse=True)
    ]
    return min(packings, key=lambda jobs: _finishing_time(jobs, workers))


def _split(runs: list[Run], seconds: Mapping[str, float], length: float) -> list[Job]:
    """Neighbours stay together, so that an ensemble's members mostly share a job."""
    alone = {run.key for run in runs if seconds[run.key] > max(length, _FULL_JOB) / 2}
    short = [run for run in runs if run.key not in alone]
    total, passed = sum(seconds[run.key] for run in short), 0.0
    count = math.ceil(total / length - 1e-6)
    parts: dict[int, list[Run]] = defaultdict(list)
    for run in short:
        parts[int((passed + seconds[run.key] / 2) / total * count)].append(run)
        passed += seconds[run.key]
    members = [*([run] for run in runs if run.key in alone), *parts.values()]
    return [Job("train", part, [seconds[run.key] for run in part]) for part in members]


def _finishing_time(jobs: list[Job], workers: int) -> float:
    """The longest jobs start first, as the rules' priorities ask."""
    loads = [0.0] * workers
    for seconds in sorted((sum(job.seconds) for job in jobs), reverse=True):
        heapq.heapreplace(loads, loads[0] + _START + seconds)
    return max(loads)
