"""CoNLL-style column files: a word a line, its tag last, a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from outclass.data.readers.base import Format, Reading, ReadOptions, excerpt
from outclass.data.records import Sentence
from outclass.data.tags import detect_scheme, from_tags, ill_formed, is_tag
from outclass.errors import InputError

_DOCUMENT_MARKER = "-DOCSTART-"
_SPACES = re.compile("[ \t]+")
_TABS = re.compile(" *\t[ \t]*")
_TYPED_TAG = re.compile(r'(?:^|[\s,;])"?[BI]-\w[\w-]*"?(?:[\s,;]|$)')
_LONG_SENTENCE = 1000


@dataclass
class _Block:
    """The rows of one sentence."""

    lines: list[int] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def _fields(line: str) -> list[str]:
    # Other white space, such as a no-break space, can be a word or a part of one.
    return (_TABS if "\t" in line else _SPACES).split(line)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate((line.rstrip().lstrip(" \t") for line in text.split("\n")), start=1)


def _is_row(fields: list[str]) -> bool:
    return len(fields) > 1 and is_tag(fields[-1])


def recognises(text: str) -> bool:
    if any(_is_row(_fields(line)) for _, line in _lines(text)):
        return True
    # Tags in another layout: reading will say what is wrong, and where.
    return not text.lstrip().startswith(("{", "[")) and bool(_TYPED_TAG.search(text))


def read(text: str, path: Path, options: ReadOptions) -> Reading:
    blocks, warnings = _read_blocks(text, path)
    word_column = 0
    if _is_numbered(blocks):
        word_column = 1
        warnings.append("the first column counts the words, so the second was read as the word")
    if blocks and all(" " in row[word_column] for block in blocks for row in block.rows):
        warnings.append("every word holds a space; check that tabs separate all of the columns")
    if long := [block for block in blocks if len(block.rows) > _LONG_SENTENCE]:
        warnings.append(
            f"the sentence at line {long[0].lines[0]} has {len(long[0].rows):,} words; "
            "check that a blank line follows each sentence"
        )

    sequences = [[row[-1] for row in block.rows] for block in blocks]
    scheme = detect_scheme(sequences, options.schemes)
    sentences, repaired = [], []
    for number, (block, tags) in enumerate(zip(blocks, sequences, strict=True), start=1):
        words = tuple(row[word_column] for row in block.rows)
        sentences.append(Sentence(str(number), words, from_tags(tags, options.strict, scheme)))
        repaired += [block.lines[word] for word in ill_formed(tags, scheme)]
    if repaired:
        warnings.append(
            f"entities with ill-formed {scheme} tags were "
            f"{'left out' if options.strict else 'repaired'}: "
            f"{len(repaired):,}, the first at line {repaired[0]}"
        )
    lines = tuple(block.lines[0] for block in blocks)
    return Reading(
        "ner",
        FORMAT.name,
        tuple(sentences),
        lines,
        tuple(warnings),
        scheme=scheme,
        repairs=len(repaired),
    )


def _read_blocks(text: str, path: Path) -> tuple[list[_Block], list[str]]:
    width = _usual_width(text)
    blocks, comments = [_Block()], []
    for number, line in _lines(text):
        if not line or line.startswith(_DOCUMENT_MARKER):
            if blocks[-1].rows:
                blocks.append(_Block())
            continue
        fields = _fields(line)
        if len(fields) == width and is_tag(fields[-1]):
            blocks[-1].lines.append(number)
            blocks[-1].rows.append(fields)
        elif line.startswith("# ") and not blocks[-1].rows:  # "#Oslo" and "# O" are words
            comments.append(number)
        else:
            raise InputError(_fault(line, width), path, number)
    warnings = []
    if comments:
        warnings.append(
            f"comment lines were skipped: {len(comments):,}, the first at line {comments[0]}"
        )
    return [block for block in blocks if block.rows], warnings


def _usual_width(text: str) -> int:
    rows = (_fields(line) for _, line in islice(_lines(text), 2000))
    widths = Counter(len(row) for row in rows if _is_row(row) and row[0] != _DOCUMENT_MARKER)
    return widths.most_common(1)[0][0] if widths else 2


def _fault(line: str, width: int) -> str:
    fields = _fields(line)
    unquoted = re.split(r'"?[\s,;]+"?', line.strip('"'))
    if not is_tag(fields[-1]) and _is_row(unquoted):
        return (
            f"{excerpt(line)} has commas, semicolons or quotes around its columns. "
            "Save the file with tabs between the columns and no quotes."
        )
    if len(fields) == 1:
        return f"{excerpt(line)} lacks a word or a tag. Write both, with a tab or space between."
    if not is_tag(fields[-1]):
        return (
            f"{excerpt(fields[-1])} is not a tag. The last column holds O, or B-, I-, E- or S- "
            "and a type, as in B-PER. Move the tags there, and remove any title or header line."
        )
    return (
        f"{excerpt(line)} has {len(fields)} columns, but most lines have {width}. "
        "Put one word on each line; if a word holds a space, separate the columns with tabs."
    )


def _is_numbered(blocks: list[_Block]) -> bool:
    return (
        bool(blocks)
        and len(blocks[0].rows[0]) > 2
        and all(row[0].isdecimal() for block in blocks for row in block.rows)
    )


FORMAT = Format(
    "columns",
    "a word a line with its tag (O, B-PER, I-PER) last, and a blank line between sentences",
    recognises,
    read,
)
