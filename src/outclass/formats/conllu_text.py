"""CoNLL-U as sentences of lines, each with its number."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_dict_value, parse_id_value

from outclass.formats.errors import Fault, excerpt
from outclass.formats.text import numbered_lines

_LONGEST_TOKEN = 100  # A multiword token has fewer words than this.


class Line(NamedTuple):
    """A word, a multiword token such as `1-2`, or an empty node such as `2.1`."""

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
