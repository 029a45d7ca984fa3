"""Reads TACRED: JSON records with tokens, two arguments whose ends are inclusive, and a parse."""

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, unexpected
from outclass.formats.readers.json_records import records_in
from outclass.formats.reading import ReadOptions
from outclass.formats.records.cells import Record, as_label, as_offset, as_words
from outclass.formats.records.names import UNKNOWN, rank
from outclass.runtime.sentences import PLACEHOLDER, Annotation, Parse, Sentence, Span
from outclass.runtime.tasks import RELATION

EXPECTED = 'TACRED\'s JSON, with "token", "relation", "subj_start", "subj_end" and their like'


def read(text: str, builder: Builder) -> None:
    for record in builder.walk(records_in(text, builder)):
        words = as_words(record.get("token", record.get("tokens")))
        spans = tuple(_argument(record, name, len(words)) for name in ("subj", "obj"))
        key = _label_key(record, builder.options)
        label = PLACEHOLDER if builder.options.predicting else as_label(record.get(key))
        if not label:
            raise unexpected(f"a label in '{key}'", None)
        parse = _parse(record, len(words)) if "stanford_head" in record else None
        name, relation = str(record.get("id", "")), Annotation(label, spans)
        builder.add(RELATION, Sentence(name, tuple(words), (relation,), parse))


def _label_key(record: Record, options: ReadOptions) -> str:
    """Name the key with the label. A tool may add its answer, and leave the gold one in place."""
    if not options.is_prediction:
        return "relation"
    if given := options.columns.get("prediction"):
        return given
    named = (key for key in record if rank(key, "prediction") < UNKNOWN)
    first, *others = [key for key in named if not _is_measured(record[key])] or ["relation"]
    if others:
        raise Fault(f"both '{first}' and '{others[0]}' could be the prediction. Keep one.")
    return first


def _is_measured(value: object) -> bool:
    return isinstance(value, float | list | dict)


def _argument(record: Record, name: str, words: int) -> Span:
    match ends := [as_offset(record.get(f"{name}_{edge}")) for edge in ("start", "end")]:
        case [int(first), int(last)] if 0 <= first <= last < words:
            return Span(int(first), last + 1)
    expected = f"{name}_start and {name}_end, its first and last word, from 0 to {words - 1}"
    raise unexpected(expected, ends)


def _parse(record: Record, words: int) -> Parse:
    heads, relations = record["stanford_head"], as_words(record.get("stanford_deprel"))
    if not isinstance(heads, list) or len(heads) != words:
        raise unexpected("a head for each word in 'stanford_head'", heads)
    try:
        return Parse(tuple(int(str(head)) - 1 for head in heads), tuple(relations))
    except ValueError as error:
        raise Fault(f"the parse is faulty: {error}. Mend or remove it.") from None
