"""TACRED: JSON records with tokens, two arguments whose ends are inclusive, and a parse."""

from pathlib import Path

from outclass.data.records import PLACEHOLDER, Annotation, Parse, Sentence, Span
from outclass.errors import InputError
from outclass.formats.base import Format, Reading, ReadOptions
from outclass.formats.builder import Builder
from outclass.formats.json_layouts import Record, records_in, unexpected
from outclass.formats.json_records import as_offset, label_in, words_in
from outclass.formats.json_text import looks_like_json


def _read(text: str, path: Path, options: ReadOptions) -> Reading:
    builder = Builder(path, options)
    for line, record in records_in(text, path):
        words = words_in(record.get("token", record.get("tokens")), path, line)
        spans = tuple(_argument(record, name, len(words), path, line) for name in ("subj", "obj"))
        label = PLACEHOLDER if options.predicting else label_in(record.get("relation"), path, line)
        if not label:
            raise unexpected("a label in 'relation'", None, path, line)
        parse = _parse(record, len(words), path, line) if "stanford_head" in record else None
        name = str(record.get("id", ""))
        builder.add(
            "relation", Sentence(name, tuple(words), (Annotation(label, spans),), parse), line
        )
    return builder.finish(FORMAT.name)


def _argument(record: Record, name: str, words: int, path: Path, line: int) -> Span:
    match ends := [as_offset(record.get(f"{name}_{edge}")) for edge in ("start", "end")]:
        case [int(first), int(last)] if 0 <= first <= last < words:
            return Span(int(first), last + 1)
    expected = f"{name}_start and {name}_end, its first and last word, from 0 to {words - 1}"
    raise unexpected(expected, ends, path, line)


def _parse(record: Record, words: int, path: Path, line: int) -> Parse:
    heads = record["stanford_head"]
    relations = words_in(record.get("stanford_deprel"), path, line)
    if not isinstance(heads, list) or len(heads) != words:
        raise unexpected("a head for each word in 'stanford_head'", heads, path, line)
    try:
        return Parse(tuple(int(str(head)) - 1 for head in heads), tuple(relations))
    except ValueError as error:
        raise InputError(f"the parse is faulty: {error}. Mend or remove it.", path, line) from None


FORMAT = Format(
    "tacred",
    'TACRED\'s JSON, with "token", "relation", "subj_start", "subj_end", "obj_start", "obj_end"',
    lambda text: looks_like_json(text) and '"subj_start"' in text,
    _read,
)
