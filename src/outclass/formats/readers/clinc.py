"""Reads CLINC150's JSON: one object with a list of [text, label] pairs for each part of a split."""

from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, unexpected
from outclass.formats.json_text import parse_lists
from outclass.formats.records.names import SPLIT_OF
from outclass.runtime.errors import suggest

EXPECTED = 'CLINC150\'s JSON, with [text, label] pairs under "train", "val" and "test"'
_SPLIT_OF = SPLIT_OF | {f"oos_{name}": split for name, split in SPLIT_OF.items()}


def read(text: str, builder: Builder) -> None:
    lists = parse_lists(text)
    if unknown := [name for name in lists if name not in _SPLIT_OF]:
        advice = suggest(unknown[0], _SPLIT_OF)
        raise Fault(f"the list '{unknown[0]}' is of no known split. {advice}")
    splits = {_SPLIT_OF[name] for name in lists}
    split = splits.pop() if len(splits) == 1 else builder.options.split
    names = [name for name in _SPLIT_OF if name in lists and _SPLIT_OF[name] == split]
    if not names:
        raise Fault(f"the file has no list of the {split} split. Name another file.")
    builder.details["lists"] = ", ".join(names)
    for pair in builder.walk(item for name in names for item in lists[name]):
        if not isinstance(pair, list) or len(pair) != 2 or not isinstance(pair[0], str):
            raise unexpected("a pair of a text and its label", pair)
        builder.add_text(pair[0], pair[1])
