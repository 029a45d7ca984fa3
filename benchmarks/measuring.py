"""What the benchmarks share. It imports no torch: a child inherits its parent's peak memory."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

OUTCLASS = (sys.executable, "-m", "outclass")
_MEGABYTES = (1 if sys.platform == "darwin" else 1024) / 1e6  # in a unit of ru_maxrss


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float  # of the largest single process


def timed(command: Sequence[object], folder: Path) -> Usage:
    """Run a command to its end. Its output is shown only if it fails."""
    words = list(map(str, command))
    with TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(words, cwd=folder, stdout=log, stderr=log)
        _, status, used = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{log.read()}\nThis failed: {' '.join(words)}")
    return Usage(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * _MEGABYTES)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MEGABYTES


def call(module: str, function: str, *arguments: object) -> Any:
    """Lets a parent name a worker's function without importing its module."""
    return getattr(import_module(module), function)(*arguments)


def require_corpus() -> None:
    if not (data := os.environ.get("OUTCLASS_DATA")) or not Path(data, "conll2003").is_dir():
        sys.exit("Set OUTCLASS_DATA to a folder that holds conll2003.")
    os.environ["OUTCLASS_DATA"] = str(Path(data).resolve())  # commands run in other folders


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: rounded(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return round(value, 3) if isinstance(value, float) else value


def describe(figures: dict[str, Any], indent: str = "") -> str:
    return "\n".join(
        f"{indent}{name}:\n{describe(value, indent + '  ')}"
        if isinstance(value, dict)
        else f"{indent}{name}: {rounded(value)}"
        for name, value in figures.items()
    )
