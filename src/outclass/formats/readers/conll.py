"""Reads CoNLL's columns: a word a line with its tag, and a blank line between sentences."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from outclass.formats.builder import Builder
from outclass.formats.detection import START
from outclass.formats.errors import Fault, excerpt
from outclass.formats.reading import ReadOptions
from outclass.formats.records.annotators import refuse_address
from outclass.formats.records.cells import is_number
from outclass.formats.records.names import USUAL, given_columns, rank, usual_roles, which_column
from outclass.formats.text import paragraphs
from outclass.runtime.sentences import OUTSIDE
from outclass.runtime.tags import is_tag, respelt
from outclass.runtime.tasks import NER, TEXT

EXPECTED = "a word a line with its tag (O, B-PER, I-PER), and a blank line between sentences"
DOCUMENT_MARKER = "-DOCSTART-"
_SPACES = re.compile("[ \t]+")
_TABS = re.compile("(?<! ) *\t[ \t]*")
_COMMENT = re.compile(r"#(?:\s|$|[\w.]+ ?=)")  # But "#Oslo" is a word.
_INTENT = re.compile(r"(?m)^# *(?:intent|label) *[=:] *(\S.*)")  # xSID has these comments.
_TEXT = re.compile(r"(?m)^# *text *[=:] *(\S.*)")
_CHUNKS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
_SAMPLE_LINES = 2000

Rows = Sequence[Sequence[str]]


class _Layout(NamedTuple):
    width: int
    word: int
    tag: int | None
    tags: frozenset[str]  # These are the tags of the sample.
    header: Sequence[str] | None


def tag_column(rows: Rows) -> int | None:
    """Find the last column of entity tags. Syntactic chunks count only if there are no others."""

    def merit(at: int) -> tuple[bool, bool, bool, int]:
        tags = [tag for row in rows if is_tag(tag := respelt(row[at]))]
        is_clear = 4 * len(tags) >= len(rows) and (OUTSIDE in tags or bool(_types(tags)))
        is_bare = len(tags) == len(rows) and "B" in tags
        return is_clear or is_bare, not _are_chunks(tags), len(tags) / len(rows) > 0.9, at

    best = max(map(merit, range(len(rows[0]))), default=None) if rows else None
    return best[-1] if best and best[0] else None


def word_column(rows: Rows, tag: int | None) -> int:
    """Find the first column that neither holds the tags nor counts words or sentences."""
    others = [at for at in range(len(rows[0])) if at != tag]
    return next((at for at in others if not all(row[at].isdecimal() for row in rows)), others[0])


def confirms(text: str) -> bool:
    rows, lines = _sample(text)
    if not rows or 2 * len(rows) < lines:
        return text.lstrip().startswith(DOCUMENT_MARKER)
    tag = tag_column(rows)
    if tag is None:
        if "\n\n" not in text.strip() or not all(is_number(row[-1]) for row in rows):
            return False
        tag = len(rows[0]) - 1
    at = word_column(rows, tag)
    words = [row[at] for row in rows]
    is_prose = 2 * sum(" " in word for word in words) > len(words)
    is_delimited = all(len(word) > 1 and word[-1] in ",;" for word in words)
    return not is_delimited and not (is_prose and not _types([row[tag] for row in rows]))


def is_evident(text: str, path: Path, options: ReadOptions) -> bool:
    """Tell whether this cannot be prose in which some line happens to end like a tag.

    A few lines may be faulty, since it is for `read` to name them.
    """
    rows, lines = _sample(text)
    if text.lstrip().startswith(DOCUMENT_MARKER):
        return True
    if len(rows) < max(lines - 1 - lines // 10, 2):
        return False
    at = tag_column(rows)
    tags = [respelt(row[-1 if at is None else at]) for row in rows]
    is_long = len(tags) >= 10
    if is_long and 2 * tags.count("0" if at is None else OUTSIDE) > len(tags):
        return True
    named = [tag for tag in tags if tag != OUTSIDE]
    has_words = any(map(str.isalpha, _types(named)))  # "Vitamin B-12" has none.
    if has_words and 4 * sum(map(is_tag, tags)) >= 3 * len(tags):
        return is_long or OUTSIDE in tags
    are_types = all(len(tag) > 1 and tag.isalpha() and tag.isupper() for tag in named)
    return OUTSIDE in tags and bool(named) and are_types


def read(text: str, builder: Builder) -> None:
    width, word_at, tag_at, _, header = layout = _layout(text, builder)
    has_intents = not builder.options.predicting and _INTENT.search(text, 0, START)
    reads_intents = builder.choose_task([NER, TEXT] if has_intents else [NER]).labels_texts
    for paragraph in paragraphs(text, (DOCUMENT_MARKER,)):
        words, tags, lines = list[str](), list[str](), list[int]()
        for builder.line, line in paragraph:
            fits = len(fields := _fields(line)) == width
            tag = fields[tag_at] if fits and tag_at is not None else ""
            if not words and _is_comment(line, fits, tag, layout):
                if not reads_intents:
                    builder.note("comment lines were skipped")
            elif not fits:
                raise _misfit(line, width)
            elif fields != header:
                if not words:
                    refuse_address(fields[word_at])
                words.append(fields[word_at])
                tags.append(tag)
                lines.append(builder.line)
        if words and reads_intents:
            builder.line, comments = lines[0], "\n".join(line for _, line in paragraph)
            intent, whole = (pattern.search(comments) for pattern in (_INTENT, _TEXT))
            builder.add_text(whole[1] if whole else " ".join(words), intent and intent[1])
        elif words:  # Words come again, so their copies are shared.
            builder.add_tagged(tuple(map(sys.intern, words)), tuple(map(sys.intern, tags)), lines)


def _fields(line: str) -> list[str]:
    # Other white space, such as a no-break space, can be a word or a part of one.
    # Most lines need no pattern, and a plain split is several times as quick.
    if "\t" not in line:
        return _SPACES.split(line) if "  " in line else line.split(" ")
    return _TABS.split(line) if " " in line or "\t\t" in line else line.split("\t")


def _sample(text: str, narrowest: int = 2) -> tuple[Rows, int]:
    """Take the first rows that have the usual width, and count the lines that they are among."""
    lines = (line for paragraph in paragraphs(text, (DOCUMENT_MARKER,)) for _, line in paragraph)
    first = list(islice(lines, _SAMPLE_LINES))
    rows = [_fields(line) for line in [x for x in first if not _COMMENT.match(x)] or first]
    widths = Counter(len(row) for row in rows if len(row) >= narrowest)
    width = max(widths, key=lambda width: (widths[width], -width), default=0)
    return [row for row in rows if len(row) == width], len(rows)


def _types(tags: Sequence[str]) -> set[str]:
    return {tag[2:] for tag in tags if len(tag) > 2 and is_tag(tag)}


def _are_chunks(tags: Sequence[str]) -> bool:
    return bool(types := _types(tags)) and types <= _CHUNKS


def _layout(text: str, builder: Builder) -> _Layout:
    options = builder.options
    rows, _ = _sample(text, narrowest=1 if options.predicting else 2)
    if not rows:
        return _Layout(2, 0, 1, frozenset(), None)
    width, header = len(rows[0]), None
    if len(rows) > 1 and "word" in (named := usual_roles(rows[0])) and len(named) > 1:
        header, rows = rows[0], rows[1:]
    names = list(header or map(str, range(1, width + 1)))
    given = {role: names.index(name) for role, name in given_columns(names, options).items()}
    word = given.get("word", next(iter(_named(names, "word")), None))
    tag = given.get("prediction", given.get("tag"))
    if tag is None and width > 1:
        tag = _only_tag_column(rows, names, options)
    if word is None:
        word = word_column(rows, tag)
        if word > (tag is not None and tag < word):
            builder.warnings.append(
                f"a column of numbers was skipped, so column {word + 1} was read as the word"
            )
    if word == tag:
        raise Fault(f"column {word + 1} cannot be both word and tag. Set both.")
    if all(" " in row[word] for row in rows):
        builder.warnings.append(
            "every word holds a space; check that tabs separate all of the columns"
        )
    if (word, tag) != (0, width - 1):
        builder.columns = {"word": names[word], "tag": "" if tag is None else names[tag]}
    builder.unread = [name for at, name in enumerate(names) if at not in (word, tag)]
    tags = frozenset(() if tag is None else (row[tag] for row in rows))
    return _Layout(width, word, tag, tags, header)


def _only_tag_column(rows: Rows, names: Sequence[str], options: ReadOptions) -> int | None:
    """Predictions stand last, as conlleval has them. Other rivals get a question."""
    tag = tag_column(rows)
    if options.predicting or tag is None:
        return tag if options.predicting else (_named(names, "tag") or [len(names) - 1])[-1]
    columns = list(zip(*rows, strict=True))
    others = (c for c in columns if all(map(is_tag, c)) and _types(c) and not _are_chunks(c))
    differing = set(others) - {columns[tag]}
    rivals = [names[at] for at, column in enumerate(columns) if at == tag or column in differing]
    if len(rivals) > 1 and not options.is_prediction:
        raise which_column("tag", rivals, names, options)
    return tag


def _named(names: Sequence[str], role: str) -> list[int]:
    return [at for at, name in enumerate(names) if rank(name, role) <= USUAL]


def _is_comment(line: str, fits: bool, tag: str, layout: _Layout) -> bool:
    if not _COMMENT.match(line):
        return False
    is_row = fits and (layout.tag is None or is_tag(tag) or tag in layout.tags)
    return layout.word > 0 or not is_row


def _misfit(line: str, width: int) -> Fault:
    found = len(_fields(line))
    if found == 1 and width > 1:
        return Fault(
            f"{excerpt(line)} lacks a word or a tag. Write both, with a tab or space between; "
            "for commas or semicolons, set format to csv."
        )
    return Fault(
        f"{excerpt(line)} has {found} columns, but most lines have {width}. Put one word on each "
        "line and remove any title; if a word holds a space, separate the columns with tabs."
    )
