"""Readers of labelled files. A new format is one module and one entry in a list here."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from outclass.data.foreign import refuse_foreign_bytes, refuse_foreign_folder, refuse_foreign_text
from outclass.data.records import Origin, labels_in, too_long
from outclass.data.text import encoding_warnings, read_encoded
from outclass.errors import InputError, suggest
from outclass.formats import (
    brat,
    clinc,
    columns,
    conllu_entities,
    exports,
    fasttext,
    json_records,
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
    xlsx,
)
from outclass.formats.base import Bundle, Format, Reading, ReadOptions, first_bytes
from outclass.formats.delimited import guess_delimiter, sample_rows
from outclass.formats.json_text import parse_records
from outclass.formats.roles import usual_roles

__all__ = [
    "FORMATS",
    "ReadOptions",
    "Reading",
    "bundle_of",
    "evident_format",
    "is_plain_text",
    "read_content",
    "read_file",
]

_JSON = (clinc.FORMAT, tacred.FORMAT, *exports.FORMATS, json_records.FORMAT)
_UNMISTAKABLE = (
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
FORMATS: dict[str, Format | Bundle] = {each.name: each for each in _TEXTS} | {
    each.name: each for each in _BUNDLES
}
_BY_SUFFIX = {
    ".csv": tables.CSV,
    ".conllu": conllu_entities.FORMAT,
    **dict.fromkeys((".yml", ".yaml"), rasa.FORMAT),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), json_records.FORMAT),
    **dict.fromkeys((".conll", ".bio", ".iob", ".iob2"), columns.FORMAT),
}
_DETECTION_CHARACTERS = 100_000
_QUOTED_SENTENCE = re.compile(r'\s*\S+\t"')


def read_file(path: Path, options: ReadOptions | None = None) -> Reading:
    """Read a labelled file, telling its format from its content unless the options name one."""
    options = options or ReadOptions()
    if options.format is not None and options.format not in FORMATS:
        raise InputError(f"unknown format '{options.format}'. {suggest(options.format, FORMATS)}")
    if bundle := bundle_of(path, options):
        reading = _checked(bundle.read(path, options), path, bundle, options)
    elif path.is_dir() and (parts := sorted(path.rglob(ontonotes.FILE_PATTERN))):
        return _joined([read_file(part, options) for part in parts])
    elif path.is_dir() and (texts := parallel.texts_for(path)):
        return read_file(texts, options)
    elif path.is_dir() and (parts := rasa.files_in(path)):
        reading = _joined([read_file(part, options) for part in parts])
        names = ", ".join(part.relative_to(path).as_posix() for part in parts[:20])
        return replace(reading, details={**reading.details, "files": names})
    elif path.is_dir():
        refuse_foreign_folder(path)
    else:
        reading = _read_text(path, options)
    places = zip(reading.sentences, reading.lines, strict=True)
    return replace(
        reading,
        sentences=tuple(
            replace(one, origin=one.origin or Origin(str(path), line)) for one, line in places
        ),
        warnings=(*reading.warnings, *_near_duplicates(reading), *_contradictions(reading)),
        options=options,
    )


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


def _read_text(path: Path, options: ReadOptions) -> Reading:
    text, encoding = read_encoded(path, options.encoding)
    reading = read_content(text, path, options.format or _detect(text, path, options).name, options)
    decoding = [] if options.encoding else encoding_warnings(text, encoding)
    return replace(
        reading,
        warnings=(*decoding, *reading.warnings),
        details={**reading.details, **({} if encoding == "utf-8" else {"encoding": encoding})},
    )


def read_content(text: str, path: Path, format: str, options: ReadOptions) -> Reading:
    if isinstance(chosen := FORMATS[format], Bundle):
        raise InputError(f"the format {format} cannot come through a pipe. Name the file.", path)
    return _checked(chosen.read(text, path, options), path, chosen, options)


def _checked(
    reading: Reading, path: Path, chosen: Format | Bundle, options: ReadOptions
) -> Reading:
    if not reading.sentences:
        causes = "".join(f" Note that {warning}." for warning in reading.warnings)
        raise InputError(f"the file has no sentences. Expected {chosen.description}.{causes}", path)
    for sentence, line in zip(reading.sentences, reading.lines, strict=True):
        if not options.by_character and (fault := too_long(sentence)):
            raise InputError(fault, path, line)
    return reading


def evident_format(text: str, path: Path) -> str | None:
    """The format of a file that may also be prose, if its name or structure leaves no doubt."""
    start, suffix = text[:_DETECTION_CHARACTERS], path.suffix.lower()
    refuse_foreign_text(text, path)
    if spacy_examples.is_not_json_records(start):
        return spacy_examples.FORMAT.name
    candidates = [*_UNMISTAKABLE, fasttext.FORMAT]
    if "- intent:" in start:
        candidates.append(rasa.FORMAT)
    if _BY_SUFFIX.get(suffix) is json_records.FORMAT or _starts_with_json(text, path):
        candidates += _JSON
    if _QUOTED_SENTENCE.match(start):
        candidates.append(semeval.FORMAT)
    if found := next((each for each in candidates if each.recognises(start)), None):
        return found.name
    if columns.is_evident(start):
        return columns.FORMAT.name
    for delimiter in "\t,;":
        rows = sample_rows(start, delimiter)
        roles = usual_roles(rows[0].cells) if rows else set()
        is_a_table = len(rows) > 1 and len({len(row.cells) for row in rows}) == 1
        if roles & {"text", "word"} and (suffix == ".tsv" or (len(roles) > 1 and is_a_table)):
            return tables.CSV.name
    if suffix == ".tsv" and tables.TSV.recognises(start):
        return tables.TSV.name
    return _BY_SUFFIX[suffix].name if suffix in _BY_SUFFIX else None


def _starts_with_json(text: str, path: Path) -> bool:
    try:
        return isinstance(next(parse_records(text, path), (0, None))[1], dict)
    except InputError:
        return False


def _joined(parts: list[Reading]) -> Reading:
    sentences = [sentence for part in parts for sentence in part.sentences]
    return replace(
        parts[0],
        sentences=tuple(replace(one, id=str(n)) for n, one in enumerate(sentences, start=1)),
        lines=tuple(line for part in parts for line in part.lines),
        warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
    )


def _near_duplicates(reading: Reading) -> list[str]:
    spellings = defaultdict(list)
    for label in sorted(labels_in(reading.sentences)):
        spellings[normalize("NFKC", label).casefold().rstrip(".")].append(label)
    return [
        f"labels that differ only in case, width or a full stop are kept apart: {', '.join(labels)}"
        for labels in spellings.values()
        if len(labels) > 1
    ]


def _contradictions(reading: Reading) -> list[str]:
    if reading.task != "text":
        return []
    first: dict[object, object] = {}
    lines = [
        line
        for one, line in zip(reading.sentences, reading.lines, strict=True)
        if one.annotations
        and first.setdefault((one.words, one.second), one.annotations) != one.annotations
    ]
    what = "texts that come again with another label"
    return [f"{what}: {len(lines):,}, the first at line {lines[0]}"] if lines else []


def _detect(text: str, path: Path, options: ReadOptions) -> Format:
    start = text[:_DETECTION_CHARACTERS]
    if options.delimiter:
        return tables.CSV
    labels = parallel.labels_beside(path)
    if labels and parallel.is_named_as_texts(path):
        return parallel.FORMAT
    if (texts := parallel.texts_for(path)) and parallel.is_named_as_texts(texts):
        raise InputError(f"these are the labels of {texts.name}. Name that file.", path)
    refuse_foreign_text(text, path)
    for candidate in _TEXTS:
        if candidate.recognises(start):
            return candidate
    if path.suffix.lower() in _BY_SUFFIX:
        return _BY_SUFFIX[path.suffix.lower()]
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
