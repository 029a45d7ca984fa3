"""Reads spaCy's binary .spacy files, with entities or with the categories of whole texts."""

import zlib
from typing import Any

from outclass.formats.builder import Builder
from outclass.formats.readers.spacy_examples import add_documents
from outclass.formats.records.cells import Record, Records
from outclass.formats.unpacking import Allowance, unpacking

EXPECTED = "a .spacy file with entities or cats"
_BLOCK_BYTES = 1 << 16  # A block unpacks to at most about a thousand times as much.
_SPAN_GROUP = "sc"  # This is the span categorizer's default.


def read(builder: Builder) -> None:
    with unpacking(builder, "spacy"):
        documents = _unpack(builder.path.read_bytes())
    add_documents(builder, documents)


def _unpack(data: bytes) -> Records:
    unpacker, allowance = zlib.decompressobj(), Allowance()
    for start in range(0, len(data), _BLOCK_BYTES):
        allowance.take(len(unpacker.decompress(data[start : start + _BLOCK_BYTES])))

    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    records, allowance = [], Allowance()  # A word is stored once, however often it is used.
    for number, doc in enumerate(DocBin().from_bytes(data).get_docs(Vocab()), start=1):
        allowance.take(sum(map(len, doc)))
        records.append((number, _record(doc)))
    return records


def _record(doc: Any) -> Record:
    record = {"text": doc.text, "cats": doc.cats}
    groups = [doc.spans[_SPAN_GROUP]] if _SPAN_GROUP in doc.spans else list(doc.spans.values())
    spans = doc.ents or [span for group in groups for span in group]
    if spans or groups or doc.has_annotation("ENT_IOB"):  # Otherwise nobody has looked for any.
        record["entities"] = [[span.start_char, span.end_char, span.label_] for span in spans]
    return record
