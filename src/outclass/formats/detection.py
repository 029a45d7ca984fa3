"""Tells which format a file has, and hands it to that format's reader."""

import re
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault
from outclass.formats.reading import InMemory, ReadOptions
from outclass.formats.text import filled_lines, first_bytes
from outclass.formats.unsupported import refuse_unsupported_bytes, refuse_unsupported_text
from outclass.runtime.errors import InputError, suggest


class Format(NamedTuple):
    """A text has this format if its start shows the `sign`, and its module `confirms` it.

    That function is optional. The module is in `readers`, and is imported only when it is needed.
    It says what is `EXPECTED`, and its `read` takes the text and the builder. A format that is
    packed or spans several files has `holds` in place of a sign, and `read` takes only the builder.

    Text to predict on may be prose. A format that prose can resemble then needs its `clear_sign`
    too, and its module must find that it `is_evident`, if it has that function. Such text is read
    in blocks if the reader of the format `streamed_as` says that it `streams`.
    """

    module: str
    sign: str = ""
    clear_sign: str = ""
    streamed_as: str = ""
    holds: Callable[[Path], bool] | None = None


JSON_START = (
    r'\A(?:\s*(?:\[\s*|null[\s,]+)*\{\s*["\'}]|\s*\[\s*(?:null\s*,\s*)*\[\s*["\[]|\s*\[\s*\]\s*$)'
)
_PAIR = r'\[\s*"(?:[^"\\]|\\.)*"\s*,\s*"'
_NO_SINGLE_SENTENCE = r"\n.*\S|[\t,;]\S"  # One line of prose needs no reader.
_XML = r"(?s)\A\s*(?=<\?xml|(?=<).*<(\w+:)?sentences?[\s>/])"


def _json_with(keys: str) -> str:
    return rf'(?s)\A(?={JSON_START}).*"(?:' + keys.replace(":", r"\s*:\s*") + ")"


def _records(module: str, sign: str) -> Format:
    """Without their labels, the records of such a format are plain JSON."""
    return Format(module, sign, streamed_as="json")


def _starting(mark: bytes, *suffixes: str) -> Callable[[Path], bool]:
    return lambda path: path.name.lower().endswith(suffixes) and first_bytes(path).startswith(mark)


def _is_brat(path: Path) -> bool:
    if path.is_dir():
        return any(path.rglob("[!.]*.ann"))
    return path.suffix == ".ann" or (path.suffix == ".txt" and path.with_suffix(".ann").is_file())


# Detection tries them in this order, the most distinctive first.
FORMATS = {
    "spacy-examples": _records("spacy_examples", r"""["'](?:entities|cats)["']\s*:"""),
    "clinc": Format("clinc", rf'\A\s*\{{\s*"(oos_)?(train|val|dev|test)"\s*:\s*\[\s*{_PAIR}'),
    "tacred": Format("tacred", _json_with(r'subj_start"')),
    "label-studio": _records("label_studio", _json_with(r'result":\[|data":\{|annotation_id":')),
    "prodigy": _records("prodigy", _json_with(r'_input_hash":|answer":"(accept|reject|ignore)"')),
    "doccano": _records("json_records", _json_with(r'start_offset":|Comments":|labels?":\[\s*\[')),
    "json": _records("json_records", JSON_START),
    "webanno": Format("webanno", r"\A\s*#FORMAT=WebAnno TSV 3"),
    "semeval2014": Format("mams", _XML + r".*<sentence\s+id\s*="),
    "mams": Format("mams", _XML),
    "pubtator": Format("pubtator", r"\A\s*[^\s|]+\|t\|"),
    "ontonotes": Format("ontonotes", r"\A\s*#begin document"),
    "conllu": Format("conllu", r"(?m)^[ \t]*(1(-[2-4])?|0\.1)\s"),
    "rasa": Format("rasa", r"""(?m)^["']?nlu["']? *:\s*(?:#|- |\[|$)""", r"\bintent\W? *:"),
    "tsv": Format("delimited", r"\t", _NO_SINGLE_SENTENCE, "csv"),
    "csv": Format("delimited", "[,;|]", _NO_SINGLE_SENTENCE, "csv"),
    "fasttext": Format("fasttext", "__label__"),
    "semeval": Format("semeval", "(?m)^(?=.*<e1>).*<e2>"),
    "columns": Format("conll", r"\S", r"\n.*\S|-DOCSTART-"),
    "parallel": Format("parallel"),  # Plain text has no sign, so the file's name tells.
    "parquet": Format("parquet", holds=_starting(b"PAR1\x15", "")),
    "xlsx": Format("xlsx", holds=_starting(b"PK", ".xlsx", ".xlsm")),
    "spacy": Format("spacy_docbin", holds=_starting(b"x", ".spacy")),
    "brat": Format("brat", holds=_is_brat),
    "folders": Format("folders", holds=Path.is_dir),
}
JSON_FORMATS = ("spacy-examples", "clinc", "tacred", "label-studio", "prodigy", "doccano", "json")
BY_SUFFIX = {
    ".csv": "csv",
    ".conllu": "conllu",
    **dict.fromkeys((".yml", ".yaml"), "rasa"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".conll", ".bio", ".iob", ".iob2"), "columns"),
}
START = 100_000  # So many characters reveal the format.
_FENCE = re.compile(r"(?m)^```[\w-]* *$")
_LINES_BEFORE_A_FENCE = 20


def read_source(builder: Builder) -> None:
    """Hand the builder's source, or each data file in that folder, to the reader of its format."""
    if isinstance(builder.source, InMemory):
        import_module("outclass.formats.readers.memory").read(builder.source.records, builder)
        return
    path, options = builder.path, builder.options
    check_format(options.format)
    builder.format = packed_format(path, options) or ""
    files = [] if builder.format else [path]
    if builder.format == "folders" != options.format:
        files = reader("folders").data_files(builder)
    for builder.path in files:
        if not (text := unfenced(builder.read(builder.path).text, builder)).strip():
            raise Fault("the file is empty.")
        builder.format, builder.line = options.format or _text_format(text, builder), 0
        reader(builder.format).read(text, builder)
    if not files:
        reader(builder.format).read(builder)


def reader(format: str) -> Any:
    return import_module(f"outclass.formats.readers.{FORMATS[format].module}")


def check_format(name: str | None, others: Sequence[str] = ()) -> None:
    if name is not None and name not in (known := [*others, *FORMATS]):
        raise InputError(f"unknown format '{name}'. {suggest(name, known)}")


def recognises(format: str, text: str) -> bool:
    if not (sign := FORMATS[format].sign) or not re.search(sign, start := text[:START]):
        return False
    return not hasattr(module := reader(format), "confirms") or module.confirms(start)


def is_evident(format: str, text: str, path: Path, options: ReadOptions) -> bool:
    """Tell whether a text that may have this format cannot be prose."""
    if not re.search(FORMATS[format].clear_sign, start := text[:START]):
        return False
    module = reader(format)
    return not hasattr(module, "is_evident") or module.is_evident(start, path, options)


def shown_format(text: str, path: Path, options: ReadOptions, may_be_prose: bool) -> str | None:
    """Find the format that a text's content shows, or else its file's suffix."""
    refuse_unsupported_text(text, path)
    for name in FORMATS:
        if may_be_prose and not re.search(FORMATS[name].clear_sign, text[:START]):
            continue
        if recognises(name, text) and (not may_be_prose or is_evident(name, text, path, options)):
            return name
    return BY_SUFFIX.get(path.suffix.lower())


def packed_format(path: Path, options: ReadOptions) -> str | None:
    """Find the format of a packed file or a folder, or None for a text file. Refuse others."""
    if options.format in FORMATS and FORMATS[options.format].holds:
        return options.format
    found = next((name for name, f in FORMATS.items() if f.holds and f.holds(path)), None)
    if not found:
        refuse_unsupported_bytes(first_bytes(path), path)
    # A text beside its annotations is still a text to predict on, or a file of the named format.
    is_text = path.suffix == ".txt" and (options.format or options.predicting)
    return None if is_text and not path.is_dir() else found


def _text_format(text: str, builder: Builder) -> str:
    path, options, parallel = builder.path, builder.options, reader("parallel")
    if options.delimiter:
        return "csv"
    labels = parallel.labels_beside(path)
    if labels and parallel.is_named_as_texts(path):
        return "parallel"
    if (texts := parallel.texts_for(path)) and parallel.is_named_as_texts(texts):
        raise Fault(f"these are the labels of {texts.name}. Name that file.")
    if found := shown_format(text, path, options, may_be_prose=False):
        return found
    if parallel.has_a_label_a_line(text, path, options):
        return "parallel"
    if reader("csv").guess_delimiter(text, options):
        return "csv"
    if options.columns or options.label_file or len(options.schemes) == 1:
        return "columns"
    if labels or parallel.is_named_as_texts(path):
        return "parallel"  # Its reader says what is missing.
    known = "".join(f"\n  {name}: {reader(name).EXPECTED}" for name in FORMATS)
    raise Fault(f"the format is not recognised. Set format, or convert the file to one of:{known}")


def unfenced(text: str, builder: Builder) -> str:
    """Remove the Markdown code fence, and the words that came along when data was pasted."""
    parts = _FENCE.split(text) if "```" in text[:START] else [text]
    if len(parts) == 1 or parts[0].count('"') % 2 or parts[0].count("\n") > _LINES_BEFORE_A_FENCE:
        return text  # Any fence is a part of some example.
    if sum(map(len, parts[::2])) < sum(map(len, parts[1::2])):
        blanks = ["\n" * part.count("\n") for part in parts]
        outside = (blanks[at] if at % 2 else part for at, part in enumerate(parts))
        for line, _ in filled_lines("".join(outside)):
            builder.leave_out("lines outside the Markdown code fence", line)
        parts[::2] = blanks[::2]
    return "".join(parts).rstrip("\n") + "\n"
