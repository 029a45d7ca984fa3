"""Answers what the Snakefile asks of outclass."""

import argparse
import atexit
import os
import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any
from uuid import uuid4

import outclass
from outclass.files import digest, read_json
from outclass.harness.experiment.finding import FILES, experiments_in
from outclass.harness.experiment.grid import read_plan
from outclass.harness.runs.layout import METRICS
from outclass.harness.runs.store import Store
from outclass.harness.workflow.run_metrics import PATTERN, metrics_files, run_metrics
from outclass.harness.workflow.schedule import VARIABLE, Schedule
from outclass.runtime.cores import available_cores
from outclass.runtime.errors import InputError, suggest

_PACKAGE = Path(outclass.__file__).parent
_LINKS = Path(".snakemake", "outclass", digest(str(_PACKAGE)))  # They lend this source to conda.
_metrics_files = cache(lambda schedule: metrics_files(schedule.plan))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        sys.exit(2)


@_plain_errors()
def find_schedule(config: Mapping[str, Any], cores: int) -> Schedule:
    """Load the schedule that `outclass run` or a cluster's main process saved, or make one."""
    # Snakemake moves envs/main.yaml before conda reads it, so it cannot name its neighbour.
    os.environ["OUTCLASS_PINS"] = str(FILES / "envs" / "pins.txt")
    if VARIABLE in os.environ:
        return Schedule.load()
    # A dry run or a picture must download nothing.
    shows = r"--dry-?run|--dag|--rulegraph|--filegraph|--lint|--list.*|-[a-zA-Z]*n[a-zA-Z]*"
    download = not any(re.fullmatch(shows, argument) for argument in sys.argv)
    plan = read_plan(_experiment_file(config), config.get("smoke", False), download)
    schedule = Schedule(plan, min(cores, available_cores()))
    os.environ[VARIABLE] = str(schedule.file.resolve())
    return schedule


@_plain_errors()
def start(schedule: Schedule) -> None:
    lock = schedule.lock("snakemake.lock") if schedule.is_saved else schedule.start()
    atexit.register(lock.release)
    record = next(file for file in metadata.files("outclass") or () if file.name == "METADATA")
    _LINKS.mkdir(parents=True, exist_ok=True)
    for part in (_PACKAGE, Path(str(record.locate())).parent):
        with suppress(OSError):  # It exists, or the file system has no links and so no conda.
            (_LINKS / part.name).symlink_to(part)


def shell_function() -> str:
    """Define the rules' `outclass`, which runs this source even in a job's conda environment."""
    own = shlex.quote(os.environ.get("CONDA_PREFIX", ""))
    lent = f"PYTHONPATH={shlex.quote(str(_LINKS.resolve()))} python -s"
    return (
        f'outclass() {{ if [ "${{CONDA_PREFIX:-}}" = {own} ]; then {shlex.quote(sys.executable)} '
        f'-m outclass "$@"; else {lent} -m outclass "$@"; fi; }}'
    )


def rerun_if(is_stale: bool) -> list[Path]:
    """Give an input that is newer than any output, for a change that no file's time shows."""
    if not is_stale:
        return []
    _LINKS.parent.mkdir(parents=True, exist_ok=True)
    atexit.register((file := _LINKS.with_name(f"changed-{uuid4().hex}")).unlink)
    file.touch()
    return [file]


@_plain_errors()
def jobs_behind(schedule: Schedule, wildcards: Mapping[str, str]) -> list[Path]:
    """List the manifests of the jobs that make one run's metrics file, and no other run's."""
    path, entries = Path(PATTERN.format(**wildcards)), _metrics_files(schedule)
    if path not in entries:
        advice = suggest(str(path), map(str, entries))
        raise InputError(f"the experiment has no such run. {advice:.500}", path)
    jobs, is_current = schedule.add(schedule.remaining.behind(entries[path].run)), False
    with suppress(OSError, ValueError):
        entry, store = entries[path], Store()
        is_current = read_json(path) == run_metrics(entry, entry.records(store), store)
    return [*(job.manifest for job in jobs), *rerun_if(bool(jobs) or not is_current)]


def _experiment_file(config: Mapping[str, Any]) -> Path | None:
    """Find the experiment that the command line means.

    Snakemake gives the content of `--configfile`, but its paths are relative to its place.
    """
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", type=Path, default=[])
    parser.add_argument("--directory", "-d")
    given, others = parser.parse_known_args()
    if len(given.configfile) > 1:
        raise InputError("give one experiment file; they are never merged.")
    if given.configfile:
        return (os.environ.get("PWD", "") if given.directory else "") / given.configfile[0]
    targets = [Path(other) for other in others if METRICS in Path(other).parent.parents]
    if not (name := config.get("name") or (targets and targets[0].relative_to(METRICS).parts[0])):
        return None
    if name not in (known := experiments_in(Path(), FILES)):
        raise InputError(f"no experiment here is called '{name}'. Name its file: --configfile.")
    return known[name]
