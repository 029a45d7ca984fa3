"""Plans the jobs of one start of Snakemake, once, for its rules and steps to read."""

import math
import os
import pickle
import time
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

import outclass
from outclass.files import atomic, digest, file_sha256, read_json, stamp, write_json, write_text
from outclass.harness.experiment.description import describe
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs import layout
from outclass.harness.runs.kinds import Run
from outclass.harness.runs.records import Records
from outclass.harness.runs.store import Store
from outclass.harness.workflow.jobs import Job, pack
from outclass.harness.workflow.preparation import Preparation, files_read
from outclass.harness.workflow.remaining import Remaining
from outclass.methods.registry import MODULE_PREFIX, deferred_plugins, load_plugin
from outclass.runtime.errors import InputError

VARIABLE = "OUTCLASS_SCHEDULE"  # It names the saved schedule, for Snakemake and its jobs.


class Schedule:
    """Holds a plan's jobs. Making one writes nothing, so a dry run changes nothing.

    `jobs` has those that earlier starts finished, which keeps the whole study in Snakemake's graph,
    and the `pending` ones. No pending run would end after the `deadline`, or is among `tried`.
    """

    is_saved = False

    def __init__(
        self, plan: Plan, cores: int = 1, deadline: float = math.inf, tried: Container[str] = ()
    ):
        self.plan, self.deadline, self.may_train = plan, deadline, time.time() < deadline
        name = plan.experiment.name
        self.folder, self.report = layout.EXPERIMENTS / name, layout.REPORTS / name
        self.tables, self.quotes = self.folder / "tables", layout.QUOTES / name
        self.logs = layout.LOGS / name
        self.file, self.about = self.folder / "schedule.pickle", describe(plan)
        self.remaining = remaining = Remaining(plan, Store(), cores)
        self._earlier = sorted(self.folder.glob("*/*/*/*/n*.json"))
        self.jobs = self._finished_jobs()
        made_here = {run.key for job in self.jobs.values() for run in job.runs}
        recorded = {
            f"{run.dataset}/{run.spec.setup.baseline.name}/{run.spec.setup.head.name}"
            for key, run in remaining.done.items()
            if key not in made_here
        }
        self.pending = self.add(remaining.within(remaining.ready(tried), deadline - time.time()))
        self.manifests = [job.manifest for job in self.jobs.values()]
        self.manifests += [self.folder / "recorded" / method for method in sorted(recorded)]
        self.fingerprint = _fingerprint(plan, self.about)
        self.is_reported = not self.pending and self._is_complete()

    def _finished_jobs(self) -> dict[str, Job]:
        jobs, done = {}, self.remaining.done
        for path in self._earlier:
            job = Job(path.relative_to(self.folder).parts[0], manifest=path)
            with suppress(ValueError):  # The runs of a damaged manifest count as recorded.
                made = (key for key, status in job.statuses.items() if status in ("ok", "diverged"))
                job.runs = [done[key] for key in made if key in done]
            if job.runs:
                job.seconds = [0] * len(job.runs)
                jobs[path.stem.rpartition("-")[2]] = job
        makers = {run.key: job for job in jobs.values() if job.rule == "train" for run in job.runs}
        for job in jobs.values():
            members = (member.key for run in job.runs for member in run.with_members[:-1])
            job.after = tuple(dict.fromkeys(makers[key] for key in members if key in makers))
        return jobs

    def add(self, runs: Sequence[Run]) -> list[Job]:
        """Pack these runs into jobs, under names that no earlier job has."""
        jobs, earlier = pack(runs, self.remaining), digest(list(map(str, self._earlier)))
        for job in jobs:
            name = digest([earlier, [run.key for run in job.runs]])[:8]
            job.manifest = self.folder / job.rule / f"{job.title}-{name}.json"
            self.jobs[name] = job
        return jobs

    def inputs(self, job: Job) -> list[Path]:
        """List the job's inputs. One that has finished needs none of them to be made again."""
        files = {path for run in job.runs for path in files_read(self.plan, run, job.rule)}
        paths = [*sorted(files), *(earlier.manifest for earlier in job.after)]
        return list(filter(Path.exists, paths)) if job.manifest in self._earlier else paths

    @cached_property
    def preparations(self) -> dict[Path, Preparation]:
        runs = self.plan.runs.values()
        return {path: how for run in runs for path, how in files_read(self.plan, run).items()}

    @property
    def quoted_datasets(self) -> list[Path]:
        """List the datasets that the tables of single sentences read. None is a download."""
        used = (self.plan.datasets[cell.dataset] for cell in self.plan.cells)
        return sorted({layout.dataset_file(d) for d in used if d.own or d.demonstration})

    def fetch_inputs(self) -> None:
        """Fetch inputs ahead of the rules, so that a fault is one short message before any job."""
        inputs = [path for job in self.pending for path in self.inputs(job)]
        for path in (*self.quoted_datasets, *inputs):
            if not path.exists() and (how := self.preparations.get(path)) and not how.sources:
                self.prepare(path)

    def prepare(self, path: Path) -> None:
        """Make a file that runs read, and its record if it is a dataset or a perturbed set."""
        self.preparations[path].make(path)
        self.plan.write_records()

    def started(self) -> set[str]:
        """Give the keys of the runs that the pending jobs have finished, or have failed at."""
        statuses = (item for job in self.pending for item in job.statuses.items())
        return {key for key, status in statuses if status != "missing"}

    def mark_complete(self, has_failures: bool = False) -> None:
        """Note what was reported, so that a second run has nothing to do."""
        files = [str(path) for path in self.report.rglob("[!.]*")]
        noted = {"state": self._state(), "has_failures": has_failures, "files": files}
        write_json(self.folder / "complete.json", noted)

    def _is_complete(self) -> bool:
        with suppress(OSError, ValueError):
            noted = read_json(self.folder / "complete.json")
            # A start that only reports lets failures pass, but one that may train must not.
            if noted["state"] == self._state() and not (self.may_train and noted["has_failures"]):
                return all(Path(file).exists() for file in noted["files"])
        return False

    def _state(self) -> str:
        """Digest the fingerprint and the runs' records, whether from a job or from elsewhere."""
        records, keys = Records(), self.plan.runs
        files = (records.files("runs", key) + records.files("failures", key) for key in keys)
        return digest([self.fingerprint, [path.name for paths in files for path in paths]])

    def start(self) -> BaseFileLock:
        """Save the schedule, and take the experiment's lock, which ends with this process."""
        lock = self.lock("lock")
        self.lock("snakemake.lock").release()  # Snakemake can outlive a killed `outclass run`.
        self.plan.write_records()
        if not (ignored := layout.RESULTS / ".gitignore").exists():
            write_text(ignored, "".join(f"/{path.name}/\n" for path in layout.NOT_FOR_GIT))
        for path in {*self.folder.glob("*/*/*/*/n*.*")} - {*self.manifests}:
            path.unlink()
        self.save(self.file)
        return lock

    def lock(self, name: str) -> BaseFileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / name, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            message = f"the experiment {self.folder.name} is already running in this folder."
            raise InputError(message) from None
        return lock

    def save(self, path: Path) -> None:
        """Save the schedule for this start's own processes. No later start reads it."""
        self.is_saved = True
        with atomic(path) as draft, draft.open("wb") as stream:
            pickle.dump(self.plan.experiment.plugins, stream)
            pickle.dump(self, stream)
            pickle.dump(self.plan.own_data, stream)

    @staticmethod
    def load(own_data: bool = False) -> "Schedule":
        """Open the saved schedule. The user's data can be large, and few steps need it."""

        class Unpickler(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                # A plug-in imports torch, so it runs only if an option's type is its own.
                for plugin in plugins if module.startswith(MODULE_PREFIX) else ():
                    load_plugin(plugin)
                return super().find_class(module, name)

        with Path(os.environ[VARIABLE]).open("rb") as stream:
            plugins = deferred_plugins[:] = pickle.load(stream)
            schedule = Unpickler(stream).load()
            if own_data:
                schedule.plan.own_data = Unpickler(stream).load()
            return schedule


def _fingerprint(plan: Plan, about: dict[str, Any]) -> str:
    """Digest all that a report depends on besides the records."""
    entries = [(e.cell, e.run.key, [tested.key for tested in e.evaluations]) for e in plan.entries]
    source = sorted(Path(outclass.__file__).parent.rglob("*.*"))
    code = [file_sha256(path) for path in source if path.is_file() and path.suffix != ".pyc"]
    # The table of mistakes names lines, which can move while the sentences stay the same.
    own = [
        stamp(p) for name in plan.datasets for p in plan.experiment.datasets[name].files.values()
    ]
    return digest([repr(plan.experiment), about, entries, code, own])
