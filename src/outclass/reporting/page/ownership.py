"""Writes into a report's folder, replacing and removing only what outclass itself wrote."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from outclass.files import atomic, file_sha256, write_json
from outclass.reporting.page.seal import sealed_files
from outclass.runtime.errors import InputError

RECORD, LOCK = ".written.json", ".written.lock"
_MOST_NAMED = 5
_KEPT_IF_EMPTY = ("claims", "published", "skipped")  # scripts may count on finding them

# By path within the report. While a file is being replaced, it may have either of two.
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
        draft = Path(scratch)
        yield draft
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
    # These load pandas, which the rules do not need.
    from outclass.reporting.analysis.about import FILE_NAME
    from outclass.reporting.tables import SCHEMAS

    scope = [f"tables/{file}" for file in (FILE_NAME, *(f"{name}.csv" for name in SCHEMAS))]
    with replacing(report, scope) as draft:
        (draft / "tables").mkdir()
        shutil.copy(source / FILE_NAME, draft / "tables")
        for name, schema in SCHEMAS.items():
            path = source / f"{name}.csv"
            if not schema.optional or name in _KEPT_IF_EMPTY or _has_rows(path):
                shutil.copy(path, draft / "tables")


def _has_rows(table: Path) -> bool:
    with table.open("rb") as stream:
        return bool(stream.readline() and stream.readline())


def is_missing(report: Path, scope: Collection[str]) -> bool:
    """Whether the files in `scope` were never recorded, or one of them has since been deleted."""
    names = [name for name in _read_record(report) or () if _within(name, scope)]
    return not names or not all((report / name).exists() for name in names)


def _publish(
    draft: Path, report: Path, scope: Collection[str], dispensable: Collection[str]
) -> None:
    known = (_read_record(report) or _recognised(report)) | _checksums(report, sealed_files(report))
    new = _checksums(draft, [path for path in draft.rglob("*") if path.is_file()])
    either = known | {name: [*known.get(name, ()), *new[name]] for name in new}

    def is_ours(name: str) -> bool:
        path = report / name
        return path.is_file() and not path.is_symlink() and file_sha256(path) in either[name]

    # A path that `scope` spells out would be read as ours even if nothing is written there.
    taken = [name for name in sorted({*new, *scope}) if _occupied(report / name)]
    foreign = [name for name in taken if name not in either or not is_ours(name)]
    if needed := [name for name in foreign if not _within(name, dispensable)]:
        raise _in_the_way(needed, report)
    new = {name: sums for name, sums in new.items() if name not in foreign}

    write_json(report / RECORD, either)  # so that a killed job leaves no file unaccounted for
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


def _read_record(report: Path) -> Checksums | None:
    try:
        return TypeAdapter(Checksums).validate_json((report / RECORD).read_bytes())
    except (OSError, ValidationError):
        return None


def _recognised(report: Path) -> Checksums:
    from outclass.reporting.page.unrecorded import (
        own_files,  # loads pandas, which the rules do not need
    )

    return _checksums(report, own_files(report))


def _checksums(folder: Path, files: Collection[Path]) -> Checksums:
    return {path.relative_to(folder).as_posix(): [file_sha256(path)] for path in files}


def _within(name: str, scope: Collection[str]) -> bool:
    return ".." not in Path(name).parts and any(fnmatchcase(name, pattern) for pattern in scope)


def _occupied(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def _in_the_way(names: list[str], report: Path) -> InputError:
    listed = ", ".join(names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        listed += f" and {len(names) - _MOST_NAMED:,} more"
    return InputError(
        "the report needs the names of files that outclass did not write, or that were edited "
        f"since: {listed}. Rename or delete them and run again; finished runs are not retrained.",
        report,
    )
