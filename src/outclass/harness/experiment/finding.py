"""Finds experiment files, here and among those that come with outclass."""

import re
from contextlib import suppress
from itertools import product
from pathlib import Path

from outclass.runtime.errors import InputError, suggest

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the workflow's files inside the package. In a clone they are at the top.
FILES = _PACKAGE / "files" if (_PACKAGE / "files").is_dir() else _PACKAGE.parents[1]


def find_experiment(file: Path | None) -> Path:
    """Find the file here, or among the ready experiments. The default is config.yaml."""
    wanted = file or Path("config.yaml")
    for path in (wanted, FILES / wanted):
        if path.exists():
            return path
    ready = (path.relative_to(FILES) for path in FILES.glob("experiments/*.yaml"))
    known = map(str, (*Path().glob("*.y*ml"), *ready))
    raise InputError(f"no such file. {suggest(str(wanted), known)}", wanted)


def experiments_in(*folders: Path) -> dict[str, Path]:
    """Find the experiments in and just below these folders, by name. The first found counts."""
    found: dict[str, Path] = {}
    for folder, pattern in product(folders, ("config.yaml", "*.y*ml", "*/*.y*ml")):
        for file in sorted(folder.glob(pattern)):
            with suppress(OSError), file.open(encoding="utf-8-sig", errors="replace") as stream:
                if named := re.search(r"(?m)^name: *[\"']?([\w.-]+)", stream.read(10_000)):
                    found.setdefault(named[1], file)
    return found
