"""Finds a list: the user's, TextFlint's own, this package's, or one from the training split."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from outclass.datasets.catalogue import PinnedFile
from outclass.datasets.dataset import Dataset
from outclass.datasets.download import DownloadError, fetch_file
from outclass.files import text_sha256
from outclass.harness.robustness.builtin import can_mistype, mistype
from outclass.harness.robustness.formats import READERS, Table, table_of
from outclass.runtime.sentences import Sentence


def _published(path: str, place: str, sha256: str) -> PinnedFile:
    return PinnedFile(
        repository="Tannidy/TextRobustnessNER",  # an early form of TextFlint, under Apache-2.0
        commit="bb2d69e3226892cc0d96e7c9a2fae539d0c4f806",
        path=f"TextRobustness/common/res/{path}",
        sha256=sha256,
        place=Path("textflint-lists", place),
        setting="'robustness.lists'",
    )


PUBLISHED = {
    "misspellings": _published(
        "word/spelling_en.txt",
        "UT_DATA/spelling_en.txt",
        "d15fdb2f106ec36c047a680e7d0f865e4dca837d83a50e5607d6584b5bd8aafb",
    ),
    "cross-category": _published(
        "NER/Multientity",
        "NER_DATA/Multientity",
        "ddcf7df4ee7ab1d6c9b73292642ad9f61c83c1651464da267ffd28b72f57fa1b",
    ),
    "oov": _published(
        "NER/OOVentities",
        "NER_DATA/OOVentities",
        "09c6e62dd7011bd2a84f0f2839d02b0c96eed606f68878791ecc523ce741e983",
    ),
}
_FOLDER = Path(__file__).with_name("written")
WRITTEN = {
    "arguments": _FOLDER / "rare-names.txt",
    "beginnings": _FOLDER / "beginnings.txt",
    "clauses": _FOLDER / "clauses.tsv",
    "cross-category": _FOLDER / "ambiguous-names.txt",
    "endings": _FOLDER / "endings.txt",
    "oov": _FOLDER / "rare-names.txt",
}


@dataclass(frozen=True)
class WordList:
    table: Table
    sha256: str
    substitute: str | None = None  # how it was made, unless it is the user's or the authors'


def find_list(name: str, own: Path | None, dataset: Dataset, downloads: Path) -> WordList:
    if own:
        return _read(name, own)
    if name not in PUBLISHED:
        return _substitute(name, dataset)
    try:
        return _read(name, fetch_file(PUBLISHED[name], downloads))
    except DownloadError as error:
        found = _substitute(name, dataset)
        print(f"Warning: {error} The {found.substitute} stands in for it.", file=sys.stderr)
        return found


def _read(name: str, path: Path, substitute: str | None = None) -> WordList:
    return WordList(READERS[name](path), text_sha256(path), substitute)


def _substitute(name: str, dataset: Dataset) -> WordList:
    if name in WRITTEN:
        return _read(name, WRITTEN[name], f"{name} list written for outclass")
    table = {"entities": _entities, "misspellings": _misspellings}[name](dataset.splits["train"])
    checksum = hashlib.sha256(json.dumps(table).encode()).hexdigest()
    return WordList(table, checksum, f"{name} list derived from the training split")


def _entities(sentences: Sequence[Sentence]) -> Table:
    rows = {
        (entity.label, " ".join(sentence.text_of(span)))
        for sentence in sentences
        for entity in sentence.annotations
        for span in entity.spans
    }
    return table_of(sorted(rows))


def _misspellings(sentences: Sequence[Sentence]) -> Table:
    words = sorted({word for s in sentences for word in s.words if can_mistype(word)})
    return table_of((word, mistype(word, Random(f"{n} {word}"))) for word in words for n in (1, 2))
