"""Finds the runs that a plan still lacks, in the file's order."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import takewhile

from outclass.harness.experiment.cost import DERIVING_SECONDS, START_SECONDS, Estimator
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs.kinds import Run, TrainedRun
from outclass.harness.runs.store import Store


class Remaining:
    """Sets a plan against the store. `needs` and `seconds` are by key, in the order of the work."""

    def __init__(self, plan: Plan, store: Store, cores: int = 1):
        self.plan, self.cores = plan, cores
        self.workers = max(cores // plan.experiment.threads, 1)
        needs = store.needs(plan.runs.values())
        # A run that has its records is made again only for one that reads it, and takes its turn.
        has_records = {key for key in needs if store.records.files("runs", key)}
        read_only = {key for key in has_records if not store.need(plan.runs[key])}
        self.pairs = _pair_numbers(plan, read_only)
        self.needs = {key: needs[key] for key in self.pairs if key in needs}
        self.done = {key: run for key, run in plan.runs.items() if key not in needs}
        self.estimator = Estimator(plan, store, self.done.values())
        self.seconds = dict.fromkeys(self.needs, DERIVING_SECONDS)
        for key, need in self.needs.items():
            if isinstance(run := plan.runs[key], TrainedRun) and self.needs_model(run):
                self.seconds[key] = self.estimator.seconds(run, need == "train")

    def needs_model(self, run: Run) -> bool:
        return self.needs[run.key] in ("train", "predict")

    def ready(self, tried: Container[str] = ()) -> list[Run]:
        """List the runs to make now. None is trained ahead of one that waits for its settings."""
        runs = [run for key in self.needs if (run := self.plan.runs[key]).work_digest not in tried]
        ahead = list(takewhile(lambda run: not run.spec.waits_for, runs))
        return ahead + [run for run in runs[len(ahead) :] if self.needs[run.key] == "measure"]

    def within(self, runs: Iterable[Run], seconds: float) -> list[Run]:
        """Keep the runs that would end in time, up to the first that would not.

        What needs no model takes next to no time, and is done whenever its members are there.
        """
        loads = [START_SECONDS] * self.workers
        chosen: dict[str, Run] = {}
        is_full = False
        for run in runs:
            if self.needs_model(run):
                ends = loads[0] + self.seconds[run.key]
                if is_full := is_full or ends > seconds:
                    continue
                heapq.heapreplace(loads, ends)
            elif self.needs[run.key] == "derive" and any(
                member.key in self.needs and member.key not in chosen for member in run.members
            ):
                continue
            chosen[run.key] = run
        return list(chosen.values())

    def behind(self, run: Run) -> list[Run]:
        """List what remains of one run and of those that it reads."""
        wanted = {part.key for part in run.with_members} if run.key in self.needs else ()
        return [] if run.spec.waits_for else [self.plan.runs[k] for k in self.needs if k in wanted]


def _pair_numbers(plan: Plan, later: Container[str]) -> dict[str, int]:
    """Number each run's pair, which is all of a study's methods on one sample and seed."""
    samples: dict[object, dict[tuple[int, int], list[Run]]] = defaultdict(lambda: defaultdict(list))
    for cell, partition, seed, run, _ in plan.entries:
        if run.key not in later:
            sample = cell.study, cell.dataset, cell.size, cell.entity_share
            samples[sample][partition, seed] += run.with_members
    numbers: dict[str, int] = {}
    for number, pair in enumerate(pair for pairs in samples.values() for pair in pairs.values()):
        for run in pair:
            numbers.setdefault(run.key, number)
    return numbers
