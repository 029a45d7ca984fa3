"""The run store has a folder for each run, which appears whole or not at all.

`contents.json` gives the folder's format and a checksum of every other file.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any, Literal

from outclass.files import atomic, file_sha256, read_json, write_json
from outclass.harness.runs import layout
from outclass.harness.runs.former_keys import FormerKeys
from outclass.harness.runs.kinds import EvaluationSet, Run, TrainedRun
from outclass.harness.runs.records import Records
from outclass.harness.runs.run_records import Failure, RunRecords
from outclass.metrics import measures
from outclass.runtime.errors import DivergedError, InputError
from outclass.runtime.scores import Scores

FORMAT = 1
CONTENTS = "contents.json"
Need = Literal["train", "predict", "derive", "measure"]
_Part = Literal["spec", "provenance", "metrics"]


class StoredRun:
    """Reads and writes one run's folder: its spec, provenance, metrics, scores and model."""

    def __init__(self, folder: Path):
        self.folder, self.model = folder, folder / "model"

    def scores(self, evaluation: EvaluationSet) -> Path:
        return self.folder / "scores" / f"{evaluation.key}.npz"

    def write_scores(self, evaluation: EvaluationSet, scores: Scores) -> None:
        with atomic(self.scores(evaluation)) as path:
            scores.save(path)

    def read(self, name: _Part) -> dict[str, Any]:
        return read_json(self.folder / f"{name}.json")

    def write(self, name: _Part, content: dict[str, Any]) -> None:
        write_json(self.folder / f"{name}.json", content)

    def is_whole(self) -> bool:
        with suppress(OSError, ValueError, KeyError, TypeError):
            contents = read_json(self.folder / CONTENTS)
            if contents["format"] > FORMAT:
                message = "a newer outclass stored this run; upgrade to use it."
                raise InputError(message, self.folder)
            return all(self._matches(name, **was) for name, was in contents["files"].items())
        return False

    def _matches(self, name: str, size: int, modified: int, sha256: str) -> bool:
        """Check a file. Only one that was touched is read again, so that a large store is quick."""
        now = (path := self.folder / name).stat()
        return now.st_size == size and (now.st_mtime_ns == modified or file_sha256(path) == sha256)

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


class Store:
    """Finds runs' records, and the scores and weights that are on this machine."""

    def __init__(self) -> None:
        self.records = Records()
        # For a large grid, one listing is far quicker than asking after each run.
        self._folders = {path.name.rpartition("-")[2]: path for path in layout.RUNS.glob("[!.]*")}
        self._former_keys = FormerKeys(self._folders)

    def folder(self, run: Run) -> Path:
        return self._listed(run) or layout.RUNS / f"{run.name}-{run.key}"

    def _listed(self, run: Run) -> Path | None:
        """Find the folder by the key alone, so that renaming a dataset loses nothing."""
        return self._folders.get(run.key) or self._former_keys.folder(run)

    def refresh(self, run: Run) -> None:
        """Notice the run if it has been stored since the listing."""
        if (folder := self.folder(run)).is_dir():
            self._folders[run.key] = folder

    def open(self, run: Run) -> StoredRun | None:
        """Open the stored run, unless it is absent or damaged."""
        stored = StoredRun(folder) if (folder := self._listed(run)) else None
        return stored if stored and stored.is_whole() else None

    def records_of(self, run: Run) -> RunRecords:
        return RunRecords(self.records, run)

    def needs(self, runs: Iterable[Run]) -> dict[str, Need]:
        """Give each incomplete run's need, by its key. Members must precede what reads them."""
        found: dict[str, Need] = {}
        read: set[str] = set()
        for run in reversed(list(runs)):
            if need := self.need(run, scores=run.key in read):
                found[run.key] = need
            if need == "derive":
                read.update(member.key for member in run.members)
        return dict(reversed(found.items()))

    def need(self, run: Run, scores: bool = False) -> Need | None:
        """Name the least work that would give the run its records and, if asked, its `scores`."""
        records, stored = self.records_of(run), self.open(run)
        if records.diverged:
            return None
        versions = {e: records.version(e, run.wanted_decoders) for e in run.evaluations}
        scored = {e for e in versions if stored and stored.scores(e).exists()}
        has_model = stored and stored.model.is_dir()
        if any(e not in scored and (scores or not versions[e]) for e in versions):
            return "predict" if has_model else "train" if isinstance(run, TrainedRun) else "derive"
        # A folder, even a damaged one, shows that the run was made here and its model belongs here.
        if isinstance(run, TrainedRun) and run.keep_weights and self._listed(run) and not has_model:
            return "train"
        return "measure" if any(versions[e] < measures.VERSION for e in scored) else None

    @contextmanager
    def editing(self, run: Run) -> Iterator[StoredRun]:
        """Yield a draft that starts with whatever is stored, and then store and record it.

        Replace the draft's files, and never write into one: they are links to the stored files.
        """
        stored = self.open(run)
        with atomic(self.folder(run)) as folder:
            draft = StoredRun(folder)
            if stored:
                shutil.copytree(stored.folder, folder, copy_function=_link)
            else:
                draft.write("metrics", {})
                draft.write("provenance", {})
            draft.write("spec", run.spec.model_dump(mode="json"))
            yield draft
            draft.seal()
            metrics, provenance = draft.read("metrics"), draft.read("provenance")
        self.refresh(run)
        records = self.records_of(run)
        for evaluation, decoder in product(run.evaluations, run.wanted_decoders):
            if measured := measures.decoded_by(metrics.get(evaluation.key, {}), decoder):
                records.add(evaluation, decoder, measured, provenance)
        layout.failure_file(run).unlink(missing_ok=True)

    def fail(self, run: Run, error: Exception) -> Failure:
        """Note a failure. An error may name or quote a file, so the record gets a safer note."""
        if isinstance(error, DivergedError):
            failure = shared = Failure("diverged", str(error))
        elif isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
            note = "out of memory. Lower batch_size or max_length, or run fewer jobs on each card."
            failure = shared = Failure("failed", note)
        else:
            kind = "" if isinstance(error, InputError) else type(error).__name__
            cause = getattr(error, "strerror", None) or kind or "its input was refused"
            failure = Failure("failed", f"{kind}: {error}".removeprefix(": ")[:500])
            shared = Failure("failed", f"{cause}. The job's log has the details.")
        write_json(layout.failure_file(run), failure._asdict())
        self.records_of(run).add_failure(shared)
        return failure

    def failure(self, run: Run, shared: bool = False) -> Failure:
        """Say why a run has no results. A note that is not `shared` may quote the data."""
        if run.spec.waits_for:
            return Failure("missing", f"its settings wait for the study {run.spec.waits_for}")
        records = self.records_of(run)
        with suppress(OSError, ValueError, TypeError):
            if not (shared or records.diverged):
                return Failure(**read_json(layout.failure_file(run)))
        return records.failure


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # Not every file system has hard links.
        shutil.copy2(source, target)
