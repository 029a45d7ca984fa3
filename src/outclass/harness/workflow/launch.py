"""Starts Snakemake on the one copy of the workflow."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import IO

import psutil

from outclass.harness.experiment.finding import FILES
from outclass.harness.workflow.schedule import VARIABLE
from outclass.runtime.cores import available_cores
from outclass.runtime.errors import InputError, suggest

_GRACE_SECONDS = 7
_GPU_DRIVERS = (Path("/dev/nvidiactl"), Path("/dev/dxg"), Path("/dev/kfd"))  # NVIDIA, WSL, AMD


class Launcher:
    """Starts jobs on this machine's cores, or where a profile sends them."""

    def __init__(self, profile: str | None = None, cores: int | None = None):
        folder = _find_profile(profile) if profile else None
        self._settings = "\n".join(f.read_text() for f in folder.glob("*.yaml")) if folder else ""
        named = re.search(r"""(?m)^executor:\s*["']?([\w-]+)""", self._settings)
        self.executor = named[1] if named else "local"
        if self.executor == "slurm":
            _require_slurm()
        self.own_cores = cores or available_cores() if self.executor == "local" else 1
        self.arguments = ["--profile", str(folder)] if folder else []
        if cores or not folder:
            self.arguments += ["--cores", str(cores or available_cores())]

    def gpu_arguments(self) -> list[str]:
        """Try this machine's cards if jobs will run here, and give each card one job at a time."""
        if self.executor != "local" or not any(driver.exists() for driver in _GPU_DRIVERS):
            return []
        from outclass.training.device import driver_problem, usable_cards

        if problem := driver_problem():
            print(f"warning: {problem} Until then, jobs run on the CPU.", file=sys.stderr)
        # The flag would replace the resources of a profile that has its own.
        if not (cards := usable_cards()) or re.search("(?m)^resources:", self._settings):
            return []
        jobs = os.environ.get("OUTCLASS_GPU_JOBS") or str(cards)
        if not jobs.isdecimal() or not int(jobs):
            raise InputError(f"OUTCLASS_GPU_JOBS must be a whole number from 1 up, not '{jobs}'.")
        return ["--resources", f"gpu={jobs}"]

    @contextmanager
    def snakemake(
        self, schedule: Path, arguments: Sequence[str] = (), log: IO[bytes] | None = None
    ) -> Iterator[subprocess.Popen[bytes]]:
        """Start it on a saved schedule. A signal that stops this process stops all its jobs."""
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(FILES / "Snakefile")]
        command += [
            "--workflow-profile",
            str(FILES / "profiles" / "default"),
            *self.arguments,
            *arguments,
        ]
        environment = os.environ | {VARIABLE: str(schedule.resolve())}
        environment.pop("SNAKEMAKE_PROFILE", None)  # Only --profile sends jobs elsewhere.
        with subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process:
            try:
                yield process
            except SystemExit as stop:  # The command turns each signal that stops it into this.
                from_terminal = stop.code == 128 + signal.SIGINT and sys.stdin.isatty()
                _stop_all(process.pid, interrupt=not from_terminal)
                print(
                    "Stopped. Finished runs are kept, and the same command goes on.",
                    file=sys.stderr,
                )
                raise


def _find_profile(profile: str) -> Path:
    for folder in (Path(profile), FILES / profile, FILES / "profiles" / profile):
        if folder.is_dir():
            return folder
    known = [folder.name for folder in (FILES / "profiles").iterdir()]
    raise InputError(f"no such profile folder. {suggest(profile, known)}", profile)


def _require_slurm() -> None:
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError(
            "this profile needs Snakemake's Slurm executor. "
            "Run: pip install snakemake-executor-plugin-slurm"
        )
    if not which("sbatch"):
        raise InputError("this profile needs Slurm's sbatch. Run it on the cluster's login node.")


def _stop_all(pid: int, interrupt: bool) -> None:
    """Stop Snakemake and its jobs.

    Snakemake alone would wait for its local jobs. On a cluster it needs time to cancel them.
    """
    with suppress(psutil.NoSuchProcess):
        main = psutil.Process(pid)
        jobs = main.children(recursive=True)
        if interrupt:  # Otherwise a terminal has sent Ctrl-C to it already.
            main.send_signal(signal.SIGINT)
        for job in jobs:
            with suppress(psutil.NoSuchProcess):
                job.terminate()
        for left in psutil.wait_procs([main, *jobs], timeout=_GRACE_SECONDS)[1]:
            with suppress(psutil.NoSuchProcess):
                for late in (*left.children(recursive=True), left):
                    late.kill()
