"""What the Snakefile asks of outclass."""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import outclass
from outclass.files import digest, file_sha256, read_json
from outclass.harness.experiment.grid import read_plan
from outclass.harness.experiment.plan import Entry
from outclass.harness.experiment.yaml_file import experiments_in
from outclass.harness.runs.layout import METRICS
from outclass.harness.runs.store import Store
from outclass.harness.workflow.launch import FILES, WORK_VARIABLE, find_experiment
from outclass.harness.workflow.run_metrics import entry_records, metrics_files, run_metrics
from outclass.harness.workflow.work import Work
from outclass.runtime.cores import available_cores
from outclass.runtime.errors import InputError, suggest

_PACKAGE = Path(outclass.__file__).parent
OUTCLASS = f"{shlex.quote(sys.executable)} -m outclass"


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        sys.exit(2)


class Invocation:
    """The plan that `outclass run` or a cluster's main process made, or else a new one."""

    def __init__(self, config: Mapping[str, Any], cores: int):
        self.handed_over = os.environ.get(WORK_VARIABLE)
        if self.handed_over:
            self.work = Work.load(Path(self.handed_over))
        else:
            with plain_errors():
                file, smoke = _experiment_file(config), config.get("smoke", False)
                plan = read_plan(file, smoke, download=not _only_shows())
                self.work = Work(plan, min(cores, available_cores()))
            os.environ[WORK_VARIABLE] = str(self.work.file.resolve())
        # Snakemake moves envs/main.yaml before conda reads it, so it cannot name its neighbour.
        os.environ["OUTCLASS_PINS"] = str(FILES / "envs" / "pins.txt")
        self.links = Path(".snakemake", "outclass", digest(str(_PACKAGE))).resolve()

    def start(self) -> None:
        with plain_errors():
            self.lock = self.work.lock("snakemake.lock") if self.handed_over else self.work.start()
        record = next(file for file in metadata.files("outclass") or () if file.name == "METADATA")
        self.links.mkdir(parents=True, exist_ok=True)
        for part in (_PACKAGE, Path(str(record.locate())).parent):
            with suppress(OSError):  # it exists, or the file system has no links and so no conda
                (self.links / part.name).symlink_to(part)

    @property
    def trainer(self) -> str:
        """A shell function that runs this source, in the job's conda environment if it has one."""
        own = shlex.quote(os.environ.get("CONDA_PREFIX", ""))
        lent = f"PYTHONPATH={shlex.quote(str(self.links))} python -s -m outclass"
        return (
            f'outclass() {{ if [ "${{CONDA_PREFIX:-}}" = {own} ]; then {OUTCLASS} "$@"; '
            f'else {lent} "$@"; fi; }}; outclass'
        )

    @cached_property
    def _entries(self) -> dict[Path, Entry]:
        return metrics_files(self.work.plan)

    def jobs_behind(self, path: Path) -> list[Path]:
        """What makes one run's metrics file, and no other run's: the manifests of its jobs."""
        with plain_errors():
            if path not in self._entries:
                advice = suggest(str(path), map(str, self._entries))
                raise InputError(f"the experiment has no such run. {advice:.500}", path)
        entry, store = self._entries[path], Store()
        manifests = self.work.schedule(self.work.remaining.behind(entry.run))
        with suppress(OSError, ValueError):
            if read_json(path) != run_metrics(entry, store, entry_records(entry, store)):
                # The file is from before the experiment changed. A newer input tells Snakemake so.
                return [*manifests, self._now]
        return manifests

    @cached_property
    def _now(self) -> Path:
        self._scratch = TemporaryDirectory()  # it lasts as long as this process
        (file := Path(self._scratch.name, "now")).touch()
        return file


def source_digest(*packages: str) -> str:
    """A rule with this among its `params` runs again when the code of these packages changes."""
    files = (file for package in packages for file in sorted((_PACKAGE / package).rglob("*.*")))
    return digest([file_sha256(file) for file in files if file.suffix != ".pyc"])


def _only_shows() -> bool:
    """Whether Snakemake was asked for a dry run or a picture, which must download nothing."""
    pattern = r"--dry-?run|--dag|--rulegraph|--filegraph|--lint|--list.*|-[a-zA-Z]*n[a-zA-Z]*"
    return any(re.fullmatch(pattern, argument) for argument in sys.argv)


def _experiment_file(config: Mapping[str, Any]) -> Path:
    """Snakemake gives the content of `--configfile`, but its paths are relative to its place."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", type=Path, default=[])
    parser.add_argument("--directory", "-d")
    given, others = parser.parse_known_args()
    if len(given.configfile) > 1:
        raise InputError("give one experiment file; they are never merged.")
    if given.configfile:
        started_in = os.environ.get("PWD", "") if given.directory else ""
        return find_experiment(started_in / given.configfile[0])
    if "experiment" in config:
        return find_experiment(Path(config["experiment"]))
    targets = [Path(other) for other in others if METRICS in Path(other).parent.parents]
    if name := config.get("name") or (targets and targets[0].relative_to(METRICS).parts[0]):
        if name not in (known := experiments_in(Path(), FILES)):
            raise InputError(f"no experiment here is called '{name}'. Name its file: --configfile.")
        return known[name]
    return find_experiment(None)
