"""Start Snakemake on the one copy of the workflow."""

import os
import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import NoReturn

from outclass.errors import InputError, suggest

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow's files inside the package; in a clone they are at the top.
FILES = _PACKAGE / "files" if (_PACKAGE / "files").is_dir() else _PACKAGE.parents[1]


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


def _check_slurm(profile: Path) -> None:
    settings = "\n".join(file.read_text() for file in profile.glob("*.yaml"))
    if not re.search(r"""^executor:\s*["']?slurm\b""", settings, re.MULTILINE):
        return
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError(
            "this profile needs Snakemake's Slurm executor. "
            "Run: pip install snakemake-executor-plugin-slurm"
        )
    if not which("sbatch"):
        raise InputError("this profile needs Slurm's sbatch. Run it on the cluster's login node.")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def snakemake(file: Path, smoke: bool, arguments: Sequence[str]) -> NoReturn:
    """Become Snakemake, so that signals and the exit status are its own."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(FILES / "Snakefile")]
    command += ["--workflow-profile", str(FILES / "profiles" / "default"), *arguments]
    sys.stdout.flush()
    os.execv(
        sys.executable, [*command, "--config", f"experiment={file.resolve()}", f"smoke={smoke}"]
    )
