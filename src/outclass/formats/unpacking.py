"""Guards against a packed file that is damaged or unpacks to far more than its size."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault
from outclass.formats.text import opening
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import FILE_BYTES


class Allowance:
    """Counts what a file unpacks to, and refuses it as soon as that passes the limit."""

    size = 0

    def take(self, size: int) -> None:
        self.size += size
        if self.size > FILE_BYTES:
            limit = f"the limit of {FILE_BYTES / 1e6:,.0f} MB"
            raise Fault(f"the file unpacks to more than {limit}. Use a part of it.")


@contextmanager
def unpacking(builder: Builder, library: str) -> Iterator[None]:
    """Wrap the calls of a library, which raises errors of every class on a damaged file."""
    with opening(builder.path):
        Allowance().take(builder.path.stat().st_size)
    if not find_spec(library):
        raise Fault(f"this format needs a package. Run: pip install {library}")
    try:
        yield
    except (InputError, ImportError):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:100] or type(error).__name__
        fault = f"this is no {builder.format} file, or a damaged one ({cause})."
        raise Fault(f"{fault} Export or download it again.") from None
