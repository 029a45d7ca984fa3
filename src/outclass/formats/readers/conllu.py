"""Reads CoNLL-U with entities in the MISC column: as tags, as numbered mentions or in brackets."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_dict_value, parse_id_value

from outclass.advice import option
from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault, excerpt
from outclass.formats.readers import conll
from outclass.formats.records.names import which_column
from outclass.formats.text import numbered_lines
from outclass.runtime.sentences import OUTSIDE
from outclass.runtime.tags import UNTYPED, is_tag

EXPECTED = "CoNLL-U with entities in MISC, as in NER=B-PER"
_KEYS = ("ner", "ne", "name", "nertag", "ner_tag", "entity", "namedentity")
_LONGEST_TOKEN = 100  # A multiword token has fewer words than this.
_NO_KEY = ""  # A tag may stand alone.
_ROW = re.compile(r"\d+(?:[-.]\d+)?(?:(?:\t[^\t]+){9,}|(?: +\S+){5} +(?:\d+|_)(?: +\S+){3})\s*")
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_MENTION_ID = re.compile(r"[a-z]?\d+(?:\[\d+/\d+\])?")
_NUMBERED = re.compile(r"([^\W_][^-]*)_(\d+)(?:-|$)")  # NameTag writes NE=PER_1-first_2.


class Line(NamedTuple):
    """A line holds a word, a multiword token such as `1-2`, or an empty node such as `2.1`."""

    number: int
    covers: range  # These are its words, counted from 0.
    form: str
    head: str
    relation: str
    misc: dict[str, str]  # Any further column counts as a key of this one.


class SentenceLines(NamedTuple):
    comments: dict[str, str]
    lines: list[Line]

    @property
    def words(self) -> list[Line]:
        return [line for line in self.lines if len(line.covers) == 1]


def confirms(text: str) -> bool:
    """A column of nothing but tags makes it a column file."""
    lines = text.split("\n", 2000)[:2000]
    rows = [line for line in lines[: len(lines) - (len(lines) > 9)] if line.strip()]
    rows = [line for line in rows if not line.startswith("#")]
    if not rows or rows[0].split()[0] not in ("1", "1-2", "1-3", "1-4", "0.1"):
        return False
    fields = [line.split("\t" if "\t" in line else None) for line in rows]
    if any(all(map(is_tag, column)) for column in list(zip(*fields, strict=False))[2:]):
        return False
    has_heads = 2 * sum(len(row) > 6 and row[6].strip("0123456789") in "_" for row in fields)
    is_usual = min(2 * sum(bool(_ROW.fullmatch(line)) for line in rows), has_heads) > len(rows)
    return is_usual or text.startswith("# global.columns")


def read(text: str, builder: Builder) -> None:
    options = builder.options
    if options.columns and all(map(str.isdecimal, options.columns.values())):
        builder.format = "columns"
        return conll.read(text, builder)
    key, in_brackets = (_NO_KEY, False) if options.predicting else _find_key(text, builder)
    layout: list[str] = []
    for block in blocks_in(text):
        words, lines = [w.form for w in block.words], [w.number for w in block.words]
        if "global.Entity" in block.comments:
            layout = block.comments["global.Entity"].split("-")
        if in_brackets:
            builder.line = lines[0]
            builder.add_mentions(words, _mentions(block, key, layout))
        else:
            builder.add_tagged(words, _tags(block, key), lines)
    return None


def blocks_in(text: str) -> Iterator[SentenceLines]:
    names, block, words = list(DEFAULT_FIELDS), SentenceLines({}, []), 0
    for number, line in numbered_lines(text + "\n"):
        if (line := line.strip()).startswith("#"):
            block.comments.update((key, value or "") for key, value in parse_comment_line(line))
            names = block.comments.get("global.columns", "").lower().split() or names
        elif line:
            if (parsed := _line(line, number, names, words)) is None:
                raise unexpected_word(words + 1, line, number)
            block.lines.append(parsed)
            words += len(parsed.covers) == 1
        elif words:
            yield block
            block, words = SentenceLines({}, []), 0


def _line(line: str, number: int, names: Sequence[str], words: int) -> Line | None:
    """Parse a line, or give None if it cannot follow so many words."""
    values = [value.strip() for value in line.split("\t" if "\t" in line else None)]
    fields = dict(zip(names, values, strict=False))
    try:
        match parse_id_value(fields.get("id", str(words + 1))):
            case int(word) if word == words + 1:
                covers = range(words, word)
            case (first, "-", last) if first == words + 1 and first < last < first + _LONGEST_TOKEN:
                covers = range(words, last)
            case (_, ".", _):
                covers = range(words, words)
            case _:
                return None
    except (ParseException, ValueError):
        return None
    if not fields.get("form") or len(values) < len(names) - 2:  # The last two are often left off.
        return None
    keys = parse_dict_value("|".join([fields.get("misc", "_"), *values[len(names) :]])) or {}
    keys |= {name: value for name, value in fields.items() if name not in DEFAULT_FIELDS}
    misc = {key: "" if value in ("_", "*") else value or "" for key, value in keys.items()}
    head, relation = fields.get("head", ""), fields.get("deprel", "")
    return Line(number, covers, fields["form"], head, relation, misc)


def unexpected_word(word: int, found: str, line: int) -> Fault:
    expected = f"word {word} in CoNLL-U's ten columns, with its head in the seventh"
    return Fault(f"expected {expected}, but found {excerpt(found)}.", line)


def _find_key(text: str, builder: Builder) -> tuple[str, bool]:
    """Find the key that holds the entities, and whether they are in brackets."""
    first: dict[str, str] = {}
    for block in blocks_in(text):
        for line in block.lines:
            for key, value in line.misc.items():
                key, value = (_NO_KEY, key) if not value and is_tag(key) else (key, value)
                if first.get(key, OUTSIDE) == OUTSIDE:
                    first[key] = value
    given = builder.options.columns.get("tag")
    wanted = [given.lower()] if given else [*_KEYS, _NO_KEY]
    found = [key for name in wanted for key in first if key.lower() == name]
    if not (found := [key for key in found if first[key] != "Yes"]):
        keys = f" Its keys are {', '.join(sorted(first)[:20])}." if first else ""
        raise Fault(
            f"this CoNLL-U file has no entities in its MISC column, as in NER=B-PER.{keys} For "
            f"another key, add {option('columns', 'tag=KEY')}. A file of parses goes under "
            "a dataset's 'parses'."
        )
    if len(rivals := [key for key in found if key and first[key] != OUTSIDE]) > 1:
        raise which_column("tag", rivals, rivals, builder.options)
    builder.columns = {"tag": found[0]} if found[0] else {}
    return found[0], first[found[0]].startswith("(")


def _value(line: Line, key: str) -> str:
    if key == _NO_KEY:
        return next((name for name, value in line.misc.items() if not value and is_tag(name)), "")
    return line.misc.get(key, "")


def _tags(block: SentenceLines, key: str) -> list[str]:
    """A word without a tag of its own shares that of its multiword token, as Stanza writes it."""
    shared: dict[int, str] = {}
    for line in block.lines:
        if len(line.covers) > 1 and (tag := _value(line, key)):
            shared.update(zip(line.covers, _spread(tag, len(line.covers)), strict=True))
    tags = [_value(word, key) or shared.get(at, OUTSIDE) for at, word in enumerate(block.words)]
    seen: set[tuple[str, ...]] = set()
    for at, tag in enumerate(tags):
        if not is_tag(tag) and (numbered := _NUMBERED.match(tag)):
            tags[at] = f"{'I' if numbered.groups() in seen else 'B'}-{numbered[1]}"
            seen.add(numbered.groups())
    return tags


def _spread(tag: str, words: int) -> list[str]:
    if tag == OUTSIDE or not is_tag(tag):
        return [tag] * words
    first = "B" if tag[0] in "BSU" else "I"
    last = "E" if tag[0] in "ES" else "L" if tag[0] in "LU" else "I"
    return [prefix + tag[1:] for prefix in (first, *"I" * (words - 2), last)]


def _mentions(block: SentenceLines, key: str, layout: Sequence[str]) -> Iterator[Mark]:
    """In CorefUD, `(e1-person-1` opens a mention and `e1)` closes it. So do `(PER` and `PER)`."""
    waiting: defaultdict[str, list[tuple[str, int, int]]] = defaultdict(list)
    for line in block.lines:
        for opened, at_once, closed in _BRACKET.findall(_value(line, key)):
            name, label = _name_and_type(opened or closed, layout)
            if opened:
                waiting[name].append((label, line.covers.start, line.number))
            if at_once or closed:
                if not waiting[name]:
                    raise _unpaired(f"{closed})", line.number)
                label, start, opened_at = waiting[name].pop()
                if start < line.covers.stop:  # Otherwise it is on an empty node.
                    yield Mark(start, line.covers.stop, label, opened_at)
    for name, unclosed in waiting.items():
        if unclosed:
            raise _unpaired(f"({name}", unclosed[0][2])


def _name_and_type(bracket: str, layout: Sequence[str]) -> tuple[str, str]:
    """`layout` names the parts of a bracket, if the file declares them."""
    parts = bracket.split("-")
    if layout and layout[0] in ("eid", "GRP"):
        return parts[0], dict(zip(layout, parts, strict=False)).get("etype") or UNTYPED
    if _MENTION_ID.fullmatch(parts[0]):
        return parts[0], "".join(parts[1:2]) or UNTYPED
    if len(parts) > 1 and _MENTION_ID.fullmatch(parts[1]):
        return parts[1], parts[0]
    return bracket, bracket


def _unpaired(bracket: str, line: int) -> Fault:
    remedy = "Open and close each entity within its sentence."
    return Fault(f"the bracket of {excerpt(bracket)} has no partner. {remedy}", line)
