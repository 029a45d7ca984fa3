"""A file or standard input as blocks of whole lines, so that only one block is in memory."""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import NamedTuple, cast

from outclass.formats.foreign import refuse_foreign_bytes
from outclass.formats.text import (
    NOT_TEXT,
    damaged,
    detect_encoding,
    encoding_warnings,
    is_plain_ascii,
    opening,
    too_large,
    with_lf,
)
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import FILE_BYTES

STANDARD_INPUT = Path("-")
BLOCK_BYTES = 1 << 20  # at most: a pipe gives what it has, without waiting for more

Note = Callable[[str], None]


class Block(NamedTuple):
    line: int  # the number of its first line
    text: str  # with LF line ends
    verbatim: str  # with the file's own


class TextStream:
    """`path` names it in messages, and `size` is 0 unless it is an ordinary file."""

    def __init__(
        self, source: BufferedIOBase, path: Path, size: int, encoding: str | None, note: Note | None
    ):
        self.path, self.size = path, size
        self._source, self._encoding, self._note = source, encoding, note
        self._bytes_read, self._line = 0, 1

    @property
    def share_read(self) -> float:
        return min(self._bytes_read / self.size, 1) if self.size else 0

    def blocks(self) -> Iterator[Block]:
        unfinished: list[str] = []
        for text in self._decoded():
            if "\0" in text:
                raise InputError(NOT_TEXT, self.path)
            # A last CR may be the first half of a line end.
            end = max(text.rfind("\n"), text.rstrip("\r").rfind("\r")) + 1
            if end and self._bytes_read != self.size:
                yield self._block("".join([*unfinished, text[:end]]))
                unfinished, text = [], text[end:]
            unfinished.append(text)
        if (last := self._block("".join(unfinished))).text:
            yield last

    def whole(self, blocks: Iterable[Block]) -> Block:
        """Its blocks as one, for what cannot be read in parts."""
        parts = []
        for block in blocks:
            if (size := max(self.size, self._bytes_read)) > FILE_BYTES:
                raise too_large(size, self.path)
            parts.append(block)
        return Block(1, "".join(one.text for one in parts), "".join(one.verbatim for one in parts))

    def _block(self, verbatim: str) -> Block:
        block = Block(self._line, with_lf(verbatim), verbatim)
        self._line += block.text.count("\n")
        return block

    def _decoded(self) -> Iterator[str]:
        chunks = self._chunks()
        for data in chunks:
            if self._encoding or not is_plain_ascii(data):
                break
            yield data.decode("ascii")  # which says nothing of the encoding
        else:
            return
        encoding = self._encoding or detect_encoding(data, self.path)
        if self._note and not self._encoding:
            sample = with_lf(data.decode(encoding, errors="ignore"))
            for warning in encoding_warnings(sample, encoding, self._line):
                self._note(f"{self.path}: {warning}.")
        decoder = codecs.getincrementaldecoder(encoding)()
        for chunk in chain([data], chunks, [b""]):
            try:
                yield decoder.decode(chunk, final=not chunk)
            except UnicodeDecodeError as error:
                raise damaged(error, encoding, self.path, self._line) from None
            except UnicodeError:  # unlike a whole text, a stream is not given a byte order
                raise InputError(
                    f"set encoding to {encoding}-le or {encoding}-be.", self.path
                ) from None

    def _chunks(self) -> Iterator[bytes]:
        """Each ends with a line, so that no character is cut where the encoding is detected."""
        unfinished = bytearray()
        while data := self._source.read1(BLOCK_BYTES):
            if not self._bytes_read:
                refuse_foreign_bytes(data, self.path)
            self._bytes_read += len(data)
            end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
            if end and self._bytes_read != self.size:
                yield bytes(unfinished) + data[:end]
                unfinished, data = bytearray(), data[end:]
            unfinished += data
            if len(unfinished) > FILE_BYTES:
                raise too_large(max(self.size, self._bytes_read), self.path)
        if unfinished:
            yield bytes(unfinished)


@contextmanager
def open_text(
    path: Path, encoding: str | None = None, note: Note | None = None
) -> Iterator[TextStream]:
    if path == STANDARD_INPUT:
        yield TextStream(cast(BufferedIOBase, sys.stdin.buffer), Path("<stdin>"), 0, encoding, note)
        return
    with opening(path):
        source = path.open("rb")
    with source:
        yield TextStream(source, path, path.stat().st_size if path.is_file() else 0, encoding, note)
