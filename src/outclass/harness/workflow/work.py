"""One invocation of the workflow. It is planned once, and its rules and steps all read that."""

import math
import pickle
import time
from collections.abc import Container, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from outclass import __version__
from outclass.files import atomic, digest, read_json, remove, write_json, write_text
from outclass.harness.experiment.caveats import score_warnings
from outclass.harness.experiment.design import describe
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs import layout
from outclass.harness.runs.kinds import Run, TrainedRun
from outclass.harness.runs.records import Records
from outclass.harness.runs.revisions import record_commits
from outclass.harness.runs.store import Store
from outclass.harness.workflow.jobs import Job, Remaining
from outclass.methods.registry import MODULE_PREFIX, load_plugin
from outclass.runtime.errors import InputError

_JOB = "{dataset}/{baseline}/{head}/n{size}-p{partition}-s{seed}-{runs}"


class Work:
    """Constructing it writes nothing, so a dry run changes nothing.

    A new round begins when runs remain, or the experiment or its records have changed. Its files
    have new names, so it happens whatever earlier rounds left and whatever Snakemake remembers.
    It starts no run that would end after the `deadline`, and none whose request is in `tried`.
    """

    def __init__(
        self, plan: Plan, cores: int = 1, deadline: float = math.inf, tried: Container[str] = ()
    ):
        self.plan, self.cores, self.deadline = plan, cores, deadline
        name, self.may_train = plan.experiment.name, time.time() < deadline
        self.folder, self.report = layout.work_folder(name), layout.REPORTS / name
        self.tables, self.logs = self.folder / "tables", layout.LOGS / name
        self.file, self.quotes = self.folder / "work.pickle", layout.QUOTES / name
        self.about = describe(plan)
        self.about["notes"] += score_warnings(plan, bool(plan.experiment.quotes))
        self.remaining = Remaining(plan, Store())

        entries = [(e.cell, e.run.key, [one.key for one in e.evaluations]) for e in plan.entries]
        self.fingerprint = digest([__version__, repr(plan.experiment), self.about, entries])
        last: dict[str, Any] = {"round": 0, "fingerprint": "", "manifests": []}
        with suppress(OSError, ValueError):
            last = read_json(self.folder / "round.json")
        self.round: int = last["round"]
        ended_well = False
        with suppress(OSError, ValueError):
            is_same = last["fingerprint"] == self.fingerprint
            ended_well = is_same and read_json(self.flag("complete")) == self.records_digest()
        self.is_new = bool(self.remaining.needs) or not ended_well
        self.round += self.is_new

        self.jobs: dict[Path, Job] = {}  # by manifest
        runs = self.remaining.within(self.remaining.ready(tried), deadline - time.time(), cores)
        # With nothing to do, naming the last round's manifests keeps the tables up to date.
        self.manifests = self.schedule(runs) if self.is_new else list(map(Path, last["manifests"]))

    def started(self) -> set[str]:
        """The keys of the runs that this round's jobs have finished, or have failed at."""
        manifests = (read_json(path) for path in self.jobs if path.exists())
        return {key for ended in manifests for key, status in ended.items() if status != "missing"}

    def records_digest(self) -> str:
        """It changes when a record of one of these runs arrives, from a job or from elsewhere."""
        records, keys = Records(), self.plan.runs
        files = (records.files("runs", key) + records.files("failures", key) for key in keys)
        return digest([path.name for paths in files for path in paths])

    @property
    def quoted_datasets(self) -> list[Path]:
        """The tables of single sentences read these, which are never a download."""
        datasets = self.plan.datasets.values()
        return [layout.dataset_file(info) for info in datasets if info.own or info.demonstration]

    def flag(self, name: str) -> Path:
        return self.folder / f"round-{self.round}" / name

    def manifest_pattern(self, rule: str) -> str:
        return f"{self.flag(rule)}/{_JOB}.json"

    def log_pattern(self, rule: str) -> str:
        return f"{self.logs}/{rule}/{_JOB}.log"

    def manifest(self, job: Job) -> Path:
        return Path(self.manifest_pattern(job.rule).format(**job.wildcards()))

    def schedule(self, runs: Sequence[Run]) -> list[Path]:
        """Add the jobs for these runs. Returns their manifests."""
        jobs = {self.manifest(job): job for job in self.remaining.jobs(self.cores, runs)}
        self.jobs |= jobs
        return list(jobs)

    def inputs(self, job: Job) -> list[Path]:
        files = set(map(self.dataset_file, job.runs))
        for run in job.runs:
            parsers: set[str | None] = {None}
            if job.rule == "train" and isinstance(run, TrainedRun):
                files.add(layout.encoder_file(run.encoder))
                parsers.add(run.test_set_parser)
            for one in (one for one in run.evaluations if not one.is_split):
                files |= {layout.further_set_file(run.spec.data, one, each) for each in parsers}
        return [*sorted(files), *map(self.manifest, job.after)]

    def dataset_file(self, run: Run) -> Path:
        return layout.dataset_file(self.plan.datasets[run.dataset], run.spec.parser)

    def start(self) -> BaseFileLock:
        """Write the round down. Keep the experiment's lock, which ends with this process."""
        lock = self.lock("lock")
        self.lock("snakemake.lock").release()  # it can outlive a killed `outclass run`
        record_commits(self.plan.encoders, Records())
        if not (ignored := layout.RESULTS / ".gitignore").exists():
            write_text(ignored, "".join(f"/{name}/\n" for name in layout.NOT_FOR_GIT))
        if self.is_new:
            for earlier in self.folder.glob("round-*"):
                remove(earlier)
            state = {"round": self.round, "fingerprint": self.fingerprint}
            write_json(
                self.folder / "round.json", state | {"manifests": [*map(str, self.manifests)]}
            )
        self.save(self.file)
        return lock

    def lock(self, name: str) -> BaseFileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / name, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            running = self.plan.experiment.name
            raise InputError(
                f"the experiment {running} is already running in this folder."
            ) from None
        return lock

    def save(self, path: Path) -> None:
        """For this invocation's own processes. No later one reads it."""
        with atomic(path) as draft, draft.open("wb") as stream:
            pickle.dump(self.plan.experiment.plugins, stream)
            pickle.dump(self, stream)

    @staticmethod
    def load(path: Path) -> "Work":
        class Unpickler(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                # A plug-in imports torch, so it runs only if an option's type is its own.
                for plugin in plugins if module.startswith(MODULE_PREFIX) else ():
                    load_plugin(plugin)
                return super().find_class(module, name)

        with path.open("rb") as stream:
            plugins = pickle.load(stream)
            return Unpickler(stream).load()
