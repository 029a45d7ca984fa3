"""The run store: a folder for each run, which appears whole or not at all.

`contents.json` gives the folder's format and a checksum of every other file.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple

from outclass.files import atomic, file_sha256, read_json, write_json
from outclass.harness.runs.former_keys import FormerKeys, encoder_of
from outclass.harness.runs.kinds import EvaluationSet, Run, RunSpec, TrainedRun, members_of
from outclass.harness.runs.layout import RESULTS
from outclass.harness.runs.records import RECORDS, Records
from outclass.harness.runs.run_records import RunRecords
from outclass.metrics import measures
from outclass.runtime.errors import InputError
from outclass.runtime.scores import Scores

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
    """What is known of runs: their records, and the scores and weights that are on this machine."""

    def __init__(self, root: Path = RESULTS):
        self.root, self.records = root, Records(root / RECORDS.name)
        folders = (self.root / "runs").glob("[!.]*")
        # For a large grid, one listing is far quicker than asking after each run.
        self._folders = {folder.name.rpartition("-")[2]: folder for folder in folders}
        self._former_keys = FormerKeys()

    def folder(self, run: Run) -> Path:
        """Found by key alone, so that renaming a dataset loses nothing."""
        return self._listed(run) or self.root / "runs" / f"{run.name}-{run.key}"

    def _listed(self, run: Run) -> Path | None:
        if run.key in self._folders or not self._folders:
            return self._folders.get(run.key)
        former = self._former_keys.of(run)
        folder = self._folders.get(former)
        return folder if folder and _holds(StoredRun(folder), run, former) else None

    def open(self, run: Run) -> StoredRun | None:
        """The stored run, unless it is absent or damaged."""
        stored = StoredRun(self.folder(run))
        return stored if stored.is_whole() else None

    def records_of(self, run: Run) -> RunRecords:
        return RunRecords(self.records, run)

    def need(self, run: Run, scores: bool = False) -> Need | None:
        """The least work that would give the run its records and, if asked, its `scores` too."""
        return self._need(run, self.open(run), scores)

    def needs(self, runs: Iterable[Run]) -> dict[str, Need]:
        """By key, for the runs that are not complete. Members must precede what reads them."""
        found: dict[str, Need] = {}
        read: set[str] = set()
        for run in reversed(list(runs)):
            stored = self.open(run) if self._listed(run) else None
            if need := self._need(run, stored, run.key in read):
                found[run.key] = need
            if need == "derive":
                read.update(member.key for member in members_of(run))
        return dict(reversed(found.items()))

    def _need(self, run: Run, stored: StoredRun | None, scores: bool) -> Need | None:
        records = self.records_of(run)
        if records.diverged:
            return None
        versions = {evaluation: records.version(evaluation) for evaluation in run.evaluations}
        scored = {e for e in versions if stored and stored.scores(e).exists()}
        unscored = any(e not in scored and (scores or not versions[e]) for e in versions)
        if not isinstance(run, TrainedRun):
            if unscored:
                return "derive"
        elif stored and stored.model.is_dir():
            if unscored:
                return "predict"
        elif unscored or (stored and run.keep_weights):
            return "train"
        return "measure" if any(versions[e] < measures.VERSION for e in scored) else None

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
        self._add_records(run, StoredRun(self.folder(run)))
        self._failure_file(run).unlink(missing_ok=True)

    def _add_records(self, run: Run, stored: StoredRun) -> None:
        records = self.records_of(run)
        metrics, provenance = stored.read("metrics"), stored.read("provenance")
        for evaluation, decoder in product(run.evaluations, run.wanted_decoders):
            if measured := measures.decoded_by(metrics.get(evaluation.key, {}), decoder):
                records.add(evaluation, decoder, measured, provenance)

    def fail(self, run: Run, failure: Failure, shared_note: str) -> None:
        """A note may name a file or quote it, so the record gets one that is safe to share."""
        write_json(self._failure_file(run), failure._asdict())
        content = {"run": run.key, "status": failure.status, "note": shared_note}
        if failure.status == "diverged":  # other failures may recur, and need no second record
            content["made"] = datetime.now(UTC).isoformat(timespec="seconds")
        self.records.add("failures", run.name, run.key, content | {"settings": run.spec.content})

    def failure(self, run: Run, shared: bool = False) -> Failure:
        if run.spec.waits_for:
            return Failure("missing", f"its settings wait for the study {run.spec.waits_for}")
        with suppress(OSError, ValueError, TypeError):
            if not (shared or self.records_of(run).diverged):
                return Failure(**read_json(self._failure_file(run)))
        return self._recorded_failure(run)

    def _recorded_failure(self, run: Run) -> Failure:
        found = self.records.find("failures", run.key)
        failures = (Failure(record["status"], record["note"]) for record in found)
        return min(failures, default=Failure("missing", "not made yet"))  # "diverged" sorts first

    def _failure_file(self, run: Run) -> Path:
        return self.root / "failures" / f"{run.key}.json"


def _holds(stored: StoredRun, run: Run, former_key: str) -> bool:
    """A former key could stand for several computations, which the folder itself tells apart."""
    try:
        key, made = RunSpec(**stored.read("spec")).key, stored.read("provenance")
    except (OSError, ValueError):
        return False
    encoder = encoder_of(run)
    if encoder and encoder.branch and made.get("encoder") != encoder.identity:
        return False
    return key in (run.key, former_key)


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # not every file system has hard links
        shutil.copy2(source, target)
