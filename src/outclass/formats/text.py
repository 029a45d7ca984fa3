"""From the bytes of a user's file to text."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from outclass.formats.excerpts import excerpt
from outclass.formats.foreign import refuse_foreign_bytes
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import FILE_BYTES

# Files that were joined keep their marks. One that is a word of its own stays.
_LEFT_OVER_MARK = re.compile(r"\A\ufeff+|(?<=\n)\ufeff(?![ \t])")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_LEAST_CONFIDENCE = 0.05  # a few accents fit most code pages, and chardet then scores below this
NOT_TEXT = "this is not a text file. Unpack it, or export it as plain text in UTF-8."


def read_text(path: Path) -> str:
    """The file's text with LF line ends, in whichever encoding it was saved."""
    return read_encoded(path)[0]


def check_encoding(name: str) -> None:
    try:
        "text".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding '{name}'. Use a name such as cp1252.") from None


def read_encoded(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The file's text as `read_text` gives it, and the encoding that was given or detected."""
    with opening(path):
        if (size := path.stat().st_size) > FILE_BYTES:
            raise too_large(size, path)
        data = path.read_bytes()
    refuse_foreign_bytes(data, path)
    check_encoding(encoding := encoding or detect_encoding(data, path))
    try:
        text = with_lf(data.decode(encoding))
    except UnicodeDecodeError as error:
        raise damaged(error, encoding, path) from None
    if "\0" in text:
        raise InputError(NOT_TEXT, path)
    if not text.strip():
        raise InputError("the file is empty.", path)
    return text, encoding


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Says why the file cannot be read."""
    if path.is_dir():
        raise InputError("this is a folder. Name a file in it.", path)
    try:
        yield
    except FileNotFoundError:
        raise InputError("there is no such file. Check the path.", path) from None
    except OSError as error:
        raise InputError(f"the file cannot be read: {error.strerror}.", path) from None


def too_large(size: int, path: Path) -> InputError:
    return InputError(
        f"the file has {size / 1e6:,.0f} MB, and the limit is {FILE_BYTES / 1e6:,.0f} MB. "
        "Use a part of it.",
        path,
    )


def with_lf(text: str) -> str:
    """Whole lines with LF ends, and without the marks that begin and end a file."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return _LEFT_OVER_MARK.sub("", text).removesuffix("\x1a")


def is_plain_ascii(data: bytes) -> bool:
    """Whether these bytes leave the encoding open."""
    return data.isascii() and b"\0" not in data


def detect_encoding(data: bytes, path: Path) -> str:
    """Of a file, or of some whole lines of a stream."""
    if is_plain_ascii(data):
        return "utf-8"
    # Given the Mac, DOS and ISO code pages too, it takes many a Western text for one of them.
    guess = chardet.detect(data, max_bytes=len(data), encoding_era=chardet.EncodingEra.MODERN_WEB)
    if guess["encoding"] is None:
        raise InputError(NOT_TEXT, path)
    name = guess["encoding"] if guess["confidence"] >= _LEAST_CONFIDENCE else "cp1252"
    return codecs.lookup(name).name.removesuffix("-sig")


def encoding_warnings(text: str, detected: str, first_line: int = 1) -> list[str]:
    """Detection can err, so a legacy encoding comes with some of the text that it gave."""
    if detected == "utf-8":
        return []
    warning = f"the encoding was detected as {detected}"
    if detected.startswith("utf") or not (found := _NOT_ASCII.search(text)):
        return [warning]
    at = found.start()
    start = max(text.rfind("\n", 0, at) + 1, at - 15)
    example, line = text[start : at + 25].partition("\n")[0], text.count("\n", 0, at) + first_line
    return [
        f"{warning} (if that garbles the text, set encoding): line {line} has {excerpt(example)}"
    ]


def damaged(
    error: UnicodeDecodeError, encoding: str, path: Path, first_line: int = 1
) -> InputError:
    line = error.object[: error.start].decode(encoding, errors="replace").count("\n") + first_line
    return InputError(
        f"the file is {encoding.upper()}, but this line is damaged or in another encoding. "
        "Mend it and save the whole file as UTF-8, or set encoding.",
        path,
        line,
    )
