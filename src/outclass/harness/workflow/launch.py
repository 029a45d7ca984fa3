"""Start Snakemake on the one copy of the workflow."""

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

from outclass.runtime.errors import InputError, suggest

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the workflow's files inside the package; in a clone they are at the top.
FILES = _PACKAGE / "files" if (_PACKAGE / "files").is_dir() else _PACKAGE.parents[1]
WORK_VARIABLE = "OUTCLASS_WORK"  # names the saved plan, for Snakemake and its jobs on a cluster
_GRACE_SECONDS = 7
_GPU_DRIVERS = (Path("/dev/nvidiactl"), Path("/dev/dxg"), Path("/dev/kfd"))  # NVIDIA, WSL, AMD


def find_experiment(file: Path | None) -> Path:
    """By default config.yaml here, or else the sample. The ready experiments are found anywhere."""
    wanted = file or Path("config.yaml")
    if wanted.exists():
        return wanted
    if (FILES / wanted).is_file():
        return FILES / wanted
    known = [
        *Path().glob("*.y*ml"),
        *(p.relative_to(FILES) for p in FILES.glob("experiments/*.yaml")),
    ]
    raise InputError(f"no such file. {suggest(str(wanted), map(str, known))}", wanted)


def find_profile(profile: str) -> Path:
    for folder in (Path(profile), FILES / profile, FILES / "profiles" / profile):
        if folder.is_dir():
            _check_slurm(folder)
            return folder
    known = [folder.name for folder in (FILES / "profiles").iterdir()]
    raise InputError(f"no such profile folder. {suggest(profile, known)}", profile)


def _says(profile: Path, pattern: str) -> bool:
    files = profile.glob("*.yaml")
    return any(re.search(pattern, file.read_text(), re.MULTILINE) for file in files)


def _check_slurm(profile: Path) -> None:
    if not _says(profile, r"""^executor:\s*["']?slurm\b"""):
        return
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError(
            "this profile needs Snakemake's Slurm executor. "
            "Run: pip install snakemake-executor-plugin-slurm"
        )
    if not which("sbatch"):
        raise InputError("this profile needs Slurm's sbatch. Run it on the cluster's login node.")


def gpu_arguments(profile: str | None) -> list[str]:
    """Try this machine's cards if jobs will run here, and give each card one job at a time."""
    folder = find_profile(profile) if profile else None
    if runs_elsewhere(folder) or not any(driver.exists() for driver in _GPU_DRIVERS):
        return []
    from outclass.training.device import driver_problem, usable_cards

    if problem := driver_problem():
        print(f"warning: {problem} Until then, jobs run on the CPU.", file=sys.stderr)
    # This flag would replace the resources of a profile that has its own.
    if not (cards := usable_cards()) or (folder and _says(folder, "^resources:")):
        return []
    jobs = os.environ.get("OUTCLASS_GPU_JOBS") or str(cards)
    if not jobs.isdecimal() or not int(jobs):
        raise InputError(f"OUTCLASS_GPU_JOBS must be a whole number from 1 up, not '{jobs}'.")
    return ["--resources", f"gpu={jobs}"]


def runs_elsewhere(profile: Path | None) -> bool:
    return profile is not None and _says(profile, r"""^executor:\s*["']?(?!local\b)\w""")


@contextmanager
def snakemake(
    work_file: Path, arguments: Sequence[str], log: IO[bytes] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """Snakemake, at work on a saved plan. A signal that stops this process stops all its jobs."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(FILES / "Snakefile")]
    command += ["--workflow-profile", str(FILES / "profiles" / "default"), *arguments]
    environment = os.environ | {WORK_VARIABLE: str(work_file.resolve())}
    environment.pop("SNAKEMAKE_PROFILE", None)  # only --profile sends jobs elsewhere
    with subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process:
        try:
            yield process
        except SystemExit as stop:  # The command turns each signal that stops it into this.
            from_terminal = stop.code == 128 + signal.SIGINT and sys.stdin.isatty()
            _stop_all(process.pid, interrupt=not from_terminal)
            print("Stopped. Finished runs are kept, and the same command goes on.", file=sys.stderr)
            raise


def _stop_all(pid: int, interrupt: bool) -> None:
    """Snakemake alone would wait for its local jobs. On a cluster it needs time to cancel them."""
    with suppress(psutil.NoSuchProcess):
        main = psutil.Process(pid)
        jobs = main.children(recursive=True)
        if interrupt:  # a terminal has sent Ctrl-C to it already
            main.send_signal(signal.SIGINT)
        for job in jobs:
            with suppress(psutil.NoSuchProcess):
                job.terminate()
        for left in psutil.wait_procs([main, *jobs], timeout=_GRACE_SECONDS)[1]:
            with suppress(psutil.NoSuchProcess):
                for late in (*left.children(recursive=True), left):
                    late.kill()
