"""The runs that remain, in the file's order and packed into jobs: short ones together."""

import heapq
import math
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, groupby, takewhile
from typing import Literal

from outclass.files import digest
from outclass.harness.experiment.cost import Estimator
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs.kinds import Run, TrainedRun, members_of
from outclass.harness.runs.store import Store

# Seconds are estimates for one CPU core.
_FULL_JOB = 3600  # a GPU takes a minute or two
_LONG_RUN = 120  # worth the cores that would otherwise be idle
_START = 8  # what importing torch and transformers costs each job
_DERIVING = 0.2
_MOST_JOBS = 500  # beyond about this many, jobs grow, as each costs the scheduler time
_MOST_NAMES = 3  # a folder's name has a limit
_MOST_THREADS = 8  # a small batch gains nothing from more

_LIBRARIES_MB = 4000  # torch with CUDA, and a dataset
_MB_PER_MILLION_WEIGHTS = 40  # with embeddings, the best epoch's copy and a checkpoint
_START_MINUTES = 10  # imports are slow on a shared file system
_GPU_SPEEDUP = 10  # over one core; assumed, and meant to be low


@dataclass(eq=False)
class Job:
    """Runs of one dataset. `derive` reads stored scores, and needs no model."""

    rule: Literal["train", "derive"]
    runs: list[Run] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)  # for each run
    after: tuple["Job", ...] = ()  # those that make the runs that these read
    threads: int = 1

    def wildcards(self) -> dict[str, str]:
        """Where the runs differ, a wildcard is their numbers' range or their first few names."""

        def named(part: str) -> str:
            names = dict.fromkeys(getattr(run.spec.setup, part).name for run in self.runs)
            return "+".join(list(names)[:_MOST_NAMES])

        def spanned(setting: str) -> str:
            values = sorted(getattr(run.spec, setting) for run in self.runs)
            return "..".join(map(str, dict.fromkeys([values[0], values[-1]])))

        return {
            "dataset": self.runs[0].dataset,
            "baseline": named("baseline"),
            "head": named("head"),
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
    """A plan set against the store. `needs` is in the order in which the work is done."""

    def __init__(self, plan: Plan, store: Store):
        self.plan = plan
        needs = store.needs(plan.runs.values())
        self.pairs = _pair_numbers(plan)
        self.needs = {key: needs[key] for key in self.pairs if key in needs}
        done = (run for key, run in plan.runs.items() if key not in self.needs)
        self.estimator = Estimator(plan, store, done)
        self.seconds = dict.fromkeys(self.needs, _DERIVING)
        for key, need in self.needs.items():
            if isinstance(run := plan.runs[key], TrainedRun) and need != "measure":
                self.seconds[key] = self.estimator.seconds(run, need == "train")

    def ready(self, tried: Container[str] = ()) -> list[Run]:
        """The runs to make now. None is trained ahead of one that waits for its settings."""
        runs = [run for key in self.needs if (run := self.plan.runs[key]).request not in tried]
        ahead = list(takewhile(lambda run: not run.spec.waits_for, runs))
        return ahead + [run for run in runs[len(ahead) :] if self.needs[run.key] == "measure"]

    def within(self, runs: Iterable[Run], seconds: float, cores: int) -> list[Run]:
        """Those of the runs that would end in time, up to the first that would not.

        What needs no model takes next to no time, and is done whenever its members are there.
        """
        loads = [float(_START)] * self._workers(cores)
        chosen: dict[str, Run] = {}
        is_full = False
        for run in runs:
            if self._needs_model(run):
                ends = loads[0] + self.seconds[run.key]
                if is_full := is_full or ends > seconds:
                    continue
                heapq.heapreplace(loads, ends)
            elif self.needs[run.key] == "derive" and any(
                member.key in self.needs and member.key not in chosen for member in members_of(run)
            ):
                continue
            chosen[run.key] = run
        return list(chosen.values())

    def jobs(self, cores: int, runs: Sequence[Run] | None = None) -> list[Job]:
        """For these runs, or all that are ready. The jobs that train come in the runs' order."""
        runs = self.ready() if runs is None else runs
        experiment = self.plan.experiment
        trained = list(filter(self._needs_model, runs))
        jobs = _pack(trained, self.seconds, self.pairs, self._workers(cores))
        for job in jobs:
            job.threads = experiment.threads
            if "threads" not in experiment.model_fields_set and max(job.seconds) > _LONG_RUN:
                job.threads = min(max(cores // len(jobs), 1), _MOST_THREADS)

        makers = {run.key: job for job in jobs for run in job.runs}
        derived: dict[object, Job] = {}
        for run in filterfalse(self._needs_model, runs):  # members come first
            after = tuple(dict.fromkeys(makers[m.key] for m in members_of(run) if m.key in makers))
            job = derived.setdefault((run.dataset, after), Job("derive", after=after))
            job.runs.append(run)
            job.seconds.append(_DERIVING)
            makers[run.key] = job
        return [*jobs, *derived.values()]

    def behind(self, run: Run) -> list[Run]:
        """What remains of one run and of those that it reads."""
        if run.key not in self.needs or run.spec.waits_for:
            return []
        members = (each for member in members_of(run) for each in self.behind(member))
        return list({each.key: each for each in (*members, run)}.values())

    def _needs_model(self, run: Run) -> bool:
        return self.needs[run.key] in ("train", "predict")

    def _workers(self, cores: int) -> int:
        return max(cores // self.plan.experiment.threads, 1)


def _pair_numbers(plan: Plan) -> dict[str, int]:
    """By key and in the file's order. A pair is all of a study's methods on one sample and seed."""
    samples: dict[object, dict[tuple[int, int], list[Run]]] = defaultdict(lambda: defaultdict(list))
    for cell, partition, seed, run, _ in plan.entries:
        sample = cell.study, cell.dataset, cell.size, cell.entity_share
        samples[sample][partition, seed].append(run)
    numbers: dict[str, int] = {}

    def add(run: Run, number: int) -> None:
        for member in members_of(run):
            add(member, number)
        numbers.setdefault(run.key, number)

    for number, pair in enumerate(pair for pairs in samples.values() for pair in pairs.values()):
        for run in pair:
            add(run, number)
    return numbers


def _pack(
    runs: Sequence[Run], seconds: Mapping[str, float], pairs: Mapping[str, int], workers: int
) -> list[Job]:
    """Of a few lengths of job, take the one with which the workers would finish first."""
    total = sum(seconds[run.key] for run in runs)
    longest = max(_FULL_JOB, total / _MOST_JOBS)
    lengths = {min(total / workers / waves, longest) for waves in (1, 2, 3, 4)}
    stretches = [list(same) for _, same in groupby(runs, lambda run: run.dataset)]
    packings = [
        [job for stretch in stretches for job in _split(stretch, seconds, pairs, length)]
        for length in sorted(lengths, reverse=True)
    ]
    return min(packings, key=lambda jobs: _finishing_time(jobs, workers))


def _split(
    runs: list[Run], seconds: Mapping[str, float], pairs: Mapping[str, int], length: float
) -> list[Job]:
    """Into jobs of about this length, in order. Only a pair that is longer is taken apart."""

    def duration(some: Iterable[Run]) -> float:
        return sum(seconds[run.key] for run in some)

    pieces: list[list[Run]] = []
    for _, grouped in groupby(runs, lambda run: pairs[run.key]):
        pair = list(grouped)
        pieces += [pair] if duration(pair) <= length * (1 + 1e-6) else [[run] for run in pair]
    total, passed = duration(runs), 0.0
    count = math.ceil(total / length - 1e-6)
    parts: dict[object, list[Run]] = defaultdict(list)
    for piece in pieces:
        is_long = len(piece) == 1 and duration(piece) > max(length, _FULL_JOB) / 2
        middle = int((passed + duration(piece) / 2) / total * count)
        parts[piece[0].key if is_long else middle] += piece
        passed += duration(piece)
    return [Job("train", part, [seconds[run.key] for run in part]) for part in parts.values()]


def _finishing_time(jobs: list[Job], workers: int) -> float:
    """The jobs start in their order, as the rules' priorities ask."""
    loads = [0.0] * workers
    for job in jobs:
        heapq.heapreplace(loads, loads[0] + _START + sum(job.seconds))
    return max(loads)
