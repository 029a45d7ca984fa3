"""The run store: a folder for each run, which appears whole or not at all.

`contents.json` gives the folder's format and a checksum of every other file.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from outclass.errors import InputError
from outclass.files import atomic, file_sha256, read_json, write_json
from outclass.runs.kinds import EvaluationSet, Run, TrainedRun
from outclass.runs.layout import RESULTS
from outclass.scoring import measures
from outclass.scoring.scores import Scores

FORMAT = 1
CONTENTS = "contents.json"
Need = Literal["train", "predict", "derive", "measure"]


class Failure(NamedTuple):
    """Why a run has no results."""

    status: Literal["failed", "diverged", "missing"]
    note: str


class StoredRun:
    def __init__(self, folder: Path):
        self.folder = folder
        self.model = folder / "model"

    def scores(self, evaluation: EvaluationSet) -> Path:
        return self.folder / "scores" / f"{evaluation.key}.npz"

    def write_scores(self, evaluation: EvaluationSet, scores: Scores) -> None:
        with atomic(self.scores(evaluation)) as path:
            scores.save(path)

    def read(self, name: Literal["spec", "provenance", "metrics"]) -> dict[str, Any]:
        return read_json(self.folder / f"{name}.json")

    def write(
        self, name: Literal["spec", "provenance", "metrics"], content: dict[str, Any]
    ) -> None:
        write_json(self.folder / f"{name}.json", content)

    def is_whole(self) -> bool:
        try:
            contents = read_json(self.folder / CONTENTS)
            if contents["format"] > FORMAT:
                raise InputError(
                    "a newer outclass stored this run; upgrade to use it.", self.folder
                )
            return all(
                _matches(self.folder / name, **was) for name, was in contents["files"].items()
            )
        except (OSError, ValueError, KeyError, TypeError):
            return False

    def seal(self) -> None:
        files = {
            path.relative_to(self.folder).as_posix(): {
                "size": path.stat().st_size,
                "modified": path.stat().st_mtime_ns,
                "sha256": file_sha256(path),
            }
            for path in sorted(self.folder.rglob("*"))
            if path.is_file() and path.name != CONTENTS
        }
        write_json(self.folder / CONTENTS, {"format": FORMAT, "files": files})


def _matches(path: Path, size: int, modified: int, sha256: str) -> bool:
    """Only a file that was touched is read again, so that checking a large store stays quick."""
    now = path.stat()
    return now.st_size == size and (now.st_mtime_ns == modified or file_sha256(path) == sha256)


class Store:
    def __init__(self, root: Path = RESULTS):
        self.root = root
        self._folders = self.listing()

    def listing(self) -> dict[str, Path]:
        """The folders by key. For a large grid this is far quicker than asking after each run."""
        folders = (self.root / "runs").glob("[!.]*")
        return {folder.name.rpartition("-")[2]: folder for folder in folders}

    def folder(self, run: Run) -> Path:
        """Found by key alone, so that renaming a dataset loses nothing."""
        return self._folders.get(run.key) or self.root / "runs" / f"{run.name}-{run.key}"

    def open(self, run: Run) -> StoredRun | None:
        """The stored run, unless it is absent or damaged."""
        stored = StoredRun(self.folder(run))
        return stored if stored.is_whole() else None

    def read(self, run: Run, name: Literal["provenance", "metrics"]) -> dict[str, Any]:
        return stored.read(name) if (stored := self.open(run)) else {}

    def need(self, run: Run) -> Need | None:
        """The least work that would complete the run."""
        return self._need(run, self.open(run))

    def needs(self, runs: Iterable[Run]) -> dict[str, Need]:
        """By key, for the runs that are not complete."""
        there = self.listing()
        found = ((run, self.open(run) if run.key in there else None) for run in runs)
        return {run.key: need for run, stored in found if (need := self._need(run, stored))}

    @staticmethod
    def _need(run: Run, stored: StoredRun | None) -> Need | None:
        metrics = stored.read("metrics") if stored else {}
        has_weights = stored is not None and stored.model.is_dir()
        unscored = any(evaluation.key not in metrics for evaluation in run.evaluations)
        if not isinstance(run, TrainedRun):
            if unscored:
                return "derive"
        elif not has_weights and (unscored or run.keep_weights):
            return "train"
        elif unscored:
            return "predict"
        current = all(measures.is_current(metrics[e.key], run.decoders) for e in run.evaluations)
        return None if current else "measure"

    @contextmanager
    def editing(self, run: Run) -> Iterator[StoredRun]:
        """A draft that starts with whatever is stored. Replace its files; never write into one."""
        stored = self.open(run)
        with atomic(self.folder(run)) as folder:
            if stored:
                shutil.copytree(stored.folder, folder, copy_function=_link)
            draft = StoredRun(folder)
            draft.write("spec", run.spec.model_dump(mode="json"))
            if not stored:
                draft.write("metrics", {})
                draft.write("provenance", {})
            yield draft
            draft.seal()
        self._failure_file(run).unlink(missing_ok=True)

    def record(self, run: Run, failure: Failure) -> None:
        write_json(self._failure_file(run), failure._asdict())

    def failure(self, run: Run) -> Failure:
        with suppress(OSError, ValueError, TypeError):
            return Failure(**read_json(self._failure_file(run)))
        return Failure("missing", "not made yet")

    def _failure_file(self, run: Run) -> Path:
        return self.root / "failures" / f"{run.key}.json"


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # not every file system has hard links
        shutil.copy2(source, target)
