"""Writes into a report's folder, replacing and removing only what outclass itself wrote."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from os.path import lexists
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from outclass.files import atomic, file_sha256, write_json
from outclass.reporting.own_files import own_files, signed_files
from outclass.reporting.schemas import ABOUT, REQUIRED, table_names
from outclass.reporting.text import listed
from outclass.runtime.errors import InputError

RECORD, LOCK = ".written.json", ".written.lock"

# The keys are paths within the report. While a file is being replaced, it has two checksums.
Checksums = dict[str, list[str]]


@contextmanager
def replacing(
    report: Path, scope: Collection[str], dispensable: Collection[str] = ()
) -> Iterator[Path]:
    """Yield an empty folder; if the block succeeds, its files go to the same paths in `report`.

    `scope` has the paths or patterns that the caller answers for: outclass's earlier files there
    go if they are not written again. Jobs with separate scopes may run at the same time.
    A file that someone has edited is theirs. If it is in the way, nothing changes, unless its
    path is `dispensable`: then the report is written without that file.
    """
    with TemporaryDirectory() as scratch:
        yield (draft := Path(scratch))
        try:
            report.mkdir(parents=True, exist_ok=True)
            with FileLock(report / LOCK):
                _publish(draft, report, scope, dispensable)
        except OSError as error:
            remedy = "Check the folder's permissions and free space, and run again."
            message = f"the report cannot be written ({error.strerror}). {remedy}"
            raise InputError(message, error.filename or report) from error


def publish_tables(source: Path, report: Path) -> None:
    """Copy the description and the tables in `source` into the report, but no empty extras."""
    files = [source / ABOUT, *(source / f"{name}.csv" for name in table_names())]
    with replacing(report, [f"tables/{file.name}" for file in files]) as draft:
        (draft / "tables").mkdir()
        for file in files:
            if file.stem in REQUIRED or file.read_bytes().count(b"\n") > 1:
                shutil.copy(file, draft / "tables")


def _publish(
    draft: Path, report: Path, scope: Collection[str], dispensable: Collection[str]
) -> None:
    known = _read_record(report) or _checksums(report, own_files(report))
    known |= _checksums(report, signed_files(report))
    new = _checksums(draft, [path for path in draft.rglob("*") if path.is_file()])
    either = known | {name: [*known.get(name, ()), *new[name]] for name in new}

    def is_ours(name: str) -> bool:
        path = report / name
        return path.is_file() and not path.is_symlink() and file_sha256(path) in either[name]

    # A path that `scope` spells out would be read as ours even if nothing is written there.
    taken = [name for name in sorted({*new, *scope}) if lexists(report / name)]
    foreign = [name for name in taken if name not in either or not is_ours(name)]
    if needed := [name for name in foreign if not _within(name, dispensable)]:
        raise InputError(
            "the report needs the names of files that outclass did not write, or that were edited "
            f"since: {listed(needed)}. Rename or delete them and run again; finished runs are not "
            "retrained.",
            report,
        )
    new = {name: sums for name, sums in new.items() if name not in foreign}

    write_json(report / RECORD, either)  # A killed job then leaves no file unaccounted for.
    for folder in filter(Path.is_dir, draft.iterdir()):
        (report / folder.name).mkdir(exist_ok=True)
    for name in new:
        with atomic(report / name) as target:
            shutil.copyfile(draft / name, target)
    stale = {name for name in known if name not in new and _within(name, scope)}
    for name in filter(is_ours, stale):
        (report / name).unlink()
    current = sorted((known | new).items())
    write_json(report / RECORD, {name: sums for name, sums in current if name not in stale})


def _read_record(report: Path) -> Checksums:
    try:
        return TypeAdapter(Checksums).validate_json((report / RECORD).read_bytes())
    except (OSError, ValidationError):
        return {}


def _checksums(folder: Path, files: Collection[Path]) -> Checksums:
    return {path.relative_to(folder).as_posix(): [file_sha256(path)] for path in files}


def _within(name: str, scope: Collection[str]) -> bool:
    return ".." not in Path(name).parts and any(fnmatchcase(name, pattern) for pattern in scope)
