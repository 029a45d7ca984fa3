"""The runs that remain, packed into jobs: many short ones together, a long one alone."""

import heapq
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from outclass.experiment.cost import Estimator
from outclass.experiment.plan import Plan
from outclass.files import write_text
from outclass.runs.kinds import Run
from outclass.runs.layout import dataset_file, encoder_file, further_set_file
from outclass.runs.store import Need, Store

LONGEST_SECONDS = 3600  # on a CPU core; a GPU takes a minute or two
_MOST_FOR_AN_ENCODER = 500  # beyond this bundles grow, as every job costs the scheduler time
_START_SECONDS = 8  # what importing torch and transformers costs each job


@dataclass(frozen=True)
class Job:
    run: Run
    dataset: Path
    seconds: float


@dataclass(frozen=True)
class Bundle:
    """All that a training job needs, so that it never reads the experiment file."""

    jobs: list[Job]
    threads: int = 1
    plugins: tuple[Path, ...] = ()
    derived: bool = False  # it reads what the other bundles store

    @property
    def seconds(self) -> float:
        return sum(job.seconds for job in self.jobs)

    @property
    def inputs(self) -> list[Path]:
        runs = [job.run for job in self.jobs]
        encoders = {encoder_file(run.encoder) for run in runs if not self.derived}
        sets = {
            further_set_file(run.spec.data, one, parser)
            for run in runs
            for one in run.evaluations
            for parser in (None, run.test_set_parser)
            if not one.is_split
        }
        return sorted({job.dataset for job in self.jobs} | encoders | sets)

    def write(self, path: Path) -> None:
        write_text(path, _BUNDLE.dump_json(self).decode())

    @staticmethod
    def read(path: Path) -> "Bundle":
        return _BUNDLE.validate_json(path.read_bytes())


_BUNDLE = TypeAdapter(Bundle)


class Remaining:
    """A plan set against the store."""

    def __init__(self, plan: Plan, store: Store):
        self.plan = plan
        self.needs = store.needs(plan.runs.values())
        done = (run for key, run in plan.runs.items() if key not in self.needs)
        self.estimator = Estimator(plan, store, done)
        self.jobs = [self._job(plan.runs[key], need) for key, need in self.needs.items()]

    def _job(self, run: Run, need: Need) -> Job:
        runs_model = need in ("train", "predict")
        seconds = self.estimator.seconds(run, need == "train") if runs_model else 0.2
        return Job(run, dataset_file(self.plan.datasets[run.dataset], run.spec.parser), seconds)

    def bundles(self, cores: int) -> list[Bundle]:
        threads, plugins = self.plan.experiment.threads, tuple(self.plan.experiment.plugins)
        by_encoder = defaultdict(list)
        for job in self.jobs:
            if not job.run.derived:
                by_encoder[job.run.spec.encoder].append(job)
        bundles = [
            Bundle(sorted(jobs, key=lambda job: job.dataset), threads, plugins)
            for group in by_encoder.values()
            for jobs in _pack(group, max(cores // threads, 1))
        ]
        derived = [job for job in self.jobs if job.run.derived]
        return [*bundles, Bundle(derived, 1, plugins, derived=True)] if derived else bundles


def _pack(jobs: list[Job], workers: int) -> list[list[Job]]:
    """Longest first, each into the lightest bundle, in enough bundles to keep all workers busy."""
    total = sum(job.seconds for job in jobs)
    capped = sum(min(job.seconds, LONGEST_SECONDS) for job in jobs)
    count = workers * math.ceil(min(capped / LONGEST_SECONDS, _MOST_FOR_AN_ENCODER) / workers)
    count = min(count, len(jobs), math.ceil(total / _START_SECONDS))
    bundles: list[tuple[float, int, list[Job]]] = [(0.0, number, []) for number in range(count)]
    for job in sorted(jobs, key=lambda job: -job.seconds):
        load, number, members = bundles[0]
        members.append(job)
        heapq.heapreplace(bundles, (load + job.seconds, number, members))
    return [members for _, _, members in sorted(bundles, reverse=True)]
