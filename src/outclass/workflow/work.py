"""One invocation of the workflow, as the rules see it."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from outclass import __version__
from outclass.errors import InputError
from outclass.experiment.grid import read_plan
from outclass.experiment.plan import Plan
from outclass.files import digest, read_json, remove, write_json
from outclass.runs import layout
from outclass.runs.store import Store
from outclass.workflow import progress
from outclass.workflow.bundles import Bundle, Remaining
from outclass.workflow.preparation import Preparation, preparations


class Work:
    """Constructing it writes nothing, so a dry run changes nothing.

    A new round begins when the store lacks runs or the experiment has changed. Its files have new
    names, so it happens whatever earlier rounds left and whatever Snakemake remembers.
    """

    def __init__(self, file: Path, cores: int = 1, in_job: bool = False, smoke: bool = False):
        self.arguments = [str(file.resolve()), *(["--smoke"] if smoke else [])]  # for the steps
        self.plan: Plan = read_plan(file, smoke)
        self.folder = layout.work_folder(self.plan.experiment.name)
        self.report = layout.REPORTS / self.plan.experiment.name
        self._round_file = self.folder / "bundles" / "round.json"
        self._lock = FileLock(self.folder / "lock", thread_local=False)

        last: dict[str, Any] = {"round": 0, "fingerprint": "", "bundles": []}
        with suppress(OSError, ValueError):
            last = read_json(self._round_file)
        # On a cluster each job reads the Snakefile again, and must find the same bundles.
        fresh = [] if in_job else Remaining(self.plan, Store()).bundles(cores)
        self.round: int = last["round"]
        ended_well = last["fingerprint"] == self.fingerprint and self.flag("complete").exists()
        settled = in_job or (ended_well and not fresh)
        self.round += not settled
        self.fresh = {
            f"{self.round}-{'derived' if bundle.derived else number}": bundle
            for number, bundle in enumerate(fresh)
        }
        # With nothing to do, naming the last round's manifests keeps the report up to date.
        self.bundle_names: list[str] = last["bundles"] if settled else list(self.fresh)
        self._settled = settled

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the tables would."""
        plan = self.plan
        entries = [
            (one.axes, one.run.key, [e.key for e in one.evaluations]) for one in plan.entries
        ]
        return digest([__version__, repr(plan.experiment), entries])

    @cached_property
    def preparations(self) -> dict[Path, Preparation]:
        return preparations(self.plan)

    @property
    def described(self) -> list[Path]:
        """The datasets and test sets that the tables read."""
        return [path for path, how in self.preparations.items() if how.described]

    @property
    def inputs(self) -> set[Path]:
        """All that the jobs and the tables read."""
        return set(self.described).union(*(bundle.inputs for bundle in self.fresh.values()))

    def flag(self, stage: str) -> Path:
        return self.folder / "bundles" / f"{self.round}.{stage}"

    def manifest(self, name: str) -> Path:
        return self.folder / "bundles" / f"{name}.done.json"

    def bundle_file(self, name: str) -> Path:
        return self.folder / "bundles" / f"{name}.json"

    def bundle(self, name: str) -> Bundle:
        return self.fresh.get(name) or Bundle.read(self.bundle_file(name))

    def start(self) -> None:
        """Take the experiment's lock, which ends with this process, and write the round down."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            name = self.plan.experiment.name
            raise InputError(f"the experiment {name} is already running in this folder.") from None
        if self._settled:
            return
        remove(self.folder / "bundles")
        for name, bundle in self.fresh.items():
            bundle.write(self.bundle_file(name))
        if self.fresh:
            progress.watch({progress_file(self.bundle_file(n)): b for n, b in self.fresh.items()})
        state = {"round": self.round, "fingerprint": self.fingerprint, "bundles": self.bundle_names}
        write_json(self._round_file, state)


def progress_file(bundle_file: Path) -> Path:
    return bundle_file.with_suffix(".progress")
