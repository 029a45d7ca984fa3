"""Decodes the bytes of a file or a pipe, either whole or in blocks of lines."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from io import BufferedIOBase
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from outclass.formats.errors import excerpt
from outclass.formats.unsupported import refuse_unsupported_bytes
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import FILE_BYTES

BLOCK_BYTES = 1 << 20  # A pipe may give less, since it is not waited for.
# Files that were joined keep their byte order marks. A mark that is a word of its own stays.
_LEFT_OVER_MARK = re.compile(r"\A\ufeff+|(?<=\n)\ufeff(?![ \t])")
_LEAST_CONFIDENCE = 0.05  # A few accents fit most code pages, and chardet then scores below this.
_SPLIT_AT_ONCE = 10_000  # Lines are split off in parts of about so many characters.
_IF_GARBLED = "if that garbles the text, set encoding"
_NOT_TEXT = "this is not a text file. Unpack it, or export it as plain text in UTF-8."


class Block(NamedTuple):
    """Whole lines. `text` has LF line ends, and `verbatim` has the file's own."""

    line: int
    text: str
    verbatim: str


class TextFile:
    """It reads a file once. With a `stream`, the path only names it in messages."""

    def __init__(
        self, path: Path, encoding: str | None = None, stream: BufferedIOBase | None = None
    ):
        self.path, self.encoding, self._stream = path, encoding, stream
        self.warnings: list[str] = []
        with opening(path):
            self._size = path.stat().st_size if not stream and path.is_file() else 0
        self._bytes_read, self._line = 0, 1

    @property
    def share_read(self) -> float:
        return min(self._bytes_read / self._size, 1) if self._size else 0

    def read(self, blocks: Iterable[Block] | None = None) -> Block:
        """Join the blocks. By default there is one, so that all bytes tell the encoding."""
        check_size(self._size, self.path)
        texts, verbatims = [], []
        for block in blocks or self.blocks(self._size):
            check_size(self._bytes_read, self.path)
            texts.append(block.text)
            verbatims.append(block.verbatim)
        return Block(1, "".join(texts), "".join(verbatims))

    def blocks(self, size: int = 0) -> Iterator[Block]:
        unfinished, start = list[str](), 0
        for text in self._decoded(size or BLOCK_BYTES):
            if "\0" in text:
                raise InputError(_NOT_TEXT, self.path)
            # A last CR may be the first half of a line end.
            end = max(text.rfind("\n"), text.rstrip("\r").rfind("\r")) + 1
            if end and self._bytes_read != self._size:
                yield self._block("".join([*unfinished, text[:end]]))
                unfinished, text, start = [], text[end:], self._bytes_read
            check_size(self._bytes_read - start, self.path)
            unfinished.append(text)
        if (last := self._block("".join(unfinished))).text:
            yield last

    def _block(self, verbatim: str) -> Block:
        block = Block(self._line, with_lf(verbatim), verbatim)
        self._line += block.text.count("\n")
        return block

    def _decoded(self, size: int) -> Iterator[str]:
        """The first chunk of bytes that is not plain ASCII tells the encoding."""
        stream, decoder, data = self._stream, None, None
        with opening(self.path), nullcontext(stream) if stream else self.path.open("rb") as source:
            while data != b"":
                data = source.read1(size)
                if not self._bytes_read:
                    refuse_unsupported_bytes(data, self.path)
                if not self.encoding and (not data.isascii() or b"\0" in data):
                    data += b"" if data.endswith(b"\n") else source.readline(FILE_BYTES)
                    self._detect_encoding(data)
                self._bytes_read += len(data)
                if self.encoding and not decoder:
                    decoder = codecs.getincrementaldecoder(self.encoding)()
                is_last = not data or self._bytes_read == self._size
                try:
                    yield decoder.decode(data, is_last) if decoder else data.decode("ascii")
                except UnicodeError as error:
                    raise self._undecodable(error, str(self.encoding)) from None

    def _undecodable(self, error: UnicodeError, encoding: str) -> InputError:
        if not isinstance(error, UnicodeDecodeError):  # The file does not state its byte order.
            return InputError(f"set encoding to {encoding}-le or {encoding}-be.", self.path)
        before = error.object[: error.start].decode(encoding, errors="replace")
        fault = f"the file is {encoding.upper()}, but this line is damaged or in another encoding."
        remedy = "Mend it and save the whole file as UTF-8, or set encoding."
        return InputError(f"{fault} {remedy}", self.path, self._line + before.count("\n"))

    def _detect_encoding(self, data: bytes) -> None:
        """Detection can err, so the warning about a legacy encoding quotes some of the text."""
        import chardet

        # Given the Mac, DOS and ISO code pages too, it takes many a Western text for one of them.
        era = chardet.EncodingEra.MODERN_WEB
        guess = chardet.detect(data, max_bytes=len(data), encoding_era=era)
        if guess["encoding"] is None:
            raise InputError(_NOT_TEXT, self.path)
        name = guess["encoding"] if guess["confidence"] >= _LEAST_CONFIDENCE else "cp1252"
        self.encoding = name = codecs.lookup(name).name.removesuffix("-sig")
        warning = f"the encoding was detected as {name}"
        text = "" if name.startswith("utf") else with_lf(data.decode(name, errors="ignore"))
        if found := re.search(r"[^\0-\x7f]", text):
            at = found.start()
            example = text[max(text.rfind("\n", 0, at) + 1, at - 15) : at + 25].partition("\n")[0]
            line = self._line + text.count("\n", 0, at)
            warning += f" ({_IF_GARBLED}): line {line} has {excerpt(example)}"
        if name != "utf-8":
            self.warnings.append(warning)


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a file that must not be empty, with LF line ends."""
    if not (text := TextFile(path, encoding).read().text).strip():
        raise InputError("the file is empty.", path)
    return text


def first_bytes(path: Path) -> bytes:
    """A pipe gives none, since it can be read only once."""
    if not path.is_file():
        return b""
    with opening(path), path.open("rb") as file:
        return file.read(512)


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Say why a file cannot be read."""
    try:
        yield
    except IsADirectoryError:
        raise InputError("this is a folder. Name a file in it.", path) from None
    except FileNotFoundError:
        raise InputError("there is no such file. Check the path.", path) from None
    except OSError as error:
        raise InputError(f"the file cannot be read: {error.strerror}.", path) from None


def check_size(size: int, path: Path) -> None:
    if size > FILE_BYTES:
        sizes = f"{size / 1e6:,.0f} MB, and the limit is {FILE_BYTES / 1e6:,.0f} MB"
        raise InputError(f"the file has {sizes}. Use a part of it.", path)


def with_lf(text: str) -> str:
    """Give whole lines LF ends, and remove the marks that begin and end a file."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return (_LEFT_OVER_MARK.sub("", text) if "\ufeff" in text else text).removesuffix("\x1a")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Unlike splitting the whole text, this keeps only some of the lines in memory."""
    cuts = [-1]
    while (cut := text.find("\n", cuts[-1] + _SPLIT_AT_ONCE)) >= 0:
        cuts.append(cut)
    parts = (text[start + 1 : end].split("\n") for start, end in pairwise([*cuts, len(text)]))
    return enumerate(chain.from_iterable(parts), start=1)


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in numbered_lines(text) if line.strip())


def paragraphs(text: str, markers: tuple[str, ...] = ()) -> Iterator[list[tuple[int, str]]]:
    """Yield the runs of lines between those that are blank or start with a marker."""
    run: list[tuple[int, str]] = []
    for number, line in numbered_lines(text):
        if (line := line.rstrip().lstrip(" \t")) and not line.startswith(markers):
            run.append((number, line))
        elif run:
            yield run
            run = []
    if run:
        yield run
