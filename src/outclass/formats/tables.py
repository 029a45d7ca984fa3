"""CSV and TSV: a word a row with its tag, or a text or two with a label."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from outclass.data.excerpts import excerpt
from outclass.errors import InputError
from outclass.formats.base import Format, Reading, ReadOptions, Role, located
from outclass.formats.builder import Builder
from outclass.formats.columns import DOCUMENT_MARKER, tag_column, word_column
from outclass.formats.delimited import (
    DELIMITERS,
    Row,
    find_header,
    guess_delimiter,
    read_rows,
    sample_rows,
)
from outclass.formats.json_records import add_records
from outclass.formats.label_studio import one_row_a_task
from outclass.formats.list_cells import listed_records
from outclass.formats.roles import SPAN_KEYS, Roles, is_key, plain, usual_roles

Chosen = dict[Role, int | None]

_DOCUMENT_NAMES = ("doc", "docid", "document", "documentid")
_FEW_ROWS = 8
_LIST_OF_ONE = re.compile(r"""\[(?:(['"])([^'"]*)\1)?]""")  # as pandas writes a list
_ASK = "Add a header such as `text,label` or `word,tag`, or set columns."


def has_header(text: str, delimiters: str) -> bool:
    return any(find_header(sample_rows(text, each), ReadOptions()) for each in delimiters)


def _read(text: str, path: Path, options: ReadOptions) -> Reading:
    builder = Builder(path, options)
    delimiter = guess_delimiter(text, options) or "\t"
    names = {character: name for name, character in DELIMITERS.items()}
    builder.details["delimiter"] = names.get(delimiter, delimiter)
    add_rows(builder, read_rows(text, delimiter, path))
    return builder.finish(TSV.name if delimiter == "\t" else CSV.name)


def add_rows(builder: Builder, rows: Sequence[Row], has_names: bool = False) -> None:
    """`has_names` says that the first row is known to be the header."""
    path, options = builder.path, builder.options
    filled = [row for row in rows if any(row.cells)]
    if not filled:
        return
    header = filled[0] if has_names else header_in(filled, options)
    first = header or filled[0]
    for title in filled[: filled.index(first)]:
        builder.note("rows above the header were skipped", title.line)
    body = [fitted(row, first, path) for row in rows if row.line >= first.line + bool(header)]
    if header and any(row.cells == header.cells for row in body):
        builder.warnings.append("the header is repeated, and was skipped each time")
        body = [Row(row.line, []) if row.cells == header.cells else row for row in body]
    with located(path, first.line):
        roles = Roles(header.cells if header else [""] * len(first.cells), options)
        cells = [row.cells for row in body if any(row.cells)]
        chosen = by_name(roles, cells) if header or roles.given else by_content(cells, options)
    if not header and roles.given and not recurs(cells, chosen.get("label", chosen.get("tag"))):
        builder.warnings.append("the first row was read as data; if it is a header, use its names")
    builder.details["columns"] = roles.describe(chosen)
    if "word" not in chosen:
        body = _one_a_task(builder, body, roles.names)
    if header and (records := listed_records(body, roles.names, chosen.values(), path)):
        add_records(builder, records)
    elif "word" in chosen:
        documents = [at for at, name in enumerate(roles.names) if plain(name) in _DOCUMENT_NAMES]
        _add_words(builder, body, chosen, documents)
    else:
        label = chosen.get("label")
        builder.label_column = "" if label is None else roles.names[label]
        _add_texts(builder, body, chosen)


def header_in(rows: Sequence[Row], options: ReadOptions) -> Row | None:
    """Among rows that are not blank."""
    header = find_header(rows, options) or _partly_known_header(rows)
    if header is None and options.predicting and usual_roles(rows[0].cells) & {"text", "word"}:
        return rows[0]
    return header


def _partly_known_header(rows: Sequence[Row]) -> Row | None:
    """A first row with one usual name, none of whose cells comes again in its column."""
    cells = [row.cells for row in rows]
    if not usual_roles(cells[0]) or tag_column([cells[0]]) is not None:
        return None
    return None if any(recurs(cells, at) for at in range(len(cells[0]))) else rows[0]


def recurs(rows: Sequence[Sequence[str]], at: int | None) -> bool:
    """Whether the first row's cell comes again, as a label does and a column's name does not."""
    if at is None or not rows or not rows[0][at]:
        return False
    return any(row[at : at + 1] == [rows[0][at]] for row in rows[1:])


def fitted(row: Row, first: Row, path: Path) -> Row:
    width = len(first.cells)
    if any(row.cells[width:]):
        raise InputError(
            f"this row has {len(row.cells)} cells, but line {first.line} has {width}. Put quotes "
            "around a text that holds the delimiter, and a header below any title.",
            path,
            row.line,
        )
    return Row(row.line, row.cells[:width] + [""] * (width - len(row.cells)))


def by_name(roles: Roles, rows: Sequence[Sequence[str]] = ()) -> Chosen:
    labelled = not roles.options.predicting
    word = None if "text" in roles.given else roles.find("word")
    has_text = any(plain(name) == "text" for name in roles.names) and "word" not in roles.given
    if "tag" in roles.given or (word is not None and not (has_text and roles.find("tag") is None)):
        tag = roles.need("tag", "label") if labelled else None
        return {"word": roles.need("word"), "tag": tag, "sentence": roles.find("sentence")}
    text, label = roles.need("text"), None
    if labelled:
        other = 1 - text
        is_the_other = (
            len(roles.names) == 2
            and roles.find("second") is None
            and roles.find("label") is None
            and _may_be_labels(roles.names[other], [row[other] for row in rows])
        )
        label = other if is_the_other else _label(roles, rows)
    return {"text": text, "second": roles.find("second"), "label": label}


def _label(roles: Roles, rows: Sequence[Sequence[str]]) -> int:
    if roles.find("label") is None and roles.find("tag") is None:
        for at, name in enumerate(roles.names):
            if plain(name) in SPAN_KEYS and any(row[at].startswith("[") for row in rows):
                return at
    return roles.need("label", "tag")


def _may_be_labels(name: str, cells: Sequence[str]) -> bool:
    """Labels come again; ids, dates and authors' names do not."""
    if len(set(cells)) < len(cells) and any(cells):
        return plain(name) != "id"
    return len(cells) < _FEW_ROWS and not is_key(name)


def by_content(rows: Sequence[Sequence[str]], options: ReadOptions) -> Chosen:
    """For a table without a header."""
    width = len(rows[0])
    prose = [at for at in range(width) if 2 * sum(" " in row[at] for row in rows) > len(rows)]
    if options.predicting and (width == 1 or (width == 2 and prose == [0, 1])):
        return {"text": 0, "second": 1 if width == 2 else None}
    if width > 1 and not prose and (tag := tag_column(rows)) is not None:
        word = word_column(rows, tag)
        # Numbers before the word name sentences if they repeat, and otherwise count words.
        has_ids = word > 0 and tag != 0 and len(rows) > 1 and _repeats_at_once(rows)
        return {"word": word, "tag": tag, "sentence": 0 if has_ids else None}
    others = [at for at in range(width) if at not in prose]
    if len(prose) not in (1, 2) or len(others) != 1:
        raise InputError(f"there is no header, and the columns do not show what they hold. {_ASK}")
    if not recurs(rows, others[0]):
        raise InputError(f"is {excerpt(rows[0][others[0]])} a label or a column's name? {_ASK}")
    return {"text": prose[0], "second": prose[1] if len(prose) == 2 else None, "label": others[0]}


def _repeats_at_once(rows: Sequence[Sequence[str]]) -> bool:
    repeats = sum(row[0] == after[0] for row, after in pairwise(rows))
    return 2 * repeats >= len(rows) - 1


def _cell(row: Row, at: int | None) -> str:
    return row.cells[at] if at is not None and row.cells else ""


def _one_a_task(builder: Builder, rows: list[Row], names: Sequence[str]) -> list[Row]:
    """For Label Studio's table, which has these two columns."""
    if builder.options.predicting or not {"id", "annotation_id"} <= set(names):
        return rows
    task, annotation = names.index("id"), names.index("annotation_id")
    rows = [row for row in rows if any(row.cells)]
    ids = [(row.line, row.cells[task], row.cells[annotation]) for row in rows]
    return [rows[index] for index in one_row_a_task(ids, builder.note)]


def _add_texts(builder: Builder, rows: Sequence[Row], chosen: Chosen) -> None:
    for row in rows:
        if not any(row.cells):
            continue
        label = _cell(row, chosen.get("label")).strip()
        if listed := _LIST_OF_ONE.fullmatch(label):
            label = listed[2] or ""
        if label.startswith(("[", "{")) and "," in label:
            raise InputError(
                f"{excerpt(label)} is not one label. For spans, export the data as JSON.",
                builder.path,
                row.line,
            )
        builder.add_text(_cell(row, chosen["text"]), _cell(row, chosen["second"]), label, row.line)


def _add_words(builder: Builder, rows: Sequence[Row], chosen: Chosen, documents: list[int]) -> None:
    """A sentence ends where its id changes or, if there are no ids, at a blank row."""
    ids = [] if chosen["sentence"] is None else [chosen["sentence"]]
    sentences: list[list[Row]] = [[]]
    current: dict[int, str] = {}
    for row in rows:
        word = _cell(row, chosen["word"])
        if not any(row.cells) or word == DOCUMENT_MARKER:
            sentences += [] if ids else [[]]
            continue
        if not word or "\n" in word:
            raise InputError(
                "this row's word is empty, or runs over several lines. "
                'Write one word; a quotation mark is """" in CSV.',
                builder.path,
                row.line,
            )
        named = {at: row.cells[at] for at in (*ids, *documents) if row.cells[at]}
        if not named.items() <= current.items():  # a row without an id continues the sentence
            current |= named
            sentences.append([])
        sentences[-1].append(row)
    sentences = [each for each in sentences if each]
    if len(sentences) == 1 and not ids:
        builder.warnings.append(
            "all words were read as one sentence; add blank rows or a sentence_id column"
        )
    for each in sentences:
        words = [_cell(row, chosen["word"]) for row in each]
        tags = [_cell(row, chosen["tag"]) for row in each]
        builder.add_tagged(words, tags, [row.line for row in each])


CSV = Format(
    "csv",
    "a table with the columns text and label, two texts and label, or word and tag",
    lambda text: has_header(text, ",;|"),
    _read,
)
TSV = replace(CSV, name="tsv", recognises=lambda text: has_header(text, "\t"))
