"""Which format a file has. A new format is one module and one entry in a list here."""

import re
from collections.abc import Sequence
from pathlib import Path

from outclass.formats import (
    brat,
    class_folders,
    clinc,
    columns,
    conllu_entities,
    exports,
    fasttext,
    mams,
    ontonotes,
    parallel,
    parquet,
    pubtator,
    rasa,
    semeval,
    spacy_docbin,
    spacy_examples,
    tables,
    tacred,
    webanno,
    xlsx,
)
from outclass.formats.base import Bundle, Format, ReadOptions, filled_lines, first_bytes
from outclass.formats.builder import Builder
from outclass.formats.delimited import TITLE_ROWS, guess_delimiter, sample_rows
from outclass.formats.foreign import refuse_foreign_bytes, refuse_foreign_text
from outclass.formats.json_text import parse_records
from outclass.formats.names import id_among, usual_roles
from outclass.formats.text import read_encoded
from outclass.runtime.errors import InputError, suggest

_JSON = (clinc.FORMAT, tacred.FORMAT, *exports.FORMATS)
_UNMISTAKABLE = (
    webanno.FORMAT,
    mams.SEMEVAL_2014,
    mams.FORMAT,
    pubtator.FORMAT,
    ontonotes.FORMAT,
    conllu_entities.FORMAT,
)
# Detection tries them in this order, the most distinctive first.
_TEXTS = (
    spacy_examples.FORMAT,
    *_JSON,
    *_UNMISTAKABLE,
    rasa.FORMAT,
    tables.TSV,
    tables.CSV,
    fasttext.FORMAT,
    semeval.FORMAT,
    columns.FORMAT,
    parallel.FORMAT,
)
_BUNDLES = (parquet.FORMAT, xlsx.FORMAT, spacy_docbin.FORMAT, brat.FORMAT)
_ALL: tuple[Format | Bundle, ...] = (*_TEXTS, *_BUNDLES, class_folders.FORMAT)
FORMATS = {each.name: each for each in _ALL}
_BY_SUFFIX = {
    ".csv": tables.CSV,
    ".conllu": conllu_entities.FORMAT,
    **dict.fromkeys((".yml", ".yaml"), rasa.FORMAT),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), exports.JSON),
    **dict.fromkeys((".conll", ".bio", ".iob", ".iob2"), columns.FORMAT),
}
_DETECTION_CHARACTERS = 100_000
_FENCE = re.compile(r"(?m)^```[\w-]* *$")
_QUOTED_SENTENCE = re.compile(r'\s*\S+\t"')


def check_format(name: str | None, others: Sequence[str] = ()) -> None:
    if name is not None and name not in (known := [*others, *FORMATS]):
        raise InputError(f"unknown format '{name}'. {suggest(name, known)}")


def unfenced(text: str, builder: Builder) -> str:
    """Without the Markdown code fence and the words that came along when data was pasted."""
    parts = _FENCE.split(text) if "```" in text[:_DETECTION_CHARACTERS] else [text]
    if len(parts) == 1 or parts[0].count('"') % 2 or parts[0].count("\n") > TITLE_ROWS:
        return text  # any fence is a part of some example
    if sum(map(len, parts[::2])) < sum(map(len, parts[1::2])):
        outside = [part if at % 2 == 0 else _blanked(part) for at, part in enumerate(parts)]
        for line, _ in filled_lines("".join(outside)):
            builder.leave_out("lines outside the Markdown code fence", line)
        parts[::2] = map(_blanked, parts[::2])
    return "".join(parts).rstrip("\n") + "\n"


def _blanked(text: str) -> str:
    return "\n" * text.count("\n")


def bundle_of(path: Path, options: ReadOptions) -> Bundle | None:
    """None for a text file. A file that is neither is refused."""
    if isinstance(named := FORMATS.get(options.format or ""), Bundle):
        return named
    if not (found := next((each for each in _BUNDLES if each.holds(path)), None)):
        refuse_foreign_bytes(first_bytes(path), path)
    # A text beside its annotations is still a text to predict on, or a file of the named format.
    return None if path.suffix == ".txt" and (options.format or options.predicting) else found


def is_plain_text(path: Path, options: ReadOptions) -> bool:
    """Whether this is one text file, in none of the formats that show in the content."""
    if bundle_of(path, options) or path.is_dir() or parallel.is_named_as_texts(path):
        return False
    text = read_encoded(path, options.encoding)[0]
    return not any(each.recognises(text[:_DETECTION_CHARACTERS]) for each in _TEXTS)


def evident_format(text: str, path: Path) -> str | None:
    """The format of a file that may also be prose, if its name or structure leaves no doubt."""
    start, suffix = text[:_DETECTION_CHARACTERS], path.suffix.lower()
    refuse_foreign_text(text, path)
    if spacy_examples.is_not_json_records(start):
        return spacy_examples.FORMAT.name
    candidates = [*_UNMISTAKABLE, fasttext.FORMAT]
    if "- intent:" in start:
        candidates.append(rasa.FORMAT)
    if _BY_SUFFIX.get(suffix) is exports.JSON or _starts_with_json(text):
        candidates += _JSON
    if _QUOTED_SENTENCE.match(start):
        candidates.append(semeval.FORMAT)
    if found := next((each for each in candidates if each.recognises(start)), None):
        return found.name
    if columns.is_evident(start):
        return columns.FORMAT.name
    if any(_starts_with_header(start, delimiter, suffix) for delimiter in "\t,;"):
        return tables.CSV.name
    if suffix == ".tsv" and tables.TSV.recognises(start):
        return tables.TSV.name
    return _BY_SUFFIX[suffix].name if suffix in _BY_SUFFIX else None


def _starts_with_header(text: str, delimiter: str, suffix: str) -> bool:
    rows = [row.cells for row in sample_rows(text, delimiter)]
    names = rows[0] if rows else []
    has_text = bool((roles := usual_roles(names)) & {"text", "word"})
    is_even = len(rows) > 1 and len(set(map(len, rows))) == 1
    if has_text and (suffix == ".tsv" or (len(roles) > 1 and is_even)):
        return True
    is_prose = f"{delimiter} " in text.lstrip().partition("\n")[0]
    if is_prose or len(names) < 2 or not all(map(tables.NAME.fullmatch, names)):
        return False
    is_telling = id_among(names) is not None or (has_text and len(roles) > 1)
    return is_telling or (suffix == ".tsv" and tables.is_header(rows))


def _starts_with_json(text: str) -> bool:
    try:
        return isinstance(next(parse_records(text), (0, None))[1], dict)
    except InputError:
        return False


def detect_format(text: str, path: Path, options: ReadOptions) -> Format:
    start = text[:_DETECTION_CHARACTERS]
    if options.delimiter:
        return tables.CSV
    labels = parallel.labels_beside(path)
    if labels and parallel.is_named_as_texts(path):
        return parallel.FORMAT
    if (texts := parallel.texts_for(path)) and parallel.is_named_as_texts(texts):
        raise InputError(f"these are the labels of {texts.name}. Name that file.", path)
    refuse_foreign_text(text, path)
    recognised = (candidate for candidate in _TEXTS if candidate.recognises(start))
    if found := next(recognised, _BY_SUFFIX.get(path.suffix.lower())):
        return found
    if parallel.has_a_label_a_line(text, path, options):
        return parallel.FORMAT
    if guess_delimiter(start, options):
        return tables.CSV
    if options.columns or options.label_file or len(options.schemes) == 1:
        return columns.FORMAT
    if labels or parallel.is_named_as_texts(path):
        return parallel.FORMAT  # which says what is missing
    known = "".join(f"\n  {name}: {each.description}" for name, each in FORMATS.items())
    raise InputError(
        f"the format is not recognised. Set format, or convert the file to one of:{known}", path
    )
