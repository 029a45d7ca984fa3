"""One invocation of the workflow, as the rules see it."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from outclass import __version__
from outclass.errors import InputError
from outclass.experiment import layout
from outclass.experiment.grid import read_plan
from outclass.experiment.plan import Plan
from outclass.experiment.store import Store
from outclass.files import digest, read_json, remove, write_json
from outclass.workflow import progress
from outclass.workflow.bundles import Bundle, Remaining


class Work:
    """Constructing it writes nothing, so a dry run changes nothing.

    Jobs come in rounds, each of the runs that the store then lacks. A round's manifests have new
    names, so a run that was deleted or damaged is made again whatever earlier rounds left.
    """

    def __init__(self, file: Path, cores: int = 1, in_job: bool = False):
        self.file = file.resolve()
        self.plan: Plan = read_plan(file)
        self.folder = layout.work_folder(self.plan.experiment.name)
        self.report = layout.REPORTS / self.plan.experiment.name
        self._lock = FileLock(self.folder / "lock", thread_local=False)

        last = {"round": 0, "fingerprint": "", "bundles": []}
        with suppress(OSError, ValueError):
            last = read_json(self.folder / "round.json")
        # On a cluster each job reads the Snakefile again, and must find the same bundles.
        fresh = [] if in_job else Remaining(self.plan, Store()).bundles(cores)
        self.round = last["round"] + 1 if fresh else last["round"]
        self.fresh = {f"{self.round}-{number}": bundle for number, bundle in enumerate(fresh)}
        # With nothing to do, naming the last round's manifests keeps the report up to date.
        settled = not fresh and last["fingerprint"] == self.fingerprint
        kept = [name for name in last["bundles"] if settled and self.manifest(name).exists()]
        self.bundle_names: list[str] = list(self.fresh) or kept

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the tables would."""
        plan = self.plan
        entries = [
            (one.axes, one.run.key, [e.key for e in one.evaluations]) for one in plan.entries
        ]
        return digest([__version__, repr(plan.experiment), entries])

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
        if self.fresh:
            remove(self.folder / "bundles")
            for name, bundle in self.fresh.items():
                bundle.write(self.bundle_file(name))
            progress.watch({progress_file(self.bundle_file(n)): b for n, b in self.fresh.items()})
        state = {"round": self.round, "fingerprint": self.fingerprint, "bundles": self.bundle_names}
        write_json(self.folder / "round.json", state)


def progress_file(bundle_file: Path) -> Path:
    return bundle_file.with_suffix(".progress")
