"""What the packed formats share: each unpacks to the rows of a table, or to records."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from outclass.data.records import FILE_BYTES
from outclass.data.text import opening
from outclass.errors import InputError
from outclass.formats.base import Bundle, Entry, Reading, ReadOptions
from outclass.formats.builder import Builder
from outclass.formats.delimited import Row
from outclass.formats.json_layouts import Records
from outclass.formats.json_records import add_records
from outclass.formats.streams import Note
from outclass.formats.tables import add_rows
from outclass.formats.unlabelled_records import RecordReader
from outclass.formats.unlabelled_rows import TableReader


class Table(NamedTuple):
    rows: list[Row]
    has_names: bool = False  # whether the first row is known to be the header


class Allowance:
    """Counts what a file unpacks to, and refuses it as soon as that passes the limit."""

    def __init__(self, path: Path):
        self.path, self.size = path, 0

    def take(self, size: int) -> None:
        self.size += size
        if self.size > FILE_BYTES:
            raise InputError(
                f"the file unpacks to more than the limit of {FILE_BYTES / 1e6:,.0f} MB. "
                "Use a part of it.",
                self.path,
            )


def packed_format(
    name: str,
    description: str,
    library: str,
    holds: Callable[[Path], bool],
    unpack: Callable[[Builder], Table | Records],
) -> Bundle:
    def contents(builder: Builder) -> Table | Records:
        with opening(path := builder.path):
            Allowance(path).take(path.stat().st_size)
        if not find_spec(library):
            raise InputError(f"this format needs a package. Run: pip install {library}", path)
        with _blaming(path, name):
            return unpack(builder)

    def read(path: Path, options: ReadOptions) -> Reading:
        found = contents(builder := Builder(path, options))
        if isinstance(found, Table):
            add_rows(builder, found.rows, found.has_names)
        else:
            add_records(builder, found)
        return builder.finish(name)

    def entries(path: Path, options: ReadOptions, note: Note | None) -> list[Entry] | None:
        found = contents(builder := Builder(path, options))
        for warning in builder.warnings:
            if note:
                note(f"{path}: {warning}.")
        if not isinstance(found, Table):
            return RecordReader(path, options, is_export=False).entries_in(found)
        table = TableReader(found.rows, path, options, note, found.has_names)
        return table.entries_in(found.rows) if table.has_texts else None

    return Bundle(name, description, holds, read, entries)


@contextmanager
def _blaming(path: Path, format: str) -> Iterator[None]:
    """The libraries raise errors of every class on a damaged file."""
    try:
        yield
    except (InputError, ImportError):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:100] or type(error).__name__
        raise InputError(
            f"this is no {format} file, or a damaged one ({cause}). Export or download it again.",
            path,
        ) from None
