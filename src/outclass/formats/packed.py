"""What the packed formats share: each unpacks to the rows of a table, or to records."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from outclass.data.records import FILE_BYTES
from outclass.data.text import opening
from outclass.errors import InputError
from outclass.formats.base import Bundle, Fault, Records
from outclass.formats.builder import Builder
from outclass.formats.delimited import Row


class Allowance:
    """Counts what a file unpacks to, and refuses it as soon as that passes the limit."""

    size = 0

    def take(self, size: int) -> None:
        self.size += size
        if self.size > FILE_BYTES:
            limit = f"the limit of {FILE_BYTES / 1e6:,.0f} MB"
            raise Fault(f"the file unpacks to more than {limit}. Use a part of it.")


def packed_format(
    name: str,
    description: str,
    library: str,
    holds: Callable[[Path], bool],
    unpack: Callable[[Builder], Records | list[Row]],
    add: Callable[[Builder, Any], None],
) -> Bundle:
    def read(builder: Builder) -> None:
        with opening(path := builder.path):
            Allowance().take(path.stat().st_size)
        if not find_spec(library):
            raise Fault(f"this format needs a package. Run: pip install {library}")
        try:
            found = unpack(builder)
        except (InputError, ImportError):
            raise
        except Exception as error:  # the libraries raise errors of every class on a damaged file
            cause = str(error).partition("\n")[0][:100] or type(error).__name__
            fault = f"this is no {name} file, or a damaged one ({cause})."
            raise Fault(f"{fault} Export or download it again.") from None
        add(builder, found)

    return Bundle(name, description, holds, read)
